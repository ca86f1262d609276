#include "io/gltf/document.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

#include <nlohmann/json.hpp>

#include "io/gltf/container.hpp"
#include "io/gltf/schema.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera::gltf {
namespace {

using Json = nlohmann::json;

/// Null where `owner` is no object or lacks the key.
const Json& json_member(const Json& owner, std::string_view key) {
    static const Json absent;
    const auto found = owner.find(key);
    return found != owner.end() ? *found : absent;
}

/// The way from the root to a value, spelled out only if there is something to say about it.
struct JsonPlace {
    const JsonPlace* parent = nullptr;
    std::string_view key;
    std::optional<std::size_t> item;

    [[nodiscard]] std::string spelled() const {
        const std::string before = parent != nullptr ? parent->spelled() : "";
        if (item) return before + "[" + std::to_string(*item) + "]";
        return before + (before.empty() ? "" : ".") + std::string(key);
    }
    [[noreturn]] void refuse(const std::string& fault) const {
        throw Error("glTF JSON: " + spelled() + " " + fault);
    }
};

/// Holds values to their rules, and removes the keys that have none. It recurses only as deep as the schema.
class SchemaCheck {
public:
    SchemaCheck(const Json& root, Budget& budget) : root_(root), budget_(budget) {}

    void check_object(Json& value, const Rule& rule, const JsonPlace& place) {
        // About what a node or a material takes in a Model, however few keys the object has.
        constexpr std::size_t bytes_per_object = 1024;
        budget_.spend(1, bytes_per_object);
        if (!value.is_object()) place.refuse("must be an object");
        const std::span members(rule.members, rule.member_count);
        std::erase_if(value.get_ref<Json::object_t&>(), [&](const auto& entry) {
            const auto names_it = [&](const Rule& member) { return member.key == entry.first; };
            return entry.second.is_null() || std::none_of(members.begin(), members.end(), names_it);
        });
        for (const Rule& member : members) {
            const JsonPlace inner{&place, member.key, {}};
            if (const auto found = value.find(member.key); found != value.end()) {
                check_shape(*found, member, member.shape, inner);
            } else if (member.required) {
                inner.refuse("is missing");
            }
        }
    }

private:
    void check_shape(Json& value, const Rule& rule, ValueShape shape, const JsonPlace& place) {
        if (shape == ValueShape::single) {
            check_kind(value, rule, place);
        } else if (shape == ValueShape::dictionary) {
            if (!value.is_object()) place.refuse("must be an object");
            for (auto& entry : value.get_ref<Json::object_t&>()) {
                const std::string key = in_quotes(entry.first);
                check_kind(entry.second, rule, {&place, key, {}});
            }
        } else {
            if (!value.is_array()) place.refuse("must be an array");
            if (rule.length != 0 && value.size() != rule.length) {
                place.refuse("must have " + std::to_string(rule.length) + " items, not " +
                             std::to_string(value.size()));
            }
            const ValueShape inner = shape == ValueShape::list ? ValueShape::single : ValueShape::dictionary;
            for (std::size_t i = 0; i < value.size(); ++i)
                check_shape(value[i], rule, inner, {&place, {}, i});
        }
    }

    void check_kind(Json& value, const Rule& rule, const JsonPlace& place) {
        switch (rule.kind) {
            case ValueKind::object: check_object(value, rule, place); break;
            case ValueKind::index: check_index(value, rule.target, place); break;
            case ValueKind::integer: check_whole(value, std::numeric_limits<int>::max(), place); break;
            case ValueKind::size: check_whole(value, limits::file_bytes, place); break;
            case ValueKind::number:
                if (!value.is_number()) place.refuse("must be a number");
                if (std::abs(value.get<double>()) > std::numeric_limits<float>::max())
                    place.refuse("is too large");
                break;
            case ValueKind::text:
                if (!value.is_string()) place.refuse("must be a string");
                if (!rule.choices.empty())
                    check_choice(value.get_ref<const std::string&>(), rule.choices, place);
                break;
            case ValueKind::flag:
                if (!value.is_boolean()) place.refuse("must be true or false");
                break;
        }
    }

