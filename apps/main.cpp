#include "xtrain/program.h"

int main(int argc, char** argv) { return xtrain::run_program(argc, argv); }
