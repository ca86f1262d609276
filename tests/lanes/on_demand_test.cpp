// Textures that load on demand, against the same textures loaded whole.
#include <atomic>
#include <thread>

#include <tessera/image/sampling.hpp>
#include <tessera/pipeline/pipeline.hpp>

#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

/// Noise, and how often it has been read.
struct CountedImage {
    Image image;
    mutable std::atomic<int> readings = 0;

    CountedImage(glm::ivec2 size, PixelFormat format) : image(size.x, size.y, format) {
        std::uint32_t state = 1;
        const auto next = [&] { return std::uint8_t((state = state * 1664525 + 1013904223) >> 24); };
        if (format == PixelFormat::rgba32f) {
            for (float& value : image.pixels<float>()) value = next();
        } else {
            for (std::uint8_t& value : image.pixels<std::uint8_t>()) value = next();
        }
    }

    [[nodiscard]] TextureSource source() const {
        return {image.width(), image.height(), image.format(), [this](const RowSink& take) {
                    ++readings;
                    for (int y = 0; y < image.height(); y += 7)
                        take(ConstImageView(image).rows(y, std::min(7, image.height() - y)));
                }};
    }
};

using Lookups = std::function<Vec4(const Texture& texture, const Pixel& in)>;

Image drawn_with(const Texture& texture, const Lookups& lookups, Load load = Load::clear) {
    Image picture(24, 16, PixelFormat::rgba32f);
    Pass pass({.targets = {Target{.image = picture.view(), .load = load}}});
    const std::function<Vec4(const Pixel&)> shader = [&](const Pixel& in) { return lookups(texture, in); };
    pass.fill(shader, {.blend = load == Load::keep ? Blend::additive : Blend::none});
    Pipeline(2).run(pass);
    return picture;
}

/// A small patch around the corner where the texture wraps, at levels from 0 to past the last.
Lookups around_the_corner(const Sampler& sampler, glm::vec2 shift = {}) {
    return [=](const Texture& texture, const Pixel& in) {
        const Vec2 uv = (in.screen_uv().value - 0.5f) * 0.1f + shift;
        return sample_level(texture, uv, to_float(in.x() * in.y()) * 0.04f, sampler);
    };
}

TEST_CASE("a texture made row by row has the same mipmaps") {
    const PixelFormat format = GENERATE(PixelFormat::srgb8, PixelFormat::rgba8, PixelFormat::rgba32f);
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {2, 1}, {1, 9}, {64, 16}, {13, 7}, {523, 22}}) {
        const CountedImage noise(size, format);
        const Texture whole(noise.image);
        const Texture streamed = Texture::from_source(noise.source());
        const Texture lazy = Texture::on_demand(noise.source());
        REQUIRE(streamed.levels() == whole.levels());
        for (int level = whole.levels() - 1; level >= 0; --level) {
            CHECK((streamed.copy_of_level(level) == whole.copy_of_level(level)));
            CHECK((lazy.copy_of_level(level) == whole.copy_of_level(level)));
        }
        CHECK(lazy.has_transparency() == whole.has_transparency());
    }
}

TEST_CASE("a texture on demand draws the same bytes, from one reading") {
    const glm::ivec2 size = GENERATE(glm::ivec2(640, 512), glm::ivec2(611, 523), glm::ivec2(9, 16000));
    const CountedImage noise(size, size.x == 611 ? PixelFormat::rgba8 : PixelFormat::srgb8);
    const Texture whole(noise.image);
    const Sampler stretched{.anisotropy = 4};
    const std::vector<Lookups> all_lookups{
        around_the_corner(Sampler::trilinear()),
        around_the_corner(Sampler::trilinear(Wrap::border)),
        around_the_corner(Sampler::bilinear(Wrap::mirror)),
        around_the_corner(Sampler::nearest(Wrap::clamp)),
        [&](const Texture& texture, const Pixel& in) { return sample(texture, in.screen_uv(), stretched); },
        [](const Texture& texture, const Pixel& in) { return fetch(texture, in.x() * 3 - 9, in.y() * 3); },
    };
    for (const Lookups& lookups : all_lookups) {
        noise.readings = 0;
        const Texture lazy = Texture::on_demand(noise.source());
        CHECK(noise.readings == 0);
        const Image expected = drawn_with(whole, lookups);
        CHECK((drawn_with(lazy, lookups) == expected));
        CHECK((drawn_with(lazy, lookups) == expected));
        CHECK(noise.readings == 1);
    }
}

