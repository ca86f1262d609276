#include "io/gltf/document.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include "io/files.hpp"
#include "io/gltf/container.hpp"
#include "io/gltf/schema.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera::gltf {
namespace {

using JsonType = JsonNode::Type;

/// The way from the root to a value, spelled out only if there is something to say about it.
struct JsonPlace {
    const JsonPlace* parent = nullptr;
    std::string_view key;
    std::optional<std::size_t> item;
    /// Whether the key is the file's own word, and so is quoted.
    bool is_free = false;

    [[nodiscard]] std::string spelled() const {
        const std::string before = parent != nullptr ? parent->spelled() : "";
        if (item) return before + "[" + std::to_string(*item) + "]";
        return before + (before.empty() ? "" : ".") + (is_free ? in_quotes(key) : std::string(key));
    }
    [[noreturn]] void refuse(const std::string& fault) const {
        throw Error("glTF JSON: " + spelled() + " " + fault);
    }
};

/// Holds values to their rules, and removes the keys that have none. It recurses only as deep as the schema.
class SchemaCheck {
public:
    SchemaCheck(const JsonNode& root, Budget& budget) : root_(root), budget_(budget) {}

    void check_object(JsonNode& value, const Rule& rule, const JsonPlace& place) {
        // About what a node or a material takes in a Model, however few keys the object has.
        constexpr std::size_t bytes_per_object = 1024;
        budget_.spend(1, bytes_per_object);
        if (value.type != JsonType::object) place.refuse("must be an object");
        const std::span members(rule.members, rule.member_count);
        const auto unknown =
            std::remove_if(value.children.begin(), value.children.end(), [&](const JsonNode& entry) {
                return std::ranges::find(members, entry.key, &Rule::key) == members.end();
            });
        value.children = {value.children.begin(), unknown};
        for (const Rule& member : members) {
            const JsonPlace inner{&place, member.key, {}};
            if (JsonNode* found = value.find(member.key)) {
                check_shape(*found, member, member.shape, inner);
            } else if (member.required) {
                inner.refuse("is missing");
            }
        }
    }

private:
    void check_shape(JsonNode& value, const Rule& rule, ValueShape shape, const JsonPlace& place) {
        if (shape == ValueShape::single) {
            check_kind(value, rule, place);
        } else if (shape == ValueShape::dictionary) {
            if (value.type != JsonType::object) place.refuse("must be an object");
            for (JsonNode& entry : value.children) check_kind(entry, rule, {&place, entry.key, {}, true});
        } else {
            if (value.type != JsonType::list) place.refuse("must be an array");
            if (rule.length != 0 && value.children.size() != rule.length) {
                place.refuse("must have " + std::to_string(rule.length) + " items, not " +
                             std::to_string(value.children.size()));
            }
            const ValueShape inner = shape == ValueShape::list ? ValueShape::single : ValueShape::dictionary;
            for (std::size_t i = 0; i < value.children.size(); ++i)
                check_shape(value.children[i], rule, inner, {&place, {}, i});
        }
    }

    void check_kind(JsonNode& value, const Rule& rule, const JsonPlace& place) {
        switch (rule.kind) {
            case ValueKind::object: check_object(value, rule, place); break;
            case ValueKind::index: check_index(value, rule.target, place); break;
            case ValueKind::integer: check_whole(value, std::numeric_limits<int>::max(), place); break;
            case ValueKind::size: check_whole(value, limits::file_bytes, place); break;
            case ValueKind::number:
                if (value.type != JsonType::number) place.refuse("must be a number");
                if (std::abs(value.number) > std::numeric_limits<float>::max()) place.refuse("is too large");
                break;
            case ValueKind::text:
                if (value.type != JsonType::text) place.refuse("must be a string");
                if (!rule.choices.empty()) check_choice(value.text, rule.choices, place);
                break;
            case ValueKind::flag:
                if (value.type != JsonType::flag) place.refuse("must be true or false");
                break;
            case ValueKind::anything: break;
        }
    }

    static void check_choice(std::string_view text, std::string_view choices, const JsonPlace& place) {
        for (std::string_view rest = choices; !rest.empty();) {
            if (take_word(rest) == text) return;
        }
        place.refuse("is " + in_quotes(text) + ", which is none of: " + std::string(choices));
    }

    /// glTF allows 2.0 and 2e0 for 2.
    static std::uint64_t check_whole(const JsonNode& value, std::uint64_t limit, const JsonPlace& place) {
        const double number = value.type == JsonType::number ? value.number : -1;
        if (number < 0 || number != std::floor(number)) place.refuse("must be a whole number, 0 or more");
        if (number > double(limit)) place.refuse("is over the limit of " + std::to_string(limit));
        return std::uint64_t(number);
    }

    void check_index(const JsonNode& value, std::string_view target, const JsonPlace& place) const {
        const Value owner = target == "lights"     ? root_.extension("KHR_lights_punctual")
                            : target == "variants" ? root_.extension("KHR_materials_variants")
                                                   : root_;
        const std::size_t count = owner[target].size();
        if (const std::uint64_t index = check_whole(value, limits::file_bytes, place); index >= count) {
            place.refuse("is index " + std::to_string(index) + " of " + std::string(target) +
                         ", but the file has " + std::to_string(count));
        }
    }

    Value root_;
    Budget& budget_;
};

JsonTree parse_gltf_json(const FilePiece& file) {
    const SharedBytes bytes = file.read();
    const std::string_view text = as_text(bytes.bytes);
    if (is_utf16(text)) throw Error("is UTF-16; glTF JSON must be UTF-8");
    return naming("is neither GLB nor valid JSON", [&] { return JsonTree(text); });
}

void check_gltf_version(Value asset) {
    const std::string_view text = asset["version"].text_or("");
    if (text.empty()) throw Error("is not glTF 2.0: its JSON has no asset.version string");
    if (text != "2" && !text.starts_with("2.")) {
        throw Error("is glTF version " + in_quotes(text) + "; Tessera reads version 2.0");
    }
    if (const std::string_view least = asset["minVersion"].text_or(""); !least.empty() && least != "2.0") {
        throw Error("needs a reader of glTF version " + in_quotes(least) + "; Tessera reads version 2.0");
    }
}

/// The first few of them, for a message; empty if there are none.
std::string unsupported_extensions(Value names) {
    constexpr std::size_t longest_list = 400;
    std::string list;
    for (const Value item : names.items()) {
        const std::string_view name = item.text_or("");
        if (name.empty() || is_supported_extension(name)) continue;
        if (list.size() > longest_list) return list + " and more";
        list += (list.empty() ? "" : ", ") + in_quotes(name);
    }
    return list;
}

}  // namespace

Document parse_document(const InputFile& file, Budget& budget, LoadContext& context) {
    const Container container = open_container(file);
    Document document{parse_gltf_json(container.json), container.binary};
    // These come first: a file that fails them may well break the schema too, but only as a symptom.
    check_gltf_version(document["asset"]);
    if (const std::string names = unsupported_extensions(document["extensionsRequired"]); !names.empty()) {
        throw Error("requires a glTF extension that Tessera does not support: " + names);
    }
    if (const std::string names = unsupported_extensions(document["extensionsUsed"]); !names.empty()) {
        context.warn("drawn without an optional glTF extension that Tessera does not support: " + names);
    }
    check_limit(document["nodes"].size(), limits::nodes, "nodes");
    check_limit(document["materials"].size(), limits::materials, "materials");
    SchemaCheck(document.json.root(), budget).check_object(document.json.root(), file_rule(), {});
    return document;
}

}  // namespace tessera::gltf
