#include "io/gltf/value.hpp"

#include <string>

#include <nlohmann/json.hpp>

namespace tessera::gltf {

Value Value::operator[](std::string_view key) const {
    if (json_ == nullptr) return {};
    const auto found = json_->find(key);
    return found != json_->end() ? Value(*found) : Value();
}

std::vector<std::pair<std::string_view, Value>> Value::members() const {
    std::vector<std::pair<std::string_view, Value>> members;
    if (json_ == nullptr) return members;
    for (const auto& [key, value] : json_->get_ref<const nlohmann::json::object_t&>())
        members.emplace_back(key, Value(value));
    return members;
}

Value Value::operator[](std::size_t index) const { return index < size() ? Value((*json_)[index]) : Value(); }

std::vector<Value> Value::items() const {
    return json_ != nullptr ? std::vector<Value>(json_->begin(), json_->end()) : std::vector<Value>();
}

std::size_t Value::size() const { return json_ != nullptr ? json_->size() : 0; }

double Value::double_or(double fallback) const { return json_ != nullptr ? json_->get<double>() : fallback; }

bool Value::flag_or(bool fallback) const { return json_ != nullptr ? json_->get<bool>() : fallback; }

std::string_view Value::text_or(std::string_view fallback) const {
    return json_ != nullptr ? std::string_view(json_->get_ref<const std::string&>()) : fallback;
}

std::vector<double> Value::numbers() const {
    return json_ != nullptr ? json_->get<std::vector<double>>() : std::vector<double>();
}

}  // namespace tessera::gltf
