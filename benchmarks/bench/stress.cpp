#include "stress.hpp"

namespace tessera::bench::stress {

std::vector<SuiteEntry> entries() {
    return {
        {"thin-triangles", thin_triangles},
        {"subpixel-triangles", subpixel_triangles},
        {"many-instances", many_instances},
        {"many-draws", many_draws},
        {"lines", lines},
        {"points", points},
        {"overdraw", overdraw},
        {"foliage", foliage},
        {"glass", glass},
        {"large-textures", large_textures},
        {"image-based-light", image_based_light},
        {"thumbnail", thumbnail},
        {"ultra-hd", ultra_hd},
        {"skinned-crowd", skinned_crowd},
        {"rebuilt-mesh", rebuilt_mesh},
        {"own-shader", own_shader},
    };
}

}  // namespace tessera::bench::stress
