// The Python side of archive.hpp. A state is (bytes, assets), and each asset is a Python object that pickles
// itself. So what scenes share is pickled once, and copy.deepcopy, which assets answer with themselves, is
// cheap.
#pragma once

#include "archive.hpp"
#include "bindings.hpp"

namespace tessera::python {

/// A model, a texture or a cube map in Python. It never changes.
template <class T>
struct Shared {
    std::shared_ptr<const T> pointer;
};

/// The same Python object for the same asset, for as long as that object lives.
nb::object wrap_asset(const Asset& asset);
/// Makes wrap_asset return an object that Python has just constructed.
void remember_asset(const void* address, nb::handle wrapper);

nb::tuple make_state(const std::string& bytes, const std::vector<Asset>& assets);
std::string_view bytes_in(const nb::tuple& state);
std::vector<Asset> assets_in(const nb::tuple& state);

template <class T>
nb::tuple state_of(const T& value) {
    std::vector<Asset> assets;
    const std::string bytes = pack(value, assets);
    return make_state(bytes, assets);
}

template <class T>
T from_state(const nb::tuple& state) {
    return unpack<T>(bytes_in(state), assets_in(state));
}

/// For a class that is bound as it is.
template <class T>
void bind_pickling(nb::class_<T>& type) {
    type.def("__getstate__", &state_of<T>);
    type.def("__setstate__", [](T* self, const nb::tuple& state) { new (self) T(from_state<T>(state)); });
}

/// Binds Shared<T> under that name, with pickling and copying.
template <class T>
nb::class_<Shared<T>> bind_asset(nb::module_& module, const char* name, const char* doc);

}  // namespace tessera::python
