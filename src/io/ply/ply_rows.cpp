#include "io/ply/ply_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);

std::size_t checked_list_length(double length) {
    if (!is_count(length)) throw Error("a list has an invalid length");
    check_limit(std::uint64_t(length), limits::corners, "items in a list");
    return std::size_t(length);
}

double take_ply_number(std::string_view& line) {
    if (double number = 0; take_plain_number(line, number)) return number;
    const std::string_view word = take_word(line);
    if (word.empty()) throw Error("the line is short of the values that the header declares");
    return require_number(word);
}

/// Removes the next line that is not blank, and returns it trimmed; empty if there is none.
std::string_view take_ply_line(std::string_view& text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    return trimmed(take_line(text));
}

}  // namespace

bool PlyColumn::has_only_length(std::size_t length) const {
    if (lengths_.empty()) return group_size_ == length;
    return std::ranges::all_of(lengths_, [&](std::size_t own) { return own == length; });
}

std::size_t PlyRows::cut(const ChunkReader::Window& window, const PlyElement& element, PlyEncoding encoding,
                         std::size_t rows_left) {
    element_ = &element;
    encoding_ = encoding;
    count_ = 0;
    are_alike_ = has_spare_values_ = false;
    columns_.resize(element.properties.size());
    const std::size_t length =
        encoding == PlyEncoding::text ? cut_lines(window, rows_left) : cut_binary(window.bytes, rows_left);
    if (count_ == 0 && window.reaches_end)
        throw Error("is truncated: it ends before the last " + in_quotes(element.name) +
                    " that its header promises");
    return length;
}

std::size_t PlyRows::cut_lines(const ChunkReader::Window& window, std::size_t rows_left) {
    const std::string_view text =
        window.reaches_end ? window.bytes : window.bytes.substr(0, window.bytes.find_last_of("\r\n") + 1);
    std::string_view rest = text;
    while (count_ < rows_left && !take_ply_line(rest).empty()) ++count_;
    return count_ > 0 ? text.size() - rest.size() : 0;
}

std::size_t PlyRows::cut_binary(std::string_view bytes, std::size_t rows_left) {
    const std::size_t row_bytes = measure_row(bytes);
    if (row_bytes == 0) return 0;
    if (encoding_ == PlyEncoding::little_endian) {
        // A short stretch of alike rows is not worth a chunk of its own.
        const std::size_t most = std::min(rows_left, bytes.size() / row_bytes);
        count_ = count_alike_rows(bytes, row_bytes, most);
        are_alike_ = 2 * count_ > most;
        if (are_alike_) return count_ * row_bytes;
    }
    std::size_t length = 0;
    for (count_ = 0; count_ < rows_left; ++count_) {
        const std::size_t next = measure_row(bytes.substr(length));
        if (next == 0) break;
        length += next;
    }
    return length;
}

/// Points the columns at the rows, and counts those whose lists are as long as the first row's.
std::size_t PlyRows::count_alike_rows(std::string_view bytes, std::size_t row_bytes, std::size_t most) {
    const char* at = bytes.data();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const PlyProperty& property = element_->properties[i];
        PlyColumn& column = columns_[i];
        column.group_size_ = 1;
        if (property.length_type) {
            column.group_size_ = std::size_t(binary_value(at, *property.length_type));
            most = with_ply_type(*property.length_type, [&](auto length) {
                std::size_t row = 1;
                while (row < most && std::memcmp(at, at + row * row_bytes, sizeof length) == 0) ++row;
                return row;
            });
            at += size_of(*property.length_type);
        }
        column.type_ = property.type;
        column.first_ = at;
        column.stride_ = row_bytes;
        at += column.group_size_ * size_of(property.type);
    }
    return most;
}

/// The length of the first row, or 0 if not all of it is there.
std::size_t PlyRows::measure_row(std::string_view bytes) const {
    std::size_t length = 0;
    for (const PlyProperty& property : element_->properties) {
        std::size_t items = 1;
        if (property.length_type) {
            if (length + size_of(*property.length_type) > bytes.size()) return 0;
            items = checked_list_length(binary_value(bytes.data() + length, *property.length_type));
            length += size_of(*property.length_type);
        }
        length += items * size_of(property.type);
    }
    return length <= bytes.size() ? length : 0;
}

double PlyRows::binary_value(const char* at, PlyType type) const {
    return with_ply_type(type, [&]<class T>(T) {
        std::array<char, sizeof(T)> raw{};
        std::memcpy(raw.data(), at, sizeof(T));
        if (encoding_ == PlyEncoding::big_endian) std::ranges::reverse(raw);
        return double(std::bit_cast<T>(raw));
    });
}

/// next(type, is_length) returns the row's next value.
template <class Next>
void PlyRows::decode_row(const Next& next) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const PlyProperty& property = element_->properties[i];
        std::size_t items = 1;
        if (property.length_type) {
            items = checked_list_length(next(*property.length_type, true));
            columns_[i].lengths_.push_back(std::uint32_t(items));
        }
        for (; items > 0; --items) columns_[i].decoded_.push_back(next(property.type, false));
    }
}

void PlyRows::decode(std::string_view bytes) {
    for (PlyColumn& column : columns_) {
        column.decoded_.clear();
        column.lengths_.clear();
        column.groups_ = count_;
    }
    if (are_alike_) return;
    for (std::size_t row = 0; row < count_; ++row) {
        if (encoding_ != PlyEncoding::text) {
            decode_row([&](PlyType type, bool) {
                const double value = binary_value(bytes.data(), type);
                bytes.remove_prefix(size_of(type));
                return value;
            });
            continue;
        }
        std::string_view line = take_ply_line(bytes);
        try {
            // A list that was declared but never written is empty.
            decode_row([&](PlyType, bool is_length) {
                return is_length && line.empty() ? 0 : take_ply_number(line);
            });
        } catch (const Error& error) {
            if (stops_loading(error)) throw;
            throw LineError(line.data(), error.what());
        }
        has_spare_values_ |= !line.empty() && !trimmed(line).starts_with('#');
    }
    for (PlyColumn& column : columns_) {
        column.type_ = PlyType::float64;
        column.first_ = reinterpret_cast<const char*>(column.decoded_.data());
        column.groups_ = column.decoded_.size();
        column.group_size_ = 1;
        column.stride_ = sizeof(double);
    }
}

}  // namespace tessera
