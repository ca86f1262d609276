#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <glm/vec4.hpp>
#include <tiny_gltf.h>

#include "io/gltf/validation.hpp"
#include "io/naming.hpp"

namespace tessera::gltf {

/// A file's JSON. Every index in it is in range, or -1 where it is absent, and every fixed-length array is
/// whole or empty. Nothing is yet known about the binary data.
struct Document {
    /// Without buffers and images, which are below.
    tinygltf::Model json;
    std::vector<BufferEntry> buffers;
    std::vector<ImageEntry> images;
    std::optional<std::span<const std::byte>> binary_chunk;
};

/// The document points into `file`.
Document parse_document(std::span<const std::byte> file, Budget& budget, LoadContext& context);

/// A JSON value inside an extension, which tinygltf leaves untyped. Where absent, it gives the defaults.
class Extension {
public:
    Extension(const tinygltf::ExtensionMap& extensions, const std::string& name);

    explicit operator bool() const { return value_ != nullptr; }
    Extension operator[](const std::string& key) const;

    [[nodiscard]] int integer_or(int fallback) const;
    [[nodiscard]] float number_or(float fallback) const;
    /// A shorter array replaces only the first components.
    [[nodiscard]] glm::vec4 vector_or(glm::vec4 fallback) const;
    [[nodiscard]] std::string text_or(const std::string& fallback) const;

private:
    explicit Extension(const tinygltf::Value* value) : value_(value) {}

    const tinygltf::Value* value_;
};

/// As Extension::vector_or.
glm::vec4 vector_or(const std::vector<double>& numbers, glm::vec4 fallback);

/// Runs `job`, and puts the name of a part of the file, such as "mesh 3", before the cause of an Error.
template <class Job>
auto within(const char* part, std::size_t index, const Job& job) {
    return naming(std::string(part) + " " + std::to_string(index), job);
}

}  // namespace tessera::gltf
