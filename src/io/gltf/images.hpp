#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "io/gltf/buffers.hpp"
#include "io/lazy_image.hpp"

namespace tessera::gltf {

enum class ImageUse : std::uint8_t {
    color,    ///< An sRGB texture.
    data,     ///< A linear texture.
    normals,  ///< The same, for a normal map.
    pixels,   ///< The image itself, to make other textures from.
};

/// A file's images. Only those asked for are opened, and each becomes at most one texture of colour and one
/// of data.
class Images {
public:
    explicit Images(const Document& document);

    /// An image that only variants use is not decoded until a frame shows it.
    void request(int image, ImageUse use, bool is_variant_only);
    /// Makes what was requested, in parallel. An image that is missing or damaged is a warning.
    void load(Buffers& buffers, LoadContext& context);

    /// Null for an image that could not be read.
    [[nodiscard]] std::shared_ptr<const Texture> texture(int image, ImageUse use) const;
    [[nodiscard]] const LazyImage* pixels(int image) const;

private:
    struct Slot {
        bool wants_color = false;
        bool wants_data = false;
        bool wants_pixels = false;
        bool is_variant_only = true;
        Rgba8 data_stand_in{255};
        std::shared_ptr<const Texture> color;
        std::shared_ptr<const Texture> data;
        std::optional<LazyImage> image;
    };

    std::optional<LazyImage> open(std::size_t image, const Buffers& buffers, LoadContext& context) const;

    const Document& document_;
    /// For each image, the first with the same URI or buffer view.
    std::vector<std::size_t> original_;
    std::vector<Slot> slots_;
};

}  // namespace tessera::gltf
