// Generated hosts must get the same answer with summaries and laziness as by plain execution.
//
// The verdict alone would show little, since a doubt about anything makes clverify compute everything. So plain
// execution also records many results, and the first, lazy attempt must allow each of them to have its true value.
// CLVERIFY_HOST_SEEDS=2000 runs more hosts than the usual few.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "checker/host/executor.h"
#include "tests/checker/host_generator.h"
#include "tests/checker/host_sources.h"

namespace clverify::checker {
namespace {

using FaultsAtLines = std::set<std::pair<Kind, uint32_t>>;

struct HostAttempt final : semantics::Observer {
  void on_access(const semantics::Access& access) override {
    if (access.stored != nullptr && access.memory[access.pointer.object].name == "seen")
      seen.push_back(static_cast<int64_t>(access.stored->bits));
  }

  std::vector<int64_t> seen;  // what the host stored in its variable `seen`
  std::string answer;
  FaultsAtLines found;
  FaultsAtLines doubted;
  bool doubts_everything = false;
  bool was_lazy = false;
};

HostAttempt attempt_host(const std::string& text, bool is_plain) {
  constexpr host::Steps kPlenty = host::Steps{1} << 50;
  const std::shared_ptr<const ir::Module> module = compile_host(text);
  semantics::Context context;
  smt::Solver solver(context.terms, {});
  const HostInputs arguments;
  const Settings settings;
  host::Device device(context, arguments, settings, module.get());
  host::Inputs inputs(context);
  inputs.start({.rest = is_plain ? host::InputChoice::Rest::Scattered : host::InputChoice::Rest::Open});
  host::Session session(context, solver, *module, settings, device, inputs);
  HostAttempt attempt;
  if (is_plain) session.interpreter.observers.push_back(&attempt);
  device.launches.defers = !is_plain;
  device.launches.start([&](host::LaunchReport report) { session.report(std::move(report)); });
  const host::Diligence diligence =
      is_plain ? host::Diligence{kPlenty, kPlenty, UINT64_MAX} : host::Diligence{.is_first = true};
  host::Executor(session, arguments, diligence).run();

  attempt.answer = answer_of(session.evidence.outcome);
  attempt.was_lazy = session.skipped + device.launches.skipped != 0;
  attempt.doubts_everything = !device.launches.prove_deferred().obstacles.empty();
  for (const Finding& finding : session.evidence.outcome.findings) {
    const Diagnostic& found = finding.diagnostic;
    if (found.is_error()) attempt.found.emplace(found.kind, found.labels.front().place.line);
  }
  for (const host::Doubt& doubt : session.evidence.doubts) {
    attempt.doubts_everything |= !doubt.is_fault;
    if (doubt.kind) attempt.doubted.emplace(*doubt.kind, doubt.label.place.line);
  }
  return attempt;
}

// A fault has left later values arbitrary if it is not.
bool is_exact(const HostAttempt& plain) { return !plain.was_lazy && !plain.doubts_everything && plain.doubted.empty(); }

class HostComparison {
 public:
  void compare(unsigned seed) {
    const bool has_inputs = seed % 4 == 3;
    HostGenerator generator(seed, has_inputs);
    const std::string start = generator.start();
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, start));
    compare_results(generator, start);
    compare_verdicts(start + generator.use() + "\n}\n", has_inputs);
  }

  std::map<std::string, unsigned> counts;

 private:
  void compare_results(HostGenerator& generator, const std::string& start) {
    constexpr size_t kResults = 40;
    std::vector<std::string> results;
    std::string recording = start;
    while (results.size() < kResults) recording += "seen = " + results.emplace_back(generator.result()) + ";\n";
    const HostAttempt plain = attempt_host(recording + "}\n", true);
    if (!is_exact(plain) || plain.seen.size() != kResults) return;

    std::string denying = start;
    const auto first_line = static_cast<uint32_t>(std::ranges::count(start, '\n') + 2);
    for (size_t i = 0; i < kResults; ++i) denying += fmt::format("assert({} != {});\n", results[i], plain.seen[i]);
    const HostAttempt lazy = attempt_host(denying + "}\n", false);
    for (const auto& [kind, line] : lazy.found) {
      EXPECT_TRUE(line >= first_line || plain.found.contains({kind, line})) << "a false alarm on line " << line;
    }
    if (lazy.doubts_everything || !lazy.was_lazy) return;
    for (const auto& fault : plain.found) {
      EXPECT_TRUE(lazy.found.contains(fault) || lazy.doubted.contains(fault)) << "a fault on line " << fault.second;
    }
    for (uint32_t i = 0; i < kResults; ++i) {
      const std::pair fault{Kind::Assertion, first_line + i};
      EXPECT_TRUE(lazy.found.contains(fault) || lazy.doubted.contains(fault)) << results[i] << " is " << plain.seen[i];
      ++counts[lazy.found.contains(fault) ? "exact results" : "lazy results"];
    }
    ++counts["hosts whose results were compared"];
  }

  // With inputs, plain execution tries only one choice of them.
  void compare_verdicts(const std::string& text, bool has_inputs) {
    const HostAttempt plain = attempt_host(text, true);
    const bool is_faulty = !plain.found.empty();
    if (!is_faulty && (has_inputs || !is_exact(plain))) return;
    semantics::Context context;
    const Outcome outcome = check_host(context, compile_host(text), {}, {});
    EXPECT_EQ(outcome.verdict(), is_faulty ? Verdict::Defect : Verdict::Verified)
        << text.substr(text.rfind("done:")) << plain.answer << "\n"
        << explanation_of(outcome);
    ++counts[is_faulty ? "defect" : "verified"];
  }
};

TEST(HostLaziness, AgreesWithPlainExecution) {
  const char* const wanted = std::getenv("CLVERIFY_HOST_SEEDS");
  const unsigned hosts = wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : 100;
  HostComparison comparison;
  for (unsigned seed = 0; seed < hosts; ++seed) comparison.compare(seed);
  EXPECT_GT(comparison.counts["hosts whose results were compared"], hosts / 2);
  EXPECT_GT(comparison.counts["lazy results"], 2 * hosts);
  EXPECT_GT(comparison.counts["verified"], hosts / 4);
  EXPECT_GT(comparison.counts["defect"], hosts / 12);
  if (wanted == nullptr) return;
  for (const auto& [what, count] : comparison.counts) fmt::print("{}: {}\n", what, count);
}

}  // namespace
}  // namespace clverify::checker
