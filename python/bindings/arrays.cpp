#include "arrays.hpp"

#include <glm/matrix.hpp>

namespace tessera::python {

nb::object array_helper(const char* name) { return nb::module_::import_("tessera._arrays").attr(name); }

std::vector<glm::dmat4> matrices_of(nb::handle value, const char* name, int leading) {
    auto matrices = elements_of<glm::dmat4>(array_helper("matrices")(value, name, leading));
    // NumPy stores rows, and glm columns.
    for (glm::dmat4& matrix : matrices) matrix = glm::transpose(matrix);
    return matrices;
}

Image image_of(nb::handle value) {
    const auto rgba = nb::cast<ReadableArray>(array_helper("rgba")(value));
    const auto side = [&](int axis) { return int(std::min<std::size_t>(rgba.shape(axis), INT32_MAX)); };
    check_image_size(side(1), side(0));
    const PixelFormat format = rgba.itemsize() == 1 ? PixelFormat::srgb8 : PixelFormat::rgba32f;
    return Image({rgba.data(), side(1), side(0), format});
}

nb::object frozen_array(std::span<const std::byte> bytes, const char* dtype, const nb::tuple& shape) {
    const nb::object flat =
        nb::module_::import_("numpy").attr("frombuffer")(nb::bytes(bytes.data(), bytes.size()), dtype);
    return flat.attr("reshape")(shape);
}

nb::object frozen_matrices(std::vector<glm::dmat4> matrices) {
    for (glm::dmat4& matrix : matrices) matrix = glm::transpose(matrix);
    return frozen_array(std::as_bytes(std::span(matrices)), "float64", nb::make_tuple(matrices.size(), 4, 4));
}

}  // namespace tessera::python
