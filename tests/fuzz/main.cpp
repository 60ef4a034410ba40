// Without libFuzzer, a target only runs the files that it is given.
#include <iostream>
#include <span>

#include "support/source.h"
#include "tests/fuzz/target.h"

int main(int argc, char** argv) {
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::cerr << path << '\n';
    const std::string input = clverify::read_file(path);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(input.data()), input.size());
  }
}
