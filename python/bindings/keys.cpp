#include "keys.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "arrays.hpp"
#include "calls.hpp"
#include "errors.hpp"
#include "io/scene/scene_assets.hpp"

namespace tessera::python {
namespace {

using Json = nlohmann::json;

/// No path has a null character.
constexpr std::string_view image_prefix("\0image ", 7);

std::string text_of(nb::handle text_or_path) {
    const auto bytes = nb::cast<nb::bytes>(nb::module_::import_("os").attr("fsencode")(text_or_path));
    return {bytes.c_str(), bytes.size()};
}

/// 0 for what is no array.
int axes_of(nb::handle value) { return nb::cast<int>(nb::getattr(value, "ndim", nb::int_(0))); }

class JsonMaker {
public:
    explicit JsonMaker(NamedImages* images) : images_(images) {}

    Json make(nb::handle value, int depth = 0) {
        constexpr int deepest = 32;
        if (depth > deepest) throw Error(place() + "the value is nested too deeply");
        if (value.is_none()) return nullptr;
        if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
        if (PyFloat_Check(value.ptr()) || PyLong_Check(value.ptr())) return number(value);
        if (nb::isinstance<nb::str>(value)) return text_of(value);
        if (nb::isinstance<nb::list>(value) || nb::isinstance<nb::tuple>(value)) return list(value, depth);
        if (nb::isinstance<nb::dict>(value) || nb::hasattr(value, "items")) return object(value, depth);
        if (nb::isinstance<Camera>(value)) return written(nb::cast<const Camera&>(value));
        if (nb::isinstance<Light>(value)) return written(nb::cast<const Light&>(value));
        if (nb::isinstance<MaterialOverride>(value)) return written(nb::cast<const MaterialOverride&>(value));
        if (nb::hasattr(value, "__fspath__")) return text_of(value);
        if (images_ != nullptr && takes_image(key_)) return image(value, depth);
        // OpenCV gives a vector as a matrix of one row or one column.
        if (axes_of(value) == 2 && nb::hasattr(value, "squeeze"))
            return make(value.attr("squeeze")().attr("tolist")(), depth + 1);
        if (nb::hasattr(value, "tolist")) return make(value.attr("tolist")(), depth + 1);
        if (nb::hasattr(value, "__array__")) return make(value.attr("__array__")(), depth + 1);
        const std::string message = place() + "no key takes a value of type " + nb::inst_name(value).c_str();
        throw nb::type_error(message.c_str());
    }

private:
    [[nodiscard]] std::string place() const { return key_.empty() ? "" : key_ + ": "; }

    [[nodiscard]] Json number(nb::handle value) const {
        if (std::int64_t whole = 0; PyLong_Check(value.ptr()) && nb::try_cast(value, whole)) return whole;
        const auto real = double(nb::float_(value));
        if (std::isnan(real)) throw Error(place() + "expected a number, found NaN");
        if (std::isinf(real)) throw Error(place() + "expected a finite number, found infinity");
        return real;
    }

    Json image(nb::handle value, int depth) {
        const bool is_six_faces = axes_of(value) == 4 && nb::len(value) == 6;
        return is_six_faces ? list(value, depth) : Json(images_->add(texture_of(value)));
    }

    Json list(nb::handle values, int depth) {
        Json all = Json::array();
        for (const nb::handle value : nb::tuple(values)) all.push_back(make(value, depth + 1));
        return all;
    }

    Json object(nb::handle mapping, int depth) {
        Json all = Json::object();
        for (const auto [name, value] : copy_of_mapping(mapping)) {
            const std::string key = key_ = text_of(nb::str(name));
            all[key] = make(value, depth + 1);
        }
        return all;
    }

    template <class T>
    Json written(const T& value) {
        const auto write = [&](const scene_format::Destination& in_memory) {
            const scene_format::Destination by_path{.folder = "."};
            return scene_format::write(value, images_ != nullptr ? in_memory : by_path);
        };
        return make(written_keys(write, Frozen::no));
    }

