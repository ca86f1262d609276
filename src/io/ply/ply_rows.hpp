// The rows of a PLY element, a chunk at a time, as one column of values for each property.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "io/chunk_reader.hpp"
#include "io/ply/ply_header.hpp"

namespace tessera {

/// One property's values in a chunk of rows. They lie in the file's own bytes where rows are all alike,
/// and else were decoded to doubles.
class PlyColumn {
public:
    /// The items of all lists together, or one for each row.
    [[nodiscard]] std::size_t size() const { return groups_ * group_size_; }
    /// Of a list.
    [[nodiscard]] std::size_t length(std::size_t row) const {
        return lengths_.empty() ? group_size_ : lengths_[row];
    }
    [[nodiscard]] bool has_only_length(std::size_t length) const;

    /// Calls use(index, value) for each value, which is of some arithmetic type.
    template <class Use>
    void for_each(const Use& use) const {
        with_ply_type(type_, [&, first = first_, groups = groups_, stride = stride_]<class T>(T value) {
            const auto each_in_groups_of = [&](auto size) {
                for (std::size_t group = 0; group < groups; ++group) {
                    for (std::size_t i = 0; i < size; ++i) {
                        std::memcpy(&value, first + group * stride + i * sizeof(T), sizeof(T));
                        use(group * size + i, value);
                    }
                }
            };
            // Scalars and triangles get loops of their own.
            if (group_size_ == 1) return each_in_groups_of(std::integral_constant<std::size_t, 1>());
            if (group_size_ == 3) return each_in_groups_of(std::integral_constant<std::size_t, 3>());
            each_in_groups_of(group_size_);
        });
    }

private:
    friend class PlyRows;

    PlyType type_ = PlyType::float64;
    const char* first_ = nullptr;
    /// Values lie side by side within a group, and groups `stride_` bytes apart.
    std::size_t groups_ = 0, group_size_ = 1, stride_ = 0;
    std::vector<double> decoded_;
    std::vector<std::uint32_t> lengths_;
};

class PlyRows {
public:
    /// Takes as many of the element's `rows_left` as the window holds, and returns their length in bytes.
    /// Throws Error if the file ends first.
    std::size_t cut(const ChunkReader::Window& window, const PlyElement& element, PlyEncoding encoding,
                    std::size_t rows_left);
    /// Makes the columns from the bytes that were cut, which must outlive their use. Throws Error.
    void decode(std::string_view bytes);

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] const PlyColumn& operator[](std::size_t property) const { return columns_[property]; }
    /// Whether a line of text went on past the values that the header declares.
    [[nodiscard]] bool has_spare_values() const { return has_spare_values_; }

private:
    std::size_t cut_lines(const ChunkReader::Window& window, std::size_t rows_left);
    std::size_t cut_binary(std::string_view bytes, std::size_t rows_left);
    std::size_t count_alike_rows(std::string_view bytes, std::size_t row_bytes, std::size_t most);
    [[nodiscard]] std::size_t measure_row(std::string_view bytes) const;
    [[nodiscard]] double binary_value(const char* at, PlyType type) const;
    template <class Next>
    void decode_row(const Next& next);

    const PlyElement* element_ = nullptr;
    PlyEncoding encoding_ = PlyEncoding::text;
    std::size_t count_ = 0;
    /// Whether the columns point into the file's bytes.
    bool are_alike_ = false;
    bool has_spare_values_ = false;
    std::vector<PlyColumn> columns_;
};

}  // namespace tessera
