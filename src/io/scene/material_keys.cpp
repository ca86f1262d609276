#include <cmath>

#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

/// A key that overrides one member of a material.
template <class Value>
Key<MaterialOverride> change(const Field<Material, Value>& field) {
    return {{field.key},
            [=](const JsonValue& object, MaterialOverride& out) {
                if (const auto json = object.find(field.key, field.rule)) {
                    Value value{};
                    read(*json, value);
                    out.set(field.member, std::move(value));
                }
            },
            [=](const MaterialOverride& in, const Destination& destination, Members& out) {
                if (const Value* value = in.find(field.member))
                    out.push_back(json_member(field.key, write(*value, destination)));
            }};
}

const Table<MaterialOverride>& material_keys() {
    static const Table<MaterialOverride> table = [] {
        Table<MaterialOverride> keys{change(field("shading", &Material::model))};
        for_each_field<Material>([&](const auto& each) { keys.push_back(change(each)); });
        return keys;
    }();
    return table;
}

KeyNames keys_in(std::span<const Parameter> parameters) {
    KeyNames keys(parameters.size());
    std::ranges::transform(parameters, keys.begin(), &Parameter::key);
    return keys;
}

/// Those of the `known` parameters that the object gives. Of two with one key, the first counts.
std::vector<Parameter> read_parameters(const JsonValue& object, std::span<const Parameter> known) {
    std::vector<Parameter> given;
    for (const Parameter& parameter : known) {
        const auto json = object.find(parameter.key, parameter.rule);
        if (!json || std::ranges::count(given, parameter.key, &Parameter::key) > 0) continue;
        std::visit([&](auto& value) { read(*json, value); }, given.emplace_back(parameter).value);
    }
    return given;
}

void write_parameters(std::span<const Parameter> parameters, const Destination& destination, Members& out) {
    for (const Parameter& parameter : parameters) {
        // JSON has no infinity. A distance without end is said by leaving the key out.
        if (const float* number = std::get_if<float>(&parameter.value);
            number != nullptr && std::isinf(*number))
            continue;
        const auto text = [&](const auto& value) { return write(value, destination); };
        out.push_back(json_member(parameter.key, std::visit(text, parameter.value)));
    }
}

}  // namespace

void read(const JsonValue& value, MaterialOverride& out) {
    const std::span<const Parameter> known = value.assets().parameters();
    read_keys(value, material_keys(), out, keys_in(known));
    // Two models may mean different things by one key, so the one that is chosen here goes first.
    const ShadingModel* chosen = out.find(&Material::model);
    std::vector<Parameter> preferred = chosen != nullptr ? chosen->parameters() : std::vector<Parameter>();
    if (!preferred.empty()) preferred.insert(preferred.end(), known.begin(), known.end());
    for (const Parameter& parameter : read_parameters(value, preferred.empty() ? known : preferred))
        out.set(parameter);
}

std::string write(const MaterialOverride& value, const Destination& destination) {
    // A file without it would draw another picture.
    if (value.find(&Material::shader) != nullptr) throw Error("a material has a shader written in C++");
    Members members = write_keys(value, material_keys(), destination);
    write_parameters(value.parameters(), destination, members);
    return json_object(members);
}

void read(const JsonValue& value, ShadingModel& out) {
    const std::span<const ShadingModel> models = value.assets().shading_models();
    KeyNames names(models.size());
    std::ranges::transform(models, names.begin(), &ShadingModel::name);
    out = models[(value.is_object() ? value.require("name") : value).choice(names)];
    if (!value.is_object()) return;

    const std::vector<Parameter> known = out.parameters();
    KeyNames keys = keys_in(known);
    keys.emplace_back("name");
    read_keys(value, {}, out, keys);
    out = out.with(read_parameters(value, known));
}

std::string write(const ShadingModel& value, const Destination& destination) {
    if (value.name().empty()) throw Error("a shading model written in C++ has no `name`");
    if (value.is_by_name() || value.parameters().empty()) return json_string(value.name());
    Members members{json_member("name", json_string(value.name()))};
    write_parameters(value.parameters(), destination, members);
    return json_object(members);
}

Names<AlphaMode> names_of(Tag<AlphaMode>) {
    return {{"opaque", AlphaMode::opaque}, {"mask", AlphaMode::mask}, {"blend", AlphaMode::blend}};
}

}  // namespace tessera::scene_format
