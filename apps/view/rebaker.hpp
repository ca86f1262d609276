#pragma once

#include "view/document.hpp"
#include "view/notices.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// Bakes a scene's ambient occlusion again, on a thread of its own, after something is hidden or shown.
class Rebaker {
public:
    Rebaker(Document& document, Notices& notices) : document_(document), notices_(notices) {}

    /// Says that the document's occlusion suits what it shows, as after loading.
    void mark_current() { baked_version_ = document_.content_version(); }
    /// Takes in a finished bake, and starts one if that is due.
    void advance();

private:
    Document& document_;
    Notices& notices_;
    std::uint64_t baked_version_ = 0;
    bool baking_ = false;
    Worker worker_;
};

}  // namespace tessera::view
