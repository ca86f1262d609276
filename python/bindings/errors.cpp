// The library's errors and warnings, as Python's.
#include "errors.hpp"

#include <tessera/error.hpp>
#include <tessera/io/messages.hpp>

namespace tessera::python {
namespace {

nb::object core_attribute(const char* name) { return nb::module_::import_("tessera._core").attr(name); }

void add_exception(nb::module_& module, const char* name, const nb::tuple& bases, const char* doc) {
    const std::string full_name = std::string("tessera._core.") + name;
    module.attr(name) = nb::steal(PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr));
}

nb::object exception_for(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::bad_file:
        case ErrorKind::output: return core_attribute("FileError");
        case ErrorKind::limit: return core_attribute("LimitError");
        case ErrorKind::memory: return nb::borrow(PyExc_MemoryError);
        default: return core_attribute("InvalidValueError");
    }
}

}  // namespace

void warn(std::string_view message) {
    // Level 2 is the caller of the package's own Python function.
    if (PyErr_WarnEx(core_attribute("SceneWarning").ptr(), as_message(message).c_str(), 2) != 0)
        throw nb::python_error();
}

void bind_errors(nb::module_& module) {
    add_exception(module, "Error", nb::make_tuple(nb::handle(PyExc_Exception)),
                  "The base of Tessera's errors.");
    const auto error_and = [&](nb::handle built_in) {
        return nb::make_tuple(module.attr("Error"), built_in);
    };
    add_exception(module, "FileError", error_and(PyExc_OSError),
                  "A file is missing, damaged or in a format that is not read, or it cannot be written.");
    add_exception(module, "InvalidValueError", error_and(PyExc_ValueError), "A value is not valid.");
    add_exception(module, "LimitError", error_and(PyExc_ValueError), "The input is past a documented limit.");
    add_exception(module, "SceneWarning", nb::make_tuple(nb::handle(PyExc_UserWarning)),
                  "A fault that did not stop the work, such as a missing texture.");

    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            PyErr_SetString(exception_for(error.kind()).ptr(), as_message(error.what()).c_str());
        }
    });
}

}  // namespace tessera::python
