#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/regression/stored_image.hpp>

#include "regression/stored_picture.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

std::string size_in_words(const Image& image) {
    return std::to_string(image.width()) + "x" + std::to_string(image.height());
}

StoredImageCheck check_or_update(const StoredPicture& picture, Update update) {
    if (picture.matches || update == Update::no) return {picture.matches, picture.message};
    save_png(picture.actual, picture.file);
    return {true, "updated"};
}

}  // namespace

StoredPicture compare_with_stored(Image actual, const fs::path& file, const Tolerance& tolerance) {
    StoredPicture picture{file, std::move(actual)};
    try {
        picture.expected = load_image(file);
    } catch (const Error& error) {
        // The stored picture may then be right, and must not be replaced.
        if (error.kind() == ErrorKind::memory) throw;
        picture.message = error.what() + ("; the actual picture is " + size_in_words(picture.actual));
        return picture;
    }
    const Comparison comparison = compare_images(*picture.expected, picture.actual);
    picture.matches = comparison.within(tolerance);
    picture.message = comparison.describe();
    if (!picture.matches && comparison.same_size)
        picture.message += "; both are " + size_in_words(picture.actual);
    return picture;
}

StoredImageCheck check_stored_image(const Image& actual, const fs::path& stored, const Tolerance& tolerance,
                                    Update update) {
    return check_or_update(compare_with_stored(actual, stored, tolerance), update);
}

StoredImageCheck review_stored_image(const Image& actual, const fs::path& stored, const Tolerance& tolerance,
                                     Update update) {
    const StoredPicture picture = compare_with_stored(actual, stored, tolerance);
    StoredImageCheck check = check_or_update(picture, update);

    const fs::path actual_file = fs::path(stored).replace_extension(".actual.png");
    const fs::path difference_file = fs::path(stored).replace_extension(".diff.png");
    // Those of an earlier failure would mislead. This also removes a link, and not what it leads to.
    std::error_code missing;
    fs::remove(actual_file, missing);
    fs::remove(difference_file, missing);
    if (check.passed) return check;
    try {
        save_png(actual, actual_file);
        check.message += "; see " + actual_file.string();
        if (picture.expected) {
            save_png(difference_map(*picture.expected, actual), difference_file);
            check.message += " and " + difference_file.string();
        }
    } catch (const Error& error) {
        check.message += std::string("; ") + error.what();  // A read-only checkout must not hide the failure.
    }
    return check;
}

}  // namespace tessera
