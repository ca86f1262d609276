#include "attributes.hpp"

namespace tessera::python {
namespace {

using Kind = scene_format::ValueType::Kind;

std::string python_type(const scene_format::ValueType& type) {
    const std::string or_none = type.may_be_absent ? " | None" : "";
    switch (type.kind) {
        case Kind::boolean: return "bool" + or_none;
        case Kind::integer: return "int" + or_none;
        case Kind::number: return "float" + or_none;
        case Kind::text: return "str" + or_none;
        case Kind::vector: return "tuple[float, ...]" + or_none;
        default: return "typing.Any";
    }
}

/// A vector may be given as any sequence or array, and a colour also as a grey or by name.
std::string given_type(const scene_format::ValueType& type) {
    if (type.kind != Kind::vector) return python_type(type);
    return std::string("numpy.typing.ArrayLike") + (type.may_be_absent ? " | None" : "");
}

}  // namespace

std::string Attribute::getter_signature() const { return "def " + key + "(self, /) -> " + python_type(type); }

std::string Attribute::setter_signature() const {
    return "def " + key + "(self, value: " + given_type(type) + ", /) -> None";
}

std::string Attribute::doc() const {
    std::string text = "The key \"" + key + "\" of scene files.";
    if (type.rule.is_color) return text + " A linear RGB colour, a grey, or sRGB as in \"#ff8000\".";
    const bool is_numeric =
        type.kind == Kind::integer || type.kind == Kind::number || type.kind == Kind::vector;
    if (is_numeric && type.rule.low != Rule().low) text += " Its range: " + type.rule.range_in_words() + ".";
    return text;
}

std::string signature_with_keys(const std::string& start, const std::vector<Attribute>& attributes) {
    std::string signature = start + ", *";
    for (const Attribute& attribute : attributes) {
        if (signature.find(" " + attribute.key + ":") == std::string::npos)
            signature += ", " + attribute.key + ": " + given_type(attribute.type) + " = ...";
    }
    return signature + ") -> None";
}

}  // namespace tessera::python
