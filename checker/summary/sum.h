// Terms as sums of multiples of other terms, seen through changes of width that lose nothing.
#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>

#include "checker/summary/summary.h"
#include "smt/interval.h"

namespace clverify::checker::summary {

struct Sum {
  boost::container::flat_map<smt::Term, int64_t> weights;  // of I64 terms, read as signed; none is 0
  int64_t constant = 0;

  // Equal to the term modulo 2^width, where `width` is at most the term's own.
  static Sum of(smt::Terms& terms, smt::Term term, unsigned width);
  static Sum difference(smt::Terms& terms, smt::Term a, smt::Term b);  // modulo their width

  // Equal to the term as a mathematical integer, if its range shows that.
  static std::optional<Sum> exactly(smt::Terms& terms, smt::Term term, bool is_signed);

  void add(const Sum& other, int64_t factor, unsigned width = 64);
  smt::Interval interval(const smt::Terms& terms) const;
  uint64_t stride() const;  // the greatest common divisor of the weights
  smt::Term to_term(smt::Terms& terms, unsigned width) const;

  bool operator==(const Sum&) const = default;
};

Address address_at(smt::Terms& terms, smt::Term offset);
Address displaced(smt::Terms& terms, Address address, int64_t bytes);

// Whether the address is a multiple of `size`, which is a power of two.
bool is_aligned(const Address& address, uint64_t size);

// Whether two stretches of bytes share one. Offsets wrap.
smt::Term overlap(smt::Terms& terms, const Address& a, smt::Term a_size, const Address& b, smt::Term b_size);

}  // namespace clverify::checker::summary
