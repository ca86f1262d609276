// Every sample of a pass has an 8-bit stencil value, which draws can test and change as they do in OpenGL.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace tessera {

/// How the reference must compare with the stored value: `less` passes where reference < stored.
/// The bits are: less, equal, greater.
enum class StencilTest : std::uint8_t {
    never = 0,
    less = 1,
    equal = 2,
    less_or_equal = 3,
    greater = 4,
    not_equal = 5,
    greater_or_equal = 6,
    always = 7,
};

enum class StencilOp : std::uint8_t {
    keep,
    zero,
    replace,    ///< With the reference.
    invert,     ///< Every bit.
    increment,  ///< Stops at 255.
    decrement,  ///< Stops at 0.
    increment_wrap,
    decrement_wrap,
};

/// The default passes everywhere and changes nothing.
struct Stencil {
    StencilTest test = StencilTest::always;
    std::uint8_t reference = 0;
    /// What happens to the value where both tests pass; where the stencil test passes but the depth test
    /// fails; and where the stencil test fails.
    StencilOp pass = StencilOp::keep;
    StencilOp depth_fail = StencilOp::keep;
    StencilOp fail = StencilOp::keep;
    /// The bits that the test compares, and those that an operation may change.
    std::uint8_t read_mask = 0xff;
    std::uint8_t write_mask = 0xff;

    friend bool operator==(const Stencil&, const Stencil&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
