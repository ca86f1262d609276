// A ZIP file as a folder that holds one model. Nothing is written to disk, and a member is unpacked only when
// it is read. The names of members are only keys, so no name can lead out of the archive.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/archives/inflation.hpp"
#include "io/archives/zip_file.hpp"

namespace tessera {

/// Once it is made, any thread may use it.
class Archive {
public:
    /// If it holds no model, the archives inside it are opened too, as folders of their own names.
    Archive(InputFile file, UnpackingBudget& budget);

    /// Whether it is itself a 3MF file.
    [[nodiscard]] bool is_3mf() const;
    [[nodiscard]] bool holds_a_model() const;
    /// Of one model in several formats, the one that keeps most.
    /// Throws Error, saying what is there instead, unless there is exactly one model.
    [[nodiscard]] std::filesystem::path model() const;

    /// The member at exactly that path, in any letter case.
    [[nodiscard]] std::optional<std::filesystem::path> find(const std::filesystem::path& path) const;
    /// The member that a model in the folder `from` most likely means by the path `written`.
    [[nodiscard]] std::optional<std::filesystem::path> resolve(const std::filesystem::path& written,
                                                               const std::filesystem::path& from) const;
    /// `member` comes from one of the above. Throws Error with the cause alone.
    [[nodiscard]] std::vector<std::byte> read(const std::filesystem::path& member) const;

private:
    struct Member {
        std::filesystem::path path;
        const ZipFile* zip;
        const ZipFile::Entry* entry;
    };

    void add_members(InputFile file, const std::filesystem::path& folder);
    void open_inner_archives();
    /// Of the members at that path in any letter case, the one that is spelled so, else the first; or null.
    [[nodiscard]] const Member* member_at(const std::filesystem::path& path) const;
    [[nodiscard]] std::vector<std::filesystem::path> models() const;
    [[noreturn]] void refuse_contents() const;

    UnpackingBudget& budget_;
    std::deque<ZipFile> zips_;
    /// By their paths in lower case. An archive from Linux may hold several that differ only in case.
    std::multimap<std::string, Member> members_;
    /// By their file names in lower case, without the extensions of images.
    std::multimap<std::string, const Member*> by_name_;
};

}  // namespace tessera
