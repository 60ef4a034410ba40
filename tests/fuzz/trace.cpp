// Reads a trace and verifies it, which also feeds arbitrary calls to the model of the API.
#include "checker/host/check_host.h"
#include "cli/worker.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clverify;
  static const fuzz::Scratch kScratch;
  cli::enlarge_stack();
  semantics::Context context(Deadline::after(std::chrono::milliseconds(500)));
  try {
    checker::check_trace(context, kScratch.write("run.trace", fuzz::text_of(data, size)), {}, {});
  } catch (const LocatedError&) {
  } catch (const OutOfTime&) {
  }
  return 0;
}
