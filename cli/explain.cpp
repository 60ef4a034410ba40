#include "cli/explain.h"

#include <fmt/core.h>

#include <sstream>

#include "cli/files.h"
#include "report/report.h"
#include "support/error.h"

namespace clverify::cli {
namespace {

constexpr std::string_view kFindingsPage =
#include "cli/findings.md.inc"
    ;

// As plain text: code is indented instead of fenced.
std::string explanation_of(Kind kind) {
  const std::string_view rest = kFindingsPage.substr(kFindingsPage.find(fmt::format("## {}\n", name_of(kind))) + 3);
  std::istringstream section(std::string(rest.substr(0, rest.find("\n## "))));
  std::string text;
  bool is_code = false;
  for (std::string line; std::getline(section, line);) {
    if (line.starts_with("```")) {
      is_code = !is_code;
    } else {
      text += (is_code && !line.empty() ? "    " : "") + line + "\n";
    }
  }
  return text;
}

int explain(const Operands& operands) {
  std::string text;
  for (const std::string& word : operands.words) {
    const std::optional<Kind> kind = kind_named(word);
    if (!kind) throw InputError({}, fmt::format("`{}` is no kind of finding; `clverify explain` lists them", word));
    text += explanation_of(*kind);
  }
  for (size_t index = 0; index < kKindCount && operands.words.empty(); ++index) {
    const auto kind = static_cast<Kind>(index);
    text += fmt::format("{:<21}{}\n", name_of(kind), report::description_of(kind));
  }
  write_output(text);
  return 0;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "[KIND]",
          "Explain a kind of finding, with a small example and its cure; or list the kinds.",
          {},
          explain};
}

}  // namespace clverify::cli
