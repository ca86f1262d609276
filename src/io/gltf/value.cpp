#include "io/gltf/value.hpp"

namespace tessera::gltf {

Value Value::operator[](std::string_view key) const {
    const JsonNode* found = json_ != nullptr ? json_->find(key) : nullptr;
    return found != nullptr ? Value(*found) : Value();
}

std::vector<std::pair<std::string_view, Value>> Value::members() const {
    std::vector<std::pair<std::string_view, Value>> members;
    for (const Value member : items()) members.emplace_back(member.json_->key, member);
    return members;
}

std::vector<Value> Value::items() const {
    if (json_ == nullptr) return {};
    return std::vector<Value>(json_->children.begin(), json_->children.end());
}

std::vector<double> Value::numbers() const {
    std::vector<double> numbers;
    for (const Value item : items()) numbers.push_back(item.json_->number);
    return numbers;
}

}  // namespace tessera::gltf
