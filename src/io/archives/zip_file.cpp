// The records are those of PKWARE's APPNOTE.TXT, section 4.3. They are read here because Debian 12's minizip
// misreads ZIP64 fields, which some programs write into even the smallest 3MF file.
#include "io/archives/zip_file.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <isa-l/crc.h>

#include "io/bytes.hpp"
#include "io/limits.hpp"

namespace tessera {
namespace {

constexpr std::uint16_t zip_stored = 0;
constexpr std::uint16_t zip_deflated = 8;

std::string name_of_zip_method(std::uint16_t method) {
    switch (method) {
        case 9: return "Deflate64";
        case 12: return "bzip2";
        case 14: return "LZMA";
        case 93: return "Zstandard";
        case 95: return "XZ";
        default: return "method " + std::to_string(method);
    }
}

[[noreturn]] void refuse_zip_directory() {
    throw Error("is a damaged ZIP archive: its list of files cannot be read");
}

template <class Number>
Number zip_field(std::string_view record, std::size_t offset) {
    if (offset + sizeof(Number) > record.size()) refuse_zip_directory();
    return load_unaligned<Number>(&record[offset]);
}

/// Empty unless all of it is there, and it begins with `signature`.
std::string zip_record(const InputFile& file, std::uint64_t offset, std::size_t length,
                       std::string_view signature = {}) {
    if (offset > file.size() || length > file.size() - offset) return {};
    std::string buffer;
    const std::string_view record = file.read(offset, length, buffer);
    return std::string(record.starts_with(signature) ? record : "");
}

struct ZipDirectory {
    std::uint64_t offset = 0;
    std::uint64_t entries = 0;
};

/// The file ends with a record that says where its directory is, and a comment.
ZipDirectory find_zip_directory(const InputFile& file) {
    constexpr const char* incomplete =
        "is not a whole ZIP archive: it is truncated, damaged, or one of several parts";
    constexpr std::size_t locator_bytes = 20, end_bytes = 22, end64_bytes = 56, longest_comment = UINT16_MAX;
    const std::size_t length =
        std::min<std::uint64_t>(file.size(), locator_bytes + end_bytes + longest_comment);
    const std::string tail = zip_record(file, file.size() - length, length);
    const std::size_t end =
        tail.size() < end_bytes ? std::string::npos : tail.rfind("PK\5\6", tail.size() - end_bytes);
    if (end == std::string::npos) throw Error(incomplete);

    if (end >= locator_bytes && tail.compare(end - locator_bytes, 4, "PK\6\7") == 0) {
        const auto offset = zip_field<std::uint64_t>(tail, end - locator_bytes + 8);
        const std::string end64 = zip_record(file, offset, end64_bytes, "PK\6\6");
        if (end64.empty() || /*disk*/ zip_field<std::uint32_t>(end64, 16) != 0) throw Error(incomplete);
        return {.offset = zip_field<std::uint64_t>(end64, 48),
                .entries = zip_field<std::uint64_t>(end64, 32)};
    }
    if (/*disk*/ zip_field<std::uint16_t>(tail, end + 4) != 0) throw Error(incomplete);
    return {.offset = zip_field<std::uint32_t>(tail, end + 16),
            .entries = zip_field<std::uint16_t>(tail, end + 10)};
}

/// A size or an offset whose 32 bits are all set has its value in the ZIP64 block of the entry's extra field.
void read_zip64_fields(std::string_view extra, ZipFile::Entry& entry) {
    constexpr std::size_t block_header_bytes = 4;
    constexpr std::uint16_t zip64_block = 1;
    while (extra.size() >= block_header_bytes) {
        std::string_view block = extra.substr(block_header_bytes, zip_field<std::uint16_t>(extra, 2));
        if (zip_field<std::uint16_t>(extra, 0) != zip64_block) {
            extra.remove_prefix(block_header_bytes + block.size());
            continue;
        }
        for (std::uint64_t* field : {&entry.size, &entry.packed_size, &entry.header_offset}) {
            if (*field != UINT32_MAX) continue;
            *field = zip_field<std::uint64_t>(block, 0);
            block.remove_prefix(sizeof *field);
        }
        return;
    }
}

/// Moves `offset` on to the directory's next entry.
ZipFile::Entry read_zip_entry(const InputFile& file, std::uint64_t& offset) {
    constexpr std::size_t header_bytes = 46;
    const std::string header = zip_record(file, offset, header_bytes, "PK\1\2");
    const std::size_t name_bytes = zip_field<std::uint16_t>(header, 28);
    const std::size_t extra_bytes = zip_field<std::uint16_t>(header, 30);
    const std::size_t comment_bytes = zip_field<std::uint16_t>(header, 32);
    check_limit(name_bytes, limits::archive_name_bytes, "bytes in the name of an archive's file");
    const std::string rest = zip_record(file, offset + header_bytes, name_bytes + extra_bytes);
    if (rest.size() < name_bytes + extra_bytes) refuse_zip_directory();
    offset += header_bytes + name_bytes + extra_bytes + comment_bytes;

    ZipFile::Entry entry{.name = rest.substr(0, std::min(name_bytes, rest.find('\0'))),
                         .packed_size = zip_field<std::uint32_t>(header, 20),
                         .size = zip_field<std::uint32_t>(header, 24),
                         .checksum = zip_field<std::uint32_t>(header, 16),
                         .method = zip_field<std::uint16_t>(header, 10),
                         .is_encrypted = (zip_field<std::uint16_t>(header, 8) & 1) != 0,
                         .header_offset = zip_field<std::uint32_t>(header, 42)};
    read_zip64_fields(std::string_view(rest).substr(name_bytes), entry);
    return entry;
}

/// A member's data follows a header of its own, with its name and another extra field.
std::uint64_t zip_data_offset(const InputFile& file, const ZipFile::Entry& entry) {
    constexpr std::size_t header_bytes = 30;
    const std::string header = zip_record(file, entry.header_offset, header_bytes, "PK\3\4");
    if (header.empty()) throw Error("is damaged: its header does not match the archive's list of files");
    return entry.header_offset + header_bytes + zip_field<std::uint16_t>(header, 26) +
           zip_field<std::uint16_t>(header, 28);
}

}  // namespace

ZipFile::ZipFile(InputFile file) : file_(std::move(file)) {
    ZipDirectory directory = find_zip_directory(file_);
    check_limit(directory.entries, limits::archive_members, "files in an archive");
    while (entries_.size() < directory.entries) entries_.push_back(read_zip_entry(file_, directory.offset));
}

std::vector<std::byte> ZipFile::unpack(const Entry& entry, UnpackingBudget& budget) const {
    if (entry.is_encrypted) throw Error("is encrypted; unpack the archive first");
    if (entry.method != zip_stored && entry.method != zip_deflated) {
        throw Error("is packed with " + name_of_zip_method(entry.method) +
                    ", and only Deflate is read; unpack the archive first");
    }
    const std::uint64_t offset = zip_data_offset(file_, entry);
    if (offset > file_.size() || entry.packed_size > file_.size() - offset)
        throw Error("is truncated: it ends past the end of the archive");
    // The packed size counts too, since many members may claim one long stream that unpacks to nothing.
    budget.spend(std::max(entry.size, entry.packed_size));

    std::vector<std::byte> bytes;
    if (entry.method == zip_deflated) {
        bytes = inflate_piece(file_, offset, entry.packed_size, entry.size);
    } else {
        std::string buffer;
        const std::span stored = std::as_bytes(std::span(file_.read(offset, entry.packed_size, buffer)));
        bytes.assign(stored.begin(), stored.end());
    }
    if (crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) !=
        entry.checksum)
        throw Error("is damaged: its checksum is wrong");
    return bytes;
}

}  // namespace tessera
