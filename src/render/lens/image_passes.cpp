#include "render/lens/image_passes.hpp"

#include <tessera/simd/cpu.hpp>

#include "render/frame_renderer.hpp"
#include "simd/built_sets.hpp"

namespace tessera::detail {

ImagePasses& ImagePassesForStage::operator()(const Stage& stage) { return of_set(set_to_draw(stage)); }

ImagePasses& ImagePassesForStage::any() { return passes_ ? *passes_ : of_set(best_instruction_set()); }

ImagePasses& ImagePassesForStage::of_set(InstructionSet set) {
    if (!passes_ || set != set_)
        passes_ = with_instruction_set(set, []<InstructionSet Set>() { return make_image_passes<Set>(); });
    set_ = set;
    return *passes_;
}

}  // namespace tessera::detail
