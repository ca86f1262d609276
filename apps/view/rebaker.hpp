#pragma once

#include "view/document.hpp"
#include "view/notices.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// Bakes a scene's ambient occlusion again, on a thread of its own, after something is hidden, shown or
/// moved.
class Rebaker {
public:
    Rebaker(Document& document, Notices& notices) : document_(document), notices_(notices) {}

    /// Takes in a finished bake, and starts one if that is due.
    void advance();

private:
    Document& document_;
    Notices& notices_;
    bool baking_ = false;
    Worker worker_;
};

}  // namespace tessera::view
