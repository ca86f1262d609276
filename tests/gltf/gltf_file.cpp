#include "gltf_file.hpp"

#include <algorithm>
#include <cstdint>

#include <tessera/io/image_file.hpp>

namespace tessera::test {
namespace {

std::string little_endian(std::size_t number) {
    return {char(number), char(number >> 8), char(number >> 16), char(number >> 24)};
}

std::string padded(std::string bytes, char filler) {
    bytes.resize((bytes.size() + 3) / 4 * 4, filler);
    return bytes;
}

}  // namespace

std::string GltfFile::add(const std::string& list, const std::string& members) {
    lists_[list].push_back("{" + members + "}");
    return std::to_string(lists_[list].size() - 1);
}

std::string GltfFile::store(std::span<const std::byte> bytes) {
    binary_ = padded(std::move(binary_), '\0');
    const std::size_t offset = binary_.size();
    binary_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return "'buffer':0,'byteOffset':" + std::to_string(offset) +
           ",'byteLength':" + std::to_string(bytes.size());
}

std::string GltfFile::describe(std::size_t count, int component_type, const std::string& type,
                               const std::string& more) {
    return add("accessors", "'count':" + std::to_string(count) + ",'componentType':" +
                                std::to_string(component_type) + ",'type':'" + type + "'" + more);
}

std::string GltfFile::triangle() { return "'POSITION':" + floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, "VEC3"); }

void GltfFile::draw(const std::string& primitive, const std::string& node) {
    add("nodes", "'mesh':" + add("meshes", "'primitives':[{" + primitive + "}]") + node);
}

std::string GltfFile::texture(Rgba8 texel, const std::string& more) {
    Image image(1, 1);
    image.at(0, 0) = texel;
    return add("textures", "'source':" + add("images", "'bufferView':" + view(encode_png(image))) + more);
}

std::string GltfFile::json() const {
    std::map<std::string, std::string> keys = keys_;
    if (!binary_.empty())
        keys.try_emplace("buffers", "[{'byteLength':" + std::to_string(binary_.size()) + "}]");
    for (const auto& [name, items] : lists_) {
        std::string list;
        for (const std::string& item : items) list += (list.empty() ? "[" : ",") + item;
        keys.try_emplace(name, list + "]");
    }
    std::string text;
    for (const auto& [key, value] : keys)
        text.append(text.empty() ? "{'" : ",'").append(key).append("':").append(value);
    std::replace(text.begin(), text.end(), '\'', '"');
    return text + "}";
}

std::string GltfFile::glb() const {
    const std::string text = padded(json(), ' ');
    const std::string data = padded(binary_, '\0');
    const std::string chunks =
        little_endian(text.size()) + "JSON" + text + little_endian(data.size()) + "BIN" + '\0' + data;
    return "glTF" + little_endian(2) + little_endian(12 + chunks.size()) + chunks;
}

std::shared_ptr<Model> GltfFile::load(const std::filesystem::path& file) {
    LoadOptions options;
    options.on_warning = [&](const std::string& warning) { warnings.push_back(warning); };
    options.on_file = [&](const std::filesystem::path& read) { files_read.push_back(read); };
    return load_model(file, options);
}

std::vector<glm::vec3> corners_of(const Mesh& mesh) {
    std::vector<glm::vec3> corners;
    for (const std::uint32_t index : mesh.indices()) corners.push_back(mesh.positions()[index]);
    return corners;
}

}  // namespace tessera::test
