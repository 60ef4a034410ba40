#include <cstdio>
#include <cstdlib>

#include "cli/command.h"

int main(int argc, char** argv) {
  const int status = clverify::cli::run_command_line({argv + 1, argv + argc});
  std::fflush(nullptr);
  std::_Exit(status);  // the libraries' destructors would only cost time
}
