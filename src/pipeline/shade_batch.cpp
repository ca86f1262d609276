#include "pipeline/shade_batch.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Repeats the last value for a packet's length, so that spare lanes do valid work.
void repeat_last(Buffer<std::int32_t>& values) {
    Int(values[values.size() - 1]).store(values.room_for(lane_count));
}

std::size_t whole_packets(std::size_t count) { return (count + lane_count - 1) / lane_count * lane_count; }

int plane_count(const Program& program) { return ShadeBatch::annotation_plane(program) + max_annotations; }

}  // namespace

void ShadeBatch::begin(const Pass& pass, const TileShape& shape, std::vector<FragmentReport>* reports) {
    pass_ = &pass;
    shape_ = shape;
    reports_ = reports;
    shaded_ = 0;
    clear();
}

void ShadeBatch::clear() {
    primitives_.clear();
    instances_.clear();
    pixels_.clear();
    triangles_.clear();
    first_unshaded_ = 0;
}

void ShadeBatch::reserve(std::size_t count, std::size_t runs) {
    // One extra block keeps the planes out of each other's cache sets, and lets a whole block be loaded at
    // the last pixel.
    const std::size_t needed = whole_packets(pixels_.size() + count) + runs * lane_count + block_pixels;
    plane_size_ = std::max(plane_size_, needed);
}

void ShadeBatch::run(std::uint32_t draw_index, Function function) {
    const std::size_t first = first_unshaded_;
    const std::size_t end = pixels_.size();
    if (first == end) return;
    const Draw& draw = pass_->draws()[draw_index];
    if (first == 0) reserve(0, 0);
    outputs_.resize(std::max(outputs_.size(), plane_size_ * plane_count(*draw.program)));
    table_.resize(draw.program->table_rows);
    for (Buffer<std::int32_t>* values : {&primitives_, &instances_, &pixels_, &triangles_})
        repeat_last(*values);

    if (function == Function::fragment && reports_ != nullptr && draw.program->fragments != nullptr) {
        run_and_report(draw_index, first, end);
    } else {
        run_packets(draw_index, function, first, whole_packets(end));
    }
    if (function == Function::fragment && draw.program->fragments != nullptr) shaded_ += end - first;
    first_unshaded_ = whole_packets(end);
    pixels_.resize(first_unshaded_);
    triangles_.resize(first_unshaded_);
}

void ShadeBatch::fill_columns(const Draw& draw, const Int& primitive, const Int& instance, int column) {
    as_float(primitive).store(&table_[row_primitive].columns[column]);
    as_float(instance).store(&table_[row_instance].columns[column]);
    draw.program->triangles(draw, pass_->projection(), without_facing(primitive), instance, table_.data(),
                            column);
}

// The table holds two packets of triangles. A packet of pixels never spans more than that,
// so when it needs a third, the first can go.
void ShadeBatch::run_packets(std::uint32_t draw_index, Function function, std::size_t first,
                             std::size_t end) {
    const Draw& draw = pass_->draws()[draw_index];
    const bool annotates = function == Function::fragment && pass_->is_annotated(draw_index);
    auto kernel = draw.program->fragments;
    if (function == Function::coverage) kernel = draw.program->coverage;
    if (function == Function::verdicts) kernel = draw.program->verdicts;
    int table_start = triangles_[first];
    int table_end = table_start;
    while (first < end) {
        if (table_end - table_start == 2 * lane_count) {
            for (TableRow& row : table_) Float::load(&row.columns[lane_count]).store(row.columns.data());
            table_start += lane_count;
        }
        fill_columns(draw, Int::load(&primitives_[table_end]), Int::load(&instances_[table_end]),
                     table_end - table_start);
        table_end += lane_count;
        std::size_t ready = first;
        while (ready < end && triangles_[ready + lane_count - 1] < table_end) ready += lane_count;
        PixelRun run{table_.data(),      table_start,      &pixels_[first], &triangles_[first],
                     int(ready - first), &outputs_[first], plane_size_};
        if (kernel != nullptr) kernel(draw, pass_->projection(), run);
        run.outputs += plane_size_ * annotation_plane(*draw.program);
        if (annotates) pass_->annotation()(draw, pass_->projection(), run);
        first = ready;
    }
}

void ShadeBatch::run_and_report(std::uint32_t draw_index, std::size_t first, std::size_t end) {
    const Draw& draw = pass_->draws()[draw_index];
    const Program& program = *draw.program;
    std::vector<float> packet(std::size_t{lane_count} * plane_count(program));
    for (std::size_t i = first; i < end; ++i) {
        const std::int32_t primitive = primitives_[triangles_[i]];
        const std::int32_t instance = instances_[triangles_[i]];
        fill_columns(draw, primitive, instance, 0);
        const auto pixels = Int(pixels_[i]).lanes();
        const auto triangles = Int(0).lanes();
        const PixelRun run{table_.data(), 0,         pixels.data(), triangles.data(), lane_count,
                           packet.data(), lane_count};
        program.fragments(draw, pass_->projection(), run);
        for (int p = 0; p < plane_count(program); ++p)
            outputs_[plane_size_ * p + i] = packet[std::size_t{lane_count} * p];

        FragmentReport report{draw_index, std::size_t(instance), std::size_t(without_facing(primitive)),
                              primitive >= 0, draw.program->varyings(draw, pass_->projection(), run)};
        for (int output = 0; output < draw.program->output_count; ++output) {
            const float* value = planes_of(output) + i;
            glm::dvec4& color = report.outputs.emplace_back(value[0], value[plane_size_],
                                                            value[2 * plane_size_], value[3 * plane_size_]);
            if ((draw.program->integer_outputs >> output & 1) != 0)
                color.x = std::bit_cast<std::int32_t>(value[0]);
        }
        report.discarded = program.discards && plane(kept_plane(program.output_count))[i] == 0;
        if (program.depth_source != DepthSource::triangle)
            report.depth = plane(depth_plane(program.output_count))[i];
        reports_->push_back(std::move(report));
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
