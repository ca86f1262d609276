#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/gltf/buffers.hpp"

namespace tessera::gltf {

/// With glTF's numbers, which are OpenGL's.
enum class ComponentType { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

/// An array of scalars, vectors or matrices, known to lie within its memory.
struct Elements {
    const std::byte* data = nullptr;
    std::size_t count = 0;
    /// 0 for an accessor without data, whose elements are all zero.
    std::size_t stride = 0;
    ComponentType component_type = ComponentType::float32;
    std::size_t components = 1;
    bool normalized = false;
    /// Keeps `data` alive, if the reader does not.
    std::shared_ptr<const void> owner;
};

/// Which elements to read, each below Elements::count; empty for all of them in order.
using Selection = std::span<const std::uint32_t>;

/// Writes the components of each selected element as floats, one element every `width` floats.
void unpack_floats(const Elements& elements, Selection selection, float* out, std::size_t width);
/// The same for indices. Throws Error unless the components are unsigned integers.
void unpack_integers(const Elements& elements, Selection selection, std::uint32_t* out, std::size_t width);

/// A file's accessors, each checked when it is first needed. Thread-safe.
class Accessors {
public:
    Accessors(const Document& document, Buffers& buffers, Budget& budget)
        : document_(document), buffers_(buffers), budget_(budget), patched_(document["accessors"].size()) {}

    /// With sparse values applied. Throws Error if it reaches past its buffer view, or if its elements do not
    /// have `components` components; `role` names it in that message.
    Elements open(int index, std::size_t components, std::string_view role);
    [[nodiscard]] std::size_t components_of(int index) const;

    /// `T` is float, or a glm vector or matrix. Components that the elements lack come from `fill`.
    template <class T>
    std::vector<T> read(const Elements& elements, Selection selection = {}, const T& fill = {}) {
        std::vector<T> values =
            budget_.allocate<T>(selection.empty() ? elements.count : selection.size(), fill);
        unpack_floats(elements, selection, reinterpret_cast<float*>(values.data()),
                      sizeof(T) / sizeof(float));
        return values;
    }

    [[nodiscard]] Buffers& buffers() const { return buffers_; }
    [[nodiscard]] Budget& budget() const { return budget_; }

private:
    Elements locate(Elements elements, int view, std::size_t offset);
    std::vector<std::byte> apply_sparse(Value sparse, const Elements& base);

    const Document& document_;
    Buffers& buffers_;
    Budget& budget_;
    std::vector<LazyBytes> patched_;
};

}  // namespace tessera::gltf
