#include "texture.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <tessera/io/image_file.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "pickling.hpp"

namespace tessera::python {
namespace {

std::shared_ptr<const Texture> texture_in(ImageForms& forms, PixelFormat format) {
    ConstImageView pixels = forms.pixels;
    if (!pixels && !forms.as_color && !forms.as_data) throw Error("an environment cannot serve as a map");
    if (!pixels) return forms.as_color ? forms.as_color : forms.as_data;
    // Floats mean the same as colour and as data.
    const bool is_data = format == PixelFormat::rgba8 && pixels.format == PixelFormat::srgb8;
    if (is_data) pixels.format = format;
    std::shared_ptr<const Texture>& texture = is_data ? forms.as_data : forms.as_color;
    if (!texture) texture = std::make_shared<const Texture>(pixels);
    return texture;
}

ImageForms forms_of(nb::handle given) {
    const nb::object image = nb::hasattr(given, "read") ? given.attr("read")() : nb::borrow(given);
    ImageForms forms;
    if (nb::isinstance<nb::bytes>(image) || nb::isinstance<nb::bytearray>(image)) {
        const nb::bytes bytes(image);
        const std::span file(static_cast<const std::byte*>(bytes.data()), bytes.size());
        run([&](Call&) { forms.pixels = decode_image(file); });
    } else if (std::filesystem::path file; nb::try_cast(image, file)) {
        run([&](Call&) {
            forms = {.pixels = load_image(file), .sources = {std::filesystem::absolute(file)}};
        });
    } else {
        forms.pixels = image_of(image);
    }
    return forms;
}

}  // namespace

PyTexture texture_of(nb::handle image) {
    return nb::isinstance<PyTexture>(image) ? nb::cast<PyTexture>(image) : PyTexture(forms_of(image));
}

void PyTexture::give_to(TextureMap& map, PixelFormat format) const {
    const std::scoped_lock lock(shared_->mutex);
    map.texture = texture_in(shared_->forms, format);
    map.source = shared_->forms.sources.empty() ? std::filesystem::path() : shared_->forms.sources[0];
}

void PyTexture::give_to(Environment& environment) const {
    const std::scoped_lock lock(shared_->mutex);
    ImageForms& forms = shared_->forms;
    if (!forms.as_environment) {
        forms.as_environment =
            std::make_shared<const CubeMap>(CubeMap::from_panorama(*texture_in(forms, PixelFormat::srgb8)));
    }
    environment.map = forms.as_environment;
    environment.sources = forms.sources;
}

ImageForms PyTexture::forms() const {
    const std::scoped_lock lock(shared_->mutex);
    return shared_->forms;
}

glm::ivec2 PyTexture::size() const {
    const std::scoped_lock lock(shared_->mutex);
    const ImageForms& forms = shared_->forms;
    if (const auto& texture = forms.as_color ? forms.as_color : forms.as_data)
        return {texture->width(), texture->height()};
    if (forms.as_environment) return {forms.as_environment->size(), 6 * forms.as_environment->size()};
    return {forms.pixels.width(), forms.pixels.height()};
}

void bind_texture(nb::module_& module) {
    bind_asset<Texture>(module, "_Texels", "A texture inside a pickle.");
    bind_asset<CubeMap>(module, "_CubeMap", "An environment inside a pickle.");

    nb::class_<PyTexture>(module, "Texture", nb::is_final(),
                          R"(An image for maps, projectors and environments.

Any key that takes an image also takes an array or a path. A Texture is prepared only once, however many
keys it is given to.)")
        .def(
            "__init__", [](PyTexture* self, nb::handle image) { new (self) PyTexture(texture_of(image)); },
            "image"_a,
            R"(From an array, a Pillow image, a path, an open file or the bytes of one.

An array has the shape (height, width) or (height, width, 1 to 4), top row first. uint8 and uint16 are sRGB
where they give a colour, and floats are linear.)")
        .def_prop_ro(
            "size", [](const PyTexture& self) { return std::pair(self.size().x, self.size().y); },
            "(width, height)")
        .def("__repr__",
             [](const PyTexture& self) {
                 return nb::str("<tessera.Texture {}x{}>").format(self.size().x, self.size().y);
             })
        .def("__deepcopy__", [](nb::object self, nb::handle /*memo*/) { return self; })
        .def("__getstate__", [](const PyTexture& self) { return state_of(self.forms()); })
        .def("__setstate__", [](PyTexture* self, const nb::tuple& state) {
            new (self) PyTexture(from_state<ImageForms>(state));
        });
}

}  // namespace tessera::python
