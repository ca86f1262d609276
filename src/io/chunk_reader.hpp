// Reading a heavy file on all threads, with only a few pieces of it in memory at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tessera/error.hpp>

#include "io/input_file.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// Thrown by a ChunkReader's `parse` about a place in its text. The reader adds that line's number.
class LineError : public Error {
public:
    LineError(const char* at, const std::string& cause) : Error(cause), place(at) {}

    const char* place;
};

/// As parse_number, for a word of a chunk. Throws LineError if it is not a number.
double require_number(std::string_view word);

/// Cuts a file into chunks, parses them side by side, and joins the results in the file's order.
/// The cuts depend only on the file, and a broken file gives its first error whatever the threads do.
class ChunkReader {
public:
    /// The next bytes of the file.
    struct Window {
        std::string_view bytes;
        bool reaches_end = false;
    };
    /// How many bytes of the window make the next chunk: 0 asks for a larger window, and nothing stops.
    using Length = std::optional<std::size_t>;

    /// Reading counts as the first half of the context's progress.
    ChunkReader(const InputFile& file, std::uint64_t offset, std::size_t chunk_bytes, LoadContext& context)
        : file_(file), offset_(offset), chunk_bytes_(chunk_bytes), context_(context) {}

    /// Calls cut(window, chunk), parse(bytes, chunk) and join(chunk) for each chunk, of which only `parse`
    /// runs on several at once. Chunk objects are used again, so that their memory is.
    /// A further call goes on from where this one stopped.
    template <class Chunk, class Cut, class Parse, class Join>
    void read(const Cut& cut, const Parse& parse, const Join& join) {
        std::vector<Chunk> chunks(slot_count());
        run([&](const Window& window, std::size_t slot) { return Length(cut(window, chunks[slot])); },
            [&](std::string_view bytes, std::size_t slot) { parse(bytes, chunks[slot]); },
            [&](std::size_t slot) { join(chunks[slot]); });
    }

    /// Where the next chunk begins. Only `cut` may ask while a read is under way.
    [[nodiscard]] std::uint64_t offset() const { return offset_; }

private:
    static std::size_t slot_count();
    void run(const std::function<Length(const Window&, std::size_t)>& cut,
             const std::function<void(std::string_view, std::size_t)>& parse,
             const std::function<void(std::size_t)>& join);

    const InputFile& file_;
    std::uint64_t offset_;
    std::size_t chunk_bytes_;
    LoadContext& context_;
};

}  // namespace tessera
