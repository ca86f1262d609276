#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tessera/io/model_file.hpp>

#include "support/scratch_folder.hpp"

namespace tessera::test {

inline constexpr int signed_byte = 5120;
inline constexpr int unsigned_byte = 5121;
inline constexpr int signed_short = 5122;
inline constexpr int unsigned_short = 5123;
inline constexpr int unsigned_int = 5125;
inline constexpr int float32 = 5126;

/// Puts a glTF file together from pieces of JSON, in a folder of its own. In the pieces, ' stands for ".
/// What adds to a list returns the new item's index, as text.
class GltfFile {
public:
    /// Sets a top-level key.
    void set(const std::string& key, const std::string& json) { keys_[key] = json; }
    /// Adds an object with these members to a top-level list.
    std::string add(const std::string& list, const std::string& members);

    /// Adds bytes to the first buffer, and gives the members that say where they are.
    std::string store(std::span<const std::byte> bytes);
    template <class T>
    std::string view(const std::vector<T>& values, const std::string& more = "") {
        return add("bufferViews", store(std::as_bytes(std::span(values))) + more);
    }
    /// `type` is SCALAR, VEC2, VEC3, VEC4 or MAT4.
    template <class T>
    std::string accessor(const std::vector<T>& numbers, int component_type, const std::string& type,
                         const std::string& more = "") {
        const std::size_t components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        return describe(numbers.size() / components, component_type, type,
                        ",'bufferView':" + view(numbers) + more);
    }
    std::string floats(const std::vector<float>& numbers, const std::string& type) {
        return accessor(numbers, float32, type);
    }
    /// An accessor with no buffer view but what `more` gives it.
    std::string describe(std::size_t count, int component_type, const std::string& type,
                         const std::string& more = "");

    /// The attributes of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), without the braces around them.
    std::string triangle();
    /// Adds a mesh of one primitive with these members, and a node that draws it.
    void draw(const std::string& primitive, const std::string& node = "");
    /// Adds a texture of one texel.
    std::string texture(Rgba8 texel, const std::string& more = "");

    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string glb() const;
    /// Writes a file into the folder.
    std::filesystem::path write(const std::string& name, const std::string& content) {
        return folder_.write(name, content);
    }

    /// Loads glb(), collecting warnings.
    std::shared_ptr<Model> load() { return load(write("model.glb", glb())); }
    std::shared_ptr<Model> load(const std::filesystem::path& file);

    std::vector<std::string> warnings;
    std::vector<std::filesystem::path> files_read;

private:
    ScratchFolder folder_;
    std::map<std::string, std::string> keys_{{"asset", "{'version':'2.0'}"}};
    std::map<std::string, std::vector<std::string>> lists_;
    std::string binary_;
};

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
    return {values.begin(), values.end()};
}

/// The position at each corner of each primitive.
std::vector<glm::vec3> corners_of(const Mesh& mesh);

}  // namespace tessera::test
