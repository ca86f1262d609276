// Growing the arrays of heavy meshes. With small pages, their first use would cost as much as filling them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "image/huge_pages.hpp"

namespace tessera {

/// Makes room for `size` values, and for the padding with which a Mesh takes the array without a copy.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t size) {
    constexpr std::size_t padding = 16;
    if (size == 0 || size + padding <= values.capacity()) return;
    std::vector<T> larger;
    larger.reserve(size + padding);
    prefer_huge_pages(larger.data(), larger.capacity() * sizeof(T));
    larger.assign(values.begin(), values.end());
    values = std::move(larger);
}

template <class T>
void resize_large(std::vector<T>& values, std::size_t size, const T& fill) {
    reserve_large(values, size);
    values.resize(size, fill);
}

template <class T>
void resize_large(std::vector<T>& values, std::size_t size) {
    reserve_large(values, size);
    values.resize(size);
}

template <class T>
void append_large(std::vector<T>& values, const std::vector<T>& more) {
    if (values.size() + more.size() > values.capacity())
        reserve_large(values, 2 * (values.size() + more.size()));
    values.insert(values.end(), more.begin(), more.end());
}

/// Unlike clear(), it gives the memory back.
template <class T>
void release(std::vector<T>& values) {
    values = std::vector<T>();
}

}  // namespace tessera
