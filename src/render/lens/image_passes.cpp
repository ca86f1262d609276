#include "render/lens/image_passes.hpp"

#include "render/frame_renderer.hpp"
#include "simd/built_sets.hpp"

namespace tessera::detail {

ImagePasses& ImagePassesForStage::operator()(const Stage& stage) {
    const InstructionSet set = set_to_draw(stage);
    if (!passes_ || set != set_)
        passes_ = with_instruction_set(set, []<InstructionSet Set>() { return make_image_passes<Set>(); });
    set_ = set;
    return *passes_;
}

}  // namespace tessera::detail
