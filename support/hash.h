// Well-mixed 64-bit hashes of a few numbers, as noise. They are too short to tell states apart: see digest.h.
#pragma once

#include <cstdint>

namespace clverify {

// The finaliser of SplitMix64: each bit of the input affects every bit of the result.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

template <class... Numbers>
constexpr uint64_t hash_of(Numbers... numbers) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
  ((hash = scramble((hash + kOdd) * kOdd + static_cast<uint64_t>(numbers))), ...);
  return hash;
}

}  // namespace clverify
