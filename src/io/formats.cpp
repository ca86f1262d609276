#include "io/formats.hpp"

#include <optional>
#include <string>

#include <tessera/error.hpp>

#include "io/stl/stl_reader.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

using namespace std::string_view_literals;

struct NamedFormat {
    std::string_view sign;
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
    {"iso-10303-21", "a STEP or IFC file"},
    {"pk\x03\x04", "a ZIP archive (unpack it first)"},
    {"\x1f\x8b\x08", "a gzip archive (unpack it first)"},
    {"7z\xbc\xaf", "a 7-Zip archive (unpack it first)"},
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
    {".fbx", "an FBX file"},        {".dae", "a COLLADA (DAE) file"}, {".3ds", "a 3DS file"},
    {".max", "a 3ds Max file"},     {".blend", "a Blender file"},     {".c4d", "a Cinema 4D file"},
    {".ma", "a Maya file"},         {".mb", "a Maya file"},           {".usd", "a USD file"},
    {".usda", "a USD file"},        {".usdc", "a USD file"},          {".usdz", "a USDZ file"},
    {".3mf", "a 3MF file"},         {".abc", "an Alembic file"},      {".step", "a STEP file"},
    {".stp", "a STEP file"},        {".iges", "an IGES file"},        {".igs", "an IGES file"},
    {".ifc", "an IFC file"},        {".dxf", "a DXF file"},           {".dwg", "a DWG file"},
    {".skp", "a SketchUp file"},    {".3dm", "a Rhino file"},         {".x3d", "an X3D file"},
    {".wrl", "a VRML file"},        {".off", "an OFF file"},          {".lwo", "a LightWave file"},
    {".las", "a LAS point cloud"},  {".pcd", "a PCD point cloud"},    {".splat", compressed_splats},
    {".ksplat", compressed_splats}, {".spz", compressed_splats},      {".sog", compressed_splats},
};

/// Files that come with models, and are opened by mistake.
constexpr NamedFormat companion_extensions[] = {
    {".mtl", "an MTL material library (open the OBJ file that uses it)"},
    {".png", "a PNG image"},
    {".jpg", "a JPEG image"},
};

/// The first bytes in lower case, without a byte-order mark or blank lines.
std::string opening_of(std::string_view content) {
    if (content.starts_with(utf8_mark)) content.remove_prefix(utf8_mark.size());
    content = content.substr(0, 1024);
    content.remove_prefix(std::min(content.size(), content.find_first_not_of(" \t\r\n")));
    return lowercase(content);
}

[[noreturn]] void refuse_format(std::string_view name) {
    throw Error("is " + std::string(name) + "; Tessera reads OBJ, glTF, GLB, STL and PLY models");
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
    std::string text = lowercase(start.substr(start.starts_with(utf8_mark) ? utf8_mark.size() : 0));
    // Keywords are ASCII, so UTF-16 only puts zeros between their letters.
    if (is_utf16(start)) std::erase(text.erase(0, 2), '\0');
    const std::string opening = opening_of(text);
    if (opening.starts_with("solid")) return ModelFormat::stl;
    if (opening.starts_with("ply\n") || opening.starts_with("ply\r")) return ModelFormat::ply;
    if (opening.starts_with('{')) {
        const auto has = [&](std::string_view key) { return text.find(key) != std::string::npos; };
        if (has("\"objects\"") && !has("\"asset\""))
            throw Error("looks like a scene file, and those are read only from a name that ends in .json");
        return ModelFormat::gltf;
    }
    if (has_obj_statement(text)) return ModelFormat::obj;
    return std::nullopt;
}

}  // namespace

std::string_view foreign_format(std::string_view content) {
    const std::string opening = opening_of(content);
    for (const NamedFormat& format : foreign_starts) {
        if (opening.starts_with(format.sign)) return format.name;
    }
    return {};
}

std::optional<ModelFormat> format_by_extension(const std::filesystem::path& file) {
    const std::string extension = lowercase(file.extension().string());
    if (extension == ".obj") return ModelFormat::obj;
    if (extension == ".stl") return ModelFormat::stl;
    if (extension == ".ply") return ModelFormat::ply;
    if (extension == ".gltf" || extension == ".glb") return ModelFormat::gltf;
    return std::nullopt;
}

std::string_view unread_model_format(const std::filesystem::path& file) {
    const std::string extension = lowercase(file.extension().string());
    for (const NamedFormat& format : foreign_extensions) {
        if (extension == format.sign) return format.name;
    }
    return {};
}

ModelFormat identify_model(const std::filesystem::path& file, const InputFile& input) {
    constexpr std::size_t start_bytes = 1 << 16;
    std::string buffer;
    const std::string_view content = input.read(0, start_bytes, buffer);
    if (content.empty()) throw Error("the file is empty");
    const std::string extension = lowercase(file.extension().string());
    const std::string opening = opening_of(content);
    if (opening.starts_with("ply\n") || opening.starts_with("ply\r")) return ModelFormat::ply;
    // A binary STL begins with 80 bytes of anything.
    if (content.starts_with("glTF") && extension != ".stl") return ModelFormat::gltf;
    if (const std::string_view name = unread_model_format(file); !name.empty()) refuse_format(name);
    for (const NamedFormat& format : companion_extensions) {
        if (extension == format.sign) refuse_format(format.name);
    }
    if (const std::string_view name = foreign_format(content); !name.empty()) refuse_format(name);

    if (const std::optional<ModelFormat> format = format_by_extension(file)) return *format;
    if (const std::optional<ModelFormat> format = likely_format(content, input.size())) return *format;
    refuse_format(extension.empty() ? "in an unknown format, and has no extension to go by"
                                    : "in an unsupported format (" + in_quotes(extension) + ")");
}

}  // namespace tessera
