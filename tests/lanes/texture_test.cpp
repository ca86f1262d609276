// Sampling, against the Vulkan specification's formulas in double precision.
#include <tessera/image/sampling.hpp>

#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

constexpr std::array sampled_formats = {PixelFormat::srgb8, PixelFormat::rgba8, PixelFormat::rgba15,
                                        PixelFormat::rgba32f, PixelFormat::r32f};
constexpr std::array<glm::ivec2, 6> texture_sizes = {{{1, 1}, {2, 1}, {1, 9}, {16, 16}, {13, 7}, {256, 3}}};

Image random_image(Random& random, glm::ivec2 size, PixelFormat format) {
    Image image(size.x, size.y, format);
    if (format == PixelFormat::rgba32f || format == PixelFormat::r32f) {
        for (float& value : image.pixels<float>()) value = random.real(0, 1);
    } else if (format == PixelFormat::rgba15) {
        for (std::uint16_t& value : image.pixels<std::uint16_t>())
            value = std::uint16_t(random.integer(0, 32767));
    } else {
        for (std::uint8_t& value : image.pixels<std::uint8_t>()) value = std::uint8_t(random.integer(0, 255));
    }
    return image;
}

glm::dvec4 linear_texel(const ImageView& image, int x, int y) {
    switch (image.format) {
        case PixelFormat::rgba15: return glm::dvec4(image.row<glm::vec<4, std::uint16_t>>(y)[x]) / 32767.0;
        case PixelFormat::rgba32f: return image.row<glm::vec4>(y)[x];
        case PixelFormat::r32f: return {glm::dvec3(image.row<float>(y)[x]), 1};
        default: break;
    }
    const glm::dvec4 c = glm::dvec4(image.row<Rgba8>(y)[x]) / 255.0;
    if (image.format == PixelFormat::rgba8) return c;
    return {exact_linear(c.r), exact_linear(c.g), exact_linear(c.b), c.a};
}

/// -1 for the border.
int wrapped_index(int i, int size, Wrap wrap) {
    const int in_pair = (i % (2 * size) + 2 * size) % (2 * size);
    switch (wrap) {
        case Wrap::repeat: return in_pair % size;
        case Wrap::mirror: return std::min(in_pair, 2 * size - 1 - in_pair);
        case Wrap::clamp: return std::clamp(i, 0, size - 1);
        default: return i >= 0 && i < size ? i : -1;
    }
}

glm::dvec4 exact_level(const ImageView& image, glm::dvec2 uv, Filter filter, const Sampler& sampler) {
    const auto texel = [&](glm::dvec2 at) {
        const int x = wrapped_index(int(std::floor(at.x)), image.width, sampler.wrap_u);
        const int y = wrapped_index(int(std::floor(at.y)), image.height, sampler.wrap_v);
        return x < 0 || y < 0 ? glm::dvec4(sampler.border) : linear_texel(image, x, y);
    };
    const glm::dvec2 p = uv * glm::dvec2(image.width, image.height);
    if (filter == Filter::nearest) return texel(p);
    const glm::dvec2 weight = glm::fract(p - 0.5);
    const auto row = [&](double dy) {
        return glm::mix(texel(p + glm::dvec2(-0.5, dy)), texel(p + glm::dvec2(0.5, dy)), weight.x);
    };
    return glm::mix(row(-0.5), row(0.5), weight.y);
}

glm::dvec4 exact_sample(Texture& texture, glm::dvec2 uv, double lod, const Sampler& sampler) {
    const int last = sampler.mip == MipFilter::none ? 0 : texture.levels() - 1;
    double level = std::clamp<double>(lod, 0, last);
    if (sampler.mip == MipFilter::nearest) level = std::round(level);
    const auto at = [&](int index) {
        return exact_level(texture.view(std::min(index, last)), uv,
                           lod > 0 ? sampler.minify : sampler.magnify, sampler);
    };
    return glm::mix(at(int(level)), at(int(level) + 1), glm::fract(level));
}

/// The mean of the part of `source` that texel (x, y) of a smaller image covers.
glm::dvec4 area_mean(const ImageView& source, const ImageView& smaller, int x, int y) {
    const auto share = [](int texel, int size, int wide_texel, int wide_size) {
        const double scale = double(wide_size) / size;
        return std::max(
            0.0, std::min((texel + 1) * scale, wide_texel + 1.0) - std::max(texel * scale, 1.0 * wide_texel));
    };
    glm::dvec4 sum(0);
    for (int j = 0; j < source.height; ++j) {
        for (int i = 0; i < source.width; ++i) {
            sum += linear_texel(source, i, j) * share(i, source.width, x, smaller.width) *
                   share(j, source.height, y, smaller.height);
        }
    }
    return sum;
}