TEST_CASE("two textures on demand are sampled together whatever each has loaded") {
    const CountedImage color({512, 512}, PixelFormat::srgb8);
    const CountedImage data({512, 512}, PixelFormat::rgba8);
    const auto beside = [](const Texture& second) -> Lookups {
        return [&second](const Texture& first, const Pixel& in) {
            const std::array<Vec4, 2> both = sample_both(first, second, in.screen_uv());
            return both[0] + both[1] * 3;
        };
    };
    const Texture whole_data(data.image);
    const Image expected = drawn_with(Texture(color.image), beside(whole_data));
    const Texture lazy_data = Texture::on_demand(data.source());
    for (const Texture* second : {&lazy_data, &whole_data})
        CHECK((drawn_with(Texture::on_demand(color.source()), beside(*second)) == expected));
}

TEST_CASE("textures share addresses only where they keep the same blocks") {
    const CountedImage color({640, 512}, PixelFormat::srgb8);
    const CountedImage data({640, 512}, PixelFormat::rgba8);
    // The patch crosses the borders between blocks, in levels 0 and 1.
    const auto patch = [](const Pixel& in) { return in.screen_uv() * 0.05f + Vec2(0.38f, 0.48f); };
    const Texture whole_color(color.image);
    const Texture whole_data(data.image);
    const Image expected = drawn_with(whole_color, [&](const Texture& first, const Pixel& in) {
        return sample(first, patch(in)) + sample(whole_data, patch(in)) * 3;
    });

    const Texture lazy_color = Texture::on_demand(color.source());
    const Texture lazy_data = Texture::on_demand(data.source());
    const bool keeps_other_blocks = GENERATE(false, true);
    if (keeps_other_blocks) drawn_with(lazy_data, around_the_corner({}));
    const Lookups shared = [&](const Texture& first, const Pixel& in) {
        const Dual<Vec2> uv = patch(in);
        AddressCache cache;
        const Vec4 from_first = sample(first, uv, {}, cache);
        return from_first + sample(lazy_data, uv, {}, cache) * 3;
    };
    CHECK((drawn_with(lazy_color, shared) == expected));
}

TEST_CASE("a pass that adds to its target is drawn only once, and still right") {
    const CountedImage noise({640, 512}, PixelFormat::srgb8);
    const Lookups lookups = [](const Texture& texture, const Pixel& in) {
        return around_the_corner({})(texture, in) + 1;
    };
    CHECK((drawn_with(Texture::on_demand(noise.source()), lookups, Load::keep) ==
           drawn_with(Texture(noise.image), lookups, Load::keep)));
}

TEST_CASE("threads share a texture on demand, and a moving view reads it only a few times") {
    const CountedImage noise({1100, 1000}, PixelFormat::rgba8);
    const Texture whole(noise.image);
    const Texture lazy = Texture::on_demand(noise.source());
    std::atomic<int> wrong = 0;
    const auto pan = [&](float y) {
        for (int frame = 0; frame < 10; ++frame) {
            const Lookups lookups = around_the_corner({}, {float(frame) / 10, y});
            wrong += drawn_with(lazy, lookups) == drawn_with(whole, lookups) ? 0 : 1;
        }
    };
    std::thread other(pan, 0.5f);
    pan(0);
    other.join();
    CHECK(wrong == 0);
    CHECK(noise.readings <= 3);
}

TEST_CASE("a source that fails ends the drawing, or is reported and replaced") {
    ErrorKind kind = ErrorKind::bad_file;
    TextureSource source{300, 300, PixelFormat::rgba8, [&](const RowSink&) { throw Error(kind, "gone"); }};
    CHECK_THROWS_WITH(drawn_with(Texture::on_demand(source), around_the_corner({})), "gone");

    int reports = 0;
    source.on_failure = [&](const Error&) { ++reports; };
    source.stand_in = {255, 0, 0, 255};
    const Texture replaced = Texture::on_demand(source);
    CHECK(drawn_with(replaced, around_the_corner({})).at<glm::vec4>(3, 3).g == 0);
    CHECK(replaced.copy_of_level().at(150, 150) == source.stand_in);
    CHECK(reports == 1);

    kind = ErrorKind::memory;
    CHECK_THROWS_WITH(drawn_with(Texture::on_demand(source), around_the_corner({})), "gone");
}

}  // namespace
}  // namespace tessera::testing
