#include "io/gltf/buffers.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <tbb/task_arena.h>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/gltf/meshopt.hpp"
#include "io/gltf/uri.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

struct BufferRange {
    std::size_t buffer;
    std::size_t offset;
    std::size_t length;

    [[nodiscard]] std::size_t end() const { return offset + length; }
};

/// A compressed view's own range is only a fallback for other readers, and often has no data.
BufferRange stored_range(Value view) {
    const Value range = meshopt_of(view) ? meshopt_of(view) : view;
    return {range["buffer"].amount(), range["byteOffset"].amount(), range["byteLength"].amount()};
}

}  // namespace

Buffers::Buffers(const Document& document, Budget& budget, LoadContext& context)
    : document_(document),
      budget_(budget),
      buffers_(document["buffers"].size()),
      stored_(document["bufferViews"].size()),
      was_read_(stored_.size()),
      kept_(stored_.size()),
      decompressed_(stored_.size()) {
    for (std::size_t view = 0; view < stored_.size(); ++view) {
        const BufferRange range = stored_range(document["bufferViews"][view]);
        std::optional<FilePiece>& buffer = buffers_[range.buffer];
        if (!buffer)
            buffer = within("buffer", range.buffer, [&] { return open_buffer(range.buffer, context); });
        if (range.end() > buffer->size()) {
            throw Error("buffer view " + std::to_string(view) + " ends at byte " +
                        std::to_string(range.end()) + ", past the " + std::to_string(buffer->size()) +
                        " bytes of buffer " + std::to_string(range.buffer));
        }
    }
    read_views();
}

FilePiece Buffers::open_buffer(std::size_t index, LoadContext& context) {
    const std::string_view uri = document_["buffers"][index]["uri"].text_or("");
    const std::size_t length = document_["buffers"][index]["byteLength"].amount();
    const bool is_embedded = uri.empty() || is_data_uri(uri);
    const FilePiece data = [&] {
        if (uri.empty() && (index != 0 || !document_.binary_chunk))
            throw Error("its data is missing: it has no URI and no GLB binary chunk");
        if (is_embedded) return uri.empty() ? *document_.binary_chunk : FilePiece(decode_data_uri(uri));
        const std::filesystem::path path = resolve_uri(uri, context);
        if (!files_.contains(path))
            budget_.count_input(files_.emplace(path, FilePiece(context.open(path))).first->second.size());
        return files_.at(path);
    }();
    if (data.size() >= length) return data.part(0, length);

    const std::string source = is_embedded ? "its data" : in_quotes(uri);
    constexpr std::size_t signature_bytes = 1024;
    if (const std::string_view format = foreign_format(as_text(data.part(0, signature_bytes).read().bytes));
        !format.empty()) {
        throw Error(source + " is " + std::string(format));
    }
    throw Error(source + " is truncated: it has " + std::to_string(data.size()) + " bytes of " +
                std::to_string(length));
}

/// Images are read when they are decoded. The large view of a single accessor is held only while that is
/// unpacked, and so is gone by the time that its mesh is built.
std::vector<bool> Buffers::views_read_later() const {
    constexpr std::size_t large = 1 << 20;
    std::vector<int> accessor_counts(stored_.size());
    for (const Value accessor : document_["accessors"].items()) {
        if (accessor["bufferView"]) ++accessor_counts[accessor["bufferView"].index()];
    }
    std::vector<bool> later(stored_.size());
    std::size_t bytes = 0;
    for (std::size_t view = 0; view < later.size(); ++view) {
        const std::size_t length = stored_range(document_["bufferViews"][view]).length;
        later[view] = accessor_counts[view] == 1 && length >= large;
        if (later[view]) bytes += length;
    }
    budget_.foresee(bytes);  // Views may overlap.
    for (const Value image : document_["images"].items()) {
        if (image["bufferView"]) later[image["bufferView"].index()] = true;
    }
    return later;
}

/// Views that touch, or nearly, are read together, so that a file of many small ones takes few reads.
void Buffers::read_views() {
    constexpr std::size_t widest_gap = 4096;
    const std::vector<bool> is_read_later = views_read_later();
    std::vector<std::pair<BufferRange, std::size_t>> views;
    for (std::size_t view = 0; view < stored_.size(); ++view) {
        if (!is_read_later[view]) views.emplace_back(stored_range(document_["bufferViews"][view]), view);
    }
    std::ranges::sort(views, {},
                      [](const auto& view) { return std::pair(view.first.buffer, view.first.offset); });

    std::vector<BufferRange> runs;
    std::vector<std::size_t> run_of_view;
    for (const auto& [range, view] : views) {
        if (runs.empty() || runs.back().buffer != range.buffer ||
            runs.back().end() + widest_gap < range.offset)
            runs.push_back(range);
        runs.back().length = std::max(runs.back().end(), range.end()) - runs.back().offset;
        run_of_view.push_back(runs.size() - 1);
    }
    read_.resize(runs.size());
    run_jobs(runs.size(), [&](std::size_t run) {
        read_[run] = buffers_[runs[run].buffer]->part(runs[run].offset, runs[run].length).read();
    });
    for (std::size_t i = 0; i < views.size(); ++i) {
        const auto& [range, view] = views[i];
        stored_[view] =
            read_[run_of_view[i]].bytes.subspan(range.offset - runs[run_of_view[i]].offset, range.length);
    }
}

FilePiece Buffers::piece_of(int view) const {
    const BufferRange range = stored_range(document_["bufferViews"][view]);
    return buffers_[range.buffer]->part(range.offset, range.length);
}

SharedBytes Buffers::view(int index) {
    const auto stored = [&]() -> SharedBytes {
        if (stored_[index]) return {nullptr, *stored_[index]};
        // While it reads, this thread must not take up a task that waits for a lock which it holds.
        const auto read = [&] {
            return tbb::this_task_arena::isolate([&] { return piece_of(index).read(); });
        };
        if (!was_read_[index].exchange(true)) return read();
        return kept_[index].get([&] {
            budget_.spend(piece_of(index).size(), 1);
            return read();
        });
    };
    return within("buffer view", index, [&]() -> SharedBytes {
        const Value meshopt = meshopt_of(document_["bufferViews"][index]);
        if (!meshopt) return stored();
        return {nullptr, decompressed_[index].get(
                             [&] { return decompress_meshopt(meshopt, stored().bytes, budget_); })};
    });
}

}  // namespace tessera::gltf
