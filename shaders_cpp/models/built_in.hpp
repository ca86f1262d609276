// What a built-in model's file includes. The file ends with
//
//     template const detail::LaneModel& detail::built_in<Phong>();
//
// and ../built_in_models.cpp has one line for it.
#pragma once

#include <tessera/shaders/lighting.hpp>

namespace tessera::detail::inline TESSERA_ISA {

template <class Model>
const LaneModel& built_in() {
    static const HeldModel<Model> model{Model()};
    return model;
}

}  // namespace tessera::detail::inline TESSERA_ISA