    static void check_choice(std::string_view text, std::string_view choices, const JsonPlace& place) {
        for (std::string_view rest = choices; !rest.empty();) {
            if (take_word(rest) == text) return;
        }
        place.refuse("is " + in_quotes(text) + ", which is none of: " + std::string(choices));
    }

    /// glTF allows 2.0 and 2e0 for 2.
    static std::uint64_t check_whole(const Json& value, std::uint64_t limit, const JsonPlace& place) {
        const double number = value.is_number() ? value.get<double>() : -1;
        if (number < 0 || number != std::floor(number)) place.refuse("must be a whole number, 0 or more");
        if (number > double(limit)) place.refuse("is over the limit of " + std::to_string(limit));
        return std::uint64_t(number);
    }

    void check_index(const Json& value, std::string_view target, const JsonPlace& place) const {
        const Json& owner =
            target == "lights" ? json_member(json_member(root_, "extensions"), "KHR_lights_punctual") : root_;
        const Json& items = json_member(owner, target);
        const std::size_t count = items.is_array() ? items.size() : 0;
        if (const std::uint64_t index = check_whole(value, limits::file_bytes, place); index >= count) {
            place.refuse("is index " + std::to_string(index) + " of " + std::string(target) +
                         ", but the file has " + std::to_string(count));
        }
    }

    const Json& root_;
    Budget& budget_;
};

Json parse_gltf_json(std::string_view text) {
    if (is_utf16(text)) throw Error("is UTF-16; glTF JSON must be UTF-8");
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        // After its own error code, the parser quotes the input, which may be megabytes of anything.
        std::string_view message = error.what();
        message = message.substr(0, message.find("; last read"));
        throw Error("is neither GLB nor valid JSON: " + in_quotes(message.substr(message.find(' ') + 1)));
    }
}

void check_gltf_version(const Json& root) {
    const Json& asset = json_member(root, "asset");
    const Json& version = json_member(asset, "version");
    if (!version.is_string()) throw Error("is not glTF 2.0: its JSON has no asset.version string");
    const auto& text = version.get_ref<const std::string&>();
    if (text != "2" && !text.starts_with("2.")) {
        throw Error("is glTF version " + in_quotes(text) + "; Tessera reads version 2.0");
    }
    if (const Json& least = json_member(asset, "minVersion"); least.is_string() && least != "2.0") {
        throw Error("needs a reader of glTF version " + in_quotes(least.get<std::string>()) +
                    "; Tessera reads version 2.0");
    }
}

/// The first few of them, for a message; empty if there are none.
std::string unsupported_extensions(const Json& names) {
    constexpr std::size_t longest_list = 400;
    std::string list;
    for (const Json& name : names) {
        if (!name.is_string() || is_supported_extension(name.get_ref<const std::string&>())) continue;
        if (list.size() > longest_list) return list + " and more";
        list += (list.empty() ? "" : ", ") + in_quotes(name.get_ref<const std::string&>());
    }
    return list;
}

}  // namespace

Document parse_document(std::span<const std::byte> file, Budget& budget, LoadContext& context) {
    const Container container = open_container(file);
    Json root = parse_gltf_json(container.json);
    // These come first: a file that fails them may well break the schema too, but only as a symptom.
    check_gltf_version(root);
    if (const std::string names = unsupported_extensions(json_member(root, "extensionsRequired"));
        !names.empty()) {
        throw Error("requires a glTF extension that Tessera does not support: " + names);
    }
    if (const std::string names = unsupported_extensions(json_member(root, "extensionsUsed"));
        !names.empty()) {
        context.warn("drawn without an optional glTF extension that Tessera does not support: " + names);
    }
    check_limit(json_member(root, "nodes").size(), limits::nodes, "nodes");
    check_limit(json_member(root, "materials").size(), limits::materials, "materials");
    SchemaCheck(root, budget).check_object(root, file_rule(), {});
    return {std::make_shared<const Json>(std::move(root)), container.binary};
}

}  // namespace tessera::gltf
