// An edit after which the kernel was proved.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clverify::checker {

// Whole lines, without their ends.
struct Hunk {
  uint32_t line = 1;  // of the first removed one, or the one before which the added ones go
  std::vector<std::string> removed;
  std::vector<std::string> added;

  auto operator<=>(const Hunk&) const = default;
};

struct Fix {
  std::string description;  // "add a barrier"
  std::string file;
  std::vector<Hunk> hunks;      // in order
  bool is_conditional = false;  // the proof needs inferred preconditions
};

}  // namespace clverify::checker
