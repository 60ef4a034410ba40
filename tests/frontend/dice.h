// Seeded choices for generated programs.
#pragma once

#include <random>
#include <span>
#include <string>
#include <string_view>

namespace clverify::frontend {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  uint64_t bits() { return below(4) == 0 ? below(5) - 2 : engine_() >> (below(8) * 8); }

  std::string among(std::span<const std::string_view> choices) { return std::string(choices[below(choices.size())]); }
  std::string among(std::initializer_list<std::string_view> choices) {
    return among(std::span(choices.begin(), choices.size()));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace clverify::frontend
