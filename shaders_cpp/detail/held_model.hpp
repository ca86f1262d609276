// The half of ShadingModel that needs lanes. Users have no need of it.
#pragma once

#include <concepts>

#include <tessera/shaders/surface.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail::inline TESSERA_ISA {

class LaneModel : public AnyModel {
public:
    /// `object` may be that of any AnyModel of the same type.
    using Formula = Vec3 (*)(const void* object, const Surface& surface, const Lighting& lighting);
    Formula formula = nullptr;
};

template <class Model>
consteval bool shares_a_key_with_material() {
    bool shares = false;
    for_each_field<Model>([&](const FieldInfo& own) {
        for_each_field<Material>([&](const FieldInfo& common) { shares |= own.key == common.key; });
    });
    return shares;
}

template <class Model>
class HeldModel final : public LaneModel {
    static_assert(
        !shares_a_key_with_material<Model>(),
        "A model's field has the key of one of Material's. Read that from surface.material, or rename it.");

public:
    explicit HeldModel(Model model) : model_(std::move(model)) {
        check_fields(model_);
        object = &model_;
        type = &typeid(Model);
        is_built_in = BuiltInModel<Model>;
        instruction_set = compiled_instruction_set;
        formula = [](const void* held, const Surface& surface, const Lighting& lighting) -> Vec3 {
            return (*static_cast<const Model*>(held))(surface, lighting);
        };
        describe();
    }
    HeldModel(const HeldModel&) = delete;
    HeldModel& operator=(const HeldModel&) = delete;

    [[nodiscard]] std::vector<Parameter> parameters() const override {
        std::vector<Parameter> all;
        for_each_field<Model>([&](const auto& field) { all.emplace_back(field, model_.*field.member); });
        return all;
    }

    [[nodiscard]] std::shared_ptr<const AnyModel> with(std::span<const Parameter> changes) const override {
        Model changed = model_;
        for_each_field<Model>([&]<class Owner, class Value>(const Field<Owner, Value>& field) {
            for (const Parameter& change : changes) {
                const Value* value = std::get_if<Value>(&change.value);
                if (value != nullptr && change.key == field.key) changed.*field.member = *value;
            }
        });
        return holding(&changed);
    }

    [[nodiscard]] std::shared_ptr<const AnyModel> holding(const void* other) const override {
        return std::make_shared<const HeldModel>(*static_cast<const Model*>(other));
    }

    /// Without an operator== it cannot tell, since a struct may have members besides its fields.
    [[nodiscard]] bool equals([[maybe_unused]] const void* other) const override {
        if constexpr (std::equality_comparable<Model>) {
            return model_ == *static_cast<const Model*>(other);
        } else {
            return std::is_empty_v<Model>;
        }
    }

private:
    void describe() {
        if constexpr (requires { Model::name; }) {
            name = Model::name;
        } else {
            // A plain function cannot say whether it reads normals, and may well colour points without them.
            needs.normals = false;
        }
        if constexpr (requires { model_.needs(); }) {
            needs = model_.needs();
        } else if constexpr (requires { Model::needs; }) {
            needs = Model::needs;
        }
        if constexpr (requires { Model::material_keys; }) {
            material_keys = Model::material_keys;
        } else {
            static constexpr std::array usual{"albedo", "reflection"};
            material_keys = usual;
        }
        for_each_field<Model>([&]<class Owner, class Value>(const Field<Owner, Value>& field) {
            if constexpr (std::same_as<Value, TextureMap>) {
                if (model_.*field.member) maps.push_back(&(model_.*field.member));
            }
        });
    }

    Model model_;
};

/// The one copy of a built-in with its default parameters. Each model's own file instantiates this.
template <class Model>
const LaneModel& built_in();

}  // namespace tessera::detail::inline TESSERA_ISA

namespace tessera::inline TESSERA_ISA {

/// A ShadingModel as lane code calls it. It points into the model.
class BoundModel {
public:
    BoundModel() = default;
    /// Throws Error if the model was compiled for another instruction set than this code.
    BoundModel(const ShadingModel& model);
    BoundModel(const ShadingModel&& model) = delete;
    /// For a model that has no parameters.
    template <class Model>
    static BoundModel of() {
        BoundModel bound;
        bound.formula_ = [](const void*, const Surface& surface, const Lighting& lighting) -> Vec3 {
            return Model()(surface, lighting);
        };
        return bound;
    }

    TESSERA_INLINE Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        return formula_(object_, surface, lighting);
    }

private:
    detail::LaneModel::Formula formula_ = nullptr;
    const void* object_ = nullptr;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
