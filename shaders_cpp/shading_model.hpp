// A shading model gives the light that leaves a surface towards the eye. It is a function, or a struct like
// this:
//
//     struct OrenNayar {
//         static constexpr auto name = "oren-nayar";
//         static constexpr ModelNeeds needs{...};
//         static constexpr std::array material_keys{"albedo"};
//         float sigma = 0.5f;
//         static constexpr auto fields() { ... }
//         Vec3 operator()(const Surface&, const Lighting&) const;
//     };
//
// All but the last are optional: docs/shading.md says what each is for.
//
// The built-in models, under models/, are written in the same way.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <typeinfo>
#include <variant>
#include <vector>

#include <glm/vec3.hpp>

#include <tessera/shaders/texture_map.hpp>
#include <tessera/simd/instruction_set.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What is interpolated for a model, besides position, normal, and whatever the material's maps need.
enum class Interpolated : std::uint8_t {
    nothing_more,
    tangents,      ///< For Surface::frame_for.
    vertex_light,  ///< Surface::vertex_light. Normal maps then have no effect.
    mesh_axes,     ///< For Surface::direction_in_world. Normal maps then have no effect.
};

/// Whether what lies behind a surface shows through it. See transmission.hpp.
enum class Transmits : std::uint8_t {
    nothing,
    thin_wall,  ///< Light is tinted and blurred, but not bent.
    volume,     ///< The mesh is the closed boundary of something that also bends and absorbs light.
};

/// All that the renderer knows about a model. The defaults suit any that uses lights.
struct ModelNeeds {
    /// False if it gives a colour to show as it is, which gets no automatic lights, rims or tone mapping.
    bool lights = true;
    /// True if an environment alone can light it. By default it then gets the studio, and tone mapping.
    bool environment = false;
    /// If true, lines and points without normals are drawn in their own colour instead.
    bool normals = true;
    Interpolated interpolated = Interpolated::tangents;
    Transmits transmits = Transmits::nothing;
};

/// The types that a model's fields may have.
using ParameterValue = std::variant<bool, int, float, glm::vec3, TextureMap>;

/// One of a model's fields, with its value.
struct Parameter : FieldInfo {
    ParameterValue value;

    // Out of line, since GCC 12 gives false warnings wherever it inlines a move of this variant.
    Parameter(const FieldInfo& field, const ParameterValue& its_value);
    Parameter(const Parameter&);
    Parameter& operator=(const Parameter&);
    ~Parameter();

    friend bool operator==(const Parameter& a, const Parameter& b) {
        return a.key == b.key && a.value == b.value;
    }
};

/// A built-in model, by name. It keeps the parameters of a material that has this model already.
struct Shading {
    std::string_view name;

    static const Shading unlit, normals, blinn_phong, pbr, phong, gouraud, fresnel_blinn_phong, hair, toon;

    friend bool operator==(const Shading&, const Shading&) = default;
};

inline constexpr Shading Shading::unlit{"unlit"}, Shading::normals{"normals"},
    Shading::blinn_phong{"blinn-phong"}, Shading::pbr{"pbr"}, Shading::phong{"phong"},
    Shading::gouraud{"gouraud"}, Shading::fresnel_blinn_phong{"fresnel-blinn-phong"}, Shading::hair{"hair"},
    Shading::toon{"toon"};

namespace detail {

/// A model with its type erased. It never changes once it is made. HeldModel is the only implementation.
class AnyModel {
public:
    virtual ~AnyModel() = default;

    [[nodiscard]] virtual std::vector<Parameter> parameters() const = 0;
    [[nodiscard]] virtual std::shared_ptr<const AnyModel> with(std::span<const Parameter> changes) const = 0;
    /// `other` points to a struct of this model's type.
    [[nodiscard]] virtual std::shared_ptr<const AnyModel> holding(const void* other) const = 0;
    [[nodiscard]] virtual bool equals(const void* other) const = 0;

    const void* object = nullptr;
    const std::type_info* type = nullptr;
    std::string_view name;
    ModelNeeds needs;
    std::span<const char* const> material_keys;
    std::vector<const TextureMap*> maps;
    bool is_built_in = false;
    /// The set that its formula was compiled for.
    InstructionSet instruction_set{};
};

inline namespace TESSERA_ISA {
template <class Model>
class HeldModel;
}

/// A built-in model's formula is compiled into the library, so code without lanes can make one. Each names
/// itself as `BuiltIn`, which tells it from a user's struct that derives from it.
template <class Model>
concept BuiltInModel = std::is_same_v<typename Model::BuiltIn, Model>;

}  // namespace detail

/// Any model, with its parameters. It is cheap to copy.
class ShadingModel {
public:
    /// Blinn-Phong.
    ShadingModel() = default;
    /// Throws Error if no built-in model has that name.
    ShadingModel(Shading built_in);
    /// Each throws Error if a parameter breaks its field's rule.
    template <detail::BuiltInModel Model>
    ShadingModel(const Model& model) : held_(ShadingModel(Shading{Model::name}).held().holding(&model)) {}
    template <class Model>
    requires(!detail::BuiltInModel<Model> &&
             std::is_invocable_v<const Model&, const Surface&, const Lighting&>) ShadingModel(Model model)
        : held_(std::make_shared<const detail::HeldModel<Model>>(std::move(model))) {}

    /// Empty for a plain function.
    [[nodiscard]] std::string_view name() const { return held().name; }
    [[nodiscard]] const ModelNeeds& needs() const { return held().needs; }
    /// The struct that it was made from, or null if that is of another type.
    template <class Model>
    [[nodiscard]] const Model* get() const {
        return *held().type == typeid(Model) ? static_cast<const Model*>(held().object) : nullptr;
    }

    [[nodiscard]] std::vector<Parameter> parameters() const { return held().parameters(); }
    /// A copy with those of the changes made that match one of its parameters in key and type.
    [[nodiscard]] ShadingModel with(std::span<const Parameter> changes) const;
    /// Those of its parameters that are maps with a texture.
    [[nodiscard]] std::span<const TextureMap* const> maps() const { return held().maps; }
    /// The keys of Material that it reads, among those that only some models do.
    [[nodiscard]] std::span<const char* const> material_keys() const { return held().material_keys; }

    /// Whether it is only a Shading, with no parameters of its own.
    [[nodiscard]] bool is_by_name() const { return held_.use_count() == 0; }
    /// The model that results when this one is chosen for a material that has `own`.
    [[nodiscard]] const ShadingModel& chosen_over(const ShadingModel& own) const {
        return is_by_name() && held().type == own.held().type ? own : *this;
    }

    /// For the renderer.
    [[nodiscard]] const detail::AnyModel& held() const { return held_ ? *held_ : default_model(); }

    friend bool operator==(const ShadingModel& a, const ShadingModel& b) {
        const detail::AnyModel &first = a.held(), &second = b.held();
        return &first == &second || (a.is_by_name() == b.is_by_name() && *first.type == *second.type &&
                                     first.equals(second.object));
    }
    /// Whether it is that model, whatever its parameters.
    friend bool operator==(const ShadingModel& model, Shading built_in) {
        return model.name() == built_in.name;
    }

private:
    static const detail::AnyModel& default_model();

    /// For a Shading, it points into the library's list and owns nothing.
    std::shared_ptr<const detail::AnyModel> held_;
};

/// The built-in models, followed by `own`: all that a scene file or a menu can name.
std::vector<ShadingModel> named_models(std::span<const ShadingModel> own = {});

}  // namespace tessera
#pragma GCC visibility pop
