// NumPy arrays to and from the library's types. Whatever NumPy can make an array of is accepted.
#pragma once

#include <cstring>
#include <span>
#include <vector>

#include <glm/mat4x4.hpp>
#include <nanobind/ndarray.h>

#include <tessera/image/image.hpp>

#include "bindings.hpp"

namespace tessera::python {

using ReadableArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// A function of tessera._arrays, which checks shapes and converts types.
nb::object array_helper(const char* name);

/// The bytes of a contiguous array, as elements of another type.
template <class Element>
std::vector<Element> elements_of(nb::handle contiguous) {
    const auto array = nb::cast<ReadableArray>(contiguous);
    std::vector<Element> elements(array.nbytes() / sizeof(Element));
    if (!elements.empty()) std::memcpy(elements.data(), array.data(), elements.size() * sizeof(Element));
    return elements;
}

/// From shape (N, size), or none from None. `name` is for messages.
template <glm::length_t size>
std::vector<glm::vec<size, float>> vectors_of(nb::handle value, const char* name) {
    if (value.is_none()) return {};
    return elements_of<glm::vec<size, float>>(array_helper("vectors")(value, name, size));
}

/// From shape (..., 4, 4) or (..., 3, 4), with `leading` axes before those two. They must be affine.
std::vector<glm::dmat4> matrices_of(nb::handle value, const char* name, int leading);

/// srgb8 from bytes and rgba32f from floats, with one to four channels; or from a Pillow image.
Image image_of(nb::handle value);

/// A read-only copy, so that a change to it fails and is not silently lost.
nb::object frozen_array(std::span<const std::byte> bytes, const char* dtype, const nb::tuple& shape);
/// Of shape (N, 4, 4).
nb::object frozen_matrices(std::vector<glm::dmat4> matrices);

}  // namespace tessera::python
