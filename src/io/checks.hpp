// Checks that several model readers share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tessera/error.hpp>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace tessera {

/// The cause for an Error. `what` is a singular noun, such as "vertex".
inline std::string index_out_of_range(std::string_view what, const std::string& index, std::size_t count) {
    return std::string(what) + " index " + index + " is out of range: there are " + std::to_string(count);
}

inline void check_index_range(std::size_t index, std::size_t count, std::string_view what) {
    if (index >= count) throw Error(index_out_of_range(what, std::to_string(index), count));
}

/// For a name that is copied to each user of a mesh or an object. At any length, a small file could fill the
/// memory.
inline std::string bounded_name(std::string_view name) {
    constexpr std::size_t longest = 256;
    return std::string(start_of(name, longest));
}

/// Sums what a model's nodes draw, since a small file can ask for any number of copies of a large mesh.
class DrawnTotals {
public:
    /// Throws LimitError once a sum is past its limit.
    void add(std::uint64_t parts, std::uint64_t primitives, std::uint64_t deformed_vertices) {
        check_limit(parts_ += parts, limits::instances, "instances of meshes");
        check_limit(primitives_ += primitives, limits::drawn_primitives, "triangles in all instances");
        check_limit(deformed_vertices_ += deformed_vertices, limits::deformed_vertices,
                    "skinned and morphed vertices");
    }

    [[nodiscard]] bool empty() const { return parts_ == 0; }

private:
    std::uint64_t parts_ = 0;
    std::uint64_t primitives_ = 0;
    std::uint64_t deformed_vertices_ = 0;
};

}  // namespace tessera
