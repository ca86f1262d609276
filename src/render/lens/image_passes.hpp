// The passes that lenses, background images and annotations need. They exist once for each instruction set.
#pragma once

#include <memory>

#include <tessera/pipeline/stats.hpp>
#include <tessera/pipeline/view.hpp>

#include "render/lens/pinhole_faces.hpp"

namespace tessera::detail {

/// Keeps the memory of an image or a texture that is right already.
template <class Pixels>
Pixels& reused(std::optional<Pixels>& pixels, glm::ivec2 size, PixelFormat format) {
    if (!pixels || glm::ivec2(pixels->width(), pixels->height()) != size || pixels->format() != format)
        pixels.emplace(size.x, size.y, format);
    return *pixels;
}

/// The depth, id and triangle outputs of some batches.
class IdentityImages {
public:
    void resize(glm::ivec2 size) {
        depth = reused(images_[0], size, PixelFormat::r32f).view();
        ids = reused(images_[1], size, PixelFormat::r32u).view();
        triangles = reused(images_[2], size, PixelFormat::r32u).view();
    }

    ImageView depth, ids, triangles;

private:
    std::array<std::optional<Image>, 3> images_;
};

/// What a picture is put together from.
struct Composition {
    /// Without distortion: the scene's picture, with straight alpha.
    const Texture* picture = nullptr;
    /// With it: each pixel's ray, with the index of its face in w, or -1 for none.
    const Texture* rays = nullptr;
    const PinholeFaces* faces = nullptr;
    /// Multiplied by their alpha; null for faces that are not used.
    std::array<const Texture*, 6> face_pictures{};

    /// May be null.
    const Texture* background_image = nullptr;
    /// The scene's. It lies behind the image, and its alpha is that of the black where the lens sees nothing.
    glm::vec4 background{0};
};

class ImagePasses {
public:
    virtual ~ImagePasses() = default;

    /// Draws only these batches, and only in `area`, as a frame's data outputs would show them.
    virtual PassStats draw_identities(std::span<const StagedBatch> batches, const View& view,
                                      const Rect& area, const IdentityImages& images) = 0;
    virtual PassStats premultiply(const Texture& picture, const ImageView& result) = 0;
    virtual PassStats compose(const Composition& parts, const ImageView& result) = 0;
};

template <InstructionSet Set>
std::unique_ptr<ImagePasses> make_image_passes();

/// Keeps those of the set that a stage needs.
class ImagePassesForStage {
public:
    ImagePasses& operator()(const Stage& stage);
    /// For passes that run none of a scene's own shaders.
    ImagePasses& any();

private:
    ImagePasses& of_set(InstructionSet set);

    std::unique_ptr<ImagePasses> passes_;
    InstructionSet set_{};
};

}  // namespace tessera::detail
