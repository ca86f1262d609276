#include <tessera/shaders/material_shader.hpp>

namespace tessera {

unsigned varyings_needed(const Mesh& mesh, const Material& material) {
    unsigned needed = mesh.colors().empty() ? carry_nothing : carry_color;
    for (const TextureMap* map :
         {&material.albedo_map, &material.normal_map, &material.emission_map, &material.occlusion_map,
          &material.specular_map, &material.metallic_roughness_map, &material.anisotropy_map,
          &material.clearcoat_map, &material.clearcoat_roughness_map, &material.clearcoat_normal_map}) {
        if (*map) needed |= map->uv_set == 0 ? carry_uv : carry_second_uv;
    }
    if (material.normal_map || material.clearcoat_normal_map || material.anisotropy != 0) {
        needed |= carry_uv | (mesh.tangents().empty() ? carry_position_slopes : carry_tangent);
    }
    return needed;
}

}  // namespace tessera
