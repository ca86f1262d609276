#include "io/gltf/buffers.hpp"

#include <algorithm>
#include <string>

#include <meshoptimizer.h>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/gltf/uri.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

Value meshopt_of(Value view) { return view.extension("EXT_meshopt_compression"); }

struct BufferRange {
    std::size_t buffer;
    std::size_t offset;
    std::size_t length;
};

/// A compressed view's own range is only a fallback for other readers, and often has no data.
BufferRange stored_range(Value view) {
    const Value range = meshopt_of(view) ? meshopt_of(view) : view;
    return {range["buffer"].amount(), range["byteOffset"].amount(), range["byteLength"].amount()};
}

/// meshoptimizer asserts these conditions rather than checking them.
bool is_valid_meshopt_layout(std::string_view mode, std::string_view filter, std::size_t count,
                             std::size_t stride) {
    if (mode == "TRIANGLES" || mode == "INDICES") {
        return filter == "NONE" && (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
    }
    if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > 256) return false;
    if (filter == "OCTAHEDRAL") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

std::vector<std::byte> decompress_meshopt(Value meshopt, std::span<const std::byte> stored, Budget& budget) {
    const std::string_view mode = meshopt["mode"].text_or("");
    const std::string_view filter = meshopt["filter"].text_or("NONE");
    const std::size_t count = meshopt["count"].amount();
    const std::size_t stride = meshopt["byteStride"].amount();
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
    : document_(document), budget_(budget), decompressed_(document["bufferViews"].size()) {
    for (const Value buffer : document["buffers"].items())
        longest_buffer_ = std::max(longest_buffer_, buffer["byteLength"].amount());
    std::vector<std::optional<std::span<const std::byte>>> buffers(document["buffers"].size());
    for (const Value view : document["bufferViews"].items()) {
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
    const std::string_view uri = document_["buffers"][index]["uri"].text_or("");
    const std::size_t length = document_["buffers"][index]["byteLength"].amount();
    std::span<const std::byte> bytes;
    std::string source = "its data";
    if (uri.empty()) {
        if (index != 0 || !document_.binary_chunk)
            throw Error("its data is missing: it has no URI and no GLB binary chunk");
        bytes = *document_.binary_chunk;
    } else if (is_data_uri(uri)) {
        bytes = embedded_.emplace_back(decode_data_uri(uri));
    } else {
        const auto [file, is_new] = files_.try_emplace(resolve_uri(uri, context));
        if (is_new) {
            file->second = context.read(
                file->first, [&](std::span<const std::byte>, std::uint64_t) { return longest_buffer_; });
            budget_.count_input(file->second.size());
        }
        bytes = file->second;
        source = in_quotes(uri);
    }
    if (bytes.size() >= length) return bytes.first(length);
    if (const std::string_view format = foreign_format(as_text(bytes)); !format.empty()) {
        throw Error(source + " is " + std::string(format));
    }
    throw Error(source + " is truncated: it has " + std::to_string(bytes.size()) + " bytes of " +
                std::to_string(length));
}

std::span<const std::byte> Buffers::view(int index) {
    const Value meshopt = meshopt_of(document_["bufferViews"][index]);
    if (!meshopt) return stored_[index];
    return within("buffer view", index, [&] {
        return decompressed_[index].get([&] { return decompress_meshopt(meshopt, stored_[index], budget_); });
    });
}

}  // namespace tessera::gltf
