// Each decoder against files that are put together here, from the formats' specifications.
#include <cmath>
#include <cstdio>
#include <random>

#include <jpeglib.h>
#include <zlib.h>

#include <tessera/image/compare.hpp>
#include <tessera/io/data_file.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

Image decode_text(std::string_view file) { return decode_image(std::as_bytes(std::span(file))); }

std::string as_string(const std::vector<std::byte>& file) {
    return {reinterpret_cast<const char*>(file.data()), file.size()};
}

std::string big_endian(std::size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
    const std::string checked = type + data;
    return big_endian(data.size()) + checked +
           big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

/// With its data cut into chunks of 7 bytes.
std::string png_file(int width, int height, int depth, int color_type, const std::string& lines,
                     const std::string& more_chunks = "") {
    uLongf size = compressBound(lines.size());
    std::string zipped(size, '\0');
    compress(reinterpret_cast<Bytef*>(zipped.data()), &size, reinterpret_cast<const Bytef*>(lines.data()),
             lines.size());
    zipped.resize(size);
    std::string file = "\x89PNG\r\n\x1A\n" +
                       png_chunk("IHDR", big_endian(width) + big_endian(height) +
                                             std::string{char(depth), char(color_type), 0, 0, 0}) +
                       more_chunks;
    for (std::size_t at = 0; at < size; at += 7) file += png_chunk("IDAT", zipped.substr(at, 7));
    return file + png_chunk("IEND", "");
}

int predicted(int filter, int left, int above, int corner) {
    const auto distance = [&](int value) { return std::abs(left + above - corner - value); };
    const int paeth =
        std::min({left, above, corner}, [&](int a, int b) { return distance(a) < distance(b); });
    return std::array{0, left, above, (left + above) / 2, paeth}[filter];
}

TEST_CASE("Every PNG filter is undone, for every kind of pixel") {
    const auto [color_type, channels] = GENERATE(table<int, int>({{0, 1}, {4, 2}, {2, 3}, {6, 4}}));
    const int depth = GENERATE(8, 16);
    const int width = GENERATE(1, 3, 37);
    const int height = 70;
    const int pixel_bytes = channels * depth / 8;
    const int row_bytes = width * pixel_bytes;
    std::mt19937 random(width + pixel_bytes);
    std::vector<int> bytes(row_bytes * height);
    // Close values make ties in the Paeth filter.
    for (int& byte : bytes) byte = int(random() % (random() % 2 == 0 ? 256 : 4));
    const auto at = [&](int i, int y) { return i < 0 || y < 0 ? 0 : bytes[y * row_bytes + i]; };

    std::string lines;
    Image expected(width, height);
    for (int y = 0; y < height; ++y) {
        const int filter = int(random() % 5);
        lines += char(filter);
        for (int i = 0; i < row_bytes; ++i)
            lines += char(at(i, y) - predicted(filter, at(i - pixel_bytes, y), at(i, y - 1),
                                               at(i - pixel_bytes, y - 1)));
        for (int x = 0; x < width; ++x) {
            const auto channel = [&, y](int c) { return at(x * pixel_bytes + c * depth / 8, y); };
            const int step = channels > 2 ? 1 : 0;
            expected.at(x, y) = Rgba8(channel(0), channel(step), channel(2 * step),
                                      channels % 2 == 0 ? channel(channels - 1) : 255);
        }
    }
    CHECK((decode_text(png_file(width, height, depth, color_type, lines)) == expected));
}

TEST_CASE("A PNG's palette, colour key and small depths are read") {
    using namespace std::string_literals;
    const Image indexed =
        decode_text(png_file(2, 1, 8, 3, "\0\1\0"s, png_chunk("PLTE", "abcdef") + png_chunk("tRNS", "\7")));
    CHECK(indexed.at(0, 0) == Rgba8('d', 'e', 'f', 255));
    CHECK(indexed.at(1, 0) == Rgba8('a', 'b', 'c', 7));
    CHECK(decode_text(png_file(1, 1, 8, 0, "\0\5"s, png_chunk("tRNS", "\0\5"s))).at(0, 0) ==
          Rgba8(5, 5, 5, 0));
    CHECK(decode_text(png_file(2, 1, 1, 0, "\0\x40"s)).at(1, 0) == Rgba8(255));
    CHECK_THROWS_WITH(decode_text(png_file(1, 1, 8, 0, "\5\0"s)), ContainsSubstring("unknown filter"));
}

TEST_CASE("A PNG with any bit of its data changed is refused, or still right") {
    const std::string file = png_file(9, 1, 8, 0, std::string(1, '\0') + "the truth");
    const Image truth = decode_text(file);
    int refused = 0;
    for (std::size_t bit = file.find("IDAT") * 8; bit < file.size() * 8; ++bit) {
        std::string changed = file;
        changed[bit / 8] = char(changed[bit / 8] ^ 1 << bit % 8);
        bool is_right = true;
        try {
            is_right = decode_text(changed) == truth;
        } catch (const Error&) {
            ++refused;
        }
        INFO(bit);
        CHECK(is_right);
    }
    CHECK(refused > 100);
}

/// Noise beside a gradient, which gives both long codes and blocks that end early.
std::string jpeg_file(int quality, int chroma_step, bool fits_tables, bool has_restarts) {
    jpeg_compress_struct state{};
    jpeg_error_mgr errors{};
    state.err = jpeg_std_error(&errors);
    jpeg_create_compress(&state);
    unsigned char* memory = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&state, &memory, &size);
    state.image_width = 203;
    state.image_height = 157;
    state.input_components = 3;
    state.in_color_space = JCS_RGB;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, quality, TRUE);
    state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = chroma_step;
    state.optimize_coding = fits_tables ? TRUE : FALSE;
    state.restart_in_rows = has_restarts ? 1 : 0;
    jpeg_start_compress(&state, TRUE);
    std::mt19937 random(quality);
    std::vector<JSAMPLE> row(std::size_t{3} * state.image_width);
    while (state.next_scanline < state.image_height) {
        for (std::size_t i = 0; i < row.size(); ++i)
            row[i] = JSAMPLE(i < 400 ? random() : i / 3 + state.next_scanline);
        JSAMPROW rows = row.data();
        jpeg_write_scanlines(&state, &rows, 1);
    }
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
    const std::unique_ptr<void, void (*)(void*)> owner(memory, std::free);
    return {reinterpret_cast<const char*>(memory), size};
}

