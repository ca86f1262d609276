// XML as a stream of elements, on Expat.
#pragma once

#include <functional>
#include <string_view>

namespace tessera {

/// Names are without their prefixes.
class XmlElement {
public:
    XmlElement(const char* qualified_name, const char* const* attributes);

    /// The value of an attribute; empty if there is none.
    [[nodiscard]] std::string_view operator[](std::string_view attribute) const;

    std::string_view name;

private:
    const char* const* attributes_;
};

/// Calls `start` for each element in order, and `end` with its name when it closes. Throws Error with the
/// line, if they throw one or the text is not well formed. A DOCTYPE is refused, so no entity is ever
/// expanded.
void parse_xml(std::string_view text, const std::function<void(const XmlElement&)>& start,
               const std::function<void(std::string_view name)>& end);

}  // namespace tessera
