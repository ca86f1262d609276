#pragma once

#include "view/session.hpp"

namespace tessera::view {

/// What the last frame cost, stage by stage.
class Timings {
public:
    void run(const Session& session);

private:
    /// Changes a few times a second at most, so that the numbers can be read.
    std::shared_ptr<const Picture> shown_;
    Time next_change_;
};

}  // namespace tessera::view
