#include "view/panel/scene_tree.hpp"

#include <algorithm>

#include <tessera/scene/ids.hpp>

#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

std::string row_label(const Scene& scene, const Selection& item) {
    const Object& object = scene.objects[item.object];
    if (item.node) return name_of_node(*object.model, *item.node);
    if (item.instance) return "instance #" + std::to_string(*item.instance);
    return object.instances ? name_of(object) + " × " + std::to_string(object.instances->size())
                            : name_of(object);
}

bool is_row_of(const Selection& item, const std::optional<Selection>& selection) {
    if (!selection || item.object != selection->object) return false;
    if (item.node) return item.node == selection->node;
    return item.instance ? item.instance == selection->instance : !selection->instance && !selection->node;
}

}  // namespace

bool SceneTree::is_open(const Selection& item) const { return toggled_.contains(item) != starts_open_; }

void SceneTree::set_open(const Selection& item, bool open) {
    if (open == is_open(item)) return;
    if (toggled_.erase(item) == 0) toggled_.insert(item);
    listed_version_.reset();
}

void SceneTree::run(Document& document) {
    const Scene& scene = document.scene;
    starts_open_ = scene.objects.size() == 1;
    std::optional<Selection> to_show;
    if (std::exchange(revealed_, document.selection()) != document.selection() && revealed_)
        to_show = reveal(scene, *revealed_);
    if (std::exchange(listed_version_, document.content_version()) != document.content_version())
        list_rows(scene);

    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    const float row_height = ImGui::GetTextLineHeightWithSpacing();
    // Where the rows above leave little room, the tab scrolls.
    const float least_height = row_height * float(std::min<std::size_t>(rows_.size(), 6));
    ImGui::BeginChild("rows", {0, std::max(ImGui::GetContentRegionAvail().y, least_height)});
    if (const auto found = to_show ? std::ranges::find(rows_, *to_show, &Row::item) : rows_.end();
        found != rows_.end()) {
        ImGui::SetScrollY(
            std::max(0.0f, float(found - rows_.begin()) * row_height - ImGui::GetWindowHeight() / 2));
    }
    ImGuiListClipper clipper;
    clipper.Begin(int(rows_.size()), row_height);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            run_row(rows_[i], document);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
}

Selection SceneTree::reveal(const Scene& scene, const Selection& selection) {
    if (selection.instance || selection.node) set_open({selection.object}, true);
    if (selection.instance || !selection.node) return {selection.object, selection.instance};
    const std::vector<Node>& nodes = scene.objects[selection.object].model->nodes;
    for (auto above = nodes[*selection.node].parent; above; above = nodes[*above].parent) {
        set_open({selection.object, {}, std::uint32_t(*above)}, true);
    }
    return {selection.object, {}, selection.node};
}

void SceneTree::list_rows(const Scene& scene) {
    rows_.clear();
    for (std::uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        const bool has_nodes = object.model->nodes.size() > 1;
        rows_.push_back({{index}, 0, has_nodes || object.instances});
        if (!is_open({index})) continue;
        if (has_nodes) list_nodes(*object.model, index);
        for (std::uint32_t i = 0; object.instances && i < object.instances->size(); ++i)
            rows_.push_back({{index, i}, 1});
    }
}

void SceneTree::list_nodes(const Model& model, std::uint32_t object) {
    // Depth first, on a stack of its own: a skeleton can be deeper than the call stack.
    std::vector<std::vector<std::uint32_t>> children(model.nodes.size());
    std::vector<std::pair<std::uint32_t, int>> stack;
    for (auto node = std::uint32_t(model.nodes.size()); node-- > 0;) {
        if (const auto parent = model.nodes[node].parent) {
            children[*parent].push_back(node);
        } else {
            stack.emplace_back(node, 1);
        }
    }
    while (!stack.empty()) {
        const auto [node, depth] = stack.back();
        stack.pop_back();
        rows_.push_back({{object, {}, node}, depth, !children[node].empty()});
        if (!is_open(rows_.back().item)) continue;
        for (const std::uint32_t child : children[node]) stack.emplace_back(child, depth + 1);
    }
}

void SceneTree::run_row(const Row& row, Document& document) {
    const float size = ImGui::GetFontSize();
    constexpr int deepest_indent = 10;
    const float indent = float(std::min(row.depth, deepest_indent) * int(size * 0.7f));
    ImGui::SetCursorPosX(indent);
    if (row.has_children) {
        ImGui::PushStyleColor(ImGuiCol_Button, 0);
        if (ImGui::ArrowButton("open", is_open(row.item) ? ImGuiDir_Down : ImGuiDir_Right))
            set_open(row.item, !is_open(row.item));
        ImGui::PopStyleColor();
        ImGui::SameLine();
    }
    ImGui::SetCursorPosX(indent + size + 4);
    if (bool visible = row.item.is_visible(document.scene); ImGui::Checkbox("##visible", &visible)) {
        row.item.set_visible(document.scene, visible);
        document.edited(Edit::content);
    }
    ImGui::SameLine();
    if (list_item(row_label(document.scene, row.item), is_row_of(row.item, document.selection()))) {
        document.select(revealed_ = row.item);
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        document.frame_selection();
}

}  // namespace tessera::view
