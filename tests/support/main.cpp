#define CATCH_CONFIG_RUNNER
#include <tbb/global_control.h>

#include "support/catch.hpp"

int main(int argc, char** argv) {
    // Lets tests run more threads than the machine has cores.
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 8);
    return Catch::Session().run(argc, argv);
}
