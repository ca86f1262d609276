#include "io/gltf/document.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "io/gltf/container.hpp"
#include "io/text.hpp"

namespace tessera::gltf {

Document parse_document(std::span<const std::byte> file, Budget& budget, LoadContext& context) {
    const Container container = open_container(file);
    ValidJson valid = validate_json(container.json, budget, context);
    check_limit(valid.text.size(), std::numeric_limits<unsigned>::max(), "bytes of JSON");

    Document document{{}, std::move(valid.buffers), std::move(valid.images), container.binary};
    std::string errors;
    std::string warnings;
    if (!tinygltf::TinyGLTF().LoadASCIIFromString(&document.json, &errors, &warnings, valid.text.data(),
                                                  unsigned(valid.text.size()), "")) {
        // Lines before the last are about things that tinygltf got past.
        const std::string_view lines = trimmed(errors);
        throw Error("glTF JSON: " + in_quotes(lines.substr(lines.rfind('\n') + 1)));
    }
    for (tinygltf::Mesh& mesh : document.json.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            if (const auto entry = primitive.attributes.extract(indices_attribute))
                primitive.indices = entry.mapped();
        }
    }
    return document;
}

Extension::Extension(const tinygltf::ExtensionMap& extensions, const std::string& name) : value_(nullptr) {
    if (const auto found = extensions.find(name); found != extensions.end()) value_ = &found->second;
}

Extension Extension::operator[](const std::string& key) const {
    return Extension(value_ != nullptr && value_->Has(key) ? &value_->Get(key) : nullptr);
}

int Extension::integer_or(int fallback) const {
    return value_ != nullptr ? value_->GetNumberAsInt() : fallback;
}

float Extension::number_or(float fallback) const {
    return value_ != nullptr ? float(value_->GetNumberAsDouble()) : fallback;
}

glm::vec4 Extension::vector_or(glm::vec4 fallback) const {
    if (value_ == nullptr) return fallback;
    const auto& items = value_->Get<tinygltf::Value::Array>();
    for (int i = 0; i < std::min(int(items.size()), 4); ++i)
        fallback[i] = float(items[i].GetNumberAsDouble());
    return fallback;
}

std::string Extension::text_or(const std::string& fallback) const {
    return value_ != nullptr ? value_->Get<std::string>() : fallback;
}

glm::vec4 vector_or(const std::vector<double>& numbers, glm::vec4 fallback) {
    for (int i = 0; i < std::min(int(numbers.size()), 4); ++i) fallback[i] = float(numbers[i]);
    return fallback;
}

}  // namespace tessera::gltf
