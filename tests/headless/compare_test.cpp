#include <algorithm>
#include <cmath>

#include <tessera/image/compare.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/write_file.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

// Catch2 must come first.
#include <tessera/regression/catch_matcher.hpp>

using namespace tessera;

namespace {

Image grey_picture(int width = 10, int height = 10) {
    Image image(width, height);
    std::ranges::fill(image.pixels(), Rgba8(100, 100, 100, 255));
    return image;
}

}  // namespace

TEST_CASE("A comparison measures what differs") {
    Image actual = grey_picture();
    CHECK(compare_images(grey_picture(), actual).within());

    actual.at(1, 2).r += 3;
    actual.at(5, 5).b -= 4;
    const Comparison comparison = compare_images(grey_picture(), actual);
    CHECK(comparison.differing_pixels == 2);
    CHECK(comparison.max_difference == 4);
    CHECK(comparison.psnr == Approx(10 * std::log10(255.0 * 255 / (25.0 / 300))));

    CHECK_FALSE(comparison.within());
    CHECK(comparison.within({.min_psnr = 58, .max_difference = 4, .max_share = 0.02}));
    CHECK_FALSE(comparison.within({.min_psnr = 59, .max_difference = 4, .max_share = 0.02}));
    CHECK_FALSE(comparison.within({.min_psnr = 58, .max_difference = 3, .max_share = 0.02}));
    CHECK_FALSE(comparison.within({.min_psnr = 58, .max_difference = 4, .max_share = 0.01}));
}

TEST_CASE("Alpha and size count") {
    Image actual = grey_picture();
    actual.at(0, 0).a = 254;
    CHECK_FALSE(compare_images(grey_picture(), actual).within());
    CHECK_FALSE(compare_images(grey_picture(20, 5), grey_picture(5, 20)).within({.min_psnr = 0}));
}

TEST_CASE("The heat map colours exactly the pixels that differ or have no counterpart") {
    Image actual = grey_picture(11, 10);
    actual.at(3, 4).g += 1;
    const Image map = difference_map(grey_picture(), actual);
    for (int y = 0; y < 10; ++y) {
        for (int x = 0; x < 11; ++x)
            REQUIRE((map.at(x, y).r != map.at(x, y).b) == (x == 10 || (x == 3 && y == 4)));
    }
}

TEST_CASE("16-bit PNGs that differ in their lowest bit do not match") {
    const test::ScratchFolder folder;
    Image ids(2, 1, PixelFormat::r32u);
    for (const std::uint32_t id : {2U, 3U}) {
        ids.at<std::uint32_t>(0, 0) = id;
        write_file(folder / std::to_string(id), encode_png16(ids));
    }
    CHECK(
        compare_images(load_image_in_full(folder / "2"), load_image_in_full(folder / "3")).differing_pixels ==
        1);
}

TEST_CASE("A 16-bit PNG refuses what it cannot hold, and keeps a near surface apart from none") {
    Image depth(1, 1, PixelFormat::r32f);
    const auto empty = encode_png16(depth, 1000);
    depth.at<float>(0, 0) = 1e-6f;
    CHECK(encode_png16(depth, 1000) != empty);
    for (const float value : {65.6f, -1.f, std::nanf("")}) {
        depth.at<float>(0, 0) = value;
        CHECK_THROWS_WITH(encode_png16(depth, 1000), ContainsSubstring("0 to 65.535"));
    }
}

TEST_CASE("A stored image is matched, and rewritten only when asked and needed") {
    const test::ScratchFolder folder;
    const auto stored = folder / "stored.png";
    Image changed = grey_picture();
    changed.at(0, 0).r = 101;

    CHECK_FALSE(check_stored_image(grey_picture(), stored).passed);
    CHECK(check_stored_image(grey_picture(), stored, {}, Update::yes).passed);
    CHECK_THAT(check_stored_image(changed, stored).message, ContainsSubstring("1 pixel differs"));
    CHECK(check_stored_image(changed, stored, {.max_difference = 1}, Update::yes).passed);
    CHECK(load_image(stored) == grey_picture());

    CHECK_THAT(grey_picture(), MatchesStoredImage(stored));
    CHECK_THAT(changed, MatchesStoredImage(stored, {.max_difference = 1}));
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    if (std::getenv("TESSERA_UPDATE") == nullptr) CHECK_THAT(changed, !MatchesStoredImage(stored));
}

TEST_CASE("A failed match leaves its pictures, and names both sizes and the way to update") {
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    if (std::getenv("TESSERA_UPDATE") != nullptr) return;
    const test::ScratchFolder folder;
    const auto stored = folder / "golden/new/a.png";
    const auto actual = folder / "golden/new/a.actual.png";
    const auto difference = folder / "golden/new/a.diff.png";
    const Image small(3, 2);
    const Image large(5, 4);
    REQUIRE(review_stored_image(small, stored, {}, Update::yes).passed);

    const MatchesStoredImage matcher(stored);
    CHECK_FALSE(matcher.match(large));
    CHECK_THAT(matcher.describe(), ContainsSubstring("expected 3x2, actual 5x4"));
    CHECK_THAT(matcher.describe(), ContainsSubstring("TESSERA_UPDATE=1"));
    CHECK(load_image(actual) == large);
    CHECK(load_image(difference) == difference_map(small, large));

    CHECK(matcher.match(small));
    CHECK_FALSE(std::filesystem::exists(actual));
    CHECK_FALSE(std::filesystem::exists(difference));
}
