#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>

namespace tessera::gltf {

struct JsonNode {
    enum class Type : std::uint8_t { null, flag, number, text, list, object };

    Type type = Type::null;
    /// Of a member of an object.
    std::string_view key;
    /// A flag is 0 or 1.
    double number = 0;
    std::string_view text;
    /// A list's items; or an object's members, in the order of their keys, without null ones.
    std::span<JsonNode> children;

    /// Null if it is no object or lacks the key.
    [[nodiscard]] JsonNode* find(std::string_view member) const;
};

/// Parsed JSON in a few large blocks of memory. A glTF file can have millions of values, which nlohmann::json
/// would allocate and free one by one.
class JsonTree {
public:
    /// Throws Error with the parser's message.
    explicit JsonTree(std::string_view text);

    [[nodiscard]] JsonNode& root() { return root_; }
    [[nodiscard]] const JsonNode& root() const { return root_; }

private:
    std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_;
    JsonNode root_;
};

}  // namespace tessera::gltf