double exact_comparison(const Image& depths, glm::dvec2 uv, float depth, int box) {
    Image passed(depths.width(), depths.height(), PixelFormat::r32f);
    std::ranges::transform(depths.pixels<float>(), passed.pixels<float>().begin(),
                           [&](float stored) { return depth >= stored ? 1.0f : 0.0f; });
    Sampler sampler = Sampler::bilinear(Wrap::border);
    sampler.border = glm::vec4(1);
    double sum = 0;
    for (int tap = 0; tap < box * box; ++tap) {
        const glm::dvec2 offset = glm::dvec2(glm::ivec2(tap % box, tap / box)) - (box - 1) / 2.0;
        sum += exact_level(passed.view(), uv + offset / glm::dvec2(depths.width(), depths.height()),
                           Filter::linear, sampler)
                   .r;
    }
    return sum / (box * box);
}

}  // namespace

TEST_CASE("every filter, wrap, format and size matches the formulas") {
    Random random(5);
    for (const PixelFormat format : sampled_formats) {
        for (const glm::ivec2 size : texture_sizes) {
            Texture texture(random_image(random, size, format));
            WorstError error;
            for (int mode = 0; mode < 2 * 2 * 3 * 16; ++mode) {
                const Sampler sampler{Filter(mode & 1),        Filter(mode >> 1 & 1), MipFilter(mode >> 6),
                                      Wrap(mode >> 2 & 3),     Wrap(mode >> 4 & 3),   1,
                                      {0.1f, 0.9f, 0.3f, 0.5f}};
                // Odd multiples of 1/2048 are exact in floats, and never on the edge between two texels.
                const Vec2 uv = (floor(random_vec2(random, -1500, 2500)) + 0.5f) / 1024;
                const Float lod = random_lanes(random, -2, float(texture.levels()));
                const Vec4 color = sample_level(texture, uv, lod, sampler);
                for (int lane = 0; lane < lane_count; ++lane)
                    error.add(color[lane], exact_sample(texture, uv[lane], lod[lane], sampler));
            }
            CAPTURE(int(format), size.x, size.y);
            CHECK(error.value < 2e-4);
        }
    }
}

TEST_CASE("derivatives choose the level by the longer side of the footprint") {
    Random random(6);
    Texture texture(random_image(random, {64, 20}, PixelFormat::srgb8));
    WorstError error;
    for (const float reach : {0.0f, 0.01f, 0.05f, 0.3f, 5.0f}) {
        const Dual<Vec2> uv(random_vec2(random, -1, 2), random_vec2(random, -reach, reach),
                            random_vec2(random, -reach, reach));
        const Vec4 color = sample(texture, uv);
        for (int lane = 0; lane < lane_count; ++lane) {
            const glm::vec2 size(64, 20);
            const double lod =
                std::log2(std::max(glm::length(uv.dx[lane] * size), glm::length(uv.dy[lane] * size)));
            error.add(color[lane], exact_sample(texture, uv.value[lane], lod, {}));
        }
    }
    CHECK(error.value < 0.5 / 255);
}

TEST_CASE("each mip level is the mean of the one before, in linear light, and fetch reads it") {
    Random random(7);
    for (const PixelFormat format : sampled_formats) {
        for (const glm::ivec2 size : texture_sizes) {
            Image image = random_image(random, size, format);
            Texture texture(image);
            WorstError error;
            for (int level = 0; level < texture.levels(); ++level) {
                const ImageView source = level == 0 ? image.view() : texture.view(level - 1);
                const ImageView view = texture.view(level);
                const Vec2 at = random_vec2(random, -0.2f, 1.2f) * Vec2(view.width, view.height);
                const Vec4 color = fetch(texture, to_int(at.x), to_int(at.y), level);
                for (int lane = 0; lane < lane_count; ++lane) {
                    const glm::ivec2 texel =
                        glm::clamp(glm::ivec2(at[lane]), {0, 0}, {view.width - 1, view.height - 1});
                    error.add(color[lane], area_mean(source, view, texel.x, texel.y));
                }
            }
            const ImageView last = texture.view(texture.levels() - 1);
            CAPTURE(int(format), size.x, size.y);
            CHECK(last.width * last.height == 1);
            CHECK(error.value < (format == PixelFormat::rgba8 ? 0.51 / 255 : 2e-5));
        }
    }
}

