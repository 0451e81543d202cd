// xtrain with the components built in, so that it needs no --plugin.
#include <xtrain/experiment/plugins.h>
#include <xtrain/program.h>

int main(int argc, char** argv) { return xtrain::run_program(argc, argv, xtrain_plugin_v1); }
