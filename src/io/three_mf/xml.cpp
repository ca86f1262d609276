#include "io/three_mf/xml.hpp"

#include <exception>
#include <memory>
#include <new>
#include <string>

#include <expat.h>

#include "io/limits.hpp"
#include "io/naming.hpp"

namespace tessera {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlParse {
    const std::function<void(const XmlElement&)>& start;
    const std::function<void(std::string_view)>& end;
    XML_Parser parser;
    std::size_t depth = 0;
    std::exception_ptr failure;

    /// An exception must not pass through C.
    template <class Job>
    static void guarded(void* data, const Job& job) noexcept {
        XmlParse& parse = *static_cast<XmlParse*>(data);
        try {
            if (!parse.failure) job(parse);
        } catch (...) {
            parse.failure = std::current_exception();
            XML_StopParser(parse.parser, XML_FALSE);
        }
    }
};

void set_xml_handlers(XML_Parser parser) {
    XML_SetStartElementHandler(parser, [](void* data, const char* name, const char** attributes) {
        XmlParse::guarded(data, [&](XmlParse& parse) {
            check_limit(++parse.depth, limits::xml_depth, "levels of XML elements");
            parse.start(XmlElement(name, attributes));
        });
    });
    XML_SetEndElementHandler(parser, [](void* data, const char* name) {
        XmlParse::guarded(data, [&](XmlParse& parse) {
            --parse.depth;
            parse.end(without_prefix(name));
        });
    });
    XML_SetStartDoctypeDeclHandler(parser, [](void* data, const char*, const char*, const char*, int) {
        XmlParse::guarded(data, [](XmlParse&) { throw Error("a DOCTYPE is not allowed"); });
    });
}

}  // namespace

XmlElement::XmlElement(const char* qualified_name, const char* const* attributes)
    : name(without_prefix(qualified_name)), attributes_(attributes) {}

std::string_view XmlElement::operator[](std::string_view attribute) const {
    for (const char* const* pair = attributes_; *pair != nullptr; pair += 2) {
        const std::string_view key = pair[0];
        if (key.ends_with(attribute) &&
            (key.size() == attribute.size() || key[key.size() - attribute.size() - 1] == ':'))
            return pair[1];
    }
    return {};
}

void parse_xml(std::string_view text, const std::function<void(const XmlElement&)>& start,
               const std::function<void(std::string_view name)>& end) {
    const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                              XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    XmlParse parse{start, end, parser.get()};
    XML_SetUserData(parser.get(), &parse);
    set_xml_handlers(parser.get());

    // Expat copies what it is given, so it gets a piece at a time.
    constexpr std::size_t piece_bytes = 1 << 20;
    for (bool is_last = false; !is_last;) {
        const std::string_view piece = text.substr(0, piece_bytes);
        text.remove_prefix(piece.size());
        is_last = text.empty();
        if (XML_Parse(parser.get(), piece.data(), int(piece.size()), int(is_last)) == XML_STATUS_OK) continue;
// The newest Expat prefers a 64-bit form, which older ones lack.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
        const XML_Size line = XML_GetCurrentLineNumber(parser.get());
#pragma GCC diagnostic pop
        naming("line " + std::to_string(line), [&] {
            if (parse.failure) std::rethrow_exception(parse.failure);
            const XML_Error code = XML_GetErrorCode(parser.get());
            if (code == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
            throw Error(std::string("the XML is damaged or truncated: ") + XML_ErrorString(code));
        });
    }
}

}  // namespace tessera
