#include "io/gltf/images.hpp"

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "io/gltf/uri.hpp"
#include "io/model_image.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"

namespace tessera::gltf {

Images::Images(const Document& document) : document_(document), slots_(document["images"].size()) {
    std::map<std::pair<int, std::string_view>, std::size_t> first_with_source;
    for (const Value entry : document["images"].items()) {
        original_.push_back(
            first_with_source
                .try_emplace({entry["bufferView"].index(), entry["uri"].text_or("")}, original_.size())
                .first->second);
    }
}

void Images::request(int image, ImageUse use, bool is_variant_only) {
    Slot& slot = slots_[original_[image]];
    if (!is_variant_only || use == ImageUse::pixels) slot.is_variant_only = false;
    (use == ImageUse::color    ? slot.wants_color
     : use == ImageUse::pixels ? slot.wants_pixels
                               : slot.wants_data) = true;
    if (use == ImageUse::normals) slot.data_stand_in = flat_normal_texel;
}

void Images::load(Buffers& buffers, LoadContext& context) {
    run_jobs(slots_.size(), [&](std::size_t index) {
        Slot& slot = slots_[index];
        if (slot.wants_color || slot.wants_data || slot.wants_pixels)
            slot.image = open(index, buffers, context);
        if (slot.image && slot.image->header().format != PixelFormat::srgb8) {
            context.warn("image " + std::to_string(index) + " is an HDR image, which glTF does not allow");
            slot.image.reset();
        }
    });
    run_jobs(slots_.size(), [&](std::size_t index) {
        Slot& slot = slots_[index];
        // A strict load is asked to find every fault.
        const bool is_deferred = slot.is_variant_only && !context.options().strict;
        const auto make_texture = is_deferred ? make_on_demand_texture : make_model_texture;
        if (!is_deferred) check_model_image(slot.image, context);
        if (!slot.image) return;
        if (slot.wants_color)
            slot.color = make_texture(slot.image->texture_source(PixelFormat::srgb8), context);
        if (!slot.wants_data) return;
        TextureSource data = slot.image->texture_source(PixelFormat::rgba8);
        data.stand_in = slot.data_stand_in;
        slot.data = make_texture(std::move(data), context);
    });
}

std::optional<LazyImage> Images::open(std::size_t image, const Buffers& buffers, LoadContext& context) const {
    const Value entry = document_["images"][image];
    std::string name(entry["name"].text_or(""));
    if (name.empty()) name = "image " + std::to_string(image);
    if (const int view = entry["bufferView"].index(); view >= 0)
        return open_model_image(name, buffers.piece_of(view), context);

    const std::string_view uri = entry["uri"].text_or("");
    std::vector<std::byte> embedded;
    std::filesystem::path file;
    try {
        if (uri.empty()) throw Error("it has neither a URI nor a buffer view");
        if (is_data_uri(uri)) {
            embedded = decode_data_uri(uri);
        } else {
            file = resolve_uri(uri, context);
        }
    } catch (const Error& error) {
        if (stops_loading(error)) throw;
        context.warn("texture image " + std::to_string(image) + ": " + error.what());
        return std::nullopt;
    }
    if (file.empty()) return open_model_image(name, FilePiece(std::move(embedded)), context);
    return open_model_image(file.filename().string(), file.parent_path(), context);
}

std::shared_ptr<const Texture> Images::texture(int image, ImageUse use) const {
    const Slot& slot = slots_[original_[image]];
    return use == ImageUse::color ? slot.color : slot.data;
}

const LazyImage* Images::pixels(int image) const {
    const Slot& slot = slots_[original_[image]];
    return slot.image ? &*slot.image : nullptr;
}

}  // namespace tessera::gltf
