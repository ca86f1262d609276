// One moment of a MuJoCo simulation, as plain data that owes nothing to MuJoCo's headers or version.
// MuJoCo's colours are display values: they are lit, blended and stored with no sRGB encoding.
#pragma once

#include <cstdint>
#include <vector>

#include <glm/mat3x3.hpp>

#include <tessera/geometry/mesh.hpp>

namespace tessera::mujoco {

enum class Shape : std::uint8_t {
    plane,
    height_field,
    ellipsoid,
    capsule,
    cylinder,
    tube,  ///< A cylinder with open ends.
    box,
    mesh,
    arrow,
    plain_arrow,  ///< Its head is no wider than its shaft.
    double_arrow,
    line,
    line_box,
    triangle,
    deformable,  ///< A skin, or the faces of a flex.
};

struct Geom {
    Shape shape = Shape::ellipsoid;
    /// The index of a height field or of one of World::deformables. For a mesh, twice its index, plus 1 for
    /// its convex hull. Negative for a plane that is not one of the model's.
    int data = -1;
    /// The object's id and type, as segmentation reports them.
    glm::ivec2 object{-1};
    /// Its colour under RenderFlags::segment_colors. If negative, it is left out of depth and segmentation.
    int segment = 0;
    bool casts_shadow = true;

    glm::vec3 size{0};
    glm::vec3 position{0};
    glm::mat3 axes{1};
    /// Of a sphere around it, or 0 if that is not known.
    float radius = 0;

    glm::vec4 color{1};
    float emission = 0, specular = 0, shininess = 0, reflectance = 0;
    /// The index of a texture, if it is not negative.
    int texture = -1;
    bool has_uvs = false;
    glm::vec2 repeat{0};
    /// Whether the texture repeats per unit of length, and not per geom.
    bool is_uniform = false;
};

/// A light of OpenGL's fixed-function pipeline.
struct GlLight {
    bool is_spot = false;
    bool casts_shadow = false;
    glm::vec3 position{0}, direction{0, 0, -1};
    glm::vec3 ambient{0}, diffuse{0}, specular{0};
    /// Constant, linear and quadratic.
    glm::vec3 attenuation{1, 0, 0};
    /// Half of the cone, in degrees.
    float cutoff = 45;
    float exponent = 0;
};

/// OpenGL has this many lights, and so MuJoCo shows no more.
inline constexpr int max_gl_lights = 8;

struct Eye {
    glm::vec3 position{0}, forward{0, 0, -1}, up{0, 1, 0};
    /// The view's sides, on the near plane.
    float left = -1, right = 1, bottom = -1, top = 1;
    float near = 1, far = 2;
    bool is_orthographic = false;
    /// What lengths in the world are multiplied by in a depth picture.
    float scale = 1;
};

/// The scene's rendering flags.
struct RenderFlags {
    bool shadows = true, reflection = true, sky = true, haze = true, fog = false;
    bool additive = false, cull = true, wireframe = false;
    /// These show depth or segments in the colour picture.
    bool depth_colors = false, segment_colors = false, id_colors = false;
};

/// How finely MuJoCo cuts its primitives. It lights vertices, so this shows in the shading too.
struct Tessellation {
    int slices = 28, stacks = 16, quads = 4;

    friend bool operator==(const Tessellation&, const Tessellation&) = default;
};

/// The model's visual settings, with lengths in the world's units.
struct Visual {
    int samples = 4;
    Tessellation tessellation;
    int shadow_size = 4096;
    /// Half the width of a directional light's shadow map, and the share of a spot's cone that its map
    /// covers.
    float shadow_clip = 1, shadow_scale = 0.6f;
    float fog_start = 3, fog_end = 10;
    glm::vec3 fog_color{0};
    /// The share of the horizon's distance over which the floor fades.
    float haze = 0.3f;
    glm::vec3 haze_color{1};
    float line_width = 1;
    /// The free camera's far plane, which an infinite plane reaches past.
    float far = 50;
    /// Whether flat textures wrap around primitives, and repeat on meshes with UVs too, as in newer versions
    /// of MuJoCo. Otherwise they are projected onto primitives along Z.
    bool wraps_textures = false;
    /// A border around the picture, in pixels.
    int frame_width = 0;
    glm::vec3 frame_color{0};
};

struct World {
    std::vector<Geom> geoms;
    /// In the world's space.
    std::vector<MeshData> deformables;
    std::vector<GlLight> lights;
    Eye eye;
    RenderFlags flags;
    Visual visual;
};

}  // namespace tessera::mujoco
