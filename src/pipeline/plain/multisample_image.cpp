#include <string>

#include <tessera/error.hpp>
#include <tessera/pipeline/multisample_image.hpp>

namespace tessera {

void detail::check_sample_count(int samples) {
    if (samples != 1 && samples != 4 && samples != 8)
        throw Error("the sample count is " + std::to_string(samples) + "; it must be 1, 4 or 8");
}

MultisampleImage::MultisampleImage(int width, int height, int samples, PixelFormat format) {
    detail::check_sample_count(samples);
    for (int sample = 0; sample < samples; ++sample) images_.emplace_back(width, height, format);
}

}  // namespace tessera
