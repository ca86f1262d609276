#pragma once

#include <optional>
#include <vector>

#include <tessera/image/image.hpp>

#include "io/ply/ply_vectors.hpp"

namespace tessera {

/// The colours of an element's rows, if it has any. Binary bytes stay bytes, and all else is read as floats.
class PlyColors {
public:
    PlyColors(const PlyElement& element, PlyEncoding encoding);

    explicit operator bool() const { return bool(rgb_) || is_splat(); }
    [[nodiscard]] bool are_bytes() const { return are_bytes_; }
    /// The base colour of a Gaussian splat, whose alpha is the logit of its opacity.
    [[nodiscard]] bool is_splat() const { return !rgb_ && splat_; }

    /// Fills one of the two with the rows' values as they are written.
    void read(const PlyRows& rows, std::vector<glm::vec4>& floats, std::vector<Rgba8>& bytes) const;
    /// Brings all the element's values to their full range: 1 for floats and 255 for bytes. Floats that were
    /// declared as bytes, or all if `as_bytes`, move to `bytes`. Returns whether any colour is see-through.
    bool finish(std::vector<glm::vec4>& floats, std::vector<Rgba8>& bytes, bool as_bytes) const;

private:
    PlyVectors<3> rgb_, splat_;
    std::optional<std::size_t> alpha_;
    bool rgb_is_float_ = false;
    bool alpha_is_float_ = false;
    bool are_declared_bytes_ = false;
    bool are_bytes_ = false;
};

/// Whether a Gaussian splat of this opacity logit is too faint to be drawn as a solid point.
bool is_faint_splat(float logit);

}  // namespace tessera
