#include "batch/named_files.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>

#include "io/archives/inflation.hpp"
#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/gltf/uri.hpp"
#include "io/limits.hpp"
#include "io/load_context.hpp"
#include "io/obj/material_library.hpp"
#include "io/scene/json_text.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// Calls use(key, value) for each string value in JSON that need not be valid, with the last key before it.
template <class Use>
void for_each_json_string(std::string_view text, const Use& use) {
    constexpr std::size_t longest_name = 4096;  // Longer strings are embedded data.
    std::string_view key;
    for (std::size_t open = 0; (open = text.find('"')) != std::string_view::npos;) {
        std::size_t close = open + 1;
        while (close < text.size() && text[close] != '"' && text[close] != '\n')
            close += text[close] == '\\' ? 2 : 1;
        if (close >= text.size()) return;
        const std::string_view quoted = text.substr(open, close + 1 - open);
        text = trimmed(text.substr(close + 1));
        if (text.starts_with(':')) {
            key = quoted.substr(1, quoted.size() - 2);
        } else if (quoted.size() <= longest_name) {
            use(key, scene_format::text_of_json_string(quoted));
        }
    }
}

class NameSkimmer {
public:
    explicit NameSkimmer(const LoadOptions& options) : options_(options) {}

    NamedFiles found;

    /// What is damaged or missing names no further file. Loading reports it.
    template <class Job>
    void ignoring_faults(const Job& job) {
        try {
            job();
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::memory) throw;
            found.lacks_any = true;
        }
    }

    void skim_scene(const fs::path& file) {
        const std::vector<std::byte> bytes = read_file(file);
        std::set<std::string> models;
        std::set<std::string> others;
        for_each_json_string(as_text(bytes), [&](std::string_view key, std::string name) {
            std::ranges::replace(name, '\\', '/');
            (key == "model" ? models : others).insert(std::move(name));
        });
        for (const std::string& name : others) add_if_regular(file.parent_path() / name);
        for (const std::string& name : models) {
            if (add_if_regular(file.parent_path() / name))
                ignoring_faults([&] { skim_model(file.parent_path() / name); });
        }
    }

    void skim_model(const fs::path& file) {
        LoadContext context(file, options_);
        InputFile input(file);
        UnpackingBudget budget(input.size());
        ModelFormat format = identify_model(file, input);
        for (std::size_t layer = 0; format == ModelFormat::gzip && layer < limits::wrappers; ++layer) {
            input = InputFile(gunzip(input, budget));
            context.unzipped();
            format = identify_model(context.model(), input);
        }
        constexpr std::size_t header_bytes = 1 << 16;
        std::string buffer;
        const std::string_view header = input.read(0, header_bytes, buffer);
        switch (format) {
            case ModelFormat::gltf:
                return skim_gltf(
                    input.read(0, header.starts_with("glTF") ? end_of_glb_json(header) : input.size(),
                               buffer),
                    context);
            case ModelFormat::ply: return skim_ply(header, context);
            case ModelFormat::obj: return skim_obj(as_utf8(std::move(input)), context);
            case ModelFormat::assimp: return skim_for_image_names(as_utf8(std::move(input)), context);
            default: return;  // The others name no file outside themselves.
        }
    }

    bool add_if_regular(const fs::path& file) {
        std::error_code missing;
        return fs::is_regular_file(file, missing) && found.files.insert(file).second;
    }

