// COCO's instance segmentation format. A record is the categories, the image, and then its annotations, which
// get their ids when they are joined.
#include <algorithm>

#include "batch/data_sets/formats.hpp"
#include "io/scene/json_text.hpp"

namespace tessera {
namespace {

using scene_format::json_member;
using scene_format::json_number;
using scene_format::json_string;

/// The lengths of the runs outside and inside the mask in turn, column by column.
std::vector<std::int64_t> column_runs(const PixelMask& mask) {
    // A column changes where a row differs from the one above, so only the ends of the rows' runs matter.
    std::vector<std::vector<int>> ends_by_row(mask.height + 1);
    for (const auto& [y, x, length] : mask.runs) {
        for (const int row : {y, y + 1}) ends_by_row[row].insert(ends_by_row[row].end(), {x, x + length});
    }
    std::vector<std::int64_t> changes;
    for (int y = 0; y <= mask.height; ++y) {
        std::vector<int>& ends = ends_by_row[y];
        std::ranges::sort(ends);
        for (std::size_t i = 0; i < ends.size(); i += 2) {
            for (int x = ends[i]; x < ends[i + 1]; ++x) changes.push_back(std::int64_t{x} * mask.height + y);
        }
    }
    std::ranges::sort(changes);

    // A run that leaves one column at the bottom and enters the next at the top is one run.
    std::vector<std::int64_t> runs;
    std::int64_t done = 0;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        if (i + 1 < changes.size() && changes[i] == changes[i + 1]) {
            ++i;
        } else {
            runs.push_back(changes[i] - std::exchange(done, changes[i]));
        }
    }
    if (const std::int64_t rest = std::int64_t{mask.width} * mask.height - done; rest > 0)
        runs.push_back(rest);
    return runs;
}

/// COCO's compressed form. From the fourth on, a length is given less the one two before. Each is signed, and
/// goes five bits to a character, lowest first, with a sixth bit that says whether more follow.
std::string coco_segmentation(const PixelMask& mask) {
    const std::vector<std::int64_t> runs = column_runs(mask);
    std::string counts;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        std::int64_t rest = i > 2 ? runs[i] - runs[i - 2] : runs[i];
        for (bool has_more = true; has_more;) {
            const std::int64_t bits = rest & 0x1f;
            rest >>= 5;
            has_more = rest != ((bits & 0x10) != 0 ? -1 : 0);
            counts += char('0' + bits + (has_more ? 0x20 : 0));
        }
    }
    return line_object({json_member("size", line_of_integers({mask.height, mask.width})),
                        json_member("counts", json_string(counts))});
}

std::string coco_box(const Rect& box) { return line_of_integers({box.x, box.y, box.width, box.height}); }

std::string coco_annotation(const InstanceAnnotation& instance, std::size_t frame) {
    return line_object({json_member("image_id", std::to_string(frame)),
                        json_member("category_id", std::to_string(instance.category)),
                        json_member("iscrowd", "0"),
                        json_member("area", std::to_string(instance.visible.area())),
                        json_member("bbox", coco_box(instance.visible.box())),
                        json_member("instance_id", std::to_string(instance.id)),
                        json_member("visible_fraction", json_number(instance.visible_fraction())),
                        json_member("whole_bbox", coco_box(instance.whole_box)),
                        json_member("model_to_camera", line_of_rows(instance.model_to_camera)),
                        json_member("segmentation", coco_segmentation(instance.visible)),
                        json_member("whole_segmentation", coco_segmentation(instance.whole))});
}

Record coco_record(const FrameContent& content, const std::string& picture) {
    std::vector<std::string> categories;
    for (const auto& [id, category] : content.categories) {
        categories.push_back(line_object({json_member("id", std::to_string(id)),
                                          json_member("name", json_string(category.name)),
                                          json_member("supercategory", json_string("object"))}));
    }
    const Scene& scene = *content.frame.scene;
    Record record{line_list(categories), line_object({json_member("id", std::to_string(content.number)),
                                                      json_member("file_name", json_string(picture)),
                                                      json_member("width", std::to_string(scene.width)),
                                                      json_member("height", std::to_string(scene.height))})};
    for (const InstanceAnnotation& instance : content.frame.annotations) {
        std::ignore = content.category_of(instance);
        // A detector cannot learn from what does not show, and COCO has no way to say so.
        if (!instance.visible.runs.empty()) record.push_back(coco_annotation(instance, content.number));
    }
    return record;
}

class CocoBuilder final : public IndexBuilder {
public:
    [[nodiscard]] std::size_t least_lines() const override { return 2; }

    void add(std::size_t /*frame*/, const Record& record) override {
        categories_ = record[0];
        append_line(images_, record[1]);
        for (const std::string& annotation : std::span(record).subspan(2))
            append_line(annotations_,
                        line_object({json_member("id", std::to_string(++last_id_)), members_of(annotation)}));
    }

    std::vector<std::string> finish() override {
        annotations_.insert(0, R"({"info": {"description": "Rendered by Tessera"}, "licenses": [],)"
                               "\n" +
                                   json_member("categories", categories_) + ",\n" +
                                   json_member("images", '[' + images_ + "\n]") + ",\n" +
                                   json_member("annotations", "["));
        std::vector<std::string> texts;
        texts.push_back(std::move(annotations_.append("\n]}\n")));
        return texts;
    }

private:
    std::string categories_, images_, annotations_;
    std::size_t last_id_ = 0;
};

}  // namespace

void add_coco_files(const Batch& batch, OutputFiles& outputs) {
    const std::string& name = batch.data_set.coco;
    if (name.empty()) return;
    outputs.needs_annotations = true;
    const NamePattern index(name), pictures = outputs.pictures_for(name);
    const auto encode = [=](const FrameContent& content) {
        return bytes_of_record(
            coco_record(content, path_from_index(content.name_of(index), content.name_of(pictures))));
    };
    outputs.add_index({name}, OutputKind::coco, name + ".frames", encode,
                      [] { return std::make_unique<CocoBuilder>(); });
}

}  // namespace tessera
