#include "io/formats.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <tessera/error.hpp>

#include "io/off/off_reader.hpp"
#include "io/stl/stl_reader.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

using namespace std::string_view_literals;

struct NamedFormat {
    std::string_view signature;
    std::string_view name;
};

/// Matched in lower case against the start of a file.
constexpr NamedFormat foreign_starts[] = {
    {"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the real file)"},
    {"/annex/objects/", "a git-annex pointer (`git annex get` fetches the real file)"},
    {"<!doctype html", "an HTML web page (download the raw file instead)"},
    {"<html", "an HTML web page (download the raw file instead)"},
    {"<head", "an HTML web page (download the raw file instead)"},
    {"<!--", "an HTML web page or XML document"},
    {"<?xml", "an XML document"},
    {"kaydara fbx binary", "an FBX file"},
    {"; fbx", "an FBX file"},
    {"blender-v", "a Blender file"},
    {"blender_v", "a Blender file"},
    {"#usda", "a USD file"},
    {"pxr-usdc", "a USD file"},
    {"#vrml", "a VRML file"},
    {"iso-10303-21", "a STEP file"},
    {"pk\x03\x04", "a ZIP archive"},
    {"\x1f\x8b\x08", "a gzip archive"},
    {"7z\xbc\xaf", "a 7-Zip archive (unpack it first)"},
    {"\xfd"
     "7zxz",
     "an XZ archive (unpack it first)"},
    {"(\xb5/\xfd", "a Zstandard archive (unpack it first)"},
    {"bzh91ay", "a bzip2 archive (unpack it first)"},
    {"rar!\x1a", "a RAR archive (unpack it first)"},
    {"%pdf-", "a PDF document"},
    {"{\\rtf", "a rich-text document (save it as plain text)"},
    {"\0\x05\x16\x07"sv, "a macOS resource fork"},
    {"dds |", "a DDS texture"},
    {"\xabktx 11", "a KTX 1 texture"},
    {"\xabktx 20", "a KTX2 texture"},
    {"v/1\x01", "an OpenEXR image"},
    {"ii*\0"sv, "a TIFF image"},
    {"mm\0*"sv, "a TIFF image"},
};

constexpr std::string_view compressed_splats =
    "a file of compressed Gaussian splats (convert it to plain PLY)";

constexpr NamedFormat foreign_extensions[] = {
    {".max", "a 3ds Max file"},     {".blend", "a Blender file"},  {".c4d", "a Cinema 4D file"},
    {".ma", "a Maya file"},         {".mb", "a Maya file"},        {".usd", "a USD file"},
    {".usda", "a USD file"},        {".usdc", "a USD file"},       {".usdz", "a USDZ file"},
    {".abc", "an Alembic file"},    {".step", "a STEP file"},      {".stp", "a STEP file"},
    {".iges", "an IGES file"},      {".igs", "an IGES file"},      {".dwg", "a DWG file"},
    {".skp", "a SketchUp file"},    {".3dm", "a Rhino file"},      {".wrl", "a VRML file"},
    {".las", "a LAS point cloud"},  {".pcd", "a PCD point cloud"}, {".splat", compressed_splats},
    {".ksplat", compressed_splats}, {".spz", compressed_splats},   {".sog", compressed_splats},
};

struct ExtensionOfFormat {
    std::string_view extension;
    ModelFormat format;
};

/// ZAE is zipped COLLADA, and so is a KMZ file's model.
constexpr ExtensionOfFormat own_extensions[] = {
    {".glb", ModelFormat::gltf},     {".gltf", ModelFormat::gltf}, {".obj", ModelFormat::obj},
    {".3mf", ModelFormat::three_mf}, {".ply", ModelFormat::ply},   {".off", ModelFormat::off},
    {".stl", ModelFormat::stl},      {".zip", ModelFormat::zip},   {".zae", ModelFormat::zip},
    {".kmz", ModelFormat::zip},
};

constexpr AssimpFormat assimp_formats[] = {
    {".fbx", "FBX"},       {".dae", "COLLADA"},    {".3ds", "3DS"}, {".x", "DirectX"}, {".lwo", "LightWave"},
    {".lxo", "Modo"},      {".x3d", "X3D"},        {".ifc", "IFC"}, {".dxf", "DXF"},   {".ac", "AC3D", true},
    {".ase", "ASE", true}, {".ms3d", "MilkShape"}, {".md2", "MD2"}, {".md3", "MD3"},   {".md5mesh", "MD5"},
    {".iqm", "IQM"},       {".b3d", "Blitz3D"},
};

