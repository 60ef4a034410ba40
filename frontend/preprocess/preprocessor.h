// One translation unit as tokens, with directives obeyed and macros expanded.
#pragma once

#include <vector>

#include "frontend/preprocess/sources.h"
#include "support/deadline.h"
#include "support/diagnostic.h"

namespace clverify::frontend {

// What all the phases of one module's compilation share.
struct Session {
  const Options& options;
  Sources& sources;
  std::vector<Label>& warnings;
  const Deadline& deadline;
};

// How the error ends when C includes a header such as <iostream>.
inline constexpr std::string_view kIsCppHeader = "is a C++ header";

struct Preprocessed {
  std::vector<Token> tokens;  // the last is an End
  // The first system header that we lack, such as `vector`. Including it is harmless as long as nothing uses it.
  std::string skipped_header;
};

Preprocessed preprocess(const SplicedText& unit, Names& names, Dialect dialect, const Session& session);

}  // namespace clverify::frontend
