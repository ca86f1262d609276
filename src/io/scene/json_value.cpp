#include "io/scene/json_value.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include <tessera/error.hpp>

#include "io/naming.hpp"
#include "io/scene/json_text.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera::scene_format {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < b.size(); ++i) {
            // A change of letter counts as two edits, so that "fov" is nearer to "fov_y" than to "far".
            const bool same = to_lower(letter) == to_lower(b[i]);
            const std::size_t cost = std::min({diagonal + (same ? 0 : 2), row[i] + 1, row[i + 1] + 1});
            diagonal = std::exchange(row[i + 1], cost);
        }
    }
    return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
    word = word.substr(0, max_excerpt_length);
    return std::ranges::min(names, {}, [&](std::string_view name) { return edit_distance(word, name); });
}

bool JsonValue::is_null() const { return json_->is_null(); }
bool JsonValue::is_list() const { return json_->is_array(); }
bool JsonValue::is_object() const { return json_->is_object(); }
bool JsonValue::is_text() const { return json_->is_string(); }
bool JsonValue::is_true_or_false() const { return json_->is_boolean(); }

bool JsonValue::boolean() const {
    if (!is_true_or_false()) fail_expecting("true or false");
    return json_->get<bool>();
}

const std::string& JsonValue::text() const {
    if (!is_text()) fail_expecting("text in quotes");
    return json_->get_ref<const std::string&>();
}

double JsonValue::number() const {
    if (!json_->is_number()) fail_expecting("a number");
    const auto value = json_->get<double>();
    // The bound that is left out is compared as a float, since that is how the value is kept.
    if (value < rule_.low || value > rule_.high || (rule_.excludes_low && float(value) == float(rule_.low))) {
        fail_expecting("a number " + rule_.range_in_words());
    }
    return value;
}

double JsonValue::whole_number(double low, double high) const {
    const Rule range{std::max(low, rule_.low), std::min(high, rule_.high)};
    const double value = json_->is_number() ? json_->get<double>() : std::nan("");
    if (value != std::floor(value) || value < range.low || value > range.high) {
        fail_expecting("a whole number " + range.range_in_words());
    }
    return value;
}

std::optional<int> JsonValue::byte() const {
    return json_->is_number_integer() && *json_ >= 0 && *json_ <= 255 ? std::optional(json_->get<int>())
                                                                      : std::nullopt;
}

std::size_t JsonValue::choice(std::span<const std::string_view> names) const {
    const auto found = is_text() ? std::ranges::find(names, text()) : names.end();
    if (found != names.end()) return std::size_t(found - names.begin());
    std::string wanted = "one of";
    for (const std::string_view name : names) wanted.append(" ").append(json_string(name));
    fail_expecting(wanted);
}

std::size_t JsonValue::list_size() const {
    if (!is_list()) fail_expecting("a list");
    return json_->size();
}

void JsonValue::expect_numbers(std::size_t size) const {
    if (!is_list() || json_->size() != size) fail_expecting("a list of " + std::to_string(size) + " numbers");
}

JsonValue JsonValue::element(std::size_t index) const {
    JsonValue result = child(json_->at(index), rule_);
    result.index_ = index;
    return result;
}

std::optional<JsonValue> JsonValue::find(std::string_view key, const Rule& rule) const {
    expect_object();
    const auto found = json_->find(key);
    if (found == json_->end()) return std::nullopt;
    JsonValue result = child(*found, rule);
    result.key_ = found.key();
    return result;
}

JsonValue JsonValue::require(std::string_view key, const Rule& rule) const {
    const std::optional<JsonValue> found = find(key, rule);
    if (!found) fail("the key " + json_string(key) + " is missing");
    return *found;
}

void JsonValue::for_each_member(const std::function<void(const JsonValue&)>& visit) const {
    expect_object();
    for (const auto& [key, json] : json_->get_ref<const nlohmann::json::object_t&>()) {
        JsonValue member = child(json, rule_);
        member.key_ = key;
        visit(member);
    }
}

void JsonValue::for_each_edit(std::span<const std::string> names,
                              const std::function<void(const JsonValue&, std::size_t)>& edit) const {
    const std::size_t size = names.size();
    std::vector<std::string_view> known;
    std::ranges::copy_if(names, std::back_inserter(known),
                         [](const std::string& name) { return !name.empty(); });
    for_each_member([&](JsonValue member) {
        member.is_edit_ = true;
        const std::optional<double> index = parse_number(member.key_);
        if (member.key_ == "*" || std::ranges::find(known, member.key_) != known.end()) {
            for (std::size_t i = 0; i < size; ++i) {
                if (member.key_ == "*" || member.key_ == names[i]) edit(member, i);
            }
            return;
        }
        if (!index && !known.empty() && member.is_object())
            member.fail("this is no index, and nothing has this name; did you mean " +
                        json_string(nearest_name(member.key_, known)) + "?");
        if (!index || *index != std::floor(*index))
            fail("this is a list, so an index must follow, as in " + path() + ".0." +
                 std::string(member.key_));
        if (*index < 0 || *index >= double(size))
            member.fail(size == 0 ? "the scene lists none"
                                  : "the list's indices are from 0 to " + std::to_string(size - 1));
        edit(member, std::size_t(*index));
    });
}

void JsonValue::exclude(std::string_view key, std::span<const std::string_view> keys) const {
    for (const std::string_view other : keys) {
        if (other != key && find(other))
            fail("give " + json_string(key) + " or " + json_string(other) + ", not both");
    }
}

void JsonValue::blame(const std::function<void()>& job) const { naming(path(), job); }

void JsonValue::fail(const std::string& cause) const {
    throw Error(parent_ != nullptr ? path() + ": " + cause : cause);
}

void JsonValue::fail_expecting(const std::string& wanted) const {
    const std::string found = is_list()     ? "a list of " + std::to_string(json_->size())
                              : is_object() ? "an object"
                              : is_text()   ? json_excerpt(json_->get_ref<const std::string&>())
                                            : json_->dump();
    fail("expected " + wanted + ", found " + found);
}

JsonValue JsonValue::child(const nlohmann::json& json, const Rule& rule) const {
    JsonValue result(json, *assets_, is_setting_);
    result.parent_ = this;
    result.rule_ = rule;
    return result;
}

std::string JsonValue::path() const {
    if (parent_ == nullptr) return {};
    const std::string above = parent_->path();
    if (parent_->is_list()) return above + '[' + std::to_string(index_) + ']';
    return above + (above.empty() ? "" : ".") + std::string(key_.substr(0, max_excerpt_length));
}

void JsonValue::expect_object() const {
    if (!is_object()) fail_expecting("an object in braces");
}

}  // namespace tessera::scene_format
