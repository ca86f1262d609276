#include "io/scene/json_file.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include <nlohmann/json.hpp>

#include <tessera/io/write_file.hpp>

#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/load_context.hpp"
#include "io/naming.hpp"
#include "io/scene/json_text.hpp"
#include "io/scene/scene_assets.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera::scene_format {
namespace {

using Json = nlohmann::json;

/// Parsed JSON takes about ten times the room of its text.
constexpr std::uint64_t max_json_bytes = std::uint64_t{1} << 28;
constexpr std::size_t max_json_depth = 32;

/// Empties a value from its leaves up. Json's own destructor allocates a list of the children, and so ends
/// the process if it runs when memory has run out. max_json_depth bounds the recursion.
// NOLINTNEXTLINE(bugprone-exception-escape): only iterating over a value that is not structured throws
void release_json(Json& json) noexcept {
    if (!json.is_structured()) return;
    for (Json& child : json) release_json(child);
    json.clear();
}

/// Builds a document from the parser's events. The library's own builder lets the last of two equal keys win
/// in silence; given a callback that could notice, it takes time quadratic in the length of a list.
class DocumentBuilder final : public Json::json_sax_t {
public:
    explicit DocumentBuilder(Json& root) : next_(&root) {}

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(std::int64_t value) override { return put(value); }
    bool number_unsigned(std::uint64_t value) override { return put(value); }
    bool number_float(double value, const std::string&) override { return put(value); }
    bool string(std::string& value) override { return put(value); }
    bool binary(Json::binary_t& value) override { return put(value); }
    bool start_array(std::size_t) override { return open(Json::value_t::array); }
    bool start_object(std::size_t) override { return open(Json::value_t::object); }
    bool end_array() override { return close(); }
    bool end_object() override { return close(); }

    bool key(std::string& name) override {
        const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
        if (!is_new) throw Error("the key " + json_excerpt(name) + " is given twice");
        next_ = &member->second;
        return true;
    }

    bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
        const std::string_view message = error.what();  // Begins with an identifier in brackets.
        throw Error("not valid JSON: " + std::string(start_of(message.substr(message.find("] ") + 2), 300)));
    }

private:
    bool put(Json value) {
        if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
        *next_ = std::move(value);
        return true;
    }

    bool open(Json::value_t type) {
        if (open_.size() == max_json_depth)
            throw LimitError("nested deeper than the limit of " + std::to_string(max_json_depth));
        put(type);
        open_.push_back(next_);
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    /// The lists and objects that have begun and not ended, outermost first.
    std::vector<Json*> open_;
    /// Where the next value goes, unless that is at the end of a list.
    Json* next_;
};

/// JSON for numbers that people and shells write but JSON forbids, such as ".5,+1"; nothing for other text.
std::optional<std::string> typed_numbers(std::string_view text) {
    std::vector<std::string> numbers;
    for (std::size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
        comma = text.find(',');
        const std::optional<double> number = parse_number(trimmed(text.substr(0, comma)));
        if (!number || !std::isfinite(*number)) return std::nullopt;
        numbers.push_back(json_number(*number));
    }
    return numbers.size() == 1 ? numbers[0] : json_list(numbers);
}

}  // namespace

JsonDocument parse_json(std::string_view text) {
    if (text.empty()) throw Error("the file is empty");
    if (is_utf16(text)) throw Error("this is UTF-16; save it as UTF-8");
    const std::shared_ptr<Json> document(new Json, [](Json* json) {
        release_json(*json);
        delete json;
    });
    DocumentBuilder builder(*document);
    Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return document;
}

JsonDocument json_of_assignment(std::string_view key, std::string_view value) {
    const std::string list = '[' + std::string(value) + ']';
    std::string text = Json::accept(value)  ? std::string(value)
                       : Json::accept(list) ? list
                                            : typed_numbers(value).value_or(json_string(value));
    do {
        // Brackets hold an index, or a name with dots in it.
        const bool has_brackets = key.ends_with(']') && key.find('[') != std::string_view::npos;
        if (has_brackets) key.remove_suffix(1);
        const std::size_t separator = key.rfind(has_brackets ? '[' : '.');
        text = '{' + json_member(key.substr(separator + 1), text) + '}';
        key = key.substr(0, separator == std::string_view::npos ? 0 : separator);
    } while (!key.empty());
    return parse_json(text);
}

std::vector<std::byte> read_json_bytes(const std::filesystem::path& file, const LoadOptions& options) {
    InputFile input = open_input(file, options);
    check_limit(input.size(), max_json_bytes, "bytes of JSON in " + file.string());
    return reading(file.string(), [&] { return std::move(input).read_all(); });
}

void read_json_file(const std::filesystem::path& file, const std::function<void(const JsonValue&)>& use) {
    const std::vector<std::byte> bytes = read_json_bytes(file);
    const LoadOptions options;
    SceneAssets assets(file.parent_path(), options);
    reading(file.string(), [&] { use(JsonValue(*parse_json(as_text(bytes)), assets)); });
}

void write_json_file(const std::filesystem::path& file, std::string text) {
    text += '\n';
    write_file(file, std::as_bytes(std::span(text)));
}

}  // namespace tessera::scene_format
