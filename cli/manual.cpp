#include "cli/manual.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/files.h"
#include "report/report.h"
#include "report/version.h"

namespace clverify::cli {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
.B clverify
proves that an OpenCL program is right for every schedule and every input that is left open,
or runs one concrete launch that fails.
What it checks depends on the paths:
.TP
.I kernel.cl host.c
The host program from
.BR main ,
and each launch that it makes.
.TP
.I kernel.cl
Each kernel, for the launch that the options give, or else for every launch.
.TP
.I folder
Each kernel of each .cl file in it.
.TP
.I program.cvl
A C program that uses $spawn, $wait and $barrier.
.TP
.I trace
The calls that
.B clverify record
captured.
)";

constexpr std::string_view kClosingSections = R"(.PP
The comment
.B // clverify: allow(KIND) reason
on a finding's line, or the line above, suppresses it.
.SH EXIT STATUS
.TP
.B 0
verified; conditional, which is proved under printed preconditions; or accepted, if nothing was to be proved.
.TP
.B 1
defect: an error that a concrete run confirmed.
.TP
.B 2
error: bad usage or input.
.TP
.B 3
inconclusive: neither proved nor refuted.
.SH FILES
.TP
.I .clverify.toml
Defines, include folders, launches, hosts and exclusions for the files in and below its folder.
.TP
.I $XDG_CACHE_HOME/clverify
Stored results, by default under ~/.cache. The folder may be deleted at any time.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
)";

std::string roff(const std::string& text) {
  return "\\&" + boost::replace_all_copy(boost::replace_all_copy(text, "\\", "\\e"), "-", "\\-");
}

std::string usage_roff(const Command& command) {
  return fmt::format("\\fBclverify{}{}\\fR {}{}\n", command.name.empty() ? "" : " ", command.name,
                     command.options.empty() ? "" : "[options] ", roff(command.operands));
}

std::string option_roff(const Option& option) {
  return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(boost::replace_all_copy(option.names, ",", ", ")),
                     roff(option.value_name), roff(option.help));
}

std::string manual_page() {
  const std::vector<Command> commands = all_commands();
  std::string page = fmt::format(
      ".TH CLVERIFY 1 \"\" \"clverify {}\"\n.SH NAME\nclverify \\- formal verifier for OpenCL kernels and hosts\n"
      ".SH SYNOPSIS\n.nf\n",
      report::kVersion);
  for (const Command& command : commands) page += usage_roff(command);
  page += fmt::format(".fi\n{}.SH OPTIONS\n", kDescription);
  for (const Command& command : commands) {
    if (!command.name.empty()) page += fmt::format(".SS clverify {}\n{}\n", command.name, roff(command.summary));
    for (const Option& option : command.options) page += option_roff(option);
  }
  page += ".SH FINDINGS\n";
  for (size_t index = 0; index < kKindCount; ++index) {
    const auto kind = static_cast<Kind>(index);
    page += fmt::format(".TP\n.B {}\n{}{}\n", roff(std::string(name_of(kind))), report::description_of(kind),
                        is_warning(kind) ? " This is a warning." : "");
  }
  return page.append(kClosingSections);
}

}  // namespace

Command manual_command() {
  return {"manual", "", "Print the manual page, for `man -l -`.", {}, [](const Operands& /*operands*/) {
            write_output(manual_page());
            return 0;
          }};
}

}  // namespace clverify::cli
