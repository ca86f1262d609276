#pragma once

#include <functional>

#pragma GCC visibility push(default)
namespace tessera {

/// Calls work(index) for each index from `first` up to `end`, on the threads of the caller's TBB arena: for
/// the steps of an effect that are not passes. It is never cut short by a cancelled task, and what `work`
/// throws comes out here.
void for_each_in_parallel(int first, int end, const std::function<void(int index)>& work);

}  // namespace tessera
#pragma GCC visibility pop
