#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace tessera::detail {

/// A growing array for inner loops. Unlike std::vector it is aligned for packets, leaves new elements
/// uninitialised, and lets a loop write past the end and decide afterwards how much to keep.
template <class T>
class Buffer {
public:
    [[nodiscard]] T* data() const { return memory_.get(); }
    [[nodiscard]] T* begin() const { return data(); }
    [[nodiscard]] T* end() const { return data() + size_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t index) const { return data()[index]; }

    /// Makes `count` elements after the end writable, and returns the first.
    T* room_for(std::size_t count) {
        if (size_ + count > capacity_) [[unlikely]]
            grow(size_ + count);
        return end();
    }
    /// Keeps `count` elements that were written into that room.
    void keep(std::size_t count) { size_ += count; }
    void push_back(const T& value) {
        *room_for(1) = value;
        keep(1);
    }
    void assign(std::span<const T> values) {
        clear();
        std::ranges::copy(values, room_for(values.size()));
        keep(values.size());
    }
    void clear() { size_ = 0; }
    void resize(std::size_t size) {
        if (size > capacity_) grow(size);
        size_ = size;
    }

private:
    static constexpr std::align_val_t alignment{64};
    struct Free {
        void operator()(T* memory) const { ::operator delete(memory, alignment); }
    };

    [[gnu::noinline]] void grow(std::size_t needed) {
        const std::size_t capacity = std::max(needed, 2 * capacity_);
        std::unique_ptr<T, Free> larger(static_cast<T*>(::operator new(capacity * sizeof(T), alignment)));
        std::copy_n(data(), size_, larger.get());
        memory_ = std::move(larger);
        capacity_ = capacity;
    }

    std::unique_ptr<T, Free> memory_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

/// A stable counting sort, which keeps its memory for the next use.
template <class T>
class Buckets {
public:
    /// `key` gives each item's bucket, below `count`.
    template <class Key>
    void fill(std::span<const T> items, std::size_t count, Key key) {
        ends_.assign(count + 1, 0);
        for (const T& item : items) ++ends_[key(item) + 1];
        for (std::size_t i = 1; i < count; ++i) ends_[i] += ends_[i - 1];
        items_.resize(items.size());
        for (const T& item : items) items_[ends_[key(item)]++] = item;
    }

    std::span<T> operator[](std::size_t bucket) const {
        return {items_.data() + (bucket > 0 ? ends_[bucket - 1] : 0), items_.data() + ends_[bucket]};
    }
    [[nodiscard]] std::span<T> all() const { return items_; }

private:
    Buffer<T> items_;
    std::vector<std::uint32_t> ends_;
};

}  // namespace tessera::detail
