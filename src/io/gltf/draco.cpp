#include "io/gltf/draco.hpp"

#include <stdexcept>
#include <string>
#include <utility>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace tessera::gltf {
namespace {

[[noreturn]] void refuse_draco(const std::string& cause) {
    throw Error("its Draco data is damaged (" + cause + ")");
}

/// Draco allocates whatever a stream claims to hold, so the claim is read and paid for first.
void pay_for_draco_stream(draco::DecoderBuffer stream, Budget& budget) {
    // About what the decoder keeps for each vertex and each triangle.
    constexpr std::size_t bytes_per_element = 48;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok()) refuse_draco("it has no header");
    if (header.encoder_type != draco::TRIANGULAR_MESH) throw Error("its Draco data is not a triangle mesh");
    if (header.version_major != 2 || header.version_minor != 2) {
        throw Error("its Draco data is version " + std::to_string(header.version_major) + "." +
                    std::to_string(header.version_minor) + "; glTF uses version 2.2");
    }
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata)) {
        refuse_draco("in its metadata");
    }
    std::uint8_t traversal = 0;
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !stream.Decode(&traversal))
        refuse_draco("it ends early");
    // The numbers of vertices and of triangles, in an order that depends on the method.
    for (int i = 0; i < 2; ++i) {
        std::uint32_t count = 0;
        if (!draco::DecodeVarint(&count, &stream)) refuse_draco("it ends early");
        budget.spend(count, bytes_per_element);
    }
}

ComponentType component_type_of(draco::DataType type) {
    switch (type) {
        case draco::DT_INT8: return ComponentType::int8;
        case draco::DT_UINT8: return ComponentType::uint8;
        case draco::DT_INT16: return ComponentType::int16;
        case draco::DT_UINT16: return ComponentType::uint16;
        case draco::DT_INT32: return ComponentType::int32;
        case draco::DT_UINT32: return ComponentType::uint32;
        case draco::DT_FLOAT32: return ComponentType::float32;
        default: refuse_draco("an attribute has a type that glTF lacks");
    }
}

}  // namespace

DracoMesh::DracoMesh(std::span<const std::byte> compressed, Budget& budget) : budget_(budget) {
    draco::DecoderBuffer stream;
    stream.Init(reinterpret_cast<const char*>(compressed.data()), compressed.size());
    try {
        pay_for_draco_stream(stream, budget);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&stream);
        if (!decoded.ok()) refuse_draco(decoded.status().error_msg_string());
        mesh_ = std::move(decoded).value();
    } catch (const std::length_error&) {
        refuse_draco("it claims an impossible size");
    }
}

DracoMesh::~DracoMesh() = default;

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> indices = budget_.allocate<std::uint32_t>(std::size_t{mesh_->num_faces()} * 3);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] = mesh_->face(draco::FaceIndex(std::uint32_t(i / 3)))[i % 3].value();
    }
    return indices;
}

Elements DracoMesh::attribute(int id, bool normalized) {
    const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(std::uint32_t(id));
    if (attribute == nullptr) refuse_draco("it has no attribute " + std::to_string(id));
    const std::size_t count = mesh_->num_points();
    const auto stride = std::size_t(attribute->byte_stride());
    const ComponentType component_type = component_type_of(attribute->data_type());
    const bool maps_every_point = attribute->is_mapping_identity() || attribute->indices_map_size() >= count;

    std::vector<std::byte>& bytes = attributes_.emplace_back(budget_.allocate<std::byte>(count * stride));
    for (std::uint32_t point = 0; point < count; ++point) {
        if (!maps_every_point ||
            attribute->mapped_index(draco::PointIndex(point)).value() >= attribute->size()) {
            refuse_draco("a vertex has no value");
        }
        attribute->GetMappedValue(draco::PointIndex(point), bytes.data() + point * stride);
    }
    return {bytes.data(), count, stride, component_type, std::size_t(attribute->num_components()),
            normalized};
}

}  // namespace tessera::gltf
