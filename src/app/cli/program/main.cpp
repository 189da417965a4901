#include "app/cli/run.hpp"

int main(int argc, char** argv) { return vulnlore::cli::run_program({argv + 1, argv + argc}); }