private:
    /// The JSON chunk comes first, and its length follows the file's 12-byte header.
    static std::size_t end_of_glb_json(std::string_view header) {
        constexpr std::size_t json_start = 20;
        std::uint32_t length = 0;
        if (header.size() >= json_start) std::memcpy(&length, header.data() + 12, sizeof length);
        return json_start + length;
    }

    void skim_gltf(std::string_view text, LoadContext& context) {
        // A GLB file's binary header may hold a quote.
        const std::size_t json_start = text.starts_with("glTF") ? std::min<std::size_t>(20, text.size()) : 0;
        for_each_json_string(text.substr(json_start), [&](std::string_view key, const std::string& uri) {
            if (key == "uri" && !gltf::is_data_uri(uri))
                ignoring_faults([&] { found.files.insert(gltf::resolve_uri(uri, context)); });
        });
    }

    void skim_ply(std::string_view header, LoadContext& context) {
        for (std::string_view rest = header.substr(0, header.find("end_header")); !rest.empty();) {
            std::string_view line = take_line(rest);
            if (is_keyword(take_word(line), "comment") && is_keyword(take_word(line), "texturefile"))
                ignoring_faults([&] { found.files.insert(context.resolve(trimmed(line))); });
        }
    }

    void skim_obj(const InputFile& file, LoadContext& context) {
        std::set<std::string> libraries;
        // The reader falls back on a library of the model's own name, which need not exist.
        const bool lacked_any = found.lacks_any;
        ignoring_faults(
            [&] { skim_mtl(context.resolve(context.model().stem().string() + ".mtl"), context); });
        found.lacks_any = lacked_any;

        // A heavy file is searched piece by piece. Each piece sees the whole of a line that begins in it.
        constexpr std::size_t piece_bytes = 1 << 17;
        constexpr std::size_t longest_line = 1 << 13;
        std::string buffer;
        for (std::uint64_t offset = 0; offset < file.size(); offset += piece_bytes) {
            const std::string_view text = file.read(offset, piece_bytes + longest_line, buffer);
            for (const std::string_view keyword : {"mtllib", "MTLLIB"}) {
                for (std::size_t at = text.find(keyword); at < piece_bytes;) {
                    std::string_view rest = text.substr(at + keyword.size());
                    for (std::string& name : library_names(take_line(rest)))
                        libraries.insert(std::move(name));
                    at = text.find(keyword, text.size() - rest.size());
                }
            }
        }
        for (const std::string& name : libraries)
            ignoring_faults([&] { skim_mtl(context.resolve(name), context); });
    }

    /// Text or binary, assimp's formats spell out the names of their images, and running it would double a
    /// load.
    void skim_for_image_names(const InputFile& file, LoadContext& context) {
        constexpr std::size_t piece_bytes = 1 << 17;
        constexpr std::size_t longest_name = 1 << 10;
        std::set<std::string> names;
        bool embeds_images = false;
        std::string buffer;
        // Each piece sees the whole of a name that ends in it.
        for (std::uint64_t offset = 0; offset < file.size(); offset += piece_bytes) {
            const std::size_t overlap = std::min<std::uint64_t>(offset, longest_name);
            const std::string_view text =
                file.read(offset - overlap, overlap + piece_bytes + longest_name, buffer);
            embeds_images |= text.find("Content") != std::string_view::npos;  // As FBX calls their bytes.
            for (std::size_t dot = overlap; (dot = text.find('.', dot)) < overlap + piece_bytes; ++dot) {
                const std::string_view name = image_name_around(text, dot, longest_name);
                if (!name.empty() && names.size() < limits::materials) names.emplace(name);
            }
        }
        const bool lacked_any = found.lacks_any;
        for (const std::string& name : names)
            ignoring_faults([&] { found.files.insert(gltf::resolve_uri(name, context)); });
        if (embeds_images) found.lacks_any = lacked_any;
    }

    /// Empty unless an image's extension begins at `dot`.
    static std::string_view image_name_around(std::string_view text, std::size_t dot, std::size_t longest) {
        if (dot + 1 == text.size() || is_digit(text[dot + 1])) return {};
        const auto ends_name = [](char c) {
            return (is_blank(c) && c != ' ') || c == '"' || c == '<' || c == '>';
        };
        // In binary FBX a letter may follow directly, so each length of extension is tried.
        for (const std::size_t length : {5, 4}) {
            if (!has_image_extension(text.substr(dot, length))) continue;
            std::size_t start = dot;
            while (start > 0 && dot - start < longest && !ends_name(text[start - 1])) --start;
            return trimmed(text.substr(start, dot + length - start));
        }
        return {};
    }

    void skim_mtl(const fs::path& file, LoadContext& context) {
        found.files.insert(file);
        std::vector<std::byte> bytes = read_file(file);
        std::set<std::string> images;
        for (const MtlEntry& entry : parse_mtl(decode_text(bytes), file, context))
            images.insert(entry.image_files.begin(), entry.image_files.end());
        for (const std::string& name : images)
            ignoring_faults([&] { found.files.insert(context.resolve(name, file.parent_path())); });
    }

    const LoadOptions& options_;
};

}  // namespace

NamedFiles files_named_by(const fs::path& input, const LoadOptions& options) {
    NameSkimmer skimmer(options);
    if (skimmer.add_if_regular(input))
        skimmer.ignoring_faults(
            [&] { is_scene_file(input) ? skimmer.skim_scene(input) : skimmer.skim_model(input); });
    return std::move(skimmer.found);
}

}  // namespace tessera
