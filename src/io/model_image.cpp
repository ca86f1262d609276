#include "io/model_image.hpp"

#include <tessera/io/image_file.hpp>

#include "io/image_decoding.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace tessera {

std::optional<Image> load_model_image(const ImageSource& source, LoadContext& context) {
    std::vector<std::byte> file_bytes;
    std::string prefix = "texture ";
    try {
        if (!source.bytes)
            file_bytes = context.read(context.resolve(source.name, source.from), preview_image);
        prefix += in_quotes(source.name) + ": ";
        const EncodedImage image(source.bytes.value_or(file_bytes));
        context.count_texels(image.header().width * image.header().height);
        return image.decode();
    } catch (const Error& error) {
        if (stops_loading(error)) throw Error(error.kind(), prefix + error.what());
        context.warn(prefix + error.what());
        return std::nullopt;
    }
}

}  // namespace tessera
