#include "io/model_image.hpp"

#include <utility>

#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

/// What `job` returns; or, after a warning, an empty value of that type.
template <class Job>
auto warning_of_faults(LoadContext& context, const Job& job) -> decltype(job()) {
    try {
        return job();
    } catch (const Error& error) {
        if (stops_loading(error)) throw;
        context.warn(error.what());
        return {};
    }
}

void report_late_faults(TextureSource& source, const LoadContext& context) {
    const LoadOptions& options = context.options();
    source.on_failure = [model = context.file().string(), is_strict = options.strict,
                         warn = options.on_late_warning](const Error& error) {
        if (is_strict || stops_loading(error)) throw error.within(model);
        if (warn) warn(error.within(model).what());
    };
}

}  // namespace

std::optional<LazyImage> open_model_image(const std::string& reference, const std::filesystem::path& from,
                                          LoadContext& context) {
    return warning_of_faults(context, [&] {
        std::optional<FilePiece> file;
        try {
            file.emplace(context.open(context.resolve(reference, from)));
        } catch (const Error& error) {
            throw Error(error.kind(), std::string("texture ") + error.what());
        }
        return open_model_image(reference, std::move(*file), context);
    });
}

std::optional<LazyImage> open_model_image(const std::string& name, FilePiece bytes, LoadContext& context) {
    return warning_of_faults(context, [&] {
        const LazyImage image(std::move(bytes), "texture " + in_quotes(name));
        context.count_texels(image.header().width * image.header().height);
        return std::optional(image);
    });
}

void check_model_image(std::optional<LazyImage>& image, LoadContext& context) {
    if (!image) return;
    image = warning_of_faults(context, [&] {
        image->check(context.options());
        return image;
    });
}

Image decode_model_image(const std::optional<LazyImage>& image, LoadContext& context) {
    return warning_of_faults(context, [&] { return image ? image->decode() : Image(); });
}

std::shared_ptr<const Texture> make_model_texture(TextureSource source, LoadContext& context) {
    report_late_faults(source, context);
    return warning_of_faults(context, [&] {
        return std::make_shared<const Texture>(texture_from(std::move(source), context.options()));
    });
}

std::shared_ptr<const Texture> make_on_demand_texture(TextureSource source, LoadContext& context) {
    report_late_faults(source, context);
    return std::make_shared<const Texture>(Texture::on_demand(std::move(source)));
}

std::vector<std::shared_ptr<const Texture>> load_color_textures(std::span<const std::string> references,
                                                                LoadContext& context) {
    std::vector<std::optional<LazyImage>> images(references.size());
    run_jobs(images.size(), [&](std::size_t i) {
        images[i] = open_model_image(references[i], std::filesystem::path(), context);
    });
    std::vector<std::shared_ptr<const Texture>> textures(images.size());
    run_jobs(images.size(), [&](std::size_t i) {
        check_model_image(images[i], context);
        if (images[i])
            textures[i] = make_model_texture(images[i]->texture_source(PixelFormat::srgb8), context);
    });
    return textures;
}

}  // namespace tessera
