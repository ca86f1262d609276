#include "mirror.hpp"

int main() { return example::save_picture<example::Mirror>("mirror.png"); }
