// Records a layout's batches in passes.
#pragma once

#include "mujoco/lanes/geom_shader.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

Fog fog_of(const World& world);

/// In a mirror's own picture the mirror is left out.
enum class Mirrors : bool { skip, draw };

void draw_opaque(Pass& pass, const World& world, const Layout& layout, const GeomUniforms& uniforms,
                 Mirrors mirrors);
void draw_see_through(Pass& pass, const World& world, const Layout& layout, const GeomUniforms& uniforms);

/// Writes 1 more than each geom's index, if the pass has a target.
void draw_shapes(Pass& pass, const World& world, const Layout& layout);

void draw_casters(Pass& pass, const World& world, const Layout& layout, const GlLight& light,
                  bool sees_only_outsides);

}  // namespace tessera::mujoco::inline TESSERA_ISA
