#pragma once

#include <string>
#include <vector>

#include <tessera/scene/scene.hpp>

namespace tessera::same_bytes {

struct NamedScene {
    std::string name;
    Scene scene;
};

/// Generated scenes that between them take each path to a pixel.
std::vector<NamedScene> make_scenes();

}  // namespace tessera::same_bytes
