// minizip reads the directory and the headers. The data is unpacked by ISA-L, which is several times as fast
// and needs no lock.
#include "io/archives/zip_file.hpp"

#include <array>
#include <cstring>
#include <exception>
#include <mutex>
#include <utility>

#include <isa-l/crc.h>
#include <unzip.h>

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

}  // namespace

/// An InputFile as minizip's file. minizip asks for headers a byte at a time, so a window is kept.
class ZipStream {
public:
    explicit ZipStream(const InputFile& file) : file_(file) {}

    zlib_filefunc64_def callbacks() {
        zlib_filefunc64_def table{};
        table.opaque = this;
        table.zopen64_file = [](void* self, const void*, int) { return self; };
        table.zread_file = [](void* self, void*, void* out, unsigned long count) -> unsigned long {
            return static_cast<ZipStream*>(self)->read(out, count);
        };
        table.ztell64_file = [](void* self, void*) -> ZPOS64_T {
            return static_cast<ZipStream*>(self)->position_;
        };
        table.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
            ZipStream& stream = *static_cast<ZipStream*>(self);
            if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += stream.position_;
            if (origin == ZLIB_FILEFUNC_SEEK_END) offset += stream.file_.size();
            stream.position_ = offset;
            return offset <= stream.file_.size() ? 0 : -1;
        };
        table.zclose_file = [](void*, void*) { return 0; };
        table.zerror_file = [](void*, void*) { return 0; };
        return table;
    }

    /// What kept a read from being done, since an exception must not pass through C.
    std::exception_ptr failure;

private:
    std::size_t read(void* out, std::size_t count) noexcept try {
        constexpr std::size_t window_bytes = 1 << 12;
        if (position_ >= file_.size()) return 0;
        if (position_ < window_start_ || position_ + count > window_start_ + window_.size()) {
            window_ = {};
            window_start_ = position_;
            window_ = file_.read(position_, std::max(count, window_bytes), buffer_);
        }
        count = window_.copy(static_cast<char*>(out), count, position_ - window_start_);
        position_ += count;
        return count;
    } catch (...) {
        failure = std::current_exception();
        return 0;
    }

    const InputFile& file_;
    std::uint64_t position_ = 0;
    std::string buffer_;
    std::string_view window_;
    std::uint64_t window_start_ = 0;
};

class ZipFile::Directory {
public:
    explicit Directory(const InputFile& file) : stream_(file) {
        zlib_filefunc64_def callbacks = stream_.callbacks();
        handle_.reset(unzOpen2_64("", &callbacks));
        require(handle_ != nullptr,
                "is not a whole ZIP archive: it is truncated, damaged, or one of several parts");
    }

    std::vector<Entry> list() {
        constexpr const char* damaged = "is a damaged ZIP archive: its list of files cannot be read";
        unz_global_info64 whole{};
        require(unzGetGlobalInfo64(handle_.get(), &whole) == UNZ_OK, damaged);
        check_limit(whole.number_entry, limits::archive_members, "files in an archive");
        std::vector<Entry> entries;
        std::array<char, limits::archive_name_bytes> name{};
        while (entries.size() < whole.number_entry) {
            unz_file_info64 info{};
            unz64_file_pos place{};
            require((entries.empty() ? unzGoToFirstFile : unzGoToNextFile)(handle_.get()) == UNZ_OK &&
                        unzGetCurrentFileInfo64(handle_.get(), &info, name.data(), name.size(), nullptr, 0,
                                                nullptr, 0) == UNZ_OK &&
                        unzGetFilePos64(handle_.get(), &place) == UNZ_OK,
                    damaged);
            check_limit(info.size_filename, name.size(), "bytes in the name of an archive's file");
            entries.push_back({.name = std::string(name.data(), strnlen(name.data(), info.size_filename)),
                               .packed_size = info.compressed_size,
                               .size = info.uncompressed_size,
                               .checksum = std::uint32_t(info.crc),
                               .method = std::uint16_t(info.compression_method),
                               .is_encrypted = (info.flag & 1) != 0,
                               .directory_offset = std::uint64_t(place.pos_in_zip_directory),
                               .number = place.num_of_file});
        }
        return entries;
    }

    std::uint64_t data_offset(const Entry& entry) {
        const std::lock_guard lock(mutex_);
        unz64_file_pos place{};
        place.pos_in_zip_directory = entry.directory_offset;
        place.num_of_file = entry.number;
        constexpr int raw = 1;
        require(unzGoToFilePos64(handle_.get(), &place) == UNZ_OK &&
                    unzOpenCurrentFile2(handle_.get(), nullptr, nullptr, raw) == UNZ_OK,
                "is damaged: its header does not match the archive's list of files");
        const std::uint64_t offset = unzGetCurrentFileZStreamPos64(handle_.get());
        unzCloseCurrentFile(handle_.get());
        return offset;
    }

private:
    struct Close {
        void operator()(void* handle) const { unzClose(handle); }
    };

    void require(bool succeeded, const char* fault) const {
        if (stream_.failure) std::rethrow_exception(stream_.failure);
        if (!succeeded) throw Error(fault);
    }

    ZipStream stream_;
    std::unique_ptr<void, Close> handle_;
    std::mutex mutex_;
};

ZipFile::ZipFile(InputFile file)
    : file_(std::move(file)), directory_(std::make_unique<Directory>(file_)), entries_(directory_->list()) {}

ZipFile::~ZipFile() = default;

std::vector<std::byte> ZipFile::unpack(const Entry& entry, UnpackingBudget& budget) const {
    if (entry.is_encrypted) throw Error("is encrypted; unpack the archive first");
    if (entry.method != zip_stored && entry.method != zip_deflated) {
        throw Error("is packed with " + name_of_zip_method(entry.method) +
                    ", and only Deflate is read; unpack the archive first");
    }
    const std::uint64_t offset = directory_->data_offset(entry);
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
