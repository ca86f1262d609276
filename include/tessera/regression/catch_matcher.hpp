// A matcher for Catch2 2 and 3. Include Catch2, with its matchers, first.
//
//     CHECK_THAT(render(scene), tessera::MatchesStoredImage("golden/teapot.png", {.min_psnr = 50}));
//
// A failure leaves teapot.actual.png and teapot.diff.png beside the stored image.
// With TESSERA_UPDATE=1 in the environment, stored images that do not match are written anew.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <tessera/regression/stored_image.hpp>

namespace tessera {

namespace catch2_names {
// The two versions keep MatcherBase in different namespaces.
using namespace Catch;            // NOLINT(google-build-using-namespace)
using namespace Catch::Matchers;  // NOLINT(google-build-using-namespace)
using ImageMatcher = MatcherBase<Image>;
}  // namespace catch2_names

class MatchesStoredImage : public catch2_names::ImageMatcher {
public:
    explicit MatchesStoredImage(std::filesystem::path stored, const Tolerance& tolerance = {})
        : stored_(std::move(stored)), tolerance_(tolerance) {}

    bool match(const Image& actual) const override {
        const char* setting =
            std::getenv("TESSERA_UPDATE");  // NOLINT(concurrency-mt-unsafe): nothing sets it
        const bool update = setting != nullptr && std::string_view(setting) == "1";
        check_ = review_stored_image(actual, stored_, tolerance_, update ? Update::yes : Update::no);
        return check_.passed;
    }

    [[nodiscard]] std::string describe() const override {
        const char* advice = check_.passed ? "" : "; if the new picture is right, run with TESSERA_UPDATE=1";
        return "matches " + stored_.string() + " (" + check_.message + advice + ")";
    }

private:
    std::filesystem::path stored_;
    Tolerance tolerance_;
    mutable StoredImageCheck check_;
};

}  // namespace tessera
