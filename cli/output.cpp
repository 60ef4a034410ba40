#include "cli/output.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "cli/command.h"
#include "cli/files.h"
#include "support/error.h"

namespace clverify::cli {

bool is_terminal(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

bool wants_colour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  return is_terminal(descriptor) && (refusal == nullptr || *refusal == '\0');
}

void print_report(const report::Report& report, std::string_view format, report::TextStyle style) {
  write_output(format == "json"    ? report::to_json(report)
               : format == "sarif" ? report::to_sarif(report)
               : format == "html"  ? report::to_html(report)
                                   : report::to_text(report, style));
}

int print_failure(const Label& error, std::string_view format) {
  report::Report report;
  report.add_error(error);
  const auto print_as_text = [&] {
    std::fputs(report::to_text(report, {.has_colour = wants_colour(STDERR_FILENO), .has_summary = false}).c_str(),
               stderr);
  };
  if (format != "json" && format != "sarif" && format != "html") {
    print_as_text();
    return kExitError;
  }
  try {
    print_report(report, format, {});
  } catch (const InputError&) {
    print_as_text();
  }
  return kExitError;
}

}  // namespace clverify::cli
