#include "io/gltf/variants.hpp"

#include <set>
#include <string>

namespace tessera::gltf {

std::vector<Variant> name_variants(const Document& document) {
    std::vector<Variant> variants;
    std::set<std::string> taken{""};
    for (const Value source : document["extensions"]["KHR_materials_variants"]["variants"].items()) {
        std::string name(source["name"].text_or(""));
        while (!taken.insert(name).second)
            name += (name.empty() ? "variant " : " ") + std::to_string(variants.size());
        variants.push_back({std::move(name)});
    }
    return variants;
}

std::map<std::size_t, int> variant_materials(Value primitive) {
    std::map<std::size_t, int> materials;
    for (const Value mapping : primitive.extension("KHR_materials_variants")["mappings"].items()) {
        for (const Value variant : mapping["variants"].items())
            materials.try_emplace(variant.amount(), mapping["material"].index());
    }
    return materials;
}

}  // namespace tessera::gltf
