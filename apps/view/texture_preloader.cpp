#include "view/texture_preloader.hpp"

#include <algorithm>
#include <set>

#include <SDL.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

namespace tessera::view {
namespace {

using TextureSet = std::set<std::shared_ptr<const Texture>>;

/// The first level that is at most `side` texels across.
int level_within(const Texture& texture, int side) {
    int level = 0;
    while (level + 1 < texture.levels() && std::max(texture.width(), texture.height()) >> level > side)
        ++level;
    return level;
}

/// The longest side at which all the textures fit into an eighth of the machine's memory. Finer levels are
/// still decoded when they are seen.
int affordable_side(const TextureSet& textures) {
    const auto bytes_at = [&](int side) {
        double bytes = 0;
        for (const std::shared_ptr<const Texture>& texture : textures) {
            const int level = level_within(*texture, side);
            constexpr double with_smaller_levels = 1.5;
            bytes += with_smaller_levels * (texture->width() >> level) * (texture->height() >> level) *
                     bytes_per_pixel(texture->format());
        }
        return bytes;
    };
    const double budget = SDL_GetSystemRAM() * 0x1p20 / 8;
    int side = max_image_size;
    while (side > 1 && bytes_at(side) > budget) side /= 2;
    return side;
}

/// A texture that has been seen already holds the level that its draft is made from.
std::shared_ptr<const DraftTextures> make_drafts(const TextureSet& textures,
                                                 const std::atomic<bool>& cancelled) {
    constexpr int draft_side = 256;
    const auto drafts = std::make_shared<DraftTextures>();
    for (const std::shared_ptr<const Texture>& texture : textures) {
        if (level_within(*texture, draft_side) > 0) drafts->emplace(texture, nullptr);
    }
    tbb::parallel_for_each(*drafts, [&](auto& entry) {
        const Texture& large = *entry.first;
        if (!cancelled)
            entry.second =
                std::make_shared<const Texture>(large.copy_of_level(level_within(large, draft_side)));
    });
    return drafts;
}

/// On half of the cores, which leaves the others to the picture.
void load_all(const TextureSet& textures, const std::atomic<bool>& cancelled) {
    const int side = affordable_side(textures);
    tbb::task_arena(std::max(1, tbb::this_task_arena::max_concurrency() / 2)).execute([&] {
        tbb::parallel_for_each(textures, [&](const std::shared_ptr<const Texture>& texture) {
            if (!cancelled) texture->load_ahead(level_within(*texture, side));
        });
    });
}

}  // namespace

void TexturePreloader::start(const Stage& stage) {
    drafts_.reset();
    *std::exchange(cancelled_, std::make_shared<std::atomic<bool>>()) = true;
    TextureSet textures;
    for (const StagedBatch& batch : stage.batches()) {
        for_each_map(*batch.material, *batch.model, [&](const TextureMap& map) {
            if (map.texture->on_demand_texels() != nullptr) textures.insert(map.texture);
        });
    }
    if (textures.empty()) return;
    worker_.submit([this, textures, cancelled = cancelled_]() -> Worker::Reply {
        try {
            const std::shared_ptr<const DraftTextures> drafts = make_drafts(textures, *cancelled);
            worker_.post([this, drafts, cancelled] {
                if (!*cancelled && !drafts->empty()) drafts_ = drafts;
            });
            load_all(textures, *cancelled);
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
            // A frame that needs the texture reports the cause.
        }
        return [this, cancelled] {
            if (!*cancelled) drafts_.reset();
        };
    });
}

const std::shared_ptr<const DraftTextures>& TexturePreloader::drafts() {
    worker_.deliver_replies();
    return drafts_;
}

}  // namespace tessera::view
