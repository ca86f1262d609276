#pragma once

#include <string>
#include <string_view>

#include <tessera/scene/effects.hpp>
#include <tessera/shaders/texture_map.hpp>

namespace tessera::scene_format {

/// Lets JSON that never reaches a file name images that a program holds, where a file would give their paths.
class ImagesInMemory {
public:
    virtual ~ImagesInMemory() = default;

    /// For reading. Each returns false unless the name is one of its own.
    virtual bool find(std::string_view name, PixelFormat format, TextureMap& out) const = 0;
    virtual bool find(std::string_view name, Environment& out) const = 0;

    /// For writing.
    virtual std::string name(const TextureMap& map) = 0;
    virtual std::string name(const Environment& environment) = 0;
};

}  // namespace tessera::scene_format
