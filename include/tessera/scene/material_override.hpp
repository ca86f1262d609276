#pragma once

#include <algorithm>
#include <type_traits>
#include <variant>
#include <vector>

#include <tessera/shaders/material.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Changes to some members of a material, leaving the rest as the model has them:
///
///     object.material.set(&Material::albedo, {1, 0, 0}).set(&Material::shininess, 64);
///     object.material.set(&Material::model, Shading::toon).set(&Toon::bands, 4);
class MaterialOverride {
public:
    template <class T>
    struct Change {
        T Material::*member;
        T value;

        friend bool operator==(const Change&, const Change&) = default;
    };
    using AnyChange =
        std::variant<Change<bool>, Change<float>, Change<glm::vec3>, Change<TextureMap>, Change<UvTransform>,
                     Change<AlphaMode>, Change<ShadingModel>, Change<std::shared_ptr<const ObjectShader>>>;

    template <class T>
    MaterialOverride& set(T Material::*member, std::type_identity_t<T> value) {
        unset(member).changes_.emplace_back(Change<T>{member, std::move(value)});
        return *this;
    }

    /// Sets a parameter of a shading model. It counts wherever the model in use has one of that key and type.
    template <class Model, class T>
    requires(!std::is_same_v<Model, Material>) MaterialOverride& set(T Model::*member,
                                                                     const std::type_identity_t<T>& value) {
        return set({field_of(member), value});
    }
    MaterialOverride& set(const Parameter& parameter) {
        unset(parameter.key).parameters_.push_back(parameter);
        return *this;
    }

    MaterialOverride& unset(std::string_view parameter_key) {
        std::erase_if(parameters_,
                      [&](const Parameter& parameter) { return parameter.key == parameter_key; });
        return *this;
    }
    /// Leaves the member as the model has it again.
    template <class T>
    MaterialOverride& unset(T Material::*member) {
        std::erase_if(changes_, [&](const AnyChange& change) { return value_in(change, member) != nullptr; });
        return *this;
    }

    /// The value set for a member, or null.
    template <class T>
    [[nodiscard]] const T* find(T Material::*member) const {
        for (const AnyChange& change : changes_) {
            if (const T* value = value_in(change, member)) return value;
        }
        return nullptr;
    }

    [[nodiscard]] bool empty() const { return changes_.empty() && parameters_.empty(); }
    [[nodiscard]] const std::vector<AnyChange>& changes() const { return changes_; }
    [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }

    void apply_to(Material& material) const {
        for (const AnyChange& any : changes_) {
            std::visit([&](const auto& change) { assign(material.*change.member, change.value); }, any);
        }
        material.parameters.insert(material.parameters.end(), parameters_.begin(), parameters_.end());
    }

    friend bool operator==(const MaterialOverride&, const MaterialOverride&) = default;

private:
    template <class T>
    static void assign(T& member, const T& value) {
        member = value;
    }
    static void assign(ShadingModel& model, const ShadingModel& choice) { model = choice.chosen_over(model); }

    template <class T>
    static const T* value_in(const AnyChange& any, T Material::*member) {
        const auto* change = std::get_if<Change<T>>(&any);
        return change != nullptr && change->member == member ? &change->value : nullptr;
    }

    std::vector<AnyChange> changes_;
    std::vector<Parameter> parameters_;
};

}  // namespace tessera
#pragma GCC visibility pop
