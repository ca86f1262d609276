// The parts of the shader kernels that are the same for every shader.
#include <string>

#include <tessera/error.hpp>
#include <tessera/pipeline/detail/kernels.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void store_rows(const Vec3& values, TableRow* rows, int column) {
    values.x.store(&rows[0].columns[column]);
    values.y.store(&rows[1].columns[column]);
    values.z.store(&rows[2].columns[column]);
}

}  // namespace

Vec4 gather_floats(const void* array, Int first_word) noexcept { return gather_vec4(array, first_word); }

Vec3 gather_positions(const Mesh& mesh, const std::int32_t* indices) noexcept {
    return gather_floats(mesh.positions().data(), Int::load(indices) * 3).xyz();
}

Affine gather_transforms(const InstanceList& instances, Int index) noexcept {
    if (const int first = index[0]; all(index == first)) return Affine::from(instances.transform(first));
    const Int word = index * int(instances.stride / 4);
    const auto column = [&](int i) { return gather_floats(&instances.transform(0)[i], word).xyz(); };
    return {column(0), column(1), column(2), column(3)};
}

std::array<Int, 3> gather_corners(const Mesh& mesh, Int primitive) {
    const int corners = int(mesh.topology());
    const auto words = simd::gather4(mesh.indices().data(), primitive * corners);
    return {words[0], words[corners / 2], words[corners - 1]};
}

Vec3 facet_normals(const Mesh& mesh, const std::array<Int, 3>& indices) {
    const auto corner = [&](int i) { return gather_floats(mesh.positions().data(), indices[i] * 3).xyz(); };
    // Scaled to a largest component of 1, so that the products of very short or long edges stay in range.
    const auto rescaled = [](const Vec3& v) { return v * (1 / max(max(abs(v.x), abs(v.y)), abs(v.z))); };
    const Vec3 apex = corner(0);
    const Vec3 area = cross(rescaled(corner(1) - apex), rescaled(corner(2) - apex));
    return select(dot(area, area) > 0, normalize(area), Vec3(0, 1, 0));
}

[[gnu::flatten]] void store_planes(const std::array<Vec4, 3>& corners, Topology topology, TableRow* table,
                                   int column) {
    // Measured from the farthest corner and scaled by its w, the planes keep their precision
    // for tiny triangles and for those that reach the horizon.
    Vec4 farthest = select(corners[1].w > corners[0].w, corners[1], corners[0]);
    farthest = select(corners[2].w > farthest.w, corners[2], farthest);
    const Float scale = 1 / farthest.w;
    const Vec2 reference = clamp(farthest.xy() * scale, -max_image_size / 2, max_image_size / 2);
    reference.x.store(&table[row_reference].columns[column]);
    reference.y.store(&table[row_reference + 1].columns[column]);
    const auto relative = [&](const Vec4& corner) {
        return Vec3(fma(reference, -corner.w, corner.xy()), corner.w) * scale;
    };
    const Vec3 a = relative(corners[0]);
    const Vec3 b = relative(corners[1]);

    Vec3 weight1(0);
    Vec3 weight2(0);
    Vec3 sum(0, 0, 1);
    if (topology == Topology::triangles) {
        const Vec3 c = relative(corners[2]);
        weight1 = cross(c, a);
        weight2 = cross(a, b);
        sum = cross(b - a, c - a);
    } else if (topology == Topology::lines) {
        // A third corner infinitely far to the side makes values constant across the line.
        const Vec3 aside(cross(a, b).xy(), 0);
        weight1 = cross(aside, a);
        sum = cross(b - a, aside);
    }
    store_rows(weight1, table + row_weight1, column);
    store_rows(weight2, table + row_weight2, column);
    store_rows(sum, table + row_weight_sum, column);
    for (int corner = 0; corner < 3; ++corner) {
        CornerWriter writer{table + row_z, column, corner};
        writer.smooth(corners[corner].z);
        writer.smooth(corners[corner].w);
    }
}

void throw_missing_attribute(const char* owner) {
    throw Error(std::string("a shader reads a struct that was not given with the ") + owner + " it draws");
}

}  // namespace tessera::detail::inline TESSERA_ISA
