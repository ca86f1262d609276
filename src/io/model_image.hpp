// The images that a model names. One that is missing or damaged is a warning; one past a limit ends the load.
// A reader opens them all before it decodes any, so that the limit on their sum costs no time.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/lazy_image.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// A normal map's texel for a surface that is not tilted.
inline constexpr Rgba8 flat_normal_texel{128, 128, 255, 255};

// Each of these gives nothing after a warning.

/// `reference` is a file as the model names it, relative to `from` or else to the model's folder.
std::optional<LazyImage> open_model_image(const std::string& reference, const std::filesystem::path& from,
                                          LoadContext& context);
/// An image inside the model, and what messages should call it.
std::optional<LazyImage> open_model_image(const std::string& name, FilePiece bytes, LoadContext& context);

/// Runs LazyImage::check, and drops an image that fails it.
void check_model_image(std::optional<LazyImage>& image, LoadContext& context);

/// An image with no pixels, if there is none.
Image decode_model_image(const std::optional<LazyImage>& image, LoadContext& context);

/// The images behind the source have been checked. Damage that shows only later goes to on_late_warning.
std::shared_ptr<const Texture> make_model_texture(TextureSource source, LoadContext& context);
/// For one that may never be shown: it is decoded when it is, whatever LoadOptions::images says.
std::shared_ptr<const Texture> make_on_demand_texture(TextureSource source, LoadContext& context);

/// All of the above, for files that are plain colour maps.
std::vector<std::shared_ptr<const Texture>> load_color_textures(std::span<const std::string> references,
                                                                LoadContext& context);

}  // namespace tessera
