#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <glm/glm.hpp>

#include "io/ply/ply_rows.hpp"

namespace tessera {

/// Properties that make up one vector, if an element has them all.
template <int size>
class PlyVectors {
public:
    explicit PlyVectors(const std::array<std::optional<std::size_t>, size>& properties)
        : properties_(properties) {}

    explicit operator bool() const {
        return std::count(properties_.begin(), properties_.end(), std::nullopt) == 0;
    }

    [[nodiscard]] bool are_all(PlyType type, const PlyElement& element) const {
        return std::ranges::all_of(properties_, [&](const std::optional<std::size_t>& property) {
            return element.properties[property.value()].type == type;
        });
    }

    /// Makes `values` one for each row, and fills their first components.
    template <class Vector>
    void read(const PlyRows& rows, std::vector<Vector>& values) const {
        values.resize(rows.count());
        for (int i = 0; i < size; ++i)
            read_component(rows[properties_[i].value()], &values[0][i], Vector::length());
    }

    template <class Number>
    static void read_component(const PlyColumn& column, Number* first, std::size_t stride) {
        column.for_each([=](std::size_t row, auto value) { first[row * stride] = Number(value); });
    }

private:
    std::array<std::optional<std::size_t>, size> properties_;
};

}  // namespace tessera
