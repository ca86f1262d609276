#include <algorithm>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/scene/model.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

template <class Item>
std::size_t find_by_name(const Model& model, const std::vector<Item>& items, std::string_view name,
                         const char* kind) {
    const auto found = std::ranges::find(items, name, &Item::name);
    if (found != items.end()) return std::size_t(found - items.begin());

    constexpr std::size_t most_listed = 40;
    std::string names;
    std::size_t named = 0;
    for (const Item& item : items) {
        if (!item.name.empty() && named++ < most_listed)
            names += (named == 1 ? "'" : ", '") + item.name + "'";
    }
    if (named > most_listed) names += " and " + std::to_string(named - most_listed) + " more";
    if (named == 0) names = items.empty() ? "none" : "none with a name";
    throw Error((model.source.empty() ? "the model" : model.source.string()) + " has no " + kind +
                " named '" + std::string(name) + "'; it has " + names);
}

}  // namespace

std::shared_ptr<Model> make_model(Mesh mesh, Material material) try {
    auto model = std::make_shared<Model>();
    model->parts.push_back({std::move(mesh), 0});
    model->materials.push_back(std::move(material));
    model->nodes.emplace_back().parts = {0};
    return model;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

std::size_t find_clip(const Model& model, std::string_view name) {
    return find_by_name(model, model.clips, name, "animation clip");
}

std::size_t find_node(const Model& model, std::string_view name) {
    return find_by_name(model, model.nodes, name, "node");
}

std::size_t find_variant(const Model& model, std::string_view name) {
    return find_by_name(model, model.variants, name, "variant");
}

}  // namespace tessera
