#pragma once

#include <optional>

#include <glm/vec3.hpp>

#include <tessera/fields.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Cuts the scene open. What lies in front of the plane is in no output and casts no shadow. The cut is not
/// capped, so opaque surfaces show their backs, even where those are otherwise culled.
struct SectionPlane {
    /// Points to the side that is cut away. Any length but zero will do.
    glm::vec3 normal{0, 0, 1};
    /// Any point of the plane; by default, the middle of the scene.
    std::optional<glm::dvec3> point;

    static constexpr const char* normal_rule = "the section's normal must not be zero";
    static constexpr auto fields() {
        return std::tuple(field("normal", &SectionPlane::normal), field("point", &SectionPlane::point));
    }

    friend bool operator==(const SectionPlane&, const SectionPlane&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