TEST_CASE("A JPEG is the same with restart markers, and is refused if its data is cut") {
    const int quality = GENERATE(20, 90, 100);
    const int chroma_step = GENERATE(1, 2);
    const bool fits_tables = GENERATE(false, true);
    // Restart markers change no coefficient.
    const std::string file = jpeg_file(quality, chroma_step, fits_tables, false);
    CHECK((decode_text(file) == decode_text(jpeg_file(quality, chroma_step, fits_tables, true))));
    CHECK_THROWS_WITH(decode_text(file.substr(0, file.size() - 40) + "\xFF\xD9"),
                      ContainsSubstring("damaged"));
}

TEST_CASE("A Radiance file is turned upright from any orientation, and its exposure is undone") {
    // The pixels of a 3 x 2 image are a to f, row by row from the top.
    const auto [size, order] = GENERATE(table<std::string, std::string>({{"-Y 2 +X 3", "abcdef"},
                                                                         {"+Y 2 +X 3", "defabc"},
                                                                         {"-Y 2 -X 3", "cbafed"},
                                                                         {"+Y 2 -X 3", "fedcba"},
                                                                         {"+X 3 -Y 2", "adbecf"},
                                                                         {"+X 3 +Y 2", "daebfc"},
                                                                         {"-X 3 -Y 2", "cfbead"},
                                                                         {"-X 3 +Y 2", "fcebda"}}));
    std::string file =
        "#?RADIANCE\nEXPOSURE=2\nFORMAT=32-bit_rle_rgbe\nEXPOSURE= 4e0\nCOLORCORR=1 2 4\n\n" + size + "\n";
    for (const char value : order) file += {value, value, value, char(136)};
    const Image image = decode_text(file);
    REQUIRE(image.width() == 3);
    for (int i = 0; i < 6; ++i)
        CHECK(image.pixels<glm::vec4>()[i] == glm::vec4(float('a' + i) / glm::vec3(8, 16, 32), 1));
    CHECK_THROWS_WITH(decode_text(replaced(file, "rgbe", "xyze")), ContainsSubstring("32-bit_rle_xyze"));
}

TEST_CASE("An EXR file reads back as it was written") {
    Image light(5, 300, PixelFormat::rgba32f);
    std::mt19937 random(3);
    for (int y = 0; y < light.height(); ++y) {
        // The first rows do not compress, and are stored as they are.
        const auto value = [&] {
            return y < 16 ? std::ldexp(float(random()), int(random() % 100) - 70) : float(y);
        };
        for (int x = 0; x < light.width(); ++x)
            light.at<glm::vec4>(x, y) = {value(), -value(), value(), x == 0 ? 0.5f : 1};
    }
    CHECK((decode_image(encode_exr(light, "RGBA")) == light));
    CHECK(decode_image(encode_exr(light, "RG")).at<glm::vec4>(0, 299) == glm::vec4(299, -299, 0, 1));

    Image ids(1, 1, PixelFormat::r32u);
    ids.at<std::uint32_t>(0, 0) = 70000;
    CHECK(decode_image(encode_exr(ids, "Y")).at<glm::vec4>(0, 0) == glm::vec4(70000, 70000, 70000, 1));
}

