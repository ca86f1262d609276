#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <sstream>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/image/compare.hpp>

namespace tessera {
namespace {

constexpr float top_level = 255;

void check_comparable(ConstImageView image) {
    check_image(image);
    const PixelFormat format = image.format;
    if (format != PixelFormat::srgb8 && format != PixelFormat::rgba8 && format != PixelFormat::rgba32f) {
        throw Error("only srgb8, rgba8 and rgba32f images can be compared");
    }
}

/// In double precision, so that floats which differ still do once they are scaled.
glm::dvec4 levels_at(ConstImageView image, int x, int y) {
    if (image.format == PixelFormat::rgba32f)
        return glm::dvec4(image.row<glm::vec4>(y)[x]) * double{top_level};
    return image.row<Rgba8>(y)[x];
}

bool rows_are_identical(ConstImageView a, ConstImageView b, int y) {
    return a.format == b.format && std::memcmp(a.row<std::byte>(y), b.row<std::byte>(y), a.row_bytes()) == 0;
}

/// A NaN is as far from a number as white is from black, and equal to another NaN.
glm::vec4 level_errors(const glm::dvec4& a, const glm::dvec4& b) {
    glm::vec4 errors(0);
    for (int i = 0; i < 4; ++i) {
        if (a[i] == b[i] || (std::isnan(a[i]) && std::isnan(b[i]))) continue;
        // Without this, a slight change in a sun would outweigh any change in all the rest.
        const double scale = std::max({std::abs(a[i]), std::abs(b[i]), double{top_level}}) / top_level;
        errors[i] = std::isfinite(a[i] - b[i]) ? float(std::abs(a[i] - b[i]) / scale) : top_level;
    }
    return errors;
}

float largest_of(const glm::vec4& v) { return std::max({v.x, v.y, v.z, v.w}); }

/// One step for each doubling, so that a single level shows as clearly as a gross change.
Rgba8 heat_color(float levels) {
    static constexpr std::array<Rgba8, 8> ramp{{{40, 110, 255, 255},
                                                {120, 90, 255, 255},
                                                {190, 60, 230, 255},
                                                {240, 40, 150, 255},
                                                {255, 50, 50, 255},
                                                {255, 120, 20, 255},
                                                {255, 185, 20, 255},
                                                {255, 250, 90, 255}}};
    return ramp[std::clamp(std::ilogb(levels), 0, 7)];
}

}  // namespace

bool Comparison::within(const Tolerance& tolerance) const {
    if (!same_size) return false;
    if (tolerance == Tolerance{}) return differing_pixels == 0;
    return psnr >= tolerance.min_psnr.value_or(psnr) &&
           max_difference <= tolerance.max_difference.value_or(max_difference) &&
           differing_share <= tolerance.max_share.value_or(differing_share);
}

std::string Comparison::describe() const {
    if (!same_size) {
        const auto words = [](glm::ivec2 size) {
            return std::to_string(size.x) + "x" + std::to_string(size.y);
        };
        return "the sizes differ: expected " + words(expected_size) + ", actual " + words(actual_size);
    }
    if (differing_pixels == 0) return "identical";
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(4);
    text << differing_pixels << (differing_pixels == 1 ? " pixel differs (" : " pixels differ (")
         << differing_share * 100 << "%), by up to " << max_difference << " of 255; PSNR " << psnr << " dB";
    return text.str();
}

Comparison compare_images(ConstImageView expected, ConstImageView actual) {
    check_comparable(expected);
    check_comparable(actual);
    if (expected.width != actual.width || expected.height != actual.height)
        return {.same_size = false,
                .expected_size = {expected.width, expected.height},
                .actual_size = {actual.width, actual.height}};
    Comparison result;
    double squared_error = 0;
    for (int y = 0; y < expected.height; ++y) {
        if (rows_are_identical(expected, actual, y)) continue;
        for (int x = 0; x < expected.width; ++x) {
            const glm::vec4 errors = level_errors(levels_at(expected, x, y), levels_at(actual, x, y));
            if (errors == glm::vec4(0)) continue;
            ++result.differing_pixels;
            result.max_difference = std::max<double>(result.max_difference, largest_of(errors));
            squared_error += glm::dot(glm::dvec4(errors), glm::dvec4(errors));
        }
    }
    if (result.differing_pixels == 0) return result;
    const double pixels = double(expected.width) * expected.height;
    result.differing_share = double(result.differing_pixels) / pixels;
    result.psnr = 10 * std::log10(top_level * top_level * 3 * pixels / squared_error);
    return result;
}

Image difference_map(ConstImageView expected, ConstImageView actual) {
    check_comparable(expected);
    check_comparable(actual);
    Image map(std::max(expected.width, actual.width), std::max(expected.height, actual.height));
    std::ranges::fill(map.pixels(), heat_color(top_level));
    for (int y = 0; y < std::min(expected.height, actual.height); ++y) {
        for (int x = 0; x < std::min(expected.width, actual.width); ++x) {
            const glm::dvec4 levels = levels_at(expected, x, y);
            const float error = largest_of(level_errors(levels, levels_at(actual, x, y)));
            const float brightness = levels.g > 0 ? std::min(float(levels.g), top_level) : 0;
            const auto grey = std::uint8_t(brightness / 3);
            map.at(x, y) = error > 0 ? heat_color(error) : Rgba8(grey, grey, grey, 255);
        }
    }
    return map;
}

}  // namespace tessera
