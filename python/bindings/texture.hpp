#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include <tessera/scene/effects.hpp>
#include <tessera/shaders/texture_map.hpp>

#include "bindings.hpp"

namespace tessera::python {

/// The key that an image is given to decides what it must become. Each form is made when first needed.
struct ImageForms {
    /// Empty for an image that was read back from a scene, which has only the form that it had there.
    Image pixels;
    std::shared_ptr<const Texture> as_color, as_data;
    std::shared_ptr<const CubeMap> as_environment;
    /// Its file, or an environment's six.
    std::vector<std::filesystem::path> sources;
};

/// tessera.Texture. Threads may share one.
class PyTexture {
public:
    explicit PyTexture(ImageForms forms) : shared_(std::make_shared<Guarded>(std::move(forms))) {}

    /// These two may make a form, so they belong inside run().
    void give_to(TextureMap& map, PixelFormat format) const;
    void give_to(Environment& environment) const;

    [[nodiscard]] ImageForms forms() const;
    [[nodiscard]] glm::ivec2 size() const;

private:
    struct Guarded {
        explicit Guarded(ImageForms given) : forms(std::move(given)) {}

        ImageForms forms;
        std::mutex mutex;
    };
    std::shared_ptr<Guarded> shared_;
};

/// From a tessera.Texture, or from anything that makes one.
PyTexture texture_of(nb::handle image);

}  // namespace tessera::python
