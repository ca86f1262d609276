// Reading JSON with messages that say where the fault is: "lights[2].color[0]: ...".
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

#include <tessera/fields.hpp>

namespace tessera::scene_format {

class SceneAssets;

using rule::non_negative;
using rule::positive;
using rule::zero_to_one;

/// A place in a document. It points to its parent, and must not outlive that.
/// Each accessor throws Error, with the key path, if the value is of another type.
class JsonValue {
public:
    JsonValue(const nlohmann::json& root, SceneAssets& assets, bool is_setting = false)
        : json_(&root), assets_(&assets), is_setting_(is_setting) {}

    /// Whether it changes a scene, as `--set` does, and is no part of a scene file.
    [[nodiscard]] bool is_setting() const { return is_setting_; }
    /// Whether it changes one element of a list, which so keeps all that it does not mention.
    [[nodiscard]] bool is_edit() const { return is_edit_; }
    [[nodiscard]] JsonValue as_edit() const {
        JsonValue edit = *this;
        edit.is_edit_ = true;
        return edit;
    }

    [[nodiscard]] bool is_null() const;
    [[nodiscard]] bool is_list() const;
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_text() const;
    [[nodiscard]] bool is_true_or_false() const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] const std::string& text() const;
    /// Within the rule.
    [[nodiscard]] double number() const;
    /// Within the rule and these bounds.
    [[nodiscard]] double whole_number(double low, double high) const;
    /// Its value, if it is from 0 to 255 and written without a decimal point.
    [[nodiscard]] std::optional<int> byte() const;
    /// The index of this text among `names`.
    [[nodiscard]] std::size_t choice(std::span<const std::string_view> names) const;

    [[nodiscard]] std::size_t list_size() const;
    /// Checks for a list of exactly `size` numbers.
    void expect_numbers(std::size_t size) const;
    [[nodiscard]] JsonValue element(std::size_t index) const;

    [[nodiscard]] std::optional<JsonValue> find(std::string_view key, const Rule& rule = {}) const;
    [[nodiscard]] JsonValue require(std::string_view key, const Rule& rule = {}) const;
    void for_each_member(const std::function<void(const JsonValue&)>& visit) const;
    /// For an object whose keys choose among the elements of a list: by name, by index, or all with "*".
    /// `names` has one for each element, which may be empty or shared.
    void for_each_edit(std::span<const std::string> names,
                       const std::function<void(const JsonValue&, std::size_t)>& edit) const;
    /// Refuses an object that has one of `keys` along with `key`.
    void exclude(std::string_view key, std::span<const std::string_view> keys) const;

    [[nodiscard]] std::string_view key() const { return key_; }
    [[nodiscard]] const Rule& rule() const { return rule_; }
    [[nodiscard]] SceneAssets& assets() const { return *assets_; }

    /// Runs `job`, and reports an Error from it as a fault of this value.
    void blame(const std::function<void()>& job) const;
    [[noreturn]] void fail(const std::string& cause) const;
    [[noreturn]] void fail_expecting(const std::string& wanted) const;

private:
    [[nodiscard]] JsonValue child(const nlohmann::json& json, const Rule& rule) const;
    [[nodiscard]] std::string path() const;
    void expect_object() const;

    const nlohmann::json* json_;
    SceneAssets* assets_;
    bool is_setting_;
    bool is_edit_ = false;
    const JsonValue* parent_ = nullptr;
    std::string_view key_;
    std::size_t index_ = 0;
    Rule rule_;
};

/// The one of `names` that takes the fewest edits to reach from `word`. There must be at least one.
std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names);

}  // namespace tessera::scene_format