    NamedImages* images_;
    /// The key whose value is being made.
    std::string key_;
};

/// A key's value from json.loads, with tuples for its lists and textures for the names of images.
nb::object python_value(nb::handle key, nb::handle value, const NamedImages& images, Frozen frozen) {
    if (nb::isinstance<nb::str>(value)) {
        if (const PyTexture* image = images.find(nb::cast<std::string>(value)))
            return nb::cast(*image, nb::rv_policy::copy);
    } else if (nb::isinstance<nb::list>(value)) {
        // JSON writes 20.0 as 20. If a colour came back as integers, assigning it would take it for sRGB
        // bytes.
        const auto name = nb::cast<std::string_view>(key);
        const bool holds_integers = name == "size" || name == "hidden_nodes";
        nb::list elements;
        for (const nb::handle element : value) {
            const bool is_whole_float = !holds_integers && PyLong_CheckExact(element.ptr());
            elements.append(is_whole_float ? nb::float_(element)
                                           : python_value(key, element, images, frozen));
        }
        return nb::tuple(elements);
    } else if (nb::isinstance<nb::dict>(value)) {
        nb::dict members;
        for (const auto [name, member] : nb::borrow<nb::dict>(value))
            members[name] = python_value(name, member, images, frozen);
        return frozen == Frozen::yes ? nb::steal(PyDictProxy_New(members.ptr())) : std::move(members);
    }
    return nb::borrow(value);
}

}  // namespace

nb::dict copy_of_mapping(nb::handle mapping) {
    return nb::cast<nb::dict>(nb::handle(reinterpret_cast<PyObject*>(&PyDict_Type))(mapping));
}

nb::object call_with_keys(nb::handle function, nb::handle mapping) {
    PyObject* result = PyObject_Call(function.ptr(), nb::tuple().ptr(), copy_of_mapping(mapping).ptr());
    if (result == nullptr) throw nb::python_error();
    return nb::steal(result);
}

bool takes_image(std::string_view key) {
    constexpr std::array<std::string_view, 6> others{"background_image", "environment", "file", "image",
                                                     "projector",        "toon_ramp"};
    return key.ends_with("_map") || std::ranges::count(others, key) > 0;
}

std::string NamedImages::add(PyTexture image) {
    images_.push_back(std::move(image));
    return std::string(image_prefix) + std::to_string(images_.size() - 1);
}

const PyTexture* NamedImages::find(std::string_view name) const {
    if (!name.starts_with(image_prefix)) return nullptr;
    std::size_t index = SIZE_MAX;
    std::from_chars(name.data() + image_prefix.size(), name.data() + name.size(), index);
    return index < images_.size() ? &images_[index] : nullptr;
}

bool NamedImages::find(std::string_view name, PixelFormat format, TextureMap& out) const {
    const PyTexture* image = find(name);
    if (image != nullptr) image->give_to(out, format);
    return image != nullptr;
}

bool NamedImages::find(std::string_view name, Environment& out) const {
    const PyTexture* image = find(name);
    if (image != nullptr) image->give_to(out);
    return image != nullptr;
}

std::string NamedImages::name(const TextureMap& map) {
    ImageForms forms{.as_color = map.texture};
    if (!map.source.empty()) forms.sources = {map.source};
    return add(PyTexture(std::move(forms)));
}

std::string NamedImages::name(const Environment& environment) {
    return add(PyTexture({.as_environment = environment.map, .sources = environment.sources}));
}

nlohmann::json json_of(nb::handle value, NamedImages* images) { return JsonMaker(images).make(value); }

nb::dict written_keys(const std::function<std::string(const scene_format::Destination&)>& write,
                      Frozen frozen, bool with_defaults) {
    NamedImages images;
    const std::string text = write({.images = &images, .with_defaults = with_defaults});
    nb::dict keys;
    for (const auto [key, value] : nb::cast<nb::dict>(nb::module_::import_("json").attr("loads")(text)))
        keys[key] = python_value(key, value, images, frozen);
    return keys;
}

void read_given_keys(const nb::dict& keys, const std::function<void(const scene_format::JsonValue&)>& read) {
    NamedImages images;
    const Json json = json_of(keys, &images);
    std::vector<std::string> warnings;
    LoadOptions options{.on_warning = [&](const std::string& warning) { warnings.push_back(warning); }};
    scene_format::SceneAssets assets({}, options, &images);
    const auto root = scene_format::JsonValue(json, assets, /*is_setting=*/true).as_edit();
    // Most changes are a few numbers, and take less time than giving up the GIL can.
    if (images.empty()) {
        read(root);
        if (assets.empty()) return;
    }
    run([&](Call& call) {
        options.on_progress = [&](float) { call.check(); };
        if (!images.empty()) read(root);
        if (assets.empty()) return;
        assets.load();
        read(root);
    });
    for (const std::string& warning : warnings) warn(warning);
}

nb::object take_key(nb::dict& keys, const char* key) {
    return keys.contains(key) ? keys.attr("pop")(key) : nb::object();
}

nb::str repr_with_keys(const char* type, const nb::dict& keys) {
    nb::list parts;
    for (const auto [key, value] : keys) parts.append(nb::str("{}={!r}").format(key, value));
    return nb::str("{}({})").format(type, nb::str(", ").attr("join")(parts));
}

}  // namespace tessera::python