TEST_CASE_METHOD(Loading, "An EXR texture keeps its range") {
    const glm::vec4 bright(9, 2, 0.5f, 1);
    write("model/light.exr", as_string(encode_exr({&bright, 1, 1, PixelFormat::rgba32f}, "RGB")));
    const TextureMap map = material("map_Ke light.exr").emission_map;
    REQUIRE(map.texture);
    CHECK(map.texture->copy_of_level().at<glm::vec4>(0, 0) == bright);
}

TEST_CASE_METHOD(ScratchFolder, "An image's header is held to the limits before the file is read") {
    std::string exr = as_string(encode_exr(Image(1, 1, PixelFormat::r32f), "Y"));
    exr[exr.find("box2i") + 20] = 1;
    for (const std::string& start :
         {png_file(65537, 1, 8, 0, ""), exr, std::string("#?RGBE\n\n-Y 1 +X 65537\n")}) {
        const std::filesystem::path file = write("huge", start);
        std::filesystem::resize_file(file, 2'000'000'000);
        CHECK_THROWS_WITH(load_image(file), ContainsSubstring("huge: 65537 x 1 pixels are over the limit"));
    }
    exr[exr.find("chlist") + 10] = 0x70;
    CHECK_THROWS_WITH(decode_text(exr), ContainsSubstring("its header does not end"));
}

TEST_CASE_METHOD(ScratchFolder, "The caller's own pixels are saved, compared and made a texture") {
    // Two rows of two, bottom row first, with a spare pixel after each.
    const std::array<Rgba8, 6> memory{Rgba8(1), Rgba8(2), Rgba8(99), Rgba8(3), Rgba8(4), Rgba8(99)};
    const ConstImageView view{&memory[3], 2, 2, PixelFormat::rgba8, -12};
    const Image copy(view);
    CHECK(copy.at(1, 1) == Rgba8(2));
    save_png(view, path() / "a.png");
    CHECK(compare_images(view, load_image(path() / "a.png")).within());
    CHECK((Texture(view).copy_of_level() == copy));
    CHECK((encode_npy(view, 3) == encode_npy(copy, 3)));
    CHECK_THROWS_WITH(encode_png({memory.data(), 2, 2, PixelFormat::rgba8, 3}), ContainsSubstring("stride"));
    CHECK_THROWS_WITH(encode_png({nullptr, 2, 2}), ContainsSubstring("no pixels"));
}

TEST_CASE_METHOD(ScratchFolder, "A PNG is never saved under another format's extension") {
    for (const char* name : {"a.jpg", "a.JPEG", "a.exr", "a.obj"}) {
        CHECK_THROWS_WITH(save_png(Image(1, 1), path() / name), ContainsSubstring("under the extension"));
        CHECK_FALSE(std::filesystem::exists(path() / name));
    }
    for (const char* name : {"a.PNG", "a", "a.png.tmp", ".mate_desktop_thumbnail.Ab12Cd"}) {
        save_png(Image(1, 1), path() / name);
        CHECK(load_image(path() / name).width() == 1);
    }
}

TEST_CASE("A PNG says that it is sRGB only if it is a picture") {
    const auto says_srgb = [](PixelFormat format) {
        return as_string(encode_png(Image(1, 1, format))).find(png_chunk("sRGB", {'\0'})) !=
               std::string::npos;
    };
    CHECK(says_srgb(PixelFormat::srgb8));
    CHECK_FALSE(says_srgb(PixelFormat::rgba8));
    CHECK_FALSE(says_srgb(PixelFormat::r32u));
}

TEST_CASE("Pixels cannot be read as the wrong type") {
    CHECK_THROWS_WITH(Image(1, 1, PixelFormat::rgba32f).at(0, 0), ContainsSubstring("glm::vec4"));
    CHECK_THROWS_AS(Image(1, 1, PixelFormat::rgba32f).at<float>(0, 0), Error);
    CHECK_THROWS_AS(Image(1, 1, PixelFormat::r32u).at<float>(0, 0), Error);
    CHECK_THROWS_AS(Image(1, 1, PixelFormat::r32f).pixels<std::uint32_t>(), Error);
    CHECK_THROWS_AS(Image(1, 1, PixelFormat::r32f).pixels(), Error);
    CHECK_THROWS_AS(Image(1, 1).at<glm::vec4>(0, 0), Error);
    CHECK(Image(1, 1, PixelFormat::rgba32f).pixels<float>().size() == 4);
}

TEST_CASE("Values above 1 are compared by their ratio") {
    const auto difference = [](float a, float b) {
        const glm::vec4 first(a, 0, 0, 1);
        const glm::vec4 second(b, 0, 0, 1);
        return compare_images({&first, 1, 1, PixelFormat::rgba32f}, {&second, 1, 1, PixelFormat::rgba32f})
            .max_difference;
    };
    CHECK(difference(0.25f, 0.5f) == Approx(255.0 / 4));
    CHECK(difference(7500, 10000) == Approx(255.0 / 4));
    CHECK(difference(5000, std::nextafter(5000.0f, 0.0f)) > 0);
}

}  // namespace
}  // namespace tessera::test
