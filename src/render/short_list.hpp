#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>

namespace tessera::detail {

/// A list with a known longest length, so that fitting shadows to a frame allocates nothing.
template <class T, std::size_t Capacity>
class ShortList {
public:
    ShortList() = default;
    ShortList(std::initializer_list<T> items) { append(items); }

    void push_back(const T& item) { items_.at(size_++) = item; }
    void append(std::span<const T> items) {
        for (const T& item : items) push_back(item);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    [[nodiscard]] T* begin() { return items_.data(); }
    [[nodiscard]] T* end() { return begin() + size_; }
    [[nodiscard]] const T* begin() const { return items_.data(); }
    [[nodiscard]] const T* end() const { return begin() + size_; }

private:
    std::array<T, Capacity> items_{};
    std::size_t size_ = 0;
};

}  // namespace tessera::detail
