// PLY's container: a header that declares tables, then their rows as text or binary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

enum class PlyType : std::uint8_t {
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float32,
    float64
};

struct PlyProperty {
    /// In lower case.
    std::string name;
    PlyType type = PlyType::float32;
    /// Set if the property is a list.
    std::optional<PlyType> length_type;
};

struct PlyElement {
    /// In lower case.
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;

    /// The first scalar, or list, that has one of the names.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  bool list = false) const;
};

/// Indexed by property.
struct PlyRow {
    std::vector<double> scalars;
    std::vector<std::vector<double>> lists;
};

class PlyFile {
public:
    /// Reads the header, and checks that the file is long enough for the rows it declares. Throws Error.
    explicit PlyFile(std::string_view file);

    [[nodiscard]] std::span<const PlyElement> elements() const { return elements_; }
    /// From MeshLab's "comment TextureFile" lines.
    [[nodiscard]] std::span<const std::string> texture_files() const { return texture_files_; }

    /// The file's next row, which must be one of `element`. Valid until the next call. Throws Error.
    const PlyRow& next_row(const PlyElement& element);

private:
    enum class Encoding : std::uint8_t { text, little_endian, big_endian };

    void declare(std::string_view keyword, std::string_view words);
    void check_length() const;
    double next_value(PlyType type);
    double next_text_value();
    [[noreturn]] void fail(const std::string& cause) const;

    std::string_view file_;
    std::string_view rest_;
    /// What is left of the current line of text.
    std::string_view line_;
    std::optional<Encoding> encoding_;
    std::vector<PlyElement> elements_;
    std::vector<std::string> texture_files_;
    PlyRow row_;
};

}  // namespace tessera
