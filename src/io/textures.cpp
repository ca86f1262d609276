#include "io/textures.hpp"

#include <tessera/io/image_file.hpp>

#include "io/image_decoding.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"

namespace tessera {

std::optional<Image> load_model_image(const ImageSource& source, LoadContext& context) {
    std::vector<std::byte> file_bytes;
    std::string prefix = "texture ";
    try {
        if (!source.bytes) file_bytes = context.read(context.resolve(source.name, source.from));
        prefix += in_quotes(source.name) + ": ";
        const std::span<const std::byte> bytes = source.bytes.value_or(file_bytes);
        context.count_texels(count_image_pixels(bytes));
        return decode_image(bytes);
    } catch (const LimitError& error) {
        throw LimitError(prefix + error.what());
    } catch (const Error& error) {
        context.warn(prefix + error.what());
        return std::nullopt;
    }
}

std::vector<std::shared_ptr<const Texture>> load_textures(std::span<const TextureSource> sources,
                                                          LoadContext& context) {
    std::vector<std::shared_ptr<const Texture>> textures(sources.size());
    run_jobs(sources.size(), [&](std::size_t index) {
        std::optional<Image> image = load_model_image(sources[index].image, context);
        if (!image) return;
        if (image->format() == PixelFormat::srgb8) image->reinterpret(sources[index].format);
        textures[index] = std::make_shared<const Texture>(*image);
    });
    return textures;
}

}  // namespace tessera
