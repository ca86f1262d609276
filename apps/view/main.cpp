#include <tessera/viewer.hpp>

int main(int argc, char** argv) { return tessera::run_viewer(argc, argv); }
