#pragma once

#include <atomic>
#include <memory>

#include "view/stand_in.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// The first picture decodes only the texels that it shows. This decodes the rest in the background, and
/// offers small drafts meanwhile, so that the picture need not pause when the view moves.
class TexturePreloader {
public:
    ~TexturePreloader() { *cancelled_ = true; }

    /// Gives up on any earlier stage.
    void start(const Stage& stage);
    /// Null except while textures are being decoded.
    [[nodiscard]] const std::shared_ptr<const DraftTextures>& drafts();

private:
    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>();
    std::shared_ptr<const DraftTextures> drafts_;
    Worker worker_;
};

}  // namespace tessera::view
