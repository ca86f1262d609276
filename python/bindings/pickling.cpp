#include "pickling.hpp"

#include "calls.hpp"

namespace tessera::python {
namespace {

/// By the asset's address.
nb::handle living_wrappers() {
    static const nb::handle wrappers =
        nb::module_::import_("weakref").attr("WeakValueDictionary")().release();
    return wrappers;
}

template <class T>
bool add_if_it_holds(nb::handle wrapper, std::vector<Asset>& assets) {
    if (!nb::isinstance<Shared<T>>(wrapper)) return false;
    assets.emplace_back(nb::cast<const Shared<T>&>(wrapper).pointer);
    return true;
}

}  // namespace

void remember_asset(const void* address, nb::handle wrapper) {
    living_wrappers()[nb::int_(std::uintptr_t(address))] = wrapper;
}

nb::object wrap_asset(const Asset& asset) {
    const auto wrap = []<class T>(const std::shared_ptr<const T>& pointer) {
        nb::object wrapper = living_wrappers().attr("get")(std::uintptr_t(pointer.get()));
        if (wrapper.is_none()) {
            wrapper = nb::cast(Shared<T>{pointer});
            remember_asset(pointer.get(), wrapper);
        }
        return wrapper;
    };
    return std::visit(wrap, asset);
}

nb::tuple make_state(const std::string& bytes, const std::vector<Asset>& assets) {
    nb::list wrappers;
    for (const Asset& asset : assets) wrappers.append(wrap_asset(asset));
    return nb::make_tuple(nb::bytes(bytes.data(), bytes.size()), wrappers);
}

std::string_view bytes_in(const nb::tuple& state) {
    if (state.size() < 2) throw nb::type_error("this is not the state of a Tessera object");
    const auto bytes = nb::cast<nb::bytes>(state[0]);  // The tuple keeps them alive.
    return {bytes.c_str(), bytes.size()};
}

std::vector<Asset> assets_in(const nb::tuple& state) {
    if (state.size() < 2) throw nb::type_error("this is not the state of a Tessera object");
    std::vector<Asset> assets;
    for (const nb::handle wrapper : nb::cast<nb::list>(state[1])) {
        if (!add_if_it_holds<Model>(wrapper, assets) && !add_if_it_holds<Texture>(wrapper, assets) &&
            !add_if_it_holds<CubeMap>(wrapper, assets)) {
            throw nb::type_error("this is not the state of a Tessera object");
        }
    }
    return assets;
}

template <class T>
nb::class_<Shared<T>> bind_asset(nb::module_& module, const char* name, const char* doc) {
    const auto get_state = [](const Shared<T>& self) {
        std::vector<Asset> assets;
        std::string bytes;
        run([&](Call&) { bytes = pack(*self.pointer, assets); });
        return make_state(bytes, assets);
    };
    const auto set_state = [](nb::pointer_and_handle<Shared<T>> self, const nb::tuple& state) {
        const std::string_view bytes = bytes_in(state);
        const std::vector<Asset> assets = assets_in(state);
        std::shared_ptr<const T> asset;
        run([&](Call&) { asset = std::make_shared<const T>(unpack<T>(bytes, assets)); });
        new (self.p) Shared<T>{asset};
        remember_asset(asset.get(), self.h);
    };
    return nb::class_<Shared<T>>(module, name, nb::is_weak_referenceable(), nb::is_final(), doc)
        .def("__getstate__", get_state)
        .def("__setstate__", set_state)
        .def("__copy__", [](nb::object self) { return self; })
        .def("__deepcopy__", [](nb::object self, nb::handle /*memo*/) { return self; });
}

template nb::class_<Shared<Model>> bind_asset(nb::module_&, const char*, const char*);
template nb::class_<Shared<Texture>> bind_asset(nb::module_&, const char*, const char*);
template nb::class_<Shared<CubeMap>> bind_asset(nb::module_&, const char*, const char*);

}  // namespace tessera::python
