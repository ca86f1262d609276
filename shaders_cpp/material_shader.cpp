#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

unsigned varyings_needed(const Mesh& mesh, const Material& material, bool needs_frame) {
    unsigned needed =
        !mesh.has_colors() && mesh.attribute<BakedOcclusion>().empty() ? carry_nothing : carry_color;
    for (const auto member : material_maps) {
        if (const TextureMap& map = material.*member) needed |= map.uv_set == 0 ? carry_uv : carry_second_uv;
    }
    if (needs_frame || material.normal_map || material.clearcoat_normal_map || material.anisotropy != 0) {
        needed |= carry_uv | (mesh.tangents().empty() ? carry_position_slopes : carry_tangent);
    }
    return needed;
}

}  // namespace tessera::inline TESSERA_ISA
