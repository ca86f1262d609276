#include <tessera/scene/effects.hpp>

#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

/// "studio", the path of a panorama, or the paths of six faces.
void read_environment_image(const JsonValue& value, Environment& out) {
    out.map = nullptr;
    out.sources.clear();
    if (value.is_text() && value.text() == "studio") return;
    const ImagesInMemory* in_memory = value.assets().images_in_memory();
    if (in_memory != nullptr && value.is_text() && in_memory->find(value.text(), out)) return;
    if (value.is_list() && value.list_size() != 6)
        value.fail_expecting("six images: +X, -X, +Y, -Y, +Z and -Z");

    detail::SharedAsset::Faces images;
    for (std::size_t i = 0; i < (value.is_list() ? images.size() : 1); ++i) {
        TextureMap image;
        value.assets().set_texture(value.is_list() ? value.element(i) : value, image);
        images[i] = image.texture;
        out.sources.push_back(image.source);
    }
    const bool have_loaded =
        std::count(images.begin(), images.begin() + std::ssize(out.sources), nullptr) == 0;
    if (std::ranges::count(out.sources, std::filesystem::path()) > 0) out.sources.clear();
    if (!have_loaded || !value.assets().decodes_images()) return;
    value.blame([&] { out.map = value.assets().cube_map(images); });
}

Key<Environment> environment_image_key() {
    return {{"image"},
            [](const JsonValue& object, Environment& out) {
                if (const auto value = object.find("image")) read_environment_image(*value, out);
            },
            [](const Environment& in, const Destination& destination, Members& out) {
                if (!in.map) return;
                if (destination.images != nullptr)
                    return out.push_back(json_member("image", json_string(destination.images->name(in))));
                if (in.sources.empty()) throw Error("the environment did not come from a file");
                out.push_back(json_member("image", in.sources.size() == 1 ? write(in.sources[0], destination)
                                                                          : write(in.sources, destination)));
            }};
}

template <class T>
Key<T> box_has_room() {
    return check<T>("the box's max must be above its min on every axis",
                    [](const T& in) { return !in.box || glm::all(glm::lessThan(in.box->min, in.box->max)); });
}

}  // namespace

const Table<WorldBounds>& keys_of(Tag<WorldBounds>) {
    static const Table<WorldBounds> table = {
        required_key("min", &WorldBounds::min),
        required_key("max", &WorldBounds::max),
    };
    return table;
}

const Table<Environment>& keys_of(Tag<Environment>) {
    static const Table<Environment> table = {
        environment_image_key(),     key(&Environment::intensity), key(&Environment::rotate),
        key(&Environment::sky),      key(&Environment::sky_blur),  key("box", &Environment::box),
        box_has_room<Environment>(),
    };
    return table;
}

void read(const JsonValue& value, Environment& out) {
    if (value.is_object()) return read_keys(value, keys_of(Tag<Environment>{}), out);
    if (value.is_text() && value.text() == "none") {
        out = {.intensity = 0};
        return;
    }
    if (out.intensity == 0) out.intensity = 1;
    read_environment_image(value, out);
}

const Table<Probe>& keys_of(Tag<Probe>) {
    static const Table<Probe> table = {
        required_key(&Probe::position), key(&Probe::size),     key(&Probe::dynamic),      key(&Probe::radius),
        key("box", &Probe::box),        box_has_room<Probe>(), key("hide", &Probe::hide),
    };
    return table;
}

}  // namespace tessera::scene_format
