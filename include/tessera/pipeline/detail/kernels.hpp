// The loops that a shader's functions are inlined into. Everything else in the pipeline is compiled once.
#pragma once

#include <tessera/pipeline/outputs.hpp>
#include <tessera/pipeline/shader.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail::inline TESSERA_ISA {

/// Writes one corner's varyings in the form that Fragment reads.
struct CornerWriter {
    TableRow* row;
    int column;
    int corner;

    TESSERA_INLINE void smooth(Float value) {
        if (corner > 0) value -= Float::load(&row->columns[column]);
        value.store(&row[corner].columns[column]);
        row += 3;
    }
    TESSERA_INLINE void dual(Float value, Float /*dx*/, Float /*dy*/) { smooth(value); }
    template <class Lanes>
    TESSERA_INLINE void flat(Lanes value) {
        if (corner == 0) as_float(value).store(&row->columns[column]);
        ++row;
    }
};

struct FirstLaneReader {
    std::vector<double> values;

    void smooth(Float value) { values.push_back(value[0]); }
    void dual(Float value, Float /*dx*/, Float /*dy*/) { smooth(value); }
    void flat(Float value) { smooth(value); }
    void flat(Int value) { values.push_back(value[0]); }
};

template <class S>
struct Kernels {
    using Varyings = typename S::Varyings;

    static const S& shader_of(const Draw& draw) { return *static_cast<const S*>(draw.shader); }

    /// The varyings go unused here, so the compiler drops the work behind them.
    [[gnu::flatten]] static void positions(const Draw& draw, const Projection& projection,
                                           std::size_t instance, const Meshlet& meshlet,
                                           MeshletVertices& out) {
        const Meshlets& meshlets = draw.mesh->meshlets();
        const Affine transform = Affine::from(draw.instances.transform(instance));
        for (int i = 0; i < meshlet.vertex_count; i += lane_count) {
            const std::size_t at = meshlet.first_vertex + i;
            const std::int32_t* indices = &meshlets.layout->vertices[at];
            const Vec3 position =
                meshlets.positions[0] == nullptr
                    ? gather_positions(*draw.mesh, indices)
                    : Vec3(Float::load(&meshlets.positions[0][at]), Float::load(&meshlets.positions[1][at]),
                           Float::load(&meshlets.positions[2][at]));
            const Vertex in(Vertex::Purpose::position, draw, projection, transform, instance,
                            Int::load(indices), position);
            Varyings unused;
            const Vec4 screen = projection.to_screen(shader_of(draw).vertex(in, unused));
            screen.x.store(&out.x[i]);
            screen.y.store(&out.y[i]);
            screen.z.store(&out.z[i]);
            screen.w.store(&out.w[i]);
        }
    }

    [[gnu::flatten]] static void triangles(const Draw& draw, const Projection& projection,
                                           const Int& primitive, const Int& instance, TableRow* table,
                                           int column) {
        const std::array<Int, 3> indices = gather_corners(*draw.mesh, primitive);
        const Affine transform = gather_transforms(draw.instances, instance);
        Vec3 facet;
        if (draw.mesh->is_faceted()) facet = facet_normals(*draw.mesh, indices);
        std::array<Vec4, 3> screen;
        [[maybe_unused]] std::array<Varyings, 3> corners;
        const auto write = [&](Varyings & varyings, int corner) __attribute__((always_inline)) {
            CornerWriter writer{table + row_varyings, column, corner};
            visit_varying(varyings, writer);
        };
#pragma GCC unroll 1
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3 position = gather_floats(draw.mesh->positions().data(), indices[corner] * 3).xyz();
            Varyings out{};
            screen[corner] = projection.to_screen(shader_of(draw).vertex(
                Vertex(Vertex::Purpose::varyings, draw, projection, transform, instance, indices[corner],
                       position, draw.mesh->is_faceted() ? &facet : nullptr),
                out));
            if constexpr (HasTriangleFunction<S>) {
                corners[corner] = out;
            } else {
                write(out, corner);
            }
        }
        if constexpr (HasTriangleFunction<S>) {
            shader_of(draw).per_triangle(corners);
            for (int corner = 0; corner < 3; ++corner) write(corners[corner], corner);
        }
        store_planes(screen, draw.mesh->topology(), table, column);
    }

    template <int OutputCount, bool StoresColors>
    [[gnu::flatten]] static void fragments(const Draw& draw, const Projection& projection,
                                           const PixelRun& run) {
        for (int i = 0; i < run.count; i += lane_count) {
            Varyings values;
            with_outputs(
                shader_of(draw).fragment(Fragment<Varyings>(draw, projection, run, i, values)),
                [&](const auto&... outputs) __attribute__((always_inline)) {
                    OutputWriter<StoresColors> write{run.outputs + i, run.plane_size, OutputCount};
                    (write(outputs), ...);
                });
        }
    }

    [[gnu::flatten]] static void coverage(const Draw& draw, const Projection& projection,
                                          const PixelRun& run) {
        for (int i = 0; i < run.count; i += lane_count) {
            Varyings values;
            select(shader_of(draw).coverage(Fragment<Varyings>(draw, projection, run, i, values)), 1.0f, 0.0f)
                .store(run.outputs + i);
        }
    }

    [[gnu::cold]] static std::vector<std::vector<double>> varyings(const Draw& draw,
                                                                   const Projection& projection,
                                                                   const PixelRun& run) {
        Varyings values;
        const Fragment<Varyings> interpolating(draw, projection, run, 0, values);
        const auto numbers = [](auto& member) {
            FirstLaneReader reader;
            visit_varying(member, reader);
            return reader.values;
        };
        return with_members(
            values, [&](auto&... members) { return std::vector<std::vector<double>>{numbers(members)...}; });
    }

    static constexpr Program make_program() {
        Program program{};
        program.positions = &positions;
        program.triangles = &triangles;
        program.varyings = &varyings;
        program.table_rows = row_varyings + 3 * int(sizeof(Varyings) / sizeof(Float));
        if constexpr (HasFragmentFunction<S>) {
            using Result =
                decltype(std::declval<const S>().fragment(std::declval<const Fragment<Varyings>&>()));
            using Types = decltype(with_outputs(std::declval<Result>(), NameOutputTypes()));
            program.fragments = &fragments<Types::count, true>;
            program.output_count = Types::count;
            program.integer_outputs = Types::integer_bits;
            program.optional_outputs = OptionalOutputs<Result>;
            program.discards = Types::discards;
            program.depth_source = Types::depth_source;
            if constexpr (Types::discards || Types::depth_source != DepthSource::triangle)
                program.verdicts = &fragments<Types::count, false>;
        }
        if constexpr (HasCoverageFunction<S>) program.coverage = &coverage;
        return program;
    }
};

/// It reads only those rows of the table that every shader has.
template <class Function>
[[gnu::flatten]] void annotation_kernel(const void* function, const Draw& draw, const Projection& projection,
                                        const PixelRun& run) {
    for (int i = 0; i < run.count; i += lane_count) {
        NoVaryings none;
        with_outputs(
            (*static_cast<const Function*>(function))(Fragment<NoVaryings>(draw, projection, run, i, none)),
            [&](const auto&... outputs) __attribute__((always_inline)) {
                std::size_t plane = 0;
                (as_color(outputs).x.store(run.outputs + i + plane++ * run.plane_size), ...);
            });
    }
}

template <class S>
inline constexpr Program program_of = Kernels<S>::make_program();

}  // namespace tessera::detail::inline TESSERA_ISA
#pragma GCC visibility pop
