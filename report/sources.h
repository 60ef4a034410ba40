// The source around a finding, for what shows more than the finding's own lines.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "checker/outcome/outcome.h"

namespace clverify::report {

class Sources {
 public:
  // A trace's sources exist only in the witness, and a host's only on disk. Null for clverify's own headers.
  const SourceFile* find(const checker::Finding& finding, const std::string& name);

 private:
  std::map<std::string, std::shared_ptr<const SourceFile>> files_;
};

struct DiffLine {
  char sign = ' ';      // or '-' or '+'; '@' stands for lines that are left out
  uint32_t number = 0;  // before the fix; 0 for a new line
  std::string text;
};

// A finding's fix, with a line of context around each change.
std::vector<DiffLine> diff_of(const checker::Finding& finding);

// "add a barrier; the kernel is then proved"
std::string heading_of(const checker::Fix& fix);

}  // namespace clverify::report
