// The report as people and programs read it. Every format is valid UTF-8, whatever the sources hold.
#pragma once

#include <string>

#include "report/report.h"

namespace clverify::report {

struct TextStyle {
  bool has_colour = false;
  bool is_verbose = false;  // what was proved and assumed of each kernel, even if there are several
  bool shows_schedules = false;
  bool has_summary = true;
};

std::string to_text(const Report& report, TextStyle style = {});
std::string to_json(const Report& report);
std::string to_sarif(const Report& report);
std::string to_html(const Report& report);

// What `clverify replay` prints.
std::string to_text(const Diagnostic& diagnostic, const device::Replay& replay);
std::string to_json(const Diagnostic& diagnostic, const device::Replay& replay);

}  // namespace clverify::report
