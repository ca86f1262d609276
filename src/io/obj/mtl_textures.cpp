#include "io/obj/mtl_textures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "io/model_image.hpp"
#include "io/obj/mtl_images.hpp"
#include "io/parallel.hpp"
#include "io/unorm.hpp"

namespace tessera {
namespace {

/// A recipe's first and second maps, where they could be opened.
using RecipeFiles = std::array<std::optional<LazyImage>, 2>;

/// The colour image named again under map_d means its alpha, never its brightness.
bool names_own_alpha(const Recipe& recipe) {
    return recipe.kind == Recipe::Kind::color_and_alpha && recipe.second.file == recipe.first.file;
}
bool keeps_own_alpha(const Recipe& recipe) {
    return names_own_alpha(recipe) && !recipe.combines_placements();
}

bool is_plain_color(const Recipe& recipe) {
    return recipe.kind == Recipe::Kind::color_and_alpha && recipe.second.file.empty() &&
           !recipe.first.has_value_range();
}

RecipeFiles open_files(const Recipe& recipe, LoadContext& context) {
    const auto open = [&](const MtlMap& map) -> std::optional<LazyImage> {
        if (map.file.empty() || map.file.ends_with('\\') || map.file == ".") return {};
        std::optional<LazyImage> image = open_model_image(map.file, recipe.folder, context);
        if (image) {
            context.count_texels(texels_added_by_placement(
                int(image->header().width), int(image->header().height), map.placement, recipe.placement()));
        }
        return image;
    };
    return {open(recipe.first), keeps_own_alpha(recipe) ? std::nullopt : open(recipe.second)};
}

/// Channels are combined as bytes, so an HDR image is clipped first.
Image as_bytes(Image image) {
    if (image.format() != PixelFormat::rgba32f) return image;
    Image bytes(image.width(), image.height());
    std::transform(image.pixels<float>().begin(), image.pixels<float>().end(),
                   bytes.pixels<std::uint8_t>().begin(),
                   [](float value) { return to_unorm8(linear_to_srgb(clamp_to_unit(value))); });
    return bytes;
}

Image with_options(Image image, const MtlMap& map, const Recipe& recipe) {
    if (is_plain_color(recipe)) return image;
    image = as_bytes(std::move(image));
    if (image.width() == 0) return image;
    if (recipe.kind != Recipe::Kind::normals || !looks_like_normals(image)) apply_value_range(image, map);
    return with_placement(std::move(image), map.placement, recipe.placement());
}

/// With no map_d to say so, alpha may be a gloss map or never filled in. Only a cut-out is unmistakable.
bool has_cut_out(const Image& image) {
    if (image.format() == PixelFormat::rgba32f || !has_alpha(image)) return false;
    const auto is_solid = [](const Rgba8& pixel) { return pixel.a >= 128; };
    return std::ranges::any_of(image.pixels(), is_solid) && !std::ranges::all_of(image.pixels(), is_solid) &&
           alpha_mode_for(image) == AlphaMode::mask;
}

/// Blender takes its roughness r for an exponent in proportion to (1 - r)^2.
Image shininess_image(const Image& source, const Recipe& recipe) {
    Image shininess;
    copy_channel(source, recipe.first.channel, shininess, 0);
    if (recipe.kind == Recipe::Kind::one_channel) return shininess;
    for (Rgba8& pixel : shininess.pixels())
        pixel.r = std::uint8_t(((255 - pixel.r) * (255 - pixel.r) + 127) / 255);
    return shininess;
}

/// An image with no pixels stands for a map that is absent or lost.
Image combine_maps(const Recipe& recipe, Image image, Image second) {
    image = with_options(std::move(image), recipe.first, recipe);
    second = with_options(std::move(second), recipe.second, recipe);
    const bool has_first = image.width() > 0;
    const bool has_second = second.width() > 0;
    if (recipe.kind == Recipe::Kind::color_and_alpha) {
        if (has_second) {
            const bool means_alpha =
                names_own_alpha(recipe) || (recipe.second.channel == 0 && has_alpha(second));
            copy_channel(second, means_alpha ? 'm' : recipe.second.channel, image, 3);
        }
    } else if (recipe.kind == Recipe::Kind::normals) {
        if (!looks_like_normals(image)) image = normals_from_heights(image, recipe.first.channel);
    } else if (recipe.kind == Recipe::Kind::roughness_and_metallic) {
        Image packed;
        if (has_first) copy_channel(image, recipe.first.channel, packed, 1);
        if (has_second) copy_channel(second, recipe.second.channel, packed, 2);
        image = std::move(packed);
    } else {
        image = shininess_image(image, recipe);
    }
    if (recipe.kind != Recipe::Kind::color_and_alpha) image.reinterpret(PixelFormat::rgba8);
    return image;
}

AlphaMode alpha_mode_of(const Image& combined, const Recipe& recipe, bool has_second) {
    if (recipe.kind != Recipe::Kind::color_and_alpha) return AlphaMode::opaque;
    if (has_second || keeps_own_alpha(recipe)) return alpha_mode_for(combined);
    return has_cut_out(combined) ? AlphaMode::mask : AlphaMode::opaque;
}

TextureSource combining_source(const Recipe& recipe, const RecipeFiles& files, std::int64_t width,
                               std::int64_t height) {
    const auto read_rows = [=](const RowSink& take) {
        const auto decode = [](const std::optional<LazyImage>& file) {
            return file ? file->decode() : Image();
        };
        take(combine_maps(recipe, decode(files[0]), decode(files[1])));
    };
    const PixelFormat format =
        recipe.kind == Recipe::Kind::color_and_alpha ? PixelFormat::srgb8 : PixelFormat::rgba8;
    TextureSource source{int(width), int(height), format, read_rows};
    if (recipe.kind == Recipe::Kind::normals) source.stand_in = flat_normal_texel;
    return source;
}

/// Whether holding such a texture whole would cost more than decoding it now, to look at it, and again when
/// it is seen.
bool is_worth_decoding_twice(std::int64_t width, std::int64_t height, const LoadContext& context) {
    return context.options().images != ImageDecoding::at_once && width * height > std::int64_t{1024} * 1024;
}

/// For a texture whose size or alpha mode only its pixels can tell.
MadeTexture make_from_pixels(const Recipe& recipe, RecipeFiles files, LoadContext& context) {
    Image first = decode_model_image(files[0], context);
    Image second = decode_model_image(files[1], context);
    MadeTexture made{nullptr, first.width() > 0, second.width() > 0};
    if (!made.has_first && !made.has_second) return made;
    if (!made.has_first) files[0].reset();
    if (!made.has_second) files[1].reset();

    const Image image = combine_maps(recipe, std::move(first), std::move(second));
    made.alpha = alpha_mode_of(image, recipe, made.has_second);
    if (!is_worth_decoding_twice(image.width(), image.height(), context)) {
        made.texture = std::make_shared<const Texture>(image);
    } else {
        made.texture = make_model_texture(
            is_plain_color(recipe) ? files[0]->texture_source(PixelFormat::srgb8)
                                   : combining_source(recipe, files, image.width(), image.height()),
            context);
    }
    return made;
}

MadeTexture make_texture(const Recipe& recipe, RecipeFiles files, LoadContext& context) {
    for (std::optional<LazyImage>& file : files) check_model_image(file, context);
    if (!files[0] && !files[1]) return {};
    const LazyImage& file = files[0] ? *files[0] : *files[1];
    const codecs::ImageHeader& header = file.header();

    MadeTexture made;
    const bool is_color = recipe.kind == Recipe::Kind::color_and_alpha;
    if ((is_plain_color(recipe) && !header.has_alpha) || context.options().images == ImageDecoding::never) {
        made.texture = make_model_texture(
            file.texture_source(is_color ? PixelFormat::srgb8 : PixelFormat::rgba8), context);
    } else if (is_plain_color(recipe) && is_worth_decoding_twice(header.width, header.height, context)) {
        // Many have an alpha channel that is never used, which shows without holding the image whole.
        made.texture = make_model_texture(file.texture_source(PixelFormat::srgb8), context);
        if (made.texture->has_transparency()) return make_from_pixels(recipe, std::move(files), context);
    } else if (!is_color && recipe.second.file.empty() &&
               is_decoded_later(header.width, header.height, context.options())) {
        made.texture =
            make_model_texture(combining_source(recipe, files, header.width, header.height), context);
    } else {
        return make_from_pixels(recipe, std::move(files), context);
    }
    made.has_first = made.texture && files[0];
    made.has_second = made.texture && files[1];
    return made;
}

}  // namespace

void make_textures(MadeTextures& textures, LoadContext& context) {
    std::vector<MadeTextures::iterator> jobs;
    for (auto entry = textures.begin(); entry != textures.end(); ++entry) jobs.push_back(entry);
    std::vector<RecipeFiles> files(jobs.size());
    run_jobs(jobs.size(), [&](std::size_t i) { files[i] = open_files(jobs[i]->first, context); });
    run_jobs(jobs.size(), [&](std::size_t i) {
        jobs[i]->second = make_texture(jobs[i]->first, std::move(files[i]), context);
    });
}

}  // namespace tessera