constexpr std::size_t identifying_bytes = 1 << 16;

/// Files that come with models, and are opened by mistake.
constexpr NamedFormat companion_extensions[] = {
    {".mtl", "an MTL material library (open the OBJ file that uses it)"},
    {".png", "a PNG image"},
    {".jpg", "a JPEG image"},
};

/// The first bytes in lower case, without a byte-order mark or blank lines.
std::string opening_of(std::string_view content) {
    content = without_utf8_mark(content).substr(0, 1024);
    content.remove_prefix(std::min(content.size(), content.find_first_not_of(" \t\r\n")));
    return lowercase(content);
}

[[noreturn]] void refuse_format(std::string_view name) {
    throw Error(
        "is " + std::string(name) +
        "; Tessera reads glTF, GLB, OBJ, STL, PLY, OFF, 3MF, FBX, COLLADA, 3DS and a few other models");
}

std::string model_extension(const std::filesystem::path& file) {
    return lowercase(without_gzip_extension(file).extension().string());
}

const AssimpFormat* assimp_format_of(std::string_view extension) {
    const AssimpFormat* found = std::ranges::find(assimp_formats, extension, &AssimpFormat::extension);
    return found != std::end(assimp_formats) ? found : nullptr;
}

/// A 3DS file is one chunk, of the kind 0x4D4D, which begins with its version or with the editor's chunk.
bool is_3ds(std::string_view start) {
    return start.size() >= 12 && start.starts_with("MM") &&
           (start.substr(6, 6) == "\2\0\n\0\0\0"sv || start.substr(6, 2) == "==");
}

/// If the first bytes can only be one of assimp's formats, that format's extension; else empty.
std::string_view assimp_extension_by_content(std::string_view start) {
    const std::string opening = opening_of(start);
    const auto has = [&](std::string_view word) { return opening.find(word) != std::string::npos; };
    if (opening.starts_with("kaydara fbx binary") || opening.starts_with("; fbx")) return ".fbx";
    if (opening.starts_with("xof 03")) return ".x";
    if (opening.starts_with("iso-10303-21") && has("('ifc")) return ".ifc";
    if (opening.starts_with("<?xml") || opening.starts_with("<collada")) {
        if (has("<collada")) return ".dae";
        if (has("<x3d")) return ".x3d";
    }
    return is_3ds(start) ? ".3ds" : "";
}

/// Some of assimp's formats are XML or STEP, which `foreign_format` would refuse by their first bytes.
bool is_markup_or_step(std::string_view opening) {
    return opening.starts_with("<?xml") || opening.starts_with("iso-10303-21") ||
           (opening.starts_with("<!--") && opening.find("<html") == std::string_view::npos);
}

bool is_ply(std::string_view opening) { return opening.starts_with("ply\n") || opening.starts_with("ply\r"); }

bool is_tar(std::string_view start) {
    constexpr std::size_t signature_offset = 257;
    return start.size() > signature_offset && start.substr(signature_offset).starts_with("ustar") &&
           start[signature_offset - 1] == '\0';
}

bool has_obj_statement(std::string_view text) {
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view keyword = take_word(line);
        if (keyword == "mtllib" || (keyword == "v" && parse_number(take_word(line)))) return true;
    }
    return false;
}

/// For a file whose name says nothing. JSON is never taken for a scene file, which may read any path.
std::optional<ModelFormat> likely_format(std::string_view start, std::uint64_t size) {
    if (is_binary_stl(start, size) && holds_whole_facets(size)) return ModelFormat::stl;
    std::string text = lowercase(without_utf8_mark(start));
    // Keywords are ASCII, so UTF-16 only puts zeros between their letters.
    if (is_utf16(start)) std::erase(text.erase(0, 2), '\0');
    const std::string opening = opening_of(text);
    if (opening.starts_with("solid")) return ModelFormat::stl;
    if (is_ply(opening)) return ModelFormat::ply;
    if (opening.starts_with('{')) {
        const auto has = [&](std::string_view key) { return text.find(key) != std::string::npos; };
        if (has("\"objects\"") && !has("\"asset\""))
            throw Error("looks like a scene file, and those are read only from a name that ends in .json");
        return ModelFormat::gltf;
    }
    if (is_off_text(without_utf8_mark(start))) return ModelFormat::off;
    if (has_obj_statement(text)) return ModelFormat::obj;
    return std::nullopt;
}

}  // namespace

