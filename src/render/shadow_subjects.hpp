// A shadow map that spans a huge floor has no texels left for what stands on it. So where all the small
// things of a scene are in one small place, that place is a subject, and gets a map of its own.
#pragma once

#include <algorithm>

#include <tessera/scene/stage.hpp>

#include "render/short_list.hpp"

namespace tessera::detail::inline TESSERA_ISA {

inline float longest_side(const Bounds& box) {
    return std::max({box.size().x, box.size().y, box.size().z, 1e-30f});
}

struct ShadowSubject {
    Bounds box;
    /// The longest side of the scene, or of the subject that this one is part of.
    float enclosing_size = 0;

    /// Every mesh that is shorter than this is in the box, and the box is no longer.
    [[nodiscard]] float size_limit() const { return enclosing_size / 32; }
};

/// Each lies within the one before, as a cup on a terrace on a plain. Most scenes have none.
inline constexpr int max_shadow_subjects = 3;
using ShadowSubjects = ShortList<ShadowSubject, max_shadow_subjects>;

ShadowSubjects find_shadow_subjects(const Stage& stage);

}  // namespace tessera::detail::inline TESSERA_ISA
