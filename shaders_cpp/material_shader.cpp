#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

unsigned varyings_needed(const Mesh& mesh, const Material& material, const ShadingModel& model) {
    unsigned needed =
        !mesh.has_colors() && mesh.attribute<BakedOcclusion>().empty() ? no_extra_varyings : varying_color;
    for_each_map(material, model,
                 [&](const TextureMap& map) { needed |= map.uv_set == 0 ? varying_uv : varying_second_uv; });
    if (material.normal_map || model.needs().interpolated == Interpolated::tangents) {
        needed |= varying_uv | (mesh.tangents().empty() ? varying_position_derivatives : varying_tangent);
    }
    return needed;
}

}  // namespace tessera::inline TESSERA_ISA
