#include <map>
#include <string>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/output_kind.hpp>
#include <tessera/io/picture_file.hpp>
#include <tessera/io/write_file.hpp>

#include "io/encoders/encoders.hpp"
#include "io/naming.hpp"
#include "out_of_memory.hpp"

namespace tessera {

void encoders::refuse_mixed_sizes() { throw Error("the frames of an animation must all have one size"); }

std::vector<std::byte> encode_picture(ConstImageView image, PictureFormat format, int quality) try {
    if (quality < 1 || quality > 100) throw Error("an image's quality must be from 1 to 100");
    if (format == PictureFormat::png) return encode_png(image);
    check_image(image);
    if (image.format != PixelFormat::srgb8 && image.format != PixelFormat::rgba8)
        throw Error("only an srgb8 or rgba8 image can be written as JPEG, WebP or GIF");
    if (format == PictureFormat::gif) return encoders::encode_gif(image);
    return format == PictureFormat::jpeg ? encoders::encode_jpeg(image, quality)
                                         : encoders::encode_webp(image, quality);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void save_image(ConstImageView image, const std::filesystem::path& file, int quality) try {
    using enum PictureFormat;
    const std::map<std::string, PictureFormat> formats{{"", png},       {".png", png},   {".jpg", jpeg},
                                                       {".jpeg", jpeg}, {".webp", webp}, {".gif", gif}};
    const auto format = formats.find(format_extension(file));
    if (format == formats.end())
        throw Error(ErrorKind::output,
                    file.string() + ": a picture's name must end in .png, .jpg, .webp or .gif");
    write_file(file, naming(file.string(), [&] { return encode_picture(image, format->second, quality); }));
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

std::vector<std::byte> join_animation(std::span<const std::vector<std::byte>> frames, PictureFormat format,
                                      double frames_per_second) try {
    if (frames.empty()) throw Error("an animation needs at least one frame");
    if (!(frames_per_second > 0)) throw Error("an animation's frame rate must be above 0");
    if (format == PictureFormat::gif) return encoders::join_gif(frames, frames_per_second);
    if (format == PictureFormat::webp) return encoders::join_webp(frames, frames_per_second);
    throw Error("only GIF and WebP files can hold an animation");
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
