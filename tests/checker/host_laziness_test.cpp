// Generated hosts must get the same answer with summaries and laziness as by plain execution.
#include <gtest/gtest.h>

#include <random>

#include "checker/host/executor.h"
#include "tests/checker/host_sources.h"

namespace clverify::checker {
namespace {

class HostGenerator {
 public:
  HostGenerator(unsigned seed, bool has_inputs) : random_(seed), has_inputs_(has_inputs) {}

  std::string host() {
    std::string text = "enum { W = 96, N = W * W };\nint g, s, a[N], b[N], t[4];\nint main(void) {\n";
    text += "int i, j, x = 0, y = 1; BUILD(a[i] = b[i] + n & 3;);\n";
    for (int count = 2 + below(3); count > 0; --count) text += expand(loop()) + "\n";
    return text + expand(pick({"assert(@ != #);", "t[@] = 1;", "x = 7 / (@ - #);", "if (@ == #) t[4] = 1;"})) + "\n}\n";
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  std::string loop() {
    return pick({
        "for (i = #; i < N - #; i++) { S S }",
        "for (i = N - 1 - #; i > #; i--) { S }",
        "for (i = #; i < N; i += 2) { S S }",
        "for (g = #; g != N; g++) { i = g; S }",
        "i = 0; do { S } while (++i < N - #);",
        "for (i = 0; i < N; i++) { S if (C) break; }",
        "for (i = 0; i < N; i++) { if (C) continue; S }",
        "for (i = 0; i < N && !(C); i++) { S }",
        "for (int r = #; r < W; r++) for (j = 0; j < W - #; j++) { i = r * W + j; S }",
        "for (int r = 0; r < W; r++) for (j = 0; j < W; j++) { i = j * W + r; S S }",
        "for (int r = 0; r < W; r++) { for (j = r; j < W; j++) { i = r * W + j; S } S }",
        "for (int *p = a + #; p != a + N; p++) { i = p - a; *p = V; }",
        "{ cl_mem m = upload($, sizeof a); launch(64, 8, m, m, #); download(m, $, sizeof a); }",
    });
  }

  // S is a statement, C a condition, V a value, @ a result, $ an array and # a small number.
  std::string expand(const std::string& pattern) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at) {
      switch (pattern[at]) {
        case 'S':
          text += expand(pick({"$[i] = V;", "$[i] = V;", "$[i] += #;", "$[N - 1 - i] = V;", "$[i + # / 3] = V;",
                               "x += #;", "x = V;", "s += #;", "s = V;", "y = x; x = V;", "$[#] = V;", "$[i / 2] = V;",
                               "if (C) { S }", "if (C) $[i] = V; else $[i] = V;", "t[$[i] & 3]++;"}));
          break;
        case 'C':
          text += expand(pick({"$[i] == #", "$[i] > 2 + #", "i == N - 9 - #", "i % 1000 == 999", "x > 5000"}));
          break;
        case 'V':
          if (has_inputs_ && below(4) == 0) {
            text += "rand() % 4";
            break;
          }
          text += expand(
              pick({"#", "#", "i % 4", "i / 3000", "$[i]", "$[i ? i - 1 : 0]", "$[#]", "x & 3", "y & 3", "s & 3"}));
          break;
        case '@':
          text += expand(
              pick({"$[N - 1 - #]", "$[N / 2 + #]", "$[#]", "$[N - W - #]", "x % 5", "y % 5", "s % 5", "(N - i) % 5"}));
          break;
        case '$':
          text += pick({"a", "b"});
          break;
        case '#':
          text += std::to_string(below(4));
          break;
        default:
          text += pattern[at];
      }
    }
    return text;
  }

  std::mt19937 random_;
  bool has_inputs_;
};

// Nullopt if a stray read has made the rest of the run arbitrary.
std::optional<std::string> answer_by_plain_execution(const ir::Module& module) {
  constexpr host::Steps kPlenty = host::Steps{1} << 50;
  semantics::Context context;
  smt::Solver solver(context.terms, {});
  const HostInputs arguments;
  const Settings settings;
  host::Device device(context, arguments, settings, &module);
  host::Inputs inputs(context);
  inputs.start({.rest = host::InputChoice::Rest::Scattered});
  host::Session session(context, solver, module, settings, device, inputs);
  device.launches.start([&](host::LaunchReport report) { session.report(std::move(report)); });
  host::Executor(session, arguments, {kPlenty, kPlenty, UINT64_MAX}).run();
  EXPECT_EQ(session.skipped + device.launches.skipped, 0U);
  if (!session.evidence.doubts.empty()) return std::nullopt;
  return answer_of(session.evidence.outcome);
}

TEST(HostLaziness, AgreesWithPlainExecution) {
  constexpr unsigned kHosts = 150;
  std::map<std::string, unsigned> answers;
  for (unsigned seed = 0; seed < kHosts; ++seed) {
    const std::string text = HostGenerator(seed, false).host();
    const std::shared_ptr<const ir::Module> module = compile_host(text);
    const std::optional<std::string> expected = answer_by_plain_execution(*module);
    if (!expected) continue;
    semantics::Context context;
    const Outcome outcome = check_host(context, module, {}, {});
    EXPECT_EQ(answer_of(outcome), *expected) << "seed " << seed << "\n" << text << explanation_of(outcome);
    ++answers[*expected];
  }
  EXPECT_GT(answers["verified"], kHosts / 4);
  for (const char* kind : {"assertion", "out-of-bounds", "division-by-zero"}) EXPECT_GT(answers[kind], 2U) << kind;
}

TEST(HostLaziness, FindsWhatOneChoiceOfInputsShows) {
  unsigned defects = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const std::string text = HostGenerator(seed, true).host();
    const std::shared_ptr<const ir::Module> module = compile_host(text);
    if (answer_by_plain_execution(*module).value_or("verified") == "verified") continue;
    semantics::Context context;
    EXPECT_EQ(check_host(context, module, {}, {}).verdict(), Verdict::Defect) << "seed " << seed << "\n" << text;
    ++defects;
  }
  EXPECT_GT(defects, 10U);
}

}  // namespace
}  // namespace clverify::checker
