// Printing a report in the format that was asked for.
#pragma once

#include <string_view>

#include "report/formats.h"

namespace clverify::cli {

bool is_terminal(int descriptor);   // one that understands escape codes
bool wants_colour(int descriptor);  // a terminal, and no NO_COLOR

void print_report(const report::Report& report, std::string_view format, report::TextStyle style);

// A failure of the whole run: as text on standard error, or as a report in another format. Returns the exit status.
int print_failure(const Label& error, std::string_view format);

}  // namespace clverify::cli
