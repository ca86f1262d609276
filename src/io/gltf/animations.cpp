#include "io/gltf/animations.hpp"

#include <string>

#include "io/gltf/channels.hpp"

namespace tessera::gltf {
namespace {

Skin read_skin(Value source, const Hierarchy& hierarchy, Accessors& accessors) {
    const Value joints = source["joints"];
    Skin skin{accessors.budget().allocate<Joint>(joints.size())};
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
        skin.joints[i].node = hierarchy.place_of[joints[i].index()];
    const int accessor = source["inverseBindMatrices"].index();
    if (accessor < 0) return skin;

    Elements elements = accessors.open(accessor, 16, "an inverse bind matrix");
    if (elements.count < skin.joints.size()) {
        throw Error("its accessor has " + std::to_string(elements.count) + " inverse bind matrices for " +
                    std::to_string(skin.joints.size()) + " joints");
    }
    elements.count = skin.joints.size();
    const std::vector<glm::mat4> matrices = accessors.read<glm::mat4>(elements);
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.joints[i].inverse_bind = matrices[i];
    return skin;
}

}  // namespace

std::vector<Skin> read_skins(const Document& document, const Hierarchy& hierarchy, Accessors& accessors) {
    std::vector<Skin> skins;
    skins.reserve(document["skins"].size());
    for (const Value source : document["skins"].items()) {
        skins.push_back(
            within("skin", skins.size(), [&] { return read_skin(source, hierarchy, accessors); }));
    }
    return skins;
}

std::vector<Clip> read_clips(const Document& document, const Hierarchy& hierarchy,
                             std::span<const Node> nodes, const MaterialPlaces& materials,
                             Accessors& accessors, LoadContext& context) {
    ClipReader reader(document, hierarchy, nodes, materials, accessors, context);
    std::vector<Clip> clips;
    clips.reserve(document["animations"].size());
    for (const Value source : document["animations"].items()) {
        clips.push_back(within("animation", clips.size(), [&] { return reader.read(source); }));
    }
    return clips;
}

}  // namespace tessera::gltf
