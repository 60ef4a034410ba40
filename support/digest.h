// 128-bit digests, which stand for whole states in a search. Two states that shared one would be taken for the same,
// and a proof would miss one of them; among 2^32 states, the chance of that is about 2^-65. A sum of digests is a
// digest of their multiset.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clverify {

using Digest = __uint128_t;

// Each part is a number, an enumerator or a Digest. For a given start, each round is a bijection of the part.
template <class... Parts>
constexpr Digest digest_of(Parts... parts) {
  constexpr Digest kFirstOdd = Digest{0x9E3779B97F4A7C15} << 64 | 0xF39CC0605CEDC835;
  constexpr Digest kSecondOdd = Digest{0xBF58476D1CE4E5B9} << 64 | 0x94D049BB133111EB;
  Digest digest = kSecondOdd;
  const auto absorb = [&](Digest part) {
    digest = (digest + part) * kFirstOdd;
    digest = (digest ^ digest >> 64) * kSecondOdd;
    digest = (digest ^ digest >> 61) * kFirstOdd;
    digest ^= digest >> 64;
  };
  (absorb(static_cast<Digest>(parts)), ...);
  return digest;
}

// For hash tables whose keys are digests.
struct LowBits {
  size_t operator()(Digest digest) const { return static_cast<size_t>(digest); }
};

}  // namespace clverify
