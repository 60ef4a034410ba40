// Source text made fit to show.
#pragma once

#include <string>
#include <string_view>

#include "support/source.h"

namespace clverify::report {

// Valid UTF-8 without control characters but line ends, so that no source can drive a terminal. A tab is four blanks.
std::string printable(std::string_view text);

// The characters in `text`. A byte that is not UTF-8 counts as one.
size_t count_characters(std::string_view text);

// A place's line in three printable parts. A long line is cut down to what is near the place.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

Excerpt excerpt_of(const Place& place);

}  // namespace clverify::report
