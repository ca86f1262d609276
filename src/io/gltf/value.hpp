#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <glm/vec4.hpp>

#include "io/gltf/json_tree.hpp"

namespace tessera::gltf {

/// A value in JSON that has been held to the table in schema.cpp, so it has the type that the table gives it.
/// A key that the table lacks is absent. An absent value has no members or items, and gives the fallbacks.
class Value {
public:
    Value() = default;
    explicit Value(const JsonNode& json) : json_(&json) {}

    explicit operator bool() const { return json_ != nullptr; }

    /// Whether both are the same place in the file.
    friend bool operator==(Value, Value) = default;

    Value operator[](std::string_view key) const;
    [[nodiscard]] Value extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// In the order of their keys.
    [[nodiscard]] std::vector<std::pair<std::string_view, Value>> members() const;

    /// Absent past the end of the list, and so for an index of -1.
    Value operator[](std::size_t index) const {
        return index < size() ? Value(json_->children[index]) : Value();
    }
    [[nodiscard]] std::vector<Value> items() const;
    /// How many items or members it has.
    [[nodiscard]] std::size_t size() const { return json_ != nullptr ? json_->children.size() : 0; }

    /// -1 if absent.
    [[nodiscard]] int index() const { return integer_or(-1); }
    [[nodiscard]] int integer_or(int fallback) const { return int(double_or(fallback)); }
    /// A count, length or offset; 0 if absent.
    [[nodiscard]] std::size_t amount() const { return std::size_t(double_or(0)); }
    [[nodiscard]] float number_or(float fallback) const { return float(double_or(fallback)); }
    [[nodiscard]] double double_or(double fallback) const {
        return json_ != nullptr ? json_->number : fallback;
    }
    [[nodiscard]] bool flag_or(bool fallback) const {
        return json_ != nullptr ? json_->number != 0 : fallback;
    }
    [[nodiscard]] std::string_view text_or(std::string_view fallback) const {
        return json_ != nullptr ? json_->text : fallback;
    }

    /// A shorter list replaces only the first components.
    template <int N, class Number>
    [[nodiscard]] glm::vec<N, Number> vector_or(glm::vec<N, Number> fallback) const {
        for (int i = 0; i < N; ++i) fallback[i] = Number((*this)[i].double_or(fallback[i]));
        return fallback;
    }
    [[nodiscard]] std::vector<double> numbers() const;

private:
    const JsonNode* json_ = nullptr;
};

}  // namespace tessera::gltf
