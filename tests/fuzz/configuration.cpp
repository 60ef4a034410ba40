// Reads a .clverify.toml, a baseline, a compilation database or a device profile, as the input's first line says.
#include "cli/inputs.h"
#include "models/opencl/device.h"
#include "report/baseline.h"
#include "support/error.h"
#include "tests/fuzz/target.h"

namespace clverify::fuzz {
namespace {

// A worker relies on the settings of its task being valid.
void plan_tasks(const cli::InputOptions& options, const Scratch& scratch) {
  const cli::Operands files{{scratch.write("k.cl", ""), scratch.write("host.c", "")}};
  for (const cli::Operands& operands : {files, cli::Operands{{scratch.folder}}}) {
    for (const cli::Task& task : cli::gather_inputs(options, operands).tasks) cli::target_of(task.settings);
  }
}

void read_configuration(const NamedText& file) {
  static const Scratch kScratch;
  const std::filesystem::path path = kScratch.write("input", file.text);
  if (file.name == "baseline") {
    report::Baseline::read(path).text();
  } else if (file.name == "profile") {
    models::opencl::Device::read_profile(path);
  } else if (file.name == "commands") {
    plan_tasks({.ignores_config = true, .compile_commands = path}, kScratch);
  } else {
    plan_tasks({.config = path}, kScratch);
  }
}

}  // namespace
}  // namespace clverify::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return clverify::fuzz::try_named_text(clverify::fuzz::read_configuration, data, size);
}
