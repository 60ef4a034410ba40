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

// The last token is an End.
std::vector<Token> preprocess(const SplicedText& unit, Names& names, Dialect dialect, const Session& session);

}  // namespace clverify::frontend
