#include "io/gltf/json_tree.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <tessera/error.hpp>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

/// Receives the parser's events. The children of an open list or object wait on a stack, just above it.
class TreeBuilder {
public:
    using Type = JsonNode::Type;

    explicit TreeBuilder(std::pmr::memory_resource& memory) : memory_(memory) {}

    [[nodiscard]] const JsonNode& root() const { return stack_.front(); }

    bool null() { return add({}); }
    bool boolean(bool value) { return add({.type = Type::flag, .number = value ? 1.0 : 0.0}); }
    bool number_integer(std::int64_t value) { return number_float(double(value), {}); }
    bool number_unsigned(std::uint64_t value) { return number_float(double(value), {}); }
    bool number_float(double value, std::string_view /*text*/) {
        return add({.type = Type::number, .number = value});
    }
    bool string(const std::string& text) { return add({.type = Type::text, .text = kept(text)}); }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool key(const std::string& text) {
        key_ = kept(text);
        return true;
    }
    bool start_array(std::size_t /*size*/) { return open(Type::list); }
    bool start_object(std::size_t /*size*/) { return open(Type::object); }
    bool end_array() { return close(); }
    bool end_object() {
        // Of members with one key the last counts, as in JavaScript.
        const auto first = stack_.begin() + std::ptrdiff_t(open_.back()) + 1;
        std::reverse(first, stack_.end());
        std::ranges::stable_sort(first, stack_.end(), {}, &JsonNode::key);
        const auto same_key = [](const JsonNode& a, const JsonNode& b) { return a.key == b.key; };
        const auto is_null = [](const JsonNode& member) { return member.type == Type::null; };
        stack_.erase(std::remove_if(first, std::unique(first, stack_.end(), same_key), is_null),
                     stack_.end());
        return close();
    }
    [[noreturn]] static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                         const std::exception& error) {
        // After its own error code, the parser quotes the input, which may be megabytes of anything.
        std::string_view message = error.what();
        message = message.substr(0, message.find("; last read"));
        throw Error(in_quotes(message.substr(message.find(' ') + 1)));
    }

private:
    bool add(JsonNode node) {
        node.key = key_;
        stack_.push_back(node);
        return true;
    }
    bool open(Type type) {
        open_.push_back(stack_.size());
        return add({.type = type});
    }
    bool close() {
        const std::size_t parent = open_.back();
        open_.pop_back();
        stack_[parent].children = kept(std::span<const JsonNode>(stack_).subspan(parent + 1));
        stack_.resize(parent + 1);
        return true;
    }

    template <class T>
    std::span<T> kept(std::span<const T> values) {
        T* copy = std::pmr::polymorphic_allocator<T>(&memory_).allocate(values.size());
        return {copy, std::uninitialized_copy(values.begin(), values.end(), copy)};
    }
    std::string_view kept(const std::string& text) { return {kept(std::span(text)).data(), text.size()}; }

    std::pmr::memory_resource& memory_;
    std::vector<JsonNode> stack_;
    /// Where on the stack the open lists and objects are.
    std::vector<std::size_t> open_;
    std::string_view key_;
};

}  // namespace

JsonNode* JsonNode::find(std::string_view member) const {
    if (type != Type::object) return nullptr;
    // Among a few keys, most of which differ in length, testing for equality is the quicker.
    constexpr std::size_t few = 32;
    const auto found = children.size() <= few
                           ? std::ranges::find(children, member, &JsonNode::key)
                           : std::ranges::lower_bound(children, member, {}, &JsonNode::key);
    return found != children.end() && found->key == member ? &*found : nullptr;
}

JsonTree::JsonTree(std::string_view text) : memory_(std::make_unique<std::pmr::monotonic_buffer_resource>()) {
    TreeBuilder builder(*memory_);
    nlohmann::json::sax_parse(text, &builder);
    root_ = builder.root();
}

}  // namespace tessera::gltf
