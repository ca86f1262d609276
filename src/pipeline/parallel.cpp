#include <tessera/pipeline/parallel.hpp>

#include "loops.hpp"

namespace tessera {

void for_each_in_parallel(int first, int end, const std::function<void(int index)>& work) {
    loops::parallel_for(first, end, work);
}

}  // namespace tessera