std::string_view foreign_format(std::string_view content) {
    const std::string opening = opening_of(content);
    for (const NamedFormat& format : foreign_starts) {
        if (opening.starts_with(format.signature)) return format.name;
    }
    return {};
}

std::filesystem::path without_gzip_extension(const std::filesystem::path& file) {
    return is_keyword(file.extension().string(), ".gz") ? file.parent_path() / file.stem() : file;
}

bool has_image_extension(std::string_view name) {
    constexpr std::array extensions{".png"sv,  ".jpg"sv,  ".jpeg"sv, ".tga"sv,  ".bmp"sv, ".gif"sv, ".tif"sv,
                                    ".tiff"sv, ".webp"sv, ".dds"sv,  ".ktx2"sv, ".exr"sv, ".hdr"sv, ".psd"sv};
    const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
    return std::ranges::any_of(extensions, [&](std::string_view known) { return is_keyword(ending, known); });
}

std::optional<ModelFormat> format_by_extension(const std::filesystem::path& file) {
    const std::string extension = model_extension(file);
    for (const ExtensionOfFormat& own : own_extensions) {
        if (extension == own.extension) return own.format;
    }
    const AssimpFormat* format = assimp_format_of(extension);
    return format != nullptr && !format->shares_extension ? std::optional(ModelFormat::assimp) : std::nullopt;
}

int rank_of_format(const std::filesystem::path& file) {
    const std::string extension = model_extension(file);
    const auto place_in = [&](const auto& table) {
        const auto is_it = [&](const auto& row) { return row.extension == extension; };
        return int(std::ranges::find_if(table, is_it) - std::begin(table));
    };
    // By format first, and within one by the order of the tables.
    constexpr int places = std::size(own_extensions) + std::size(assimp_formats);
    return int(format_by_extension(file).value_or(ModelFormat::zip)) * places + place_in(own_extensions) +
           place_in(assimp_formats);
}

const AssimpFormat* find_assimp_format(const std::filesystem::path& file, const InputFile& input) {
    std::string buffer;
    const std::string_view start = input.read(0, identifying_bytes, buffer);
    if (const AssimpFormat* certain = assimp_format_of(assimp_extension_by_content(start))) return certain;
    const AssimpFormat* named = assimp_format_of(model_extension(file));
    return named != nullptr && (foreign_format(start).empty() || is_markup_or_step(opening_of(start)))
               ? named
               : nullptr;
}

std::string_view unread_model_format(const std::filesystem::path& file) {
    const std::string extension = model_extension(file);
    for (const NamedFormat& format : foreign_extensions) {
        if (extension == format.signature) return format.name;
    }
    return {};
}

ModelFormat identify_model(const std::filesystem::path& file, const InputFile& input) {
    std::string buffer;
    const std::string_view content = input.read(0, identifying_bytes, buffer);
    if (content.empty()) throw Error("the file is empty");
    const std::string extension = model_extension(file);
    const std::string opening = opening_of(content);
    if (is_ply(opening)) return ModelFormat::ply;
    // A binary STL begins with 80 bytes of anything.
    if (content.starts_with("glTF") && extension != ".stl") return ModelFormat::gltf;
    if (const std::string_view name = unread_model_format(file); !name.empty()) refuse_format(name);
    if (content.starts_with(gzip_signature)) return ModelFormat::gzip;
    if (content.starts_with("PK\5\6")) throw Error("is an empty ZIP archive");
    if (content.starts_with("PK\3\4")) return extension == ".3mf" ? ModelFormat::three_mf : ModelFormat::zip;
    if (is_tar(content)) refuse_format("a tar archive (unpack it first)");
    if (find_assimp_format(file, input) != nullptr) return ModelFormat::assimp;
    for (const NamedFormat& format : companion_extensions) {
        if (extension == format.signature) refuse_format(format.name);
    }
    if (const std::string_view name = foreign_format(content); !name.empty()) refuse_format(name);

    if (const std::optional<ModelFormat> format = format_by_extension(file)) return *format;
    if (const std::optional<ModelFormat> format = likely_format(content, input.size())) return *format;
    refuse_format(extension.empty() ? "in an unknown format, and has no extension to go by"
                                    : "in an unsupported format (" + in_quotes(extension) + ")");
}

}  // namespace tessera
