#pragma once

#include <concepts>
#include <functional>
#include <utility>

#include <tessera/simd/instruction_set.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Holds any `void function(Pass&, const Context&)`, as std::function would. A Pass differs from one
/// instruction set to another and a scene does not, so this also remembers the set that the function was
/// compiled for.
template <class Context>
class PassFunction {
public:
    PassFunction() = default;
    template <std::invocable<Pass&, const Context&> Function>
    PassFunction(Function function)
        : function_([own = std::move(function)](void* pass, const Context& context) mutable {
              own(*static_cast<Pass*>(pass), context);
          }),
          instruction_set_(compiled_instruction_set) {}

    explicit operator bool() const { return bool(function_); }
    [[nodiscard]] InstructionSet instruction_set() const { return instruction_set_; }
    void operator()(std::same_as<Pass> auto& pass, const Context& context) const {
        function_(&pass, context);
    }

private:
    std::function<void(void* pass, const Context& context)> function_;
    InstructionSet instruction_set_{};
};

}  // namespace tessera
#pragma GCC visibility pop
