// Reads a witness, and does all that a replay does without a device.
#include "checker/outcome/json.h"
#include "cli/worker.h"
#include "device/replay/driver.h"
#include "device/replay/instrument.h"
#include "report/formats.h"
#include "tests/fuzz/target.h"

namespace clverify::fuzz {
namespace {

void prepare_replay(const checker::Finding& finding) {
  report::to_text(finding.diagnostic, device::Replay());
  report::to_json(finding.diagnostic, device::Replay());
  if (!finding.witness.launch) return;
  const device::Scene scene(finding.witness);
  device::instrument(scene, device::Sites(scene.kernel()), scene.lay_out({.fills_zeroes = true}, device::Demand()));
  for (const checker::Actor& actor : finding.witness.actors) scene.name_of(scene.member_for(actor.work_item));
  if (scene.watched() == 0) return;
  scene.describe(scene.watched(), finding.witness.actors[0].size);
  scene.number_type_at(scene.watched());
}

}  // namespace
}  // namespace clverify::fuzz

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clverify;
  static const fuzz::Scratch kScratch;
  cli::enlarge_stack();
  try {
    fuzz::prepare_replay(checker::read_witness_file(kScratch.write("witness.json", fuzz::text_of(data, size))));
  } catch (const LocatedError&) {
  } catch (const device::Unavailable&) {
  }
  return 0;
}