TEST_CASE("an opaque texture may be see-through once it has been open to edits") {
    Image white(3, 2, PixelFormat::rgba8);
    std::ranges::fill(white.pixels<Rgba8>(), Rgba8(255));
    Texture texture(white);
    CHECK(texture.copy_of_level() == white);
    CHECK_FALSE(texture.has_transparency());
    texture.view().row<Rgba8>(1)[2].a = white.at(2, 1).a = 0;
    CHECK(texture.copy_of_level() == white);
    CHECK(texture.has_transparency());
}

TEST_CASE("anisotropic filtering keeps stripes that run along the footprint, and averages those across it") {
    Image image(64, 64, PixelFormat::r32f);
    for (int i = 0; i < 64 * 64; ++i) image.pixels<float>()[i] = float(i % 2);
    const Texture stripes(image);
    const Vec2 uv((Float::iota() + 0.5f) / 64, 0.5f);
    const Dual<Vec2> along(uv, {1.0f / 64, 0}, {0, 8.0f / 64});
    const Dual<Vec2> across(uv, {0, 1.0f / 64}, {8.0f / 64, 0});
    CHECK(all(sample(stripes, along, {.anisotropy = 8}).x == to_float(Int::iota() & 1)));
    CHECK(all(sample(stripes, along, {.anisotropy = 4}).x == 0.5f));
    CHECK(all(sample(stripes, along).x == 0.5f));
    CHECK(all(sample(stripes, across, {.anisotropy = 16}).x == 0.5f));
}

TEST_CASE("a lane's result does not depend on the other lanes") {
    Random random(8);
    const Texture texture(random_image(random, {37, 64}, PixelFormat::srgb8));
    int differing = 0;
    for (int mode = 0; mode < 16; ++mode) {
        const Sampler sampler{
            .magnify = Filter(mode & 1), .wrap_u = Wrap(mode >> 2), .anisotropy = mode & 2 ? 16 : 1};
        const Dual<Vec2> uv(random_vec2(random, -1, 2), random_vec2(random, -0.01f, 0.01f),
                            random_vec2(random, -0.06f, 0.06f));
        const Vec4 together = sample(texture, uv, sampler);
        for (int lane = 0; lane < lane_count; ++lane)
            differing += int{sample(texture, {uv.value[lane], uv.dx[lane], uv.dy[lane]}, sampler)[0] !=
                             together[lane]};
    }
    CHECK(differing == 0);
}

TEST_CASE("any coordinate, level or derivative stays inside the texture") {
    Image image(5, 3, PixelFormat::r32f);
    std::ranges::fill(image.pixels<float>(), 0.5f);
    const Texture texture(image);
    WorstError error;
    for (const float wild : {not_a_number, infinity, -infinity, 3e38f, -3e9f, -1e-30f, 1.0f}) {
        for (int mode = 0; mode < 16; ++mode) {
            Sampler sampler =
                mode & 1 ? Sampler::trilinear(Wrap(mode >> 2)) : Sampler::nearest(Wrap(mode >> 2));
            sampler.anisotropy = mode & 2 ? 1000 : 0;
            sampler.border = glm::vec4(0.5f);
            error.add(sample(texture, {Vec2(wild), Vec2(wild), Vec2(0)}, sampler).x[0], 0.5);
            error.add(sample_level(texture, {wild, 0.5f}, wild, sampler).x[0], 0.5);
        }
        error.add(sample_compare(texture, Vec2(wild), 1, 9)[0], 1);
    }
    error.add(fetch(texture, INT32_MIN, INT32_MAX, 99).x[0], 0.5);
    CHECK(error.value < 1e-6);
}

TEST_CASE("an infinite texel does not spoil the nearest lookups beside it") {
    Image image(2, 2, PixelFormat::r32f);
    std::ranges::fill(image.pixels<float>(), infinity);
    image.at<float>(0, 0) = 3;
    const Texture distances(image, Mipmaps::no);
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror, Wrap::border}) {
        CHECK(sample_level(distances, Vec2(0.4f), 0, Sampler::nearest(wrap)).x[0] == 3);
        CHECK(sample_level(distances, Vec2(0.6f), 0, Sampler::nearest(wrap)).x[0] == infinity);
    }
}

TEST_CASE("the largest sizes are addressed to their last texel") {
    for (const glm::ivec2 size : {glm::ivec2(max_image_size, 1), glm::ivec2(2, max_image_size)}) {
        Image image(size.x, size.y, PixelFormat::r32f);
        image.pixels<float>().back() = 1;
        const Texture texture(image);
        CHECK(texture.levels() == 15);
        CHECK(sample_level(texture, 1.0f - 0.5f / glm::vec2(size), 0).x[0] == 1);
        CHECK(sample_level(texture, Vec2(0.3f), 14).x[0] == 1 / float(size.x * size.y));
    }
}

