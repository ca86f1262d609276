// What a clip changes besides the places of nodes: visibility, lights, cameras and materials.
#pragma once

#include <cstddef>
#include <map>
#include <memory_resource>
#include <span>
#include <vector>

#include <tessera/scene/model.hpp>

namespace tessera {

/// Copies of the few values that a clip drives. Each getter gives the node's own where there is no copy.
class AnimatedProperties {
public:
    explicit AnimatedProperties(std::pmr::memory_resource& memory)
        : visible_(&memory), lights_(&memory), cameras_(&memory), weights_(&memory) {}

    /// For a channel of NodeProperty::morph_weight, or of one after it.
    void play(const Channel& channel, const Node& node, float time);

    [[nodiscard]] bool is_visible(const Node& node, std::size_t index) const {
        return copy_or(visible_, index, node.visible);
    }
    [[nodiscard]] Light light(const Light& own, std::size_t index) const;
    [[nodiscard]] Camera camera(const Camera& own, std::size_t index) const;
    [[nodiscard]] std::span<const float> morph_weights(const Node& node, std::size_t index) const {
        return copy_or(weights_, index, node.morph_weights);
    }

private:
    template <class T>
    using ByNode = std::pmr::map<std::size_t, T>;

    template <class T>
    static const T& copy_or(const ByNode<T>& copies, std::size_t node, const T& own) {
        const auto found = copies.find(node);
        return found != copies.end() ? found->second : own;
    }

    ByNode<bool> visible_;
    ByNode<Light> lights_;
    ByNode<Camera> cameras_;
    ByNode<std::vector<float>> weights_;
};

/// Adds a changed copy of each material that the clip drives. Throws Error for an index out of range.
void animate_materials(const Model& model, const Clip& clip, float time,
                       std::map<std::size_t, Material>& animated);

}  // namespace tessera
