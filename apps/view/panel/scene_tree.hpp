#pragma once

#include <set>
#include <vector>

#include "view/document.hpp"

namespace tessera::view {

/// Objects, their instances and their models' nodes. Only rows in sight cost time, so it takes any scene.
class SceneTree {
public:
    void run(Document& document);

private:
    struct Row {
        Selection item;
        int depth = 0;
        bool has_children = false;
    };

    void list_rows(const Scene& scene);
    void list_nodes(const Model& model, std::uint32_t object);
    /// Opens the rows above the selection's, and returns that one's item.
    Selection reveal(const Scene& scene, const Selection& selection);
    void run_row(const Row& row, Document& document);

    std::vector<Row> rows_;
    std::set<Selection> toggled_;
    std::optional<Selection> revealed_;
    /// What `rows_` was listed for; none after a row opens or closes.
    std::optional<std::uint64_t> listed_version_;
    /// A lone object starts with its rows open, since they are all there is to see.
    bool starts_open_ = false;

    [[nodiscard]] bool is_open(const Selection& item) const;
    void set_open(const Selection& item, bool open);
};

}  // namespace tessera::view
