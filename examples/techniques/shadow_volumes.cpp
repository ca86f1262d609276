#include "shadow_volumes.hpp"

int main() { return example::save_picture<example::ShadowVolumes>("shadow_volumes.png"); }
