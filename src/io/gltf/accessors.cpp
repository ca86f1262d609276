#include "io/gltf/accessors.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>

#include "io/bytes.hpp"

namespace tessera::gltf {
namespace {

/// Calls `job` with a zero of the C++ type that a glTF component type stands for.
template <class Job>
void with_component_type(ComponentType component_type, const Job& job) {
    switch (component_type) {
        case ComponentType::int8: return job(std::int8_t{});
        case ComponentType::uint8: return job(std::uint8_t{});
        case ComponentType::int16: return job(std::int16_t{});
        case ComponentType::uint16: return job(std::uint16_t{});
        case ComponentType::int32: return job(std::int32_t{});
        case ComponentType::uint32: return job(std::uint32_t{});
        case ComponentType::float32: return job(float{});
        default:
            throw Error("component type " + std::to_string(int(component_type)) + " is not one of glTF's");
    }
}

ComponentType component_type_in(Value source) { return ComponentType(source["componentType"].integer_or(0)); }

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
            out[c] = convert(load_unaligned<Stored>(element + c * sizeof(Stored)));
        }
    }
}

/// For components of four bytes, which heavy files store just as they are wanted.
bool copy_if_packed(const Elements& elements, Selection selection, void* out, std::size_t width) {
    if (!selection.empty() || elements.components != width || elements.stride != 4 * width) return false;
    std::copy_n(elements.data, elements.count * elements.stride, static_cast<std::byte*>(out));
    return true;
}

}  // namespace

void unpack_floats(const Elements& elements, Selection selection, float* out, std::size_t width) {
    if (elements.component_type == ComponentType::float32 && copy_if_packed(elements, selection, out, width))
        return;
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
    if (elements.component_type == ComponentType::uint32 && copy_if_packed(elements, selection, out, width))
        return;
    with_component_type(elements.component_type, [&]<class Stored>(Stored) {
        if constexpr (std::is_unsigned_v<Stored>) {
            unpack_as<Stored>(elements, selection, out, width,
                              [](Stored value) { return std::uint32_t{value}; });
        } else {
            throw Error("an accessor of indices must hold unsigned integers, not component type " +
                        std::to_string(int(elements.component_type)));
        }
    });
}

std::size_t Accessors::components_of(int index) const {
    const std::string_view type = document_["accessors"][index]["type"].text_or("");
    if (type == "SCALAR") return 1;
    const std::size_t side = type.back() - '0';
    return type.starts_with("MAT") ? side * side : side;
}

Elements Accessors::open(int index, std::size_t components, std::string_view role) {
    return within("accessor", index, [&] {
        static constexpr std::array<std::byte, sizeof(float) * 16> zeros{};
        const Value accessor = document_["accessors"][index];
        if (components_of(index) != components || accessor["type"].text_or("") == "MAT2") {
            throw Error("its type does not suit " + std::string(role) + ", which has " +
                        std::to_string(components) + " components");
        }
        Elements elements{.data = zeros.data(),
                          .count = accessor["count"].amount(),
                          .component_type = component_type_in(accessor),
                          .components = components,
                          .normalized = accessor["normalized"].flag_or(false)};
        // An accessor may hold three indices for each triangle.
        check_limit(elements.count, 3 * limits::elements, "elements");
        const std::size_t size = element_size(elements);
        if (const int view = accessor["bufferView"].index(); view >= 0) {
            const std::size_t stride = document_["bufferViews"][view]["byteStride"].amount();
            if (stride != 0 && stride < size)
                throw Error("its elements are larger than its buffer view's stride");
            elements.stride = std::max(stride, size);
            elements = locate(elements, view, accessor["byteOffset"].amount());
        }
        if (const Value sparse = accessor["sparse"]) {
            elements.data = patched_[index].get([&] { return apply_sparse(sparse, elements); }).data();
            elements.stride = size;
        }
        return elements;
    });
}

Elements Accessors::locate(Elements elements, int view, std::size_t offset) {
    const auto [owner, bytes] = buffers_.view(view);
    // Validation holds each of these far below what could overflow.
    const std::size_t end =
        offset + (elements.count == 0 ? 0 : (elements.count - 1) * elements.stride + element_size(elements));
    if (end > bytes.size()) {
        throw Error("its " + std::to_string(elements.count) + " elements end at byte " + std::to_string(end) +
                    ", past the " + std::to_string(bytes.size()) + " bytes of buffer view " +
                    std::to_string(view));
    }
    elements.data = bytes.data() + offset;
    elements.owner = owner;
    return elements;
}

std::vector<std::byte> Accessors::apply_sparse(Value sparse, const Elements& base) {
    const auto locate_in = [&](const Elements& elements, Value source) {
        return locate(elements, source["bufferView"].index(), source["byteOffset"].amount());
    };
    const std::size_t size = element_size(base);
    Elements places{nullptr, sparse["count"].amount(), 0, component_type_in(sparse["indices"])};
    Elements values{nullptr, places.count, size, base.component_type, base.components};
    std::vector<std::uint32_t> indices;
    naming("sparse data", [&] {
        places.stride = element_size(places);
        places = locate_in(places, sparse["indices"]);
        values = locate_in(values, sparse["values"]);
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
