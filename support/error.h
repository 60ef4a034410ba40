// The ways in which work stops early, by whose fault it is.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "support/source.h"

namespace clverify {

class LocatedError : public std::runtime_error {
 public:
  LocatedError(Place place, const std::string& cause) : std::runtime_error(cause), place_(std::move(place)) {}
  const Place& place() const { return place_; }

 private:
  Place place_;
};

// The user's input is wrong. The verdict is `error`.
struct InputError : LocatedError {
  using LocatedError::LocatedError;
};

// The input may be fine, but it needs something that clverify lacks. The verdict is `inconclusive`.
struct Unsupported : LocatedError {
  using LocatedError::LocatedError;
};

// The deadline has passed. The verdict is `inconclusive`.
struct OutOfTime : std::runtime_error {
  OutOfTime() : std::runtime_error("the time limit ran out") {}
};

// Our own mistake: throws std::logic_error. No input may lead here.
[[noreturn]] void broken_invariant(std::string_view reason);

}  // namespace clverify
