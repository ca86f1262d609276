#include "io/gltf/accessors.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>

namespace tessera::gltf {
namespace {

/// Calls `job` with a zero of the C++ type that a glTF component type stands for.
template <class Job>
void with_component_type(int component_type, const Job& job) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE: return job(std::int8_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return job(std::uint8_t{});
        case TINYGLTF_COMPONENT_TYPE_SHORT: return job(std::int16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return job(std::uint16_t{});
        case TINYGLTF_COMPONENT_TYPE_INT: return job(std::int32_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return job(std::uint32_t{});
        case TINYGLTF_COMPONENT_TYPE_FLOAT: return job(float{});
        default: throw Error("component type " + std::to_string(component_type) + " is not one of glTF's");
    }
}

/// Only MAT2 and MAT3 elements have padding, and nothing that Tessera reads may be either.
std::size_t element_size(const Elements& elements) {
    std::size_t size = 0;
    with_component_type(elements.component_type,
                        [&](auto zero) { size = sizeof zero * elements.components; });
    return size;
}

template <class Stored, class Out, class Convert>
void unpack_as(const Elements& elements, Selection selection, Out* out, std::size_t width,
               const Convert& convert) {
    const std::size_t count = selection.empty() ? elements.count : selection.size();
    const std::size_t components = std::min(elements.components, width);
    for (std::size_t i = 0; i < count; ++i, out += width) {
        const std::byte* element = elements.data + (selection.empty() ? i : selection[i]) * elements.stride;
        for (std::size_t c = 0; c < components; ++c) {
            // Files do not always align their data as they should.
            Stored value;
            std::memcpy(&value, element + c * sizeof value, sizeof value);
            out[c] = convert(value);
        }
    }
}

}  // namespace

void unpack_floats(const Elements& elements, Selection selection, float* out, std::size_t width) {
    with_component_type(elements.component_type, [&]<class Stored>(Stored) {
        if (std::is_integral_v<Stored> && elements.normalized) {
            unpack_as<Stored>(elements, selection, out, width, [](Stored value) {
                return std::max(float(value) / float(std::numeric_limits<Stored>::max()), -1.0f);
            });
        } else {
            unpack_as<Stored>(elements, selection, out, width, [](Stored value) { return float(value); });
        }
    });
}

void unpack_integers(const Elements& elements, Selection selection, std::uint32_t* out, std::size_t width) {
    with_component_type(elements.component_type, [&]<class Stored>(Stored) {
        if constexpr (std::is_unsigned_v<Stored>) {
            unpack_as<Stored>(elements, selection, out, width,
                              [](Stored value) { return std::uint32_t{value}; });
        } else {
            throw Error("an accessor of indices must hold unsigned integers, not component type " +
                        std::to_string(elements.component_type));
        }
    });
}

std::size_t Accessors::components_of(int index) const {
    return std::size_t(tinygltf::GetNumComponentsInType(std::uint32_t(document_.json.accessors[index].type)));
}

Elements Accessors::open(int index, std::size_t components, std::string_view role) {
    return within("accessor", index, [&] {
        static constexpr std::array<std::byte, sizeof(float) * 16> zeros{};
        const tinygltf::Accessor& accessor = document_.json.accessors[index];
        if (components_of(index) != components || accessor.type == TINYGLTF_TYPE_MAT2) {
            throw Error("its type does not suit " + std::string(role) + ", which has " +
                        std::to_string(components) + " components");
        }
        // An accessor may hold three indices for each triangle.
        check_limit(accessor.count, 3 * limits::elements, "elements");
        Elements elements{zeros.data(),           accessor.count, 0,
                          accessor.componentType, components,     accessor.normalized};
        const std::size_t size = element_size(elements);
        if (accessor.bufferView >= 0) {
            const std::size_t stride = document_.json.bufferViews[accessor.bufferView].byteStride;
            if (stride != 0 && stride < size)
                throw Error("its elements are larger than its buffer view's stride");
            elements.stride = std::max(stride, size);
            elements = locate(elements, accessor.bufferView, accessor.byteOffset);
        }
        if (accessor.sparse.isSparse) {
            elements.data = patched_[index].get([&] { return apply_sparse(accessor, elements); }).data();
            elements.stride = size;
        }
        return elements;
    });
}

Elements Accessors::locate(Elements elements, int view, std::size_t offset) {
    const std::span<const std::byte> bytes = buffers_.view(view);
    // Validation holds each of these far below what could overflow.
    const std::size_t end =
        offset + (elements.count == 0 ? 0 : (elements.count - 1) * elements.stride + element_size(elements));
    if (end > bytes.size()) {
        throw Error("its " + std::to_string(elements.count) + " elements end at byte " + std::to_string(end) +
                    ", past the " + std::to_string(bytes.size()) + " bytes of buffer view " +
                    std::to_string(view));
    }
    elements.data = bytes.data() + offset;
    return elements;
}

std::vector<std::byte> Accessors::apply_sparse(const tinygltf::Accessor& accessor, const Elements& base) {
    const auto& sparse = accessor.sparse;
    const std::size_t size = element_size(base);
    Elements places{nullptr, std::size_t(sparse.count), 0, sparse.indices.componentType};
    Elements values{nullptr, places.count, size, base.component_type, base.components};
    std::vector<std::uint32_t> indices;
    naming("sparse data", [&] {
        places.stride = element_size(places);
        places = locate(places, sparse.indices.bufferView, std::size_t(sparse.indices.byteOffset));
        values = locate(values, sparse.values.bufferView, std::size_t(sparse.values.byteOffset));
        indices = budget_.allocate<std::uint32_t>(places.count);
        unpack_integers(places, {}, indices.data(), 1);
    });

    std::vector<std::byte> bytes = budget_.allocate<std::byte>(base.count * size);
    for (std::size_t i = 0; base.stride != 0 && i < base.count; ++i) {
        std::memcpy(&bytes[i * size], base.data + i * base.stride, size);
    }
    for (std::size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] >= base.count) {
            throw Error("sparse index " + std::to_string(indices[i]) + " is past its " +
                        std::to_string(base.count) + " elements");
        }
        std::memcpy(&bytes[indices[i] * size], values.data + i * size, size);
    }
    return bytes;
}

}  // namespace tessera::gltf
