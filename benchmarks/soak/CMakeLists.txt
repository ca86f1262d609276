tessera_add_program(tessera_soak tessera-soak main.cpp)
