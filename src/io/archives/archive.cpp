#include "io/archives/archive.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// Bounds the time that an archive of very many alike names can take.
constexpr int longest_member_search = 64;

/// With no root, and no `..` that climbs above the archive.
fs::path inside_archive(const fs::path& path) {
    return ("/" / path.relative_path()).lexically_normal().relative_path();
}

std::string member_key(const fs::path& path) { return lowercase(inside_archive(path).string()); }

/// What macOS and version control leave beside the real files.
bool is_metadata_file(const fs::path& path) {
    return path.filename().string().starts_with("._") || std::ranges::any_of(path, [](const fs::path& step) {
               return step == "__MACOSX" || step == ".git";
           });
}

/// Download sites convert and rename textures, but leave the model as it was: its wood.tga is then
/// wood.tga.png, and its wood.jpg is wood.jpeg.
std::string loose_file_name(const fs::path& path) {
    std::string name = lowercase(path.filename().string());
    while (has_image_extension(name)) name.erase(name.rfind('.'));
    std::ranges::replace(name, ' ', '_');
    return name;
}

/// How many steps two paths share from the given ends on, in any letter case.
template <class Step>
std::ptrdiff_t shared_steps(Step first, Step first_end, Step second, Step second_end) {
    const auto are_alike = [](const fs::path& a, const fs::path& b) {
        return lowercase(a.native()) == lowercase(b.native());
    };
    return std::distance(first, std::mismatch(first, first_end, second, second_end, are_alike).first);
}

std::string model_title(const fs::path& path) {
    return lowercase(without_gzip_extension(path).stem().string());
}

std::string some_of(const std::vector<fs::path>& paths) {
    constexpr std::size_t most = 4;
    std::string list;
    for (std::size_t i = 0; i < std::min(paths.size(), most); ++i)
        list += (i == 0 ? "" : ", ") + in_quotes(paths[i].string());
    return list + (paths.size() > most ? ", ..." : "");
}

}  // namespace

Archive::Archive(InputFile file, UnpackingBudget& budget) : budget_(budget) {
    add_members(std::move(file), {});
    if (!is_3mf()) open_inner_archives();
}

void Archive::add_members(InputFile file, const fs::path& folder) {
    check_limit(zips_.size(), limits::inner_archives, "archives inside an archive");
    const ZipFile& zip = zips_.emplace_back(std::move(file));
    check_limit(members_.size() + zip.entries().size(), limits::archive_members, "files in an archive");
    for (const ZipFile::Entry& entry : zip.entries()) {
        std::string name = entry.name;
        std::ranges::replace(name, '\\', '/');
        const fs::path path = folder / inside_archive(name);
        if (!path.has_filename() || is_metadata_file(path)) continue;
        if (const Member* known = member_at(path); known != nullptr && known->path == path) continue;
        const auto member = members_.emplace(member_key(path), Member{path, &zip, &entry});
        by_name_.emplace(loose_file_name(path), &member->second);
    }
}

void Archive::open_inner_archives() {
    std::set<fs::path> opened;
    for (int depth = 0; depth < limits::archive_depth && !holds_a_model(); ++depth) {
        std::vector<fs::path> inner;
        for (const auto& [key, member] : members_) {
            if (format_by_extension(member.path) == ModelFormat::zip && opened.insert(member.path).second)
                inner.push_back(member.path);
        }
        for (const fs::path& path : inner)
            naming(in_quotes(path.string()), [&] { add_members(InputFile(read(path)), path); });
    }
}

bool Archive::is_3mf() const {
    return find("_rels/.rels") &&
           std::ranges::any_of(members_, [](const auto& member) { return member.first.ends_with(".model"); });
}

bool Archive::holds_a_model() const { return is_3mf() || !models().empty(); }

std::vector<fs::path> Archive::models() const {
    std::vector<fs::path> found;
    for (const auto& [key, member] : members_) {
        if (format_by_extension(member.path).value_or(ModelFormat::zip) != ModelFormat::zip)
            found.push_back(member.path);
    }
    return found;
}

fs::path Archive::model() const {
    const std::vector<fs::path> found = models();
    if (found.empty()) refuse_contents();
    const fs::path& best = *std::ranges::min_element(found, {}, rank_of_format);
    const auto is_another_model = [&](const fs::path& other) {
        return &other != &best &&
               (model_title(other) != model_title(best) || rank_of_format(other) == rank_of_format(best));
    };
    if (std::ranges::any_of(found, is_another_model)) {
        throw Error("is a ZIP archive of " + std::to_string(found.size()) + " models (" + some_of(found) +
                    "); unpack it, and name one of them");
    }
    return best;
}

void Archive::refuse_contents() const {
    std::vector<fs::path> paths;
    for (const auto& [key, member] : members_) {
        if (const std::string_view format = unread_model_format(member.path); !format.empty()) {
            throw Error("is a ZIP archive whose model, " + in_quotes(member.path.string()) + ", is " +
                        std::string(format) + ", which Tessera does not read");
        }
        paths.push_back(member.path);
    }
    throw Error(paths.empty() ? "is an empty ZIP archive"
                              : "is a ZIP archive with no model in it, only " + some_of(paths));
}

const Archive::Member* Archive::member_at(const fs::path& path) const {
    const std::string key = member_key(path);
    const fs::path spelling = inside_archive(path);
    const Member* first = nullptr;
    auto member = members_.lower_bound(key);
    for (int tried = 0; tried < longest_member_search && member != members_.end() && member->first == key;
         ++member, ++tried) {
        if (member->second.path == spelling) return &member->second;
        if (first == nullptr) first = &member->second;
    }
    return first;
}

std::optional<fs::path> Archive::find(const fs::path& path) const {
    const Member* member = member_at(path);
    return member != nullptr ? std::optional(member->path) : std::nullopt;
}

std::optional<fs::path> Archive::resolve(const fs::path& written, const fs::path& from) const {
    if (std::optional<fs::path> exact = find(from / written)) return exact;
    // Else the one whose path ends most like the written one, and of those the nearest.
    const std::vector<fs::path> wanted(written.begin(), written.end());
    const auto likeness = [&](const fs::path& path) {
        const std::vector<fs::path> steps(path.begin(), path.end());
        return std::pair(shared_steps(steps.rbegin(), steps.rend(), wanted.rbegin(), wanted.rend()),
                         shared_steps(path.begin(), path.end(), from.begin(), from.end()));
    };

    const fs::path* best = nullptr;
    auto [candidate, end] = by_name_.equal_range(loose_file_name(written));
    for (int tried = 0; candidate != end && tried < longest_member_search; ++candidate, ++tried) {
        const fs::path& path = candidate->second->path;
        if (best == nullptr || likeness(path) > likeness(*best)) best = &path;
    }
    return best != nullptr ? std::optional(*best) : std::nullopt;
}

std::vector<std::byte> Archive::read(const fs::path& member) const {
    const Member& found = *member_at(member);
    return found.zip->unpack(*found.entry, budget_);
}

}  // namespace tessera
