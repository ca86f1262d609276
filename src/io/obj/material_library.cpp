#include "io/obj/material_library.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {

std::vector<std::string> library_names(std::string_view text) {
    std::vector<std::string> names;
    const auto add = [&](std::string_view written) {
        std::string name;
        written = without_quotes(trimmed(written));
        for (std::size_t i = 0; i < written.size(); ++i) {
            if (written.substr(i, 2) != "\\ ") name += written[i];
        }
        if (!name.empty()) names.push_back(std::move(name));
    };
    const char* begin = text.data();
    for (std::string_view word; !(word = take_word(text)).empty();) {
        if (word.starts_with('#') && word.data() == begin + 1 && !names.empty()) return names;
        if (word.ends_with('"') || word.ends_with('\'')) word.remove_suffix(1);
        if (!lowercase(word).ends_with(".mtl")) continue;
        add({begin, std::size_t(text.data() - begin)});
        begin = text.data();
    }
    add(without_comment({begin, std::size_t(text.data() - begin)}));
    return names;
}

namespace {

class MaterialLibrary {
public:
    explicit MaterialLibrary(LoadContext& context) : context_(context) {}

    /// Returns what went wrong, or nothing.
    std::string add_file(const std::string& name) {
        std::string prefix = "material library ";
        try {
            const std::filesystem::path file = context_.resolve(name);
            if (!files_.insert(file).second) return {};
            prefix += in_quotes(name) + ": ";
            std::vector<std::byte> bytes = context_.read(file);
            const std::string_view text = decode_text(bytes);
            if (const std::string_view format = foreign_format(text); !format.empty())
                throw Error("is " + std::string(format));
            for (MtlEntry& entry : parse_mtl(text, file, context_)) add_entry(std::move(entry));
            return {};
        } catch (const Error& error) {
            if (stops_loading(error)) throw Error(error.kind(), prefix + error.what());
            return prefix + error.what();
        }
    }

    [[nodiscard]] const MtlEntry* find(std::string_view name) const {
        if (const auto match = by_name_.find(name); match != by_name_.end()) return &entries_[match->second];
        for (const std::string& spelling : {bare_name(name), loose_name(name)}) {
            if (const auto match = by_name_.find(spelling); match != by_name_.end())
                return &entries_[match->second];
            if (const auto match = by_alias_.find(spelling); match != by_alias_.end())
                return &entries_[match->second];
        }
        return nullptr;
    }

    /// Null if there are none, or several.
    [[nodiscard]] const MtlEntry* only_entry() const {
        return entries_.size() == 1 ? entries_.data() : nullptr;
    }

    static std::string bare_name(std::string_view name) {
        return std::string(without_quotes(without_comment(name)));
    }

private:
    /// Exporters often swap spaces for underscores in only one of the two files.
    static std::string loose_name(std::string_view name) {
        std::string loose = lowercase(bare_name(name));
        std::replace_if(loose.begin(), loose.end(), is_blank, '_');
        return loose;
    }

    /// The first entry of a name wins.
    void add_entry(MtlEntry entry) {
        check_limit(entries_.size() + 1, limits::materials, "materials");
        by_name_.try_emplace(entry.name, entries_.size());
        by_alias_.try_emplace(bare_name(entry.name), entries_.size());
        by_alias_.try_emplace(loose_name(entry.name), entries_.size());
        entry.name = bare_name(entry.name);
        entries_.push_back(std::move(entry));
    }

    LoadContext& context_;
    std::set<std::filesystem::path> files_;
    std::vector<MtlEntry> entries_;
    std::map<std::string, std::size_t, std::less<>> by_name_;
    std::map<std::string, std::size_t, std::less<>> by_alias_;
};

/// What exporters write after usemtl to mean no material.
bool means_no_material(std::string_view name) {
    return name.empty() || is_keyword(name, "(null)") || is_keyword(name, "none") ||
           is_keyword(name, "default");
}

}  // namespace

FoundMaterials find_materials(std::span<const std::string> libraries, std::span<const std::string> names,
                              LoadContext& context) {
    MaterialLibrary library(context);
    std::set<std::string> tried;
    bool lacks_a_file = false;
    for (const std::string_view statement : libraries) {
        for (const std::string& name : library_names(statement)) {
            if (!tried.insert(name).second) continue;
            check_limit(tried.size(), limits::material_libraries, "material libraries");
            const std::string fault = library.add_file(name);
            if (!fault.empty()) context.warn(fault);
            lacks_a_file |= !fault.empty();
        }
    }
    // People rename an OBJ and its MTL together, and the mtllib line then names neither.
    const auto is_unknown = [&](std::string_view name) {
        return !name.empty() && library.find(name) == nullptr;
    };
    const bool has_no_usemtl = names.size() == 1 && names[0].empty();
    const bool lacks_a_material = std::any_of(names.begin(), names.end(), is_unknown);
    if ((lacks_a_file && has_no_usemtl) || ((lacks_a_file || tried.empty()) && lacks_a_material)) {
        library.add_file(context.model().stem().string() + ".mtl");
    }
    if (has_no_usemtl && library.only_entry() != nullptr) return {{*library.only_entry()}, {0}};

    FoundMaterials found;
    std::map<const MtlEntry*, std::size_t> index_of_entry;
    for (const std::string_view name : names) {
        if (const MtlEntry* entry = library.find(name)) {
            const auto [known, is_new] = index_of_entry.try_emplace(entry, found.entries.size());
            if (is_new) found.entries.push_back(*entry);
            found.entry_of_name.push_back(known->second);
            continue;
        }
        found.entry_of_name.push_back(found.entries.size());
        found.entries.push_back({MaterialLibrary::bare_name(name)});
        if (!lacks_a_file && !means_no_material(found.entries.back().name))
            context.warn("material " + in_quotes(name) + " is not defined in any material library");
    }
    return found;
}

}  // namespace tessera
