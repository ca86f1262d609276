#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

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

}  // namespace

const Table<Light>& keys_of(Tag<Light>) {
    static const KeyNames distance_laws = {"attenuation", "inverse_square"};
    constexpr Rule half_angle{.low = 0, .high = 180};
    static const Table<Light> table = {
        required_key("type", &Light::type),
        key("color", &Light::color, non_negative),
        key("intensity", &Light::intensity, non_negative),
        key("space", &Light::space),
        for_placed(key("position", &Light::position)),
        for_placed(alternative<Attenuation>("attenuation", &Light::falloff).excluding(distance_laws)),
        for_placed(alternative<InverseSquare>("inverse_square", &Light::falloff).excluding(distance_laws)),
        for_aimed(key("direction", &Light::direction)),
        for_spot(alternative("inner", &Light::cone, &CutoffCone::inner, half_angle)),
        for_spot(alternative("outer", &Light::cone, &CutoffCone::outer, half_angle)),
        for_spot(alternative("squared_cone", &Light::cone, &CutoffCone::squared)),
        key("shadow", &Light::shadow),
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

const Table<InverseSquare>& keys_of(Tag<InverseSquare>) {
    static const Table<InverseSquare> table = {key("range", &InverseSquare::range, positive)};
    return table;
}

const Table<ShadowSettings>& keys_of(Tag<ShadowSettings>) {
    static const Table<ShadowSettings> table = {
        key("size", &ShadowSettings::size, {.low = 1, .high = max_image_size}),
        key("pcf", &ShadowSettings::pcf, {.low = 1, .high = 9}),
    };
    return table;
}

Names<LightType> names_of(Tag<LightType>) {
    return {{"directional", LightType::directional}, {"point", LightType::point}, {"spot", LightType::spot}};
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

void read(const JsonValue& value, std::optional<ShadowSettings>& out) {
    if (!value.is_true_or_false()) return read<ShadowSettings>(value, out);
    out = value.boolean() ? std::optional(ShadowSettings{}) : std::nullopt;
}

}  // namespace tessera::scene_format
