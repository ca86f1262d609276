#pragma once

#include <string>

/// The name of the set that it runs in, or "wrong" if a namespace-scope lane constant is not ready.
std::string set_in_use();
