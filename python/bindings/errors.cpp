// The library's errors and warnings, as Python's.
#include "errors.hpp"

#include <array>
#include <string>
#include <utility>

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

/// The library's advice names options of the command line.
std::string in_python_terms(std::string_view message) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> spellings{{
        {"--allow-root (LoadOptions::allowed_roots)", "allowed_roots"},
        {"use --no-sky", R"(use environment={"sky": False})"},
        {"use --shading pbr", R"(use shading="pbr")"},
        {"or --sky", R"(or environment={"sky": True})"},
    }};
    std::string text = as_message(message);
    for (const auto& [option, keyword] : spellings) {
        if (const std::size_t at = text.find(option); at != std::string::npos)
            text.replace(at, option.size(), keyword);
    }
    return text;
}

/// The stack level, as warnings.warn counts it, of the nearest caller outside this package.
int level_of_caller() {
    int level = 1;
    auto frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
    for (; frame.is_valid() && !frame.is_none(); frame = frame.attr("f_back"), ++level) {
        if (!frame.attr("f_globals").attr("get")("__package__").equal(nb::str("tessera"))) break;
    }
    return level;
}

}  // namespace

void warn(std::string_view message) {
    if (PyErr_WarnEx(core_attribute("SceneWarning").ptr(), in_python_terms(message).c_str(),
                     level_of_caller()) != 0)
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
                  "A fault that did not stop the work, such as a missing texture or an empty picture.");

    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            PyErr_SetString(exception_for(error.kind()).ptr(), in_python_terms(error.what()).c_str());
        }
    });
}

}  // namespace tessera::python
