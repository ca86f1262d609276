// Where a pass draws, what it keeps, and how results are stored.
#include <climits>
#include <cstring>

#include "pipeline/drawing.hpp"

namespace tessera::testing {
namespace {

Image noise_image(int width, int height, PixelFormat format) {
    Image image(width, height, format);
    Random random(10);
    if (format == PixelFormat::rgba32f || format == PixelFormat::r32f) {
        for (float& value : image.pixels<float>()) value = random.real(-1, 2);
    } else if (format == PixelFormat::rgba15) {
        for (std::uint16_t& value : image.pixels<std::uint16_t>())
            value = std::uint16_t(random.integer(0, 32767));
    } else {
        for (std::uint8_t& value : image.pixels<std::uint8_t>()) value = std::uint8_t(random.integer(0, 255));
    }
    return image;
}

Vec4 white_pixel(const Pixel& /*in*/) { return Vec4(1); }
Vec4 halved(const Vec4& color) { return color / 2; }

}  // namespace

TEST_CASE("viewport, scissor and area each bound a draw") {
    const Mesh everything = rectangle(-9, -9, 9, 9);
    const Mesh lower_left = rectangle(-1, -1, 0, 0);
    const auto picture = [](const Mesh& mesh, std::optional<Rect> viewport, std::optional<Rect> scissor,
                            std::optional<Rect> area) {
        Canvas canvas(150, 140);
        std::ranges::fill(canvas.color.pixels<float>(), 7.0f);
        PassSetup setup = canvas.setup(View{}, 4);
        setup.viewport = viewport;
        setup.area = area;
        Pass pass(setup);
        pass.draw(mesh, Paint{}, {.scissor = scissor});
        run(pass);
        return canvas;
    };
    for (const Rect rect : {Rect{3, 5, 130, 126},
                            {129, 127, 1, 2},
                            {-20, 100, 50, 900},
                            {9, 9, 0, 5},
                            {9, 9, -4, -4},
                            {400, 0, 9, 9},
                            {-400, -400, 9, 9}}) {
        CAPTURE(rect.x, rect.y, rect.width, rect.height);
        CHECK(picture(everything, rect, {}, {}).shows_only(rect));
        CHECK(picture(everything, {}, rect, {}).shows_only(rect));
        CHECK(picture(everything, {}, {}, rect).shows_only(rect, 7));
    }
    CHECK(picture(everything, {}, Rect{5, 6, INT_MAX, INT_MAX}, {}).shows_only({5, 6, 150, 140}));
    CHECK(picture(lower_left, Rect{11, 20, 60, 40}, {}, {}).shows_only({11, 40, 30, 20}));
    CHECK(picture(lower_left, Rect{-50000, -49990, 100040, 100000}, {}, {}).shows_only({0, 10, 20, 130}));
}

TEST_CASE("depth bias adds a constant and a slope, up to its clamp") {
    const Mesh ramp({{{0, 0, 0.25f}, {16, 0, 0.75f}, {0, 16, 0.375f}}});
    const auto shift = [&](const DepthBias& bias) {
        Image depth(16, 16, PixelFormat::r32f);
        Pass pass({.depth = {depth.view()}, .view = pixel_view(16, 16)});
        pass.draw(ramp, DepthOnly{}, {.depth_bias = bias});
        run(pass);
        return depth.at<float>(3, 2) - (0.25 + 3.5 / 32 + 2.5 / 128);
    };
    CHECK(shift({}) == 0);
    CHECK(shift({0.125f, 2}) == 0.125 + 2.0 / 32);
    CHECK(shift({0.125f, 2, 0.0625f}) == 0.0625);
    CHECK(shift({0, -4, 0.0625f}) == -0.0625);
}

TEST_CASE("colours are encoded to the nearest level of each format") {
    const PixelFunction ramp = [](const Pixel& in) { return Vec4(in.screen_uv().value.x * 1.2f - 0.1f); };
    for (const PixelFormat format : {PixelFormat::srgb8, PixelFormat::rgba8, PixelFormat::rgba15}) {
        Image image(4096, 1, format);
        Pass pass({.targets = {Target{image.view()}}});
        pass.fill(ramp);
        run(pass);
        WorstError error;
        for (int i = 0; i < 4 * 4096; ++i) {
            const double linear = std::clamp(((i >> 2) + 0.5) / 4096 * 1.2 - 0.1, 0.0, 1.0);
            if (format == PixelFormat::rgba15) {
                error.add(image.pixels<std::uint16_t>()[i], linear * 32767);
            } else {
                const bool encoded = format == PixelFormat::srgb8 && i % 4 < 3;
                error.add(image.pixels<std::uint8_t>()[i], 255 * (encoded ? exact_srgb(linear) : linear));
            }
        }
        CAPTURE(int(format));
        CHECK(error.value < 0.55);
    }
}

TEST_CASE("samples are finished and clamped before they are averaged") {
    const Mesh half_pixel = rectangle(0, 0, 0.5f, 1);
    const auto picture = [&](Target target, float red, bool squared) {
        Image image(1, 1, PixelFormat::rgba8);
        target.image = image.view();
        Pass pass({.targets = {target}, .samples = 4, .view = pixel_view(1, 1)});
        pass.draw(half_pixel, Paint{{red, 0, 0, 1}});
        if (squared) pass.finish([](const Vec4& color) { return color * color; });
        run(pass);
        return glm::ivec4(image.at(0, 0));
    };
    CHECK(picture({}, 100, false) == glm::ivec4(128, 0, 0, 128));
    CHECK(picture({}, std::nanf(""), false) == glm::ivec4(0, 0, 0, 128));
    CHECK(picture({.clear = {0, 0.4f, 0, 1}}, 0.8f, true) == glm::ivec4(82, 20, 0, 255));
    CHECK(picture({.unpremultiply = true}, 0.8f, false) == glm::ivec4(204, 0, 0, 128));
}

TEST_CASE("a large target gets the same pixels however its rows are aligned, and none outside the area") {
    constexpr int size = 1000;
    const Rect area{3, 2, 990, 995};
    for (const int stride : {size, size + 1}) {
        std::vector<float> memory(std::size_t(stride) * size, -1);
        const ImageView image{memory.data(), size, size, PixelFormat::r32f, stride * 4L};
        Pass pass({.targets = {Target{image}}, .area = area});
        pass.fill(
            PixelFunction([](const Pixel& pixel) { return Vec4(to_float(pixel.y() * size + pixel.x())); }));
        run(pass);
        int wrong = 0;
        for (int y = 0; y < size; ++y) {
            for (int x = 0; x < stride; ++x)
                wrong += int{image.row<float>(y)[x] !=
                             float(area.intersect({x, y, 1, 1}).empty() ? -1 : y * size + x)};
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("a pass refuses to run once a mesh has other primitives") {
    Mesh mesh(MeshData{});
    Canvas canvas(8, 8);
    Pass pass(canvas.setup());
    pass.draw(mesh, Paint{});
    mesh.assign(make_box());
    CHECK_THROWS_WITH(run(pass), ContainsSubstring("record the pass again"));
}

TEST_CASE("Load::keep leaves every pixel that is not drawn as it was") {
    const Mesh dots({.positions = {{0.5f, 0.5f, 0.5f}, {30.5f, 9.5f, 0.5f}}, .topology = Topology::points});
    const bool unpremultiply = GENERATE(false, true);
    for (int format = 0; format <= int(PixelFormat::r32u); ++format) {
        for (const int samples : sample_counts) {
            const Image before = noise_image(37, 21, PixelFormat(format));
            Image image = before;
            PassSetup setup{.samples = samples, .view = pixel_view(37, 21)};
            setup.targets[image.format() == PixelFormat::r32u ? 4 : 0] = {
                .image = image.view(),
                .load = Load::keep,
                .unpremultiply = unpremultiply && image.format() != PixelFormat::r32u};
            Pass pass(setup);
            pass.draw(dots, Probe{});
            run(pass);
            const int bytes = bytes_per_pixel(image.format());
            std::vector<int> changed;
            for (int i = 0; i < 37 * 21; ++i) {
                const std::size_t at = std::size_t(i) * bytes;
                if (std::memcmp(&image.pixels<char>()[at], &before.pixels<char>()[at], bytes) != 0)
                    changed.push_back(i);
            }
            CAPTURE(format, samples, unpremultiply);
            CHECK(changed == std::vector{0, 9 * 37 + 30});
        }
    }
}

TEST_CASE("a later pass can test against a kept depth and blend over a kept colour") {
    const Mesh left = rectangle(0, 0, 10, 8, 0.75f);
    const Mesh whole = rectangle(0, 0, 300, 8);
    Canvas canvas(300, 8);
    PassSetup setup = canvas.setup();
    Pass pass(setup);
    pass.draw(left, Paint{});
    run(pass);

    setup.targets[0].load = setup.depth.load = Load::keep;
    pass.reset(setup);
    run(pass);
    pass.draw(whole, Paint{{1, 0, 0, 0.5f}}, {.blend = Blend::additive});
    run(pass);
    run(pass);
    CHECK(canvas.count_red(1) == 300 * 8);
    CHECK(canvas.at(10, 0) == glm::vec4(1, 0, 0, 0.75f));
    CHECK(canvas.depth.at<float>(9, 0) == 0.75f);
    CHECK(canvas.depth.at<float>(10, 0) == 0);
}

TEST_CASE("several targets have their own clear values, and ids are never averaged") {
    const Mesh mesh = rectangle(0, 0, 1.5f, 4);
    ProbeCanvas canvas(4, 4);
    PassSetup setup = canvas.setup(pixel_view(4, 4), 4);
    setup.targets[1].image = {};
    setup.targets[2].clear = {1, 2, 3, 4};
    setup.targets[4].clear.x = 1000;
    Pass pass(setup);
    pass.draw(mesh, Probe{});
    run(pass);
    CHECK(canvas.at(1, 0, 0) == glm::vec4(0));
    CHECK(canvas.at(2, 3, 0) == glm::vec4(1, 2, 3, 4));
    CHECK(canvas.primitive(3, 0) == 999);
    CHECK(canvas.primitive(1, 0) == 0);
    CHECK(canvas.primitive(0, 3) == 1);
}

TEST_CASE("a pass draws into the caller's rows, upwards or downwards, and not between them") {
    constexpr int width = 13;
    constexpr int pitch = 19;
    for (const int direction : {1, -1}) {
        std::vector<float> memory(std::size_t{pitch} * 8, -1);
        float* top = &memory[direction > 0 ? pitch + 1 : 6 * pitch + 1];
        Pass pass(
            {.targets = {Target{{top, width, 6, PixelFormat::r32f, std::ptrdiff_t{direction} * pitch * 4}}}});
        pass.fill(PixelFunction([](const Pixel& in) { return Vec4(to_float(in.x() + 100 * in.y())); }));
        run(pass);
        WorstError error;
        for (int y = 0; y < 6; ++y) {
            for (int x = 0; x < width; ++x) error.add(top[direction * y * pitch + x], x + 100 * y);
        }
        CHECK(error.value == 0);
        CHECK(std::ranges::count(memory, -1.0f) == pitch * 8 - width * 6);
    }
}

TEST_CASE("fill covers everything, or only what is empty, and knows its place in the viewport") {
    const Mesh mesh = rectangle(-1, -1, 0, 1);
    const PixelFunction place = [](const Pixel& in) {
        return Vec4(in.screen_uv().value.x, in.screen_uv().dy.y, in.position().x, in.position().y);
    };
    Canvas canvas(20, 8);
    PassSetup setup = canvas.setup(View{}, 4);
    setup.viewport = Rect{4, 0, 16, 8};
    Pass pass(setup);
    pass.fill(place, {.depth_test = DepthTest::closer_or_equal});
    pass.draw(mesh, Paint{});
    pass.fill(place, {.depth_test = DepthTest::closer_or_equal});
    run(pass);
    CHECK(canvas.at(5, 2) == glm::vec4(1));
    CHECK(canvas.at(13, 2) == glm::vec4(9.5f / 16, 0.125f, 13.5f, 2.5f));
    pass.fill(place);
    run(pass);
    CHECK(canvas.at(5, 2) == glm::vec4(1.5f / 16, 0.125f, 5.5f, 2.5f));
    CHECK(canvas.depth.at<float>(5, 2) == 0.5f);
    CHECK(canvas.at(3, 2) == glm::vec4(0));
}

TEST_CASE("fill and finish take plain functions, and a pass can say what each pixel cost") {
    Canvas canvas(200, 9);
    Image cost(200, 9, PixelFormat::r32f);
    PassSetup setup = canvas.setup();
    setup.cost = cost.view();
    Pass pass(setup);
    pass.fill(white_pixel);
    pass.finish(halved);
    run(pass);
    CHECK(canvas.count_red(0.5f) == 200 * 9);
    CHECK(std::ranges::min(cost.pixels<float>()) > 0);
}

TEST_CASE("a later pass samples the colour and depth that an earlier one drew") {
    const Mesh mesh = rectangle(3, 2, 200, 9);
    Texture color(256, 16, PixelFormat::srgb8);
    Texture depth(256, 16, PixelFormat::r32f);
    Pass first({.targets = {Target{color.view()}}, .depth = {depth.view()}, .view = pixel_view(256, 16)});
    first.draw(mesh, Paint{});
    run(first);

    Canvas canvas(256, 16);
    Pass second(canvas.setup());
    second.fill(PixelFunction(
        [&](const Pixel& in) { return sample(color, in.screen_uv()) * fetch(depth, in.x(), in.y()) * 2; }));
    run(second);
    CHECK(canvas.shows_only({3, 2, 197, 7}));
}

TEST_CASE("a shader without a fragment function hides what is behind it and shows the clear colour") {
    const Mesh wall = rectangle(0, 0, 8, 8, 0.25f);
    const Mesh mask = rectangle(0, 0, 8, 3);
    Canvas canvas(8, 8);
    Pass pass(canvas.setup());
    pass.draw(wall, Paint{});
    pass.draw(mask, DepthOnly{});
    run(pass);
    CHECK(canvas.shows_only({0, 3, 8, 5}));
}

}  // namespace tessera::testing
