#include <csignal>
#include <iterator>
#include <random>

#include <fcntl.h>
#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <tessera/io/write_file.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

/// Each is 5 x 4, with red = 50 x, green = 60 y and blue = 200.
fs::path sample_image(const char* name) {
    return fs::path(TESSERA_SOURCE_DIR) / "tests/fuzz/seeds/image" / name;
}

std::string content_of(const fs::path& file) {
    std::string content(fs::file_size(file), '\0');
    std::ifstream(file, std::ios::binary).read(content.data(), std::ssize(content));
    return content;
}

std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

TEST_CASE("Each image format decodes, top row first") {
    for (const char* name :
         {"a.png", "a.jpg", "progressive.jpg", "cmyk.jpg", "a.tga", "rle.tga", "a.bmp", "a.gif", "a.webp"}) {
        INFO(name);
        const Image image = load_image(sample_image(name));
        REQUIRE(image.width() == 5);
        REQUIRE(image.height() == 4);
        for (int i = 0; i < 20; ++i) {
            const glm::vec4 expected(i % 5 * 50, i / 5 * 60, 200, 255);
            CHECK(glm::distance(glm::vec4(image.pixels()[i]), expected) <=
                  (fs::path(name).extension() == ".jpg" ? 6 : 0));
        }
    }
    CHECK(load_image(sample_image("grey.png")).at(2, 1) == Rgba8(100, 100, 100, 255));
    CHECK(load_image(sample_image("a.hdr")).at<glm::vec4>(7, 0) == glm::vec4(4, 2, 1, 1));
    for (const char* name : {"a.exr", "tiled.exr"})
        CHECK(glm::distance(load_image(sample_image(name)).at<glm::vec4>(4, 3), glm::vec4(8, 3, 0.5f, 1)) <
              0.1f);
}

TEST_CASE("A truncated image is an error, not a black picture") {
    for (const char* name : {"a.png", "a.jpg", "a.tga", "rle.tga", "a.bmp", "a.webp", "a.hdr", "a.exr"}) {
        INFO(name);
        const std::string file = content_of(sample_image(name));
        for (std::size_t length = 0; length < file.size() * 2 / 3; ++length) {
            CHECK_THROWS_AS(decode_image(bytes_of(file.substr(0, length))), Error);
        }
    }
    const std::string hdr = content_of(sample_image("a.hdr"));
    for (std::size_t lost = 1; lost < 16; ++lost) {
        CHECK_THROWS_AS(decode_image(bytes_of(hdr.substr(0, hdr.size() - lost))), Error);
    }
    const std::string bomb("\0\0\2\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x20\0", 18);
    CHECK_THROWS_WITH(decode_image(bytes_of(bomb)), ContainsSubstring("too short for 16384 x 16384"));
}

TEST_CASE("A JPEG with more Huffman codes than there are symbols is refused") {
    std::string file = content_of(sample_image("a.jpg"));
    file.replace(file.find("\xFF\xC4") + 5, 16, 16, '\xFF');
    CHECK_THROWS_WITH(decode_image(bytes_of(file)), ContainsSubstring("damaged"));
}

TEST_CASE("A PNG may begin with an empty data chunk") {
    std::string file = content_of(sample_image("a.png"));
    file.insert(file.find("IDAT") - 4, std::string("\0\0\0\0IDAT\x35\xAF\x06\x1E", 12));
    CHECK((decode_image(bytes_of(file)) == load_image(sample_image("a.png"))));
}

TEST_CASE("A PNG holds exactly its image, in the same bytes on any number of threads") {
    constexpr std::size_t color_type_at = 25;
    std::mt19937 random(2);
    for (const glm::ivec2 size :
         {glm::ivec2(1, 1), glm::ivec2(1, 97), glm::ivec2(131, 650), glm::ivec2(max_image_size, 3)}) {
        for (const bool is_opaque : {false, true}) {
            Image image(size.x, size.y);
            for (std::uint32_t& pixel : image.pixels<std::uint32_t>())
                pixel = std::uint32_t(random()) | (is_opaque ? 0xFF000000 : 0);
            const auto encode_on = [&](int threads) {
                return tbb::task_arena(threads).execute([&] { return encode_png(image); });
            };
            const std::vector<std::byte> file = encode_on(7);
            CHECK((file == encode_on(1)));
            CHECK((decode_image(file) == image));
            CHECK(int(file[color_type_at]) == (is_opaque ? 2 : 6));
        }
    }
}

TEST_CASE("An integer image becomes a 16-bit grey PNG") {
    Image ids(1, 2, PixelFormat::r32u);
    ids.at<std::uint32_t>(0, 0) = 0x12FF;
    ids.at<std::uint32_t>(0, 1) = 0xAB01;
    const std::vector<std::byte> file = encode_png(ids);
    CHECK(int(file[24]) == 16);
    CHECK(decode_image(file).at(0, 1) == Rgba8(0xAB, 0xAB, 0xAB, 255));
    ids.at<std::uint32_t>(0, 0) = 65536;
    CHECK_THROWS_AS(encode_png(ids), Error);
    CHECK_THROWS_AS(encode_png(Image(1, 1, PixelFormat::rgba32f)), Error);
}

TEST_CASE_METHOD(ScratchFolder, "A failed write leaves the earlier file and nothing else") {
    const fs::path file = write("out", "earlier");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit full_disk{4, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    std::string message;
    setrlimit(RLIMIT_FSIZE, &full_disk);
    try {
        write_file(file, bytes_of("far too long"));
    } catch (const Error& error) {
        message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);

    CHECK_THAT(message, ContainsSubstring("out: cannot write"));
    CHECK(content_of(file) == "earlier");
    CHECK(std::distance(fs::directory_iterator(path()), fs::directory_iterator()) == 1);
    CHECK_THROWS_WITH(write_file(file / "out", bytes_of("x")), ContainsSubstring("cannot write"));
    CHECK_THROWS_WITH(write_file(path(), bytes_of("x")), ContainsSubstring("directory"));
}

TEST_CASE_METHOD(ScratchFolder, "Writing keeps links, permissions and open streams") {
    const fs::path link = path() / "link";
    fs::create_symlink("real", link);
    write_file(link, bytes_of("first"));
    fs::permissions(link, fs::perms::owner_all);
    write_file(link, bytes_of("second"));
    CHECK(fs::is_symlink(link));
    CHECK(content_of(path() / "real") == "second");
    CHECK(fs::status(link).permissions() == fs::perms::owner_all);

    // As /dev/stdout is when the shell appends it to a file.
    const int stream = open(link.c_str(), O_WRONLY | O_APPEND);
    write_file("/dev/fd/" + std::to_string(stream), bytes_of(", third"));
    close(stream);
    CHECK(content_of(link) == "second, third");
}

}  // namespace
}  // namespace tessera::test
