#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

/// In a file's first reading it has only a path, and one from memory has only a texture.
bool has_projector(const Light& light) { return light.projector || !light.projector.source.empty(); }

Key<Light> for_placed(const Key<Light>& line) {
    return line.only_for("point and spot lights", [](const Light& light) {
        return light.type == LightType::point || light.type == LightType::spot;
    });
}

Key<Light> for_aimed(const Key<Light>& line) {
    return line.only_for("directional and spot lights", [](const Light& light) {
        return light.type == LightType::directional || light.type == LightType::spot;
    });
}

Key<Light> for_spot(const Key<Light>& line) {
    return line.only_for("spot lights", [](const Light& light) { return light.type == LightType::spot; });
}

Key<Light> for_direct(const Key<Light>& line) {
    return line.only_for("directional, point and spot lights",
                         [](const Light& light) { return light.type != LightType::hemisphere; });
}

Key<Light> for_hemisphere(const Key<Light>& line) {
    return line.only_for("hemisphere lights",
                         [](const Light& light) { return light.type == LightType::hemisphere; });
}

/// A key for two laws: `Marked` if its object has one of the `marks`, else `Other`.
template <class Marked, class Other, class Law>
Key<Light> either_law(std::string_view name, Law Light::*member, const KeyNames& marks) {
    const Key<Light> marked = alternative<Marked>(name, member);
    const Key<Light> other = alternative<Other>(name, member);
    return {{name},
            [=](const JsonValue& object, Light& light) {
                const auto value = object.find(name);
                if (!value) return;
                const auto is_given = [&](std::string_view mark) { return value->find(mark).has_value(); };
                (std::ranges::any_of(marks, is_given) ? marked : other).read(object, light);
            },
            [=](const Light& light, const Destination& destination, Members& out) {
                marked.write(light, destination, out);
                other.write(light, destination, out);
            }};
}

}  // namespace

const Table<Light>& keys_of(Tag<Light>) {
    static const KeyNames distance_laws = {"attenuation", "inverse_square", "falloff"};
    static const Table<Light> table = {
        required_key("type", &Light::type),
        key(&Light::color),
        key(&Light::intensity),
        key("space", &Light::space),
        for_direct(key(&Light::specular)),
        for_aimed(key("projector", &Light::projector)),
        key(&Light::projector_height)
            .only_for("directional lights",
                      [](const Light& light) { return light.type == LightType::directional; }),
        key(&Light::position)
            .only_for("point and spot lights, and those with a projector",
                      [](const Light& light) {
                          return light.type == LightType::point || light.type == LightType::spot ||
                                 has_projector(light);
                      }),
        for_placed(alternative<Attenuation>("attenuation", &Light::falloff).excluding(distance_laws)),
        for_placed(alternative<InverseSquare>("inverse_square", &Light::falloff).excluding(distance_laws)),
        for_placed(either_law<LinearFalloff, PowerFalloff>("falloff", &Light::falloff, {"start", "end"})
                       .excluding(distance_laws)),
        for_aimed(key(&Light::direction)),
        for_spot(alternative(&Light::cone, &CutoffCone::inner)),
        for_spot(alternative(&Light::cone, &CutoffCone::outer)),
        for_spot(alternative("squared_cone", &Light::cone, &CutoffCone::squared)),
        for_spot(either_law<AngleCone, CosineCone>("cone", &Light::cone, {"angle"})
                     .excluding({"inner", "outer", "squared_cone"})),
        for_spot(key(&Light::beam)),
        for_direct(key(&Light::shadow)),
        for_hemisphere(key(&Light::sky)),
        for_hemisphere(key(&Light::ground)),
        key(&Light::up)
            .only_for("hemisphere lights, and those with a projector",
                      [](const Light& light) {
                          return light.type == LightType::hemisphere || has_projector(light);
                      }),
        check<Light>("up must not be zero", [](const Light& light) { return light.up != glm::vec3(0); }),
        check<Light>(Light::cascades_rule, [](const Light& light) { return light.obeys_cascades_rule(); }),
        check<Light>("direction must not be zero",
                     [](const Light& light) { return light.direction != glm::vec3(0); }),
        check<Light>("inner (12.5 by default) must not exceed outer (17.5 by default)",
                     [](const Light& light) {
                         const auto* cone = std::get_if<CutoffCone>(&light.cone);
                         return cone == nullptr || cone->inner <= cone->outer;
                     }),
    };
    return table;
}

const Table<LinearFalloff>& keys_of(Tag<LinearFalloff>) {
    static const Table<LinearFalloff> table = {
        key(&LinearFalloff::start),
        required_key(&LinearFalloff::end),
        check<LinearFalloff>("start must not exceed end",
                             [](const LinearFalloff& law) { return law.start <= law.end; }),
    };
    return table;
}

const Table<PowerFalloff>& keys_of(Tag<PowerFalloff>) {
    static const Table<PowerFalloff> table = {
        required_key(&PowerFalloff::range),
        key(&PowerFalloff::power),
    };
    return table;
}

const Table<CosineCone>& keys_of(Tag<CosineCone>) {
    static const Table<CosineCone> table = {required_key(&CosineCone::power)};
    return table;
}

const Table<AngleCone>& keys_of(Tag<AngleCone>) {
    static const Table<AngleCone> table = {
        required_key(&AngleCone::angle),
        key(&AngleCone::power),
    };
    return table;
}

Names<LightType> names_of(Tag<LightType>) {
    return {{"directional", LightType::directional},
            {"point", LightType::point},
            {"spot", LightType::spot},
            {"hemisphere", LightType::hemisphere}};
}

Names<LightSpace> names_of(Tag<LightSpace>) {
    return {{"world", LightSpace::world}, {"camera", LightSpace::camera}};
}

void read(const JsonValue& value, Attenuation& out) {
    glm::vec3 terms{};
    read(value, terms);
    if (glm::any(glm::lessThan(terms, glm::vec3(0))) || terms == glm::vec3(0)) {
        value.fail("no term may be negative, and one must be above 0");
    }
    out = {terms[0], terms[1], terms[2]};
}

std::string write(const Attenuation& value, const Destination& destination) {
    return write(glm::vec3(value.constant, value.linear, value.quadratic), destination);
}

}  // namespace tessera::scene_format
