// The images that a model uses. One that is missing or damaged is a warning; one past a limit is a
// LimitError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tessera/image/texture.hpp>

#include "io/load_context.hpp"

namespace tessera {

struct ImageSource {
    /// The file as the model names it; or, if `bytes` is set, what messages should call the image.
    std::string name;
    /// An image held inside the model.
    std::optional<std::span<const std::byte>> bytes;
    /// The folder that `name` is relative to, if not the model's.
    std::filesystem::path from;
};

/// As decode_image gives it, or nothing after a warning.
std::optional<Image> load_model_image(const ImageSource& source, LoadContext& context);

struct TextureSource {
    ImageSource image;
    /// srgb8 for colour, rgba8 for data.
    PixelFormat format = PixelFormat::srgb8;
};

/// Decodes and builds mipmaps in parallel. One texture for each source; null after a warning.
std::vector<std::shared_ptr<const Texture>> load_textures(std::span<const TextureSource> sources,
                                                          LoadContext& context);

}  // namespace tessera
