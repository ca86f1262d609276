#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/regression/stored_image.hpp>

namespace tessera {

StoredImageCheck check_stored_image(const Image& actual, const std::filesystem::path& stored,
                                    const Tolerance& tolerance, Update update) {
    StoredImageCheck check;
    try {
        const Comparison comparison = compare_images(load_image(stored), actual);
        check = {comparison.within(tolerance), comparison.describe()};
    } catch (const Error& error) {
        check.message = error.what();
    }
    if (!check.passed && update == Update::yes) {
        save_png(actual, stored);
        return {true, "updated"};
    }
    return check;
}

}  // namespace tessera
