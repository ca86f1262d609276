#include "io/gltf/meshopt.hpp"

#include <string>

#include <meshoptimizer.h>

#include "io/gltf/meshopt_attributes.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

/// meshoptimizer asserts these conditions rather than checking them.
bool is_valid_meshopt_layout(std::string_view mode, std::string_view filter, std::size_t count,
                             std::size_t stride) {
    if (mode == "TRIANGLES" || mode == "INDICES") {
        return filter == "NONE" && (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0);
    }
    if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > 256) return false;
    if (filter == "OCTAHEDRAL" || filter == "COLOR") return stride <= 8;
    if (filter == "QUATERNION") return stride == 8;
    return filter == "NONE" || filter == "EXPONENTIAL";
}

bool decode_meshopt(std::string_view mode, std::span<const std::uint8_t> stream, std::size_t stride,
                    std::span<std::byte> out) {
    const std::size_t count = out.size() / stride;
    if (mode == "TRIANGLES")
        return meshopt_decodeIndexBuffer(out.data(), count, stride, stream.data(), stream.size()) == 0;
    if (mode == "INDICES")
        return meshopt_decodeIndexSequence(out.data(), count, stride, stream.data(), stream.size()) == 0;
    if (!stream.empty() && stream[0] == attributes_version_1)
        return decode_attributes_version_1(stream, stride, out);
    return meshopt_decodeVertexBuffer(out.data(), count, stride, stream.data(), stream.size()) == 0;
}

}  // namespace

Value meshopt_of(Value view) {
    const Value ratified = view.extension("KHR_meshopt_compression");
    return ratified ? ratified : view.extension("EXT_meshopt_compression");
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
    if (!decode_meshopt(mode, {reinterpret_cast<const std::uint8_t*>(stored.data()), stored.size()}, stride,
                        bytes))
        throw Error("its meshopt-compressed data is damaged");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    if (filter == "COLOR") decode_color_filter(bytes, stride);
    return bytes;
}

}  // namespace tessera::gltf
