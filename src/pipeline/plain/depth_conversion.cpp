#include <algorithm>

#include <tessera/error.hpp>
#include <tessera/pipeline/depth_conversion.hpp>

namespace tessera {
namespace {

/// Applies `convert` to every pixel where something was drawn.
template <class Convert>
Image converted_depths(ConstImageView image, Convert convert) {
    if (!image || image.format != PixelFormat::r32f) throw Error("a depth image must be r32f");
    Image result(image);
    for (float& value : result.pixels<float>()) {
        if (value != 0) value = convert(value);
    }
    return result;
}

}  // namespace

void detail::refuse_linear_depth() {
    throw Error(
        "a pass's depth runs from 1 (near) to 0 (far), but this image holds greater values; "
        "if it is a renderer's linear depth, convert it with to_pass_depth");
}

Image to_pass_depth(ConstImageView linear_depth, const View& view) {
    return converted_depths(linear_depth, [&](float distance) {
        const float depth = view.depth_at(distance);
        if (!(depth <= detail::max_pass_depth)) {
            throw Error(
                "a linear depth is nearer than the view's near plane; "
                "is the image a pass's depth already, or from another view?");
        }
        return std::clamp(depth, 0.0f, 1.0f);
    });
}

Image to_linear_depth(ConstImageView pass_depth, const View& view) {
    return converted_depths(pass_depth, [&](float depth) {
        if (!(depth > 0 && depth <= detail::max_pass_depth))
            throw Error("a pass's depth runs from 1 to 0, but this image does not; is it linear already?");
        return view.distance_at(depth);
    });
}

}  // namespace tessera
