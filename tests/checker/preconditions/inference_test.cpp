#include <gtest/gtest.h>

#include <sstream>

#include "checker/kernel/check_launch.h"
#include "tests/checker/explorer/launch_from_text.h"

namespace clverify::checker {
namespace {

struct OpenKernel {
  const char* body;
  const char* expected;       // the preconditions beyond the launch's shape, or the kinds of defect
  const char* typical = "1";  // true of a launch that the preconditions must allow
};

std::string source_of(const std::string& requirements, const std::string& body) {
  return "#define X get_global_id(0)\n#define Y get_global_id(1)\n#define L get_local_id(0)\n"
         "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n"
         "kernel void k(global int *a, global int *b, int n, int m, ulong pitch) {\n" +
         requirements + "\n" + body + "\n}";
}

Outcome check_open(const std::string& source, bool infers = true) {
  semantics::Context context(Deadline::after(std::chrono::seconds(120)));
  const auto module =
      frontend::compile(ir::Language::OpenClC, {{std::make_shared<const SourceFile>("test.cl", source)}});
  const auto kernel = std::make_shared<const ir::Function>(ir::flatten(*module, *module->find_function("k")));
  return check_launch(context, semantics::Launch::open(context, module, kernel), {.infers = infers}).outcome;
}

std::string brief(std::string text) {
  for (const std::string noise : {"get_", "_size"}) {
    for (size_t at = text.find(noise); at != std::string::npos; at = text.find(noise)) text.erase(at, noise.size());
  }
  return text;
}

constexpr OpenKernel kConditionalKernels[] = {
    {"a[X] = b[X];", ""},
    {"int i = X; a[i] = b[i];", "global(0) <= INT_MAX", "get_global_size(0) == 1 << 30"},
    {"a[X] = b[X] / n;", "n > 0", "n == 1"},
    {"a[X] = b[X] % (n / 4);", "n / 4 > 0", "n == 4"},
    {"int x = X, y = Y; a[y * n + x] = x;", "n >= global(0); global(1) * n <= INT_MAX",
     "n == 1920 && get_global_size(0) == 1920 && get_global_size(1) == 1080"},
    {"if (X < n) a[Y * pitch + X] = X;", "pitch >= n", "n == 100 && pitch == 128 && get_global_size(1) == 4096"},
    {"for (int i = 0; i < n; i++) a[X * m + i] = X;", "m >= n", "n == 8 && m == 8 && get_global_size(0) == 1 << 20"},
    {"for (int i = X; i < n; i += get_global_size(0)) a[i] += 1;", "", "n == 3000000 && get_global_size(0) == 65536"},
    {"local int t[128]; t[L] = b[X]; SYNC; a[X] = t[get_local_size(0) - 1 - L];", "local(0) <= 128",
     "get_local_size(0) == 100"},
    {"local int t[64]; t[L] = b[X]; SYNC; a[X] = t[63 - L];", "local(0) == 64", "get_local_size(0) == 64"},
    {"a[get_group_id(0) * 256 + L] += 1;", "local(0) <= 256", "get_local_size(0) == 256"},
    {"int i = Y * 2 * n + X; if (i < m) { a[i] = X; a[i + n] = Y; }", "n >= global(0)",
     "n == 64 && get_global_size(0) == 64"},
    {"local int t[66]; t[L / 32 * 33 + L % 32] = b[X];", "local(0) <= 64", "get_local_size(0) == 64"},
    {"a[atomic_inc(b)] = X;", "global(0) <= INT_MAX", "get_global_size(0) == 1 << 20"},
    {"a[L] += 1;", "num_groups(0) == 1", "get_global_size(0) == 64 && get_local_size(0) == 64"},
    {"a[X] += a[X + n];", "n >= global(0)", "n == 64 && get_global_size(0) == 64"},
};

TEST(Inference, FindsPreconditionsThatVerifyWhenPastedAndAllowATypicalLaunch) {
  for (const OpenKernel& kernel : kConditionalKernels) {
    SCOPED_TRACE(kernel.body);
    const Outcome outcome = check_open(source_of("", kernel.body));
    EXPECT_EQ(summary_of(outcome), "conditional");
    std::string lines;
    std::string all;
    for (const Precondition& precondition : outcome.preconditions) {
      lines += "__requires(" + precondition.expression + ");";
      all += (all.empty() ? "" : "; ") + precondition.expression;
    }
    std::istringstream wanted(kernel.expected);
    for (std::string part; std::getline(wanted >> std::ws, part, ';');) {
      EXPECT_NE(brief(all).find(part), std::string::npos) << all;
    }
    EXPECT_EQ(summary_of(check_open(source_of(lines, kernel.body), false)), "proved") << all;
    // Assumptions that contradict each other would throw.
    EXPECT_NO_THROW(check_open(source_of(lines + "__requires(" + kernel.typical + ");", kernel.body), false)) << all;
  }
}

constexpr OpenKernel kFaultyKernels[] = {
    {"a[X] = a[X + 1];", "data-race"},
    {"a[X / 2] = X;", "data-race"},
    {"a[X % 4096] = X;", "data-race"},
    {"uchar i = X; a[i] = X;", "data-race"},
    {"a[L] = b[X];", "data-race"},
    {"a[get_group_id(0) + L] += 1;", "data-race"},
    {"if (n <= 0) a[0] = X;", "data-race"},
    {"if (X >= n) a[X] += a[X - n];", "data-race"},
    {"for (int i = 0; i < n; i++) a[X + i] += 1;", "data-race"},
    {"for (int i = X; i < n; i += get_local_size(0)) a[i] += 1;", "data-race"},
    {"int x = X, y = Y; if (x < n && y < m) a[y * m + x] = x;", "data-race"},
    {"local int t[16]; for (int i = 0; i < n; i += 16) { t[L] = b[i + L]; SYNC; a[X] += t[15 - L]; }", "data-race"},
    {"if (X >= n) return; SYNC; a[X] = 1;", "barrier-divergence"},
    {"local int t[256]; t[L + 1] = b[X];", "out-of-bounds"},
    {"a[X] = 1 / b[X];", "division-by-zero"},
};

TEST(Inference, ExplainsNoFaultAway) {
  for (const OpenKernel& kernel : kFaultyKernels) {
    SCOPED_TRACE(kernel.body);
    const Outcome outcome = check_open(source_of("", kernel.body));
    EXPECT_EQ(summary_of(outcome), kernel.expected)
        << (outcome.preconditions.empty() ? "" : outcome.preconditions.back().expression);
    for (const Finding& finding : outcome.findings) {
      const WitnessLaunch launch = finding.witness.launch.value_or(WitnessLaunch());
      EXPECT_LE(launch.global_size[0] * launch.global_size[1] * launch.global_size[2], 1U << 20);
      EXPECT_EQ(launch.offset, semantics::Triple());
    }
  }
}

TEST(Inference, TakesTheLastGroupOfATiledKernelToBeWhole) {
  semantics::Context context;
  const std::string source = source_of("", "local int t[64]; t[L] = b[X]; SYNC; a[X] = t[63 - L];");
  const Outcome outcome = check_launch(context, launch_from_text(context, source, 0, 0), {}).outcome;
  EXPECT_EQ(summary_of(outcome), "conditional");
}

TEST(Inference, AssumesNothingThatIsNotNeededOrNotAllowed) {
  EXPECT_EQ(summary_of(check_open(source_of("", "atomic_add(a, b[X * n]);"))), "proved");
  EXPECT_EQ(summary_of(check_open(source_of("", "a[X] += 1;"), false)), "data-race");
}

}  // namespace
}  // namespace clverify::checker
