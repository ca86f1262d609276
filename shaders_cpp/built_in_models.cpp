#include <algorithm>
#include <string>

#include <tessera/error.hpp>
#include <tessera/shaders/lighting.hpp>
#include <tessera/simd/cpu.hpp>

namespace tessera {

/// In the order of menus. Each is defined in models/.
// clang-format off
using BuiltInModels = std::tuple<
    struct BlinnPhong*,
    struct Pbr*,
    struct Phong*,
    struct Gouraud*,
    struct FresnelBlinnPhong*,
    struct Hair*,
    struct Toon*,
    struct Unlit*,
    struct Normals*>;
// clang-format on

namespace {

const detail::LaneModel& built_in_named(std::string_view name) {
    static const auto models =
        std::apply([]<class... Models>(Models*...) { return std::array{&detail::built_in<Models>()...}; },
                   BuiltInModels());
    const auto found = std::ranges::find(models, name, &detail::AnyModel::name);
    if (found == models.end()) throw Error("no built-in shading model is named '" + std::string(name) + "'");
    return **found;
}

}  // namespace

ShadingModel::ShadingModel(Shading built_in)
    : held_(std::shared_ptr<void>(), &built_in_named(built_in.name)) {}

const detail::AnyModel& ShadingModel::default_model() { return detail::built_in<BlinnPhong>(); }

ShadingModel ShadingModel::with(std::span<const Parameter> changes) const {
    ShadingModel changed;
    changed.held_ = held().with(changes);
    return changed;
}

std::vector<ShadingModel> named_models(std::span<const ShadingModel> own) {
    auto models = std::apply(
        []<class... Models>(Models*...) {
            return std::vector<ShadingModel>{Shading{detail::built_in<Models>().name}...};
        },
        BuiltInModels());
    for (const ShadingModel& model : own) {
        const std::string name(model.name());
        if (name.empty()) throw Error("a shading model needs a `name` to be chosen by");
        if (std::ranges::count(models, name, &ShadingModel::name) > 0)
            throw Error("two shading models are named '" + name + "'");
        models.push_back(model);
    }
    return models;
}

BoundModel::BoundModel(const ShadingModel& model) {
    const detail::AnyModel& held = model.held();
    object_ = held.object;
    if (held.instruction_set == compiled_instruction_set) {
        formula_ = static_cast<const detail::LaneModel&>(held).formula;
    } else if (held.is_built_in) {
        formula_ = built_in_named(held.name).formula;
    } else {
        throw Error("a shading model for " + std::string(name_of(held.instruction_set)) +
                    " was given to a shader for " + std::string(name_of(compiled_instruction_set)));
    }
}

}  // namespace tessera
