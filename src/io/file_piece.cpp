#include "io/file_piece.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <tessera/error.hpp>

#include "image/huge_pages.hpp"
#include "io/parallel.hpp"

namespace tessera {

FilePiece::FilePiece(std::vector<std::byte> bytes)
    : memory_(std::make_shared<const std::vector<std::byte>>(std::move(bytes))), length_(memory_->size()) {}

FilePiece::FilePiece(const InputFile& file, std::uint64_t offset, std::uint64_t length)
    : path_(file.path()), file_size_(file.size()), offset_(offset), length_(length) {
    if (!path_.empty()) return;
    std::string unused;
    const std::span bytes = std::as_bytes(std::span(file.read(offset, length, unused)));
    *this = FilePiece({bytes.begin(), bytes.end()});
}

FilePiece FilePiece::part(std::uint64_t offset, std::uint64_t length) const {
    FilePiece part = *this;
    offset = std::min(offset, length_);
    part.offset_ += offset;
    part.length_ = std::min(length, length_ - offset);
    return part;
}

SharedBytes FilePiece::read() const {
    if (memory_) return {memory_, std::span(*memory_).subspan(offset_, length_)};
    const InputFile file(path_);
    if (file.size() != file_size_)
        throw Error(ErrorKind::bad_file, "the file has changed since it was opened");
    // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would fill it with zeros first
    std::shared_ptr<std::byte[]> memory = std::make_unique_for_overwrite<std::byte[]>(length_);
    const std::span bytes(memory.get(), length_);
    prefer_huge_pages(bytes.data(), bytes.size());
    constexpr std::size_t step = 32 << 20;
    run_jobs((length_ + step - 1) / step, [&](std::size_t index) {
        const std::size_t first = index * step;
        file.read_from_disk(offset_ + first, bytes.subspan(first, std::min(step, bytes.size() - first)));
    });
    return {std::move(memory), bytes};
}

}  // namespace tessera
