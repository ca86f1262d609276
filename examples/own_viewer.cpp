// tessera-view, with a shading model of our own in its menus and in the scenes that it opens and saves.
#include <tessera/viewer.hpp>

#include "oren_nayar.hpp"

int main(int argc, char** argv) { return tessera::run_viewer(argc, argv, {example::OrenNayar{}}); }
