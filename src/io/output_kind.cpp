#include <algorithm>
#include <string_view>

#include <tessera/error.hpp>
#include <tessera/io/output_kind.hpp>
#include <tessera/io/write_file.hpp>

#include "io/files.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

struct KindSignature {
    const char* name;
    /// If given, it is proof enough, so that a damaged picture can be drawn again.
    std::string_view extension;
    /// Without white space: how the content starts, what follows soon after, and what must not.
    std::string_view start, soon_after, never;
};

KindSignature signature_of(OutputKind kind) {
    switch (kind) {
        case OutputKind::png: return {"a PNG image", ".png", "\x89PNG"};
        case OutputKind::jpeg: return {"a JPEG image", ".jpg", "\xFF\xD8"};
        case OutputKind::webp: return {"a WebP image", ".webp", "RIFF", "WEBP"};
        case OutputKind::gif: return {"a GIF image", ".gif", "GIF8"};
        case OutputKind::exr: return {"an EXR image", ".exr", "v/1"};
        case OutputKind::npy: return {"a NumPy array", ".npy", "\x93NUMPY"};
        case OutputKind::camera:
            return {"a camera file", "", "{\"size\":", "\"intrinsics\":", "\"objects\":"};
        case OutputKind::id_table: return {"a table of ids", "", "[{\"id\":", "\"instance\":"};
        case OutputKind::coco: return {"a COCO file of Tessera's", "", "{\"info\":", "Tessera"};
        case OutputKind::nerf:
            return {"a transforms.json of Tessera's", "", "{\"camera_model\":", "\"is_fisheye\":"};
        case OutputKind::bop: return {"a table of BOP frames", "", "{\"0\":"};
        case OutputKind::bop_models:
            return {"a table of BOP models without symmetries", "", "{", "", "\"symmetries_"};
        case OutputKind::bop_model: return {"a BOP model of Tessera's", "", "ply", "WrittenbyTessera"};
        case OutputKind::record: return {"a record of a frame", ".jsonl", "{"};
        case OutputKind::junit_report: return {"a JUnit report", "", "<", "<testsuite"};
        case OutputKind::html_report: return {"a report of tests", "", "<", "<title>Tesseratests"};
    }
    throw Error("there is no such kind of output");
}

bool holds_kind(const std::filesystem::path& file, OutputKind kind) {
    const KindSignature signature = signature_of(kind);
    std::error_code unreadable;
    if (!signature.extension.empty() && format_extension(canonical(file, unreadable)) == signature.extension)
        return true;

    constexpr std::size_t bytes_searched = 1 << 16;
    std::string text(as_text(read_file_start(file, bytes_searched)));
    std::erase_if(text, is_blank);
    if (text.empty() || (kind == OutputKind::id_table && text == "[]")) return true;
    return text.starts_with(signature.start) && text.find(signature.soon_after) != std::string::npos &&
           (signature.never.empty() || text.find(signature.never) == std::string::npos);
}

}  // namespace

std::string format_extension(const std::filesystem::path& file) {
    // mkstemp ends a name with six letters, and no format's extension is that long.
    constexpr std::size_t longest = std::string_view(".blend").size();
    const std::string extension = file.extension().string();
    return extension.size() <= longest ? lowercase(extension) : std::string();
}

void check_output(const std::filesystem::path& file, OutputKind kind) {
    check_writable(file);
    if (!would_be_replaced(file) || holds_kind(file, kind)) return;
    throw file_error(ErrorKind::output, file,
                     std::string("cannot write: it exists, and is not ") + signature_of(kind).name +
                         "; choose another name, or remove it first");
}

}  // namespace tessera
