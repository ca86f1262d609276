// OpenEXR images, through the format's own library. data/exr.cpp writes them.
#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfVersion.h>
#include <glm/vec3.hpp>

#include <tessera/error.hpp>

#include "io/bytes.hpp"
#include "io/codecs/codec.hpp"
#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace tessera::codecs {
namespace {

class ExrStream : public Imf::IStream {
public:
    explicit ExrStream(FileBytes file) : IStream(""), file_(file) {}

    bool read(char* out, int count) override {
        if (count < 0 || at_ > file_.size() || std::size_t(count) > file_.size() - at_)
            throw std::runtime_error("it ends early");
        at_ += as_text(file_).copy(out, count, at_);
        return at_ < file_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t place) override { at_ = place; }

private:
    FileBytes file_;
    std::uint64_t at_ = 0;
};

/// Runs a call of the library, which has exceptions of its own.
template <class Job>
auto calling_openexr(const Job& job) {
    try {
        return job();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        const std::string_view cause = error.what();
        // Inside its decoding tasks, the library keeps only an exception's text.
        if (cause.ends_with(std::bad_alloc().what())) throw std::bad_alloc();
        throw Error("the EXR image is damaged or truncated: " + in_quotes(cause));
    }
}

/// The library allocates the length that an attribute claims before it reads it, so those are checked first.
void check_exr_attributes(std::string_view file) {
    constexpr std::size_t first_attribute = 8;
    std::size_t at = first_attribute;
    while (at < file.size() && file[at] != '\0') {
        std::uint32_t length = 0;
        // A name and a type, each ending in a zero byte, then the length.
        for (int i = 0; i < 2; ++i) at = std::min(file.find('\0', at), file.size()) + 1;
        if (at + sizeof length <= file.size()) length = load_unaligned<std::uint32_t>(&file[at]);
        at += sizeof length + length;
    }
    if (at >= file.size()) throw Error("the EXR image is damaged or truncated: its header does not end");
}

Imf::Header read_exr_attributes(FileBytes file) {
    check_exr_attributes(as_text(file));
    int version = load_unaligned<int>(&file[4]);
    if (Imf::isMultiPart(version) || Imf::isNonImage(version))
        throw Error("the EXR image is deep or has several parts; Tessera reads a single flat image");
    return calling_openexr([&] {
        ExrStream stream(file);
        stream.seekg(8);
        Imf::Header header;
        header.readFrom(stream, version);
        return header;
    });
}

/// The names that give red, green, blue and alpha. A grey image has only the first and perhaps the last.
struct ExrChannels {
    std::array<std::string, 4> names;
    bool is_grey = false;
};

/// A channel may belong to a layer, as "ViewLayer.Combined.R" does. The plain names come first, then the
/// first layer that has red, then luminance, then a file's only channel, such as depth.
ExrChannels choose_exr_channels(const Imf::ChannelList& list) {
    constexpr std::size_t most_channels = 1024;
    const auto has = [&](const std::string& name) { return list.findChannel(name) != nullptr; };
    std::size_t count = 0;
    std::string layer;
    for (auto channel = list.begin(); channel != list.end(); ++channel, ++count) {
        const std::string_view name = channel.name();
        if (layer.empty() && name.ends_with(".R")) layer = name.substr(0, name.size() - 1);
    }
    check_limit(count, most_channels, "channels");
    if (has("RY") || has("BY")) throw Error("the EXR image holds luminance and chroma; save it as RGB");
    if (has("R") || has("G") || has("B")) return {{"R", "G", "B", "A"}};
    if (!layer.empty()) return {{layer + "R", layer + "G", layer + "B", layer + "A"}};
    if (has("Y")) return {{"Y", "", "", "A"}, true};
    if (count == 1) return {{list.begin().name(), "", "", ""}, true};
    throw Error("the EXR image has no R, G, B or Y channel");
}

ImageHeader read_exr_header(FileBytes file) {
    const Imf::Header header = read_exr_attributes(file);
    if (header.hasTileDescription()) {
        const Imf::TileDescription& tiles = header.tileDescription();
        check_limit(std::max(tiles.xSize, tiles.ySize), max_image_size, "pixels across a tile");
    }
    const Imath::Box2i& window = header.dataWindow();
    const std::string alpha = choose_exr_channels(header.channels()).names[3];
    return {std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
            PixelFormat::rgba32f, header.channels().findChannel(alpha) != nullptr};
}

void decode_exr(FileBytes file, const ImageHeader& header, const RowSink& take) {
    constexpr int no_threads = 0;  // The library's pool belongs to the program.
    ExrStream stream(file);
    const auto input = calling_openexr([&] { return std::make_unique<Imf::InputFile>(stream, no_threads); });
    const Imath::V2i corner = input->header().dataWindow().min;
    const ExrChannels channels = choose_exr_channels(input->header().channels());

    constexpr int block_rows = 256;  // The most that the format compresses together.
    Image strip(int(header.width), std::min(block_rows, int(header.height)), PixelFormat::rgba32f);
    for (int first = 0; first < header.height; first += strip.height()) {
        const int count = std::min(strip.height(), int(header.height) - first);
        calling_openexr([&] {
            const Imath::V2i origin(corner.x, corner.y + first);
            Imf::FrameBuffer buffer;
            for (int i = 0; i < 4; ++i) {
                if (channels.names[i].empty()) continue;
                Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &strip.pixels<float>()[i], origin,
                                                    strip.width(), count, sizeof(glm::vec4));
                slice.fillValue = i == 3 ? 1 : 0;
                buffer.insert(channels.names[i], slice);
            }
            input->setFrameBuffer(buffer);
            input->readPixels(origin.y, origin.y + count - 1);
        });
        for (glm::vec4& pixel : strip.pixels<glm::vec4>()) {
            const float alpha = header.has_alpha ? pixel.a : 1;
            const glm::vec3 color = channels.is_grey ? glm::vec3(pixel.r) : glm::vec3(pixel);
            // The format multiplies colour by alpha, and Tessera's images do not.
            pixel = {alpha > 0 ? color / alpha : color, alpha};
        }
        take(ConstImageView(strip).rows(0, count));
    }
}

}  // namespace

const Codec exr{
    .recognizes = [](std::string_view file) { return file.starts_with("v/1\x01"); },
    .read_header = read_exr_header,
    .decode = decode_exr,
    .most_pixels_per_byte = 1 << 16,  // DWA, on an image of one colour, stays well under this.
};

}  // namespace tessera::codecs