TEST_CASE("comparison boxes are means of bilinear comparisons") {
    Random random(9);
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {13, 7}, {256, 3}}) {
        const Image depths = random_image(random, size, PixelFormat::r32f);
        const Texture texture(depths, Mipmaps::no);
        for (int box = 1; box <= max_compare_box; ++box) {
            WorstError error;
            for (int packet = 0; packet < 6; ++packet) {
                const Vec2 uv = random_vec2(random, -0.4f, 1.4f);
                const Float depth = packet == 0 ? depths.at<float>(0, 0) : random_lanes(random, 0, 1);
                const Float lit = sample_compare(texture, uv, depth, box);
                for (int lane = 0; lane < lane_count; ++lane)
                    error.add(lit[lane], exact_comparison(depths, uv[lane], depth[lane], box));
            }
            CAPTURE(size.x, box);
            CHECK(error.value < 1e-4);
        }
    }
}

TEST_CASE("a sloping receiver passes its own texels, and fails those just in front") {
    const glm::vec2 slope(0.01f, -0.004f);
    const auto plane = [&](const glm::vec2& texel) { return 0.4f + glm::dot(texel, slope); };
    Image depths(32, 32, PixelFormat::r32f);
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 32; ++x) depths.at<float>(x, y) = plane(glm::vec2(x, y) + 0.5f);
    }
    const Texture texture(depths, Mipmaps::no);
    for (const int box : {2, 5, 9}) {
        for (const glm::vec2 place : {glm::vec2(15.3f, 17.8f), glm::vec2(1.2f, 30.6f)}) {
            const auto lit = [&](float lift) {
                return sample_compare(texture, place / 32.0f, plane(place) + lift, slope, box)[0];
            };
            CAPTURE(box, place.x);
            CHECK(lit(1e-5f) == 1);
            CHECK(lit(-1e-5f) < 0.9f);
        }
    }
}

TEST_CASE("the penumbra of a straight edge is a linear ramp as wide as the box") {
    Image depths(32, 32, PixelFormat::r32f);
    for (int i = 0; i < 32 * 32; ++i) depths.pixels<float>()[i] = i % 32 < 16 ? 0.9f : 0.1f;
    const Texture texture(depths, Mipmaps::no);
    const Float texels_past_edge = (Float::iota() / lane_count - 0.5f) * 13;
    for (int box = 1; box <= max_compare_box; ++box) {
        const Float lit = sample_compare(texture, {0.5f + texels_past_edge / 32, 0.47f}, 0.5f, box);
        CHECK(all(abs(lit - saturate(texels_past_edge / box + 0.5f)) < 1e-5f));
        CHECK(lit[0] == 0);
    }
}

TEST_CASE("textures refuse reads that do not suit their format") {
    Image image(2, 2, PixelFormat::r32u);
    image.at<std::uint32_t>(1, 1) = 0x7fffffff;
    Texture ids(image);
    const Texture depths(2, 2, PixelFormat::r32f);
    CHECK(fetch_integer(ids, 5, 1)[0] == INT32_MAX);
    CHECK_THROWS_AS(sample_level(ids, Vec2(0), 0), Error);
    CHECK_THROWS_AS(sample_compare(ids, Vec2(0), 0), Error);
    CHECK_THROWS_AS(sample_compare(depths, Vec2(0), 0, 10), Error);
    CHECK_THROWS_AS(fetch_integer(depths, 0, 0), Error);
    CHECK_THROWS_AS(ids.view(1), Error);
    CHECK_THROWS_AS(Texture(Image()), Error);
}

TEST_CASE("two textures sampled together give what each gives alone") {
    Random random(11);
    for (const glm::ivec2 size : {glm::ivec2(13, 7), glm::ivec2(320, 256)}) {
        const Texture color(random_image(random, size, PixelFormat::srgb8));
        for (const glm::ivec2 data_size : {size, size / 2}) {
            const Texture data(random_image(random, data_size, PixelFormat::rgba8));
            for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::border}) {
                // The narrow spread stays clear of the edges, and the wide one crosses them.
                for (const float spread : {0.002f, 0.1f}) {
                    const Float along = Float::iota() * spread;
                    const Dual<Vec2> uv(Vec2(0.4f + along, 0.6f - along), Vec2(along * 0.3f, 0),
                                        Vec2(0, 0.001f));
                    const Sampler sampler = Sampler::trilinear(wrap);
                    const std::array<Vec4, 2> both = sample_both(color, data, uv, sampler);
                    CHECK(all(distance(both[0], sample(color, uv, sampler)) == 0));
                    CHECK(all(distance(both[1], sample(data, uv, sampler)) == 0));
                }
            }
        }
    }
}

}  // namespace tessera::testing
