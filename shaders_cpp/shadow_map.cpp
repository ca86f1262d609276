#include <algorithm>

#include <glm/matrix.hpp>

#include <tessera/shaders/shadow_map.hpp>

namespace tessera {

ShadowMap::ShadowMap(const Texture& texture, const View& view, const Rect& drawn, int filter_size)
    : depths(&texture),
      origin(glm::inverse(glm::dmat4(view.world_to_view))[3]),
      perspective(!view.is_orthographic()),
      pcf(filter_size) {
    const glm::dmat4 clip_to_texture(0.5, 0, 0, 0, 0, -0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1);
    to_texture = clip_to_texture * glm::dmat4(view.view_to_clip) * glm::dmat4(glm::dmat3(view.world_to_view));

    const glm::vec2 size(texture.width(), texture.height());
    const glm::vec2 texel = 2.0f / (glm::vec2(view.view_to_clip[0][0], view.view_to_clip[1][1]) * size);
    const float reach = float(pcf) / 2 + 1;
    normal_offset = reach * std::max(texel.x, texel.y);

    // At the texture's own border the sampler treats the outside as lit, texel by texel.
    const glm::vec2 first(drawn.x, drawn.y);
    const glm::vec2 end(drawn.right(), drawn.bottom());
    low = glm::mix(first + reach, first - reach, glm::equal(first, glm::vec2(0))) / size;
    high = glm::mix(end - reach, end + reach, glm::equal(end, size)) / size;
}

}  // namespace tessera
