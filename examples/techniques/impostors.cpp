#include "impostors.hpp"

int main() { return example::save_picture<example::Impostors>("impostors.png"); }
