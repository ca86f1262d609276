#include "io/gltf/buffers.hpp"

#include <string>

#include <meshoptimizer.h>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/gltf/uri.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

Extension meshopt_of(const tinygltf::BufferView& view) {
    return {view.extensions, "EXT_meshopt_compression"};
}

struct BufferRange {
    std::size_t buffer;
    std::size_t offset;
    std::size_t length;
};

/// A compressed view's own range is only a fallback for other readers, and often has no data.
BufferRange stored_range(const tinygltf::BufferView& view) {
    const Extension meshopt = meshopt_of(view);
    if (!meshopt) return {std::size_t(view.buffer), view.byteOffset, view.byteLength};
    return {std::size_t(meshopt["buffer"].integer_or(0)), std::size_t(meshopt["byteOffset"].integer_or(0)),
            std::size_t(meshopt["byteLength"].integer_or(0))};
}

/// meshoptimizer asserts these conditions rather than checking them.
bool is_valid_meshopt_layout(const std::string& mode, const std::string& filter, std::size_t count,
                             std::size_t stride) {
    if (mode == "TRIANGLES" || mode == "INDICES") {
        return filter == "NONE" && (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
    }
    if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > 256) return false;
    if (filter == "OCTAHEDRAL") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

std::vector<std::byte> decompress_meshopt(const Extension& meshopt, std::span<const std::byte> stored,
                                          Budget& budget) {
    const std::string mode = meshopt["mode"].text_or("");
    const std::string filter = meshopt["filter"].text_or("NONE");
    const auto count = std::size_t(meshopt["count"].integer_or(0));
    const auto stride = std::size_t(meshopt["byteStride"].integer_or(0));
    if (!is_valid_meshopt_layout(mode, filter, count, stride)) {
        throw Error("meshopt mode " + in_quotes(mode) + " with filter " + in_quotes(filter) +
                    " cannot hold " + std::to_string(count) + " elements of " + std::to_string(stride) +
                    " bytes");
    }
    std::vector<std::byte> bytes = budget.allocate<std::byte>(count * stride);
    const auto decode = mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer
                        : mode == "TRIANGLES"
                            ? static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexBuffer)
                            : static_cast<decltype(&meshopt_decodeVertexBuffer)>(meshopt_decodeIndexSequence);
    if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(stored.data()),
               stored.size()) != 0) {
        throw Error("its meshopt-compressed data is damaged");
    }
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    return bytes;
}

}  // namespace

Buffers::Buffers(const Document& document, Budget& budget, LoadContext& context)
    : document_(document), budget_(budget), decompressed_(document.json.bufferViews.size()) {
    std::vector<std::optional<std::span<const std::byte>>> buffers(document.buffers.size());
    for (const tinygltf::BufferView& view : document.json.bufferViews) {
        const BufferRange range = stored_range(view);
        std::optional<std::span<const std::byte>>& buffer = buffers[range.buffer];
        if (!buffer)
            buffer = within("buffer", range.buffer, [&] { return load_buffer(range.buffer, context); });
        if (range.offset + range.length > buffer->size()) {
            throw Error("buffer view " + std::to_string(stored_.size()) + " ends at byte " +
                        std::to_string(range.offset + range.length) + ", past the " +
                        std::to_string(buffer->size()) + " bytes of buffer " + std::to_string(range.buffer));
        }
        stored_.push_back(buffer->subspan(range.offset, range.length));
    }
}

std::span<const std::byte> Buffers::load_buffer(std::size_t index, LoadContext& context) {
    const BufferEntry& entry = document_.buffers[index];
    std::span<const std::byte> bytes;
    std::string source = "its data";
    if (entry.uri.empty()) {
        if (index != 0 || !document_.binary_chunk)
            throw Error("its data is missing: it has no URI and no GLB binary chunk");
        bytes = *document_.binary_chunk;
    } else if (is_data_uri(entry.uri)) {
        bytes = std::as_bytes(std::span(embedded_.emplace_back(decode_data_uri(entry.uri))));
    } else {
        const auto [file, is_new] = files_.try_emplace(resolve_uri(entry.uri, context));
        if (is_new) {
            file->second = context.read(file->first);
            budget_.count_input(file->second.size());
        }
        bytes = file->second;
        source = in_quotes(entry.uri);
    }
    if (bytes.size() >= entry.length) return bytes.first(entry.length);
    if (const std::string_view format = foreign_format(as_text(bytes)); !format.empty()) {
        throw Error(source + " is " + std::string(format));
    }
    throw Error(source + " is truncated: it has " + std::to_string(bytes.size()) + " bytes of " +
                std::to_string(entry.length));
}

std::span<const std::byte> Buffers::view(int index) {
    const Extension meshopt = meshopt_of(document_.json.bufferViews[index]);
    if (!meshopt) return stored_[index];
    return within("buffer view", index, [&] {
        return decompressed_[index].get([&] { return decompress_meshopt(meshopt, stored_[index], budget_); });
    });
}

}  // namespace tessera::gltf
