// Prints the instruction set that a user's shaders run in.
#include "every_set.hpp"

#include <iostream>

#include <tessera/error.hpp>

int main() try { std::cout << set_in_use() << '\n'; } catch (const tessera::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
