#include <utility>

#include <tessera/error.hpp>
#include <tessera/scene/model.hpp>

namespace tessera {

std::shared_ptr<Model> make_model(Mesh mesh, Material material) {
    auto model = std::make_shared<Model>();
    model->parts.push_back({std::move(mesh), 0});
    model->materials.push_back(std::move(material));
    model->nodes.emplace_back().parts = {0};
    return model;
}

std::size_t find_clip(const Model& model, std::string_view name) {
    std::string names;
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        if (model.clips[clip].name == name) return clip;
        names += (clip == 0 ? "'" : ", '") + model.clips[clip].name + "'";
    }
    throw Error((model.source.empty() ? "the model" : model.source.string()) +
                " has no animation clip named '" + std::string(name) + "'; it has " +
                (names.empty() ? "none" : names));
}

}  // namespace tessera
