#include "cli/record.h"

#include <fmt/format.h>

#include <cstring>
#include <memory>

#include "device/record/record.h"
#include "support/error.h"

namespace clverify::cli {

Command record_command() {
  const auto trace = std::make_shared<std::string>();
  const auto run = [trace](const Operands& operands) {
    if (trace->empty() || operands.after_dashes.empty() || !operands.words.empty()) {
      throw InputError({}, "the form is `clverify record -o TRACE -- COMMAND...`");
    }
    const device::Recording recording = device::record(operands.after_dashes, *trace);
    if (recording.signal != 0) {
      fmt::print(stderr, "clverify: the command was ended by a signal ({}); the trace has its calls until then\n",
                 strsignal(recording.signal));
    }
    fmt::print(stderr, "clverify: recorded; verify it with `clverify {}`\n", *trace);
    return recording.exit_status;
  };
  return {"record",
          "-o TRACE -- COMMAND...",
          "Run a program in any language, and save its OpenCL calls for `clverify TRACE`.",
          {{"-o,--output", "FILE", "The trace to write", [trace](const std::string& value) { *trace = value; }}},
          run};
}

}  // namespace clverify::cli
