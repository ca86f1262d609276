#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

std::string write_image(const TextureMap& map, const Destination& destination) {
    if (destination.images != nullptr) return json_string(destination.images->name(map));
    if (map.source.empty()) throw Error("a texture did not come from a file");
    return write(map.source, destination);
}

/// Read with the rule of the map itself, which says whether the image holds colour or data.
Key<TextureMap> texture_file_key() {
    return {{"file"},
            [](const JsonValue& object, TextureMap& map) {
                object.assets().set_texture(object.require("file", object.rule()), map);
            },
            [](const TextureMap& map, const Destination& destination, Members& out) {
                out.push_back(json_member("file", write_image(map, destination)));
            }};
}

const Table<TextureMap>& texture_map_keys() {
    static const Table<TextureMap> table = {
        texture_file_key(),
        key("sampler", &TextureMap::sampler),
        key("transform", &TextureMap::transform),
        key("uv_set", &TextureMap::uv_set, zero_to_one),
    };
    return table;
}

/// One number may stand for both.
Key<UvTransform> uv_scale_key() {
    Key<UvTransform> line = key("scale", &UvTransform::scale);
    line.read = [read_both = line.read](const JsonValue& object, UvTransform& out) {
        const auto value = object.find("scale");
        if (!value || value->is_list()) return read_both(object, out);
        out.scale = glm::vec2(float(value->number()));
    };
    return line;
}

}  // namespace

const Table<UvTransform>& keys_of(Tag<UvTransform>) {
    static const Table<UvTransform> table = {
        uv_scale_key(),
        key("rotate", &UvTransform::rotate),
        key("offset", &UvTransform::offset),
    };
    return table;
}

const Table<Sampler>& keys_of(Tag<Sampler>) {
    static const Table<Sampler> table = {
        key("magnify", &Sampler::magnify),
        key("minify", &Sampler::minify),
        key("mip", &Sampler::mip),
        key("wrap_u", &Sampler::wrap_u),
        key("wrap_v", &Sampler::wrap_v),
        key("anisotropy", &Sampler::anisotropy, {.low = 1, .high = 16}),
        key("border", &Sampler::border, non_negative),
    };
    return table;
}

Names<Filter> names_of(Tag<Filter>) { return {{"nearest", Filter::nearest}, {"linear", Filter::linear}}; }

Names<MipFilter> names_of(Tag<MipFilter>) {
    return {{"none", MipFilter::none}, {"nearest", MipFilter::nearest}, {"linear", MipFilter::linear}};
}

Names<Wrap> names_of(Tag<Wrap>) {
    return {
        {"repeat", Wrap::repeat}, {"clamp", Wrap::clamp}, {"mirror", Wrap::mirror}, {"border", Wrap::border}};
}

void read(const JsonValue& value, TextureMap& out) {
    out = {};
    if (value.is_object()) return read_keys(value, texture_map_keys(), out);
    if (!value.is_null()) value.assets().set_texture(value, out);
}

std::string write(const TextureMap& value, const Destination& destination) {
    if (!value) return "null";
    if (value == TextureMap{.texture = value.texture, .source = value.source})
        return write_image(value, destination);
    return json_object(write_keys(value, texture_map_keys(), destination));
}

}  // namespace tessera::scene_format
