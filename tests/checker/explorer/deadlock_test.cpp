#include <gtest/gtest.h>

#include <random>

#include "checker/explorer/progress.h"
#include "tests/checker/explorer/launch_from_text.h"

namespace clverify::checker {
namespace {

const std::string kDeadlockPrelude = R"(
#define L get_local_id(0)
#define G get_group_id(0)
#define N get_num_groups(0)
#define LOCK(m) while (atomic_cmpxchg(m, 0, 1) != 0) {}
#define UNLOCK(m) atomic_xchg(m, 0)
#define READ(m) atomic_or(m, 0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
global int m[4] = {0};
kernel void k(global int *a, global const int *in, int n) { local int t[2];
)";

Outcome check_body(const std::string& body, uint64_t groups, uint64_t local_size, Settings settings) {
  semantics::Context context;
  const semantics::Launch launch = launch_from_text(context, kDeadlockPrelude + body + "}", groups, local_size);
  Outcome outcome;
  DeadlockVerdict verdict = decide_deadlock(context, launch, settings, Thoroughness::Proof);
  if (verdict.deadlock) outcome.add(std::move(*verdict.deadlock));
  if (!verdict.is_proved) outcome.obstacles.push_back(verdict.obstacle);
  outcome.preconditions = verdict.preconditions;
  return outcome;
}

TEST(Deadlock, ProgressModels) {
  struct ModelCase {
    const char* about;
    uint64_t groups;
    uint64_t local_size;
    const char* body;
    const char* hangs;  // a letter for device, spec, obe, hsa, lobe, fair: `x` if it may deadlock
  };
  const ModelCase cases[] = {
      {"one locker in each group", 3, 2, "if (!L) { LOCK(m); UNLOCK(m); }", ".x.x.."},
      {"everyone locks", 1, 3, "LOCK(m); UNLOCK(m);", "xx...."},
      {"inside the retry loop", 1, 3, "for (int done = 0; !done;) if (!atomic_xchg(m, 1)) { UNLOCK(m); done = 1; }",
       "......"},
      {"and leaving it by a break", 1, 3, "for (;;) if (!atomic_xchg(m, 1)) { UNLOCK(m); break; }", "xx...."},
      {"in two arms", 1, 2, "if (L) { LOCK(m); UNLOCK(m); } else { LOCK(m); UNLOCK(m); }", "......"},
      {"the other arm may come second", 1, 2, "if (L) atomic_xchg(m, 1); else while (!READ(m)) {}", "xx...."},
      {"either of them", 1, 2, "if (L) { while (!READ(m)) {} } else atomic_xchg(m, 1);", "xx...."},
      {"but not an earlier statement", 1, 2, "if (L) atomic_xchg(m, 1); if (!L) while (!READ(m)) {}", "......"},
      {"waiting for a lower group", 2, 1, "if (G) { while (!READ(m)) {} } else atomic_xchg(m, 1);", "xxx..."},
      {"for a higher one", 2, 1, "if (!G) { while (!READ(m)) {} } else atomic_xchg(m, 1);", "xxxxx."},
      {"with the whole group", 2, 2,
       "if (G) { do { SYNC; if (!L) t[0] = READ(m); SYNC; } while (!t[0]); } else if (!L) atomic_xchg(m, 1);",
       "xxx..."},
      {"for a lower ticket", 3, 1, "int mine = atomic_inc(m); while (READ(m + 1) != mine) {} atomic_inc(m + 1);",
       ".x.x.."},
      {"a retry that always helps someone", 3, 2,
       "int old; do old = READ(m); while (atomic_cmpxchg(m, old, old + 2) != old);", "......"},
      {"a livelock", 2, 1,
       "for (;;) { atomic_xchg(m + G, 1); if (!READ(m + 1 - G)) break; atomic_xchg(m + G, 0); } atomic_xchg(m + G, 0);",
       "xxxxxx"},
      {"a branch that skips the only exit", 2, 1,
       "if (!G) { while (!atomic_xchg(m + 1, 1)) {} atomic_xchg(m, 1); } else { again: if (!READ(m)) goto again; if "
       "(atomic_xchg(m + 1, 0)) goto again; }",
       "xxx..."},
      {"a lock across a barrier", 1, 2, "LOCK(m); SYNC; UNLOCK(m);", "xxxxxx"},
      {"a plain flag that nobody sets", 1, 2, "while (!m[0]) {}", "xxxxxx"},
      {"counting its spins", 2, 1, "int spins = 0; while (atomic_xchg(m, 1)) spins++; UNLOCK(m); a[G] = spins;",
       ".x.x.."},
  };
  for (const ModelCase& test : cases) {
    std::string hangs;
    for (const Progress model :
         {Progress::Device, Progress::Spec, Progress::Obe, Progress::Hsa, Progress::Lobe, Progress::Fair}) {
      const std::string summary = summary_of(check_body(test.body, test.groups, test.local_size, {.progress = model}));
      hangs += summary == "deadlock" ? 'x' : summary == "proved" ? '.' : '?';
    }
    EXPECT_EQ(hangs, test.hangs) << test.about;
  }
}

// A last loop that never spins, but asks for the work-item's id, turns symmetry off.
TEST(Deadlock, SymmetryChangesNoVerdict) {
  std::mt19937 random(1);
  const auto bit = [&] { return std::to_string(random() % 2); };
  const auto access = [&]() -> std::string {
    const std::string word = "m + " + bit();
    return random() % 3 == 0 ? "READ(" + word + ")" : "atomic_xchg(" + word + ", " + bit() + ")";
  };
  int deadlocks = 0;
  constexpr int kKernels = 150;
  for (int i = 0; i < kKernels; ++i) {
    std::string body = "if (" + access() + " == " + bit() + ") " + access() + "; else ";
    body += "while (" + access() + " == " + bit() + ") {" + (random() % 2 == 0 ? access() + ";" : "") + "} " +
            access() + ";";
    const uint64_t groups = 1 + random() % 3;
    const uint64_t local_size = groups == 3 ? 1 : 4 - groups;
    const Settings settings{.progress = static_cast<Progress>(random() % 6), .resident_groups = 1 + random() % 2};
    const std::string reduced = summary_of(check_body(body, groups, local_size, settings));
    EXPECT_EQ(reduced,
              summary_of(check_body(body + "while (READ(m + 3) > get_global_id(0)) {}", groups, local_size, settings)))
        << i << ": " << body;
    deadlocks += reduced == "deadlock" ? 1 : 0;
  }
  EXPECT_GT(deadlocks, kKernels / 5);
  EXPECT_LT(deadlocks, kKernels * 4 / 5);
}

TEST(Deadlock, AtAnySize) {
  struct SizeCase {
    const char* about;
    uint64_t groups;
    uint64_t local_size;
    const char* body;
    Settings settings;
    const char* expected;  // how the message ends, or the verdict
  };
  const char* const grid_barrier = "if (!L) { atomic_inc(m); while (READ(m) < N) {} } SYNC;";
  const char* const inversion = "if (!L) { LOCK(m + G % 2); LOCK(m + 1 - G % 2); UNLOCK(m); UNLOCK(m + 1); }";
  const SizeCase cases[] = {
      {"a barrier across groups", 4, 2, grid_barrier, {.resident_groups = 3}, "has not started could change"},
      {"that all fit", 4, 2, grid_barrier, {.resident_groups = 4}, "proved"},
      {"or not quite", 301, 64, grid_barrier, {.resident_groups = 300}, "has not started could change"},
      {"lock order", 65536, 64, inversion, {}, "waits in its turn"},
      {"with everyone running", 512, 4, inversion, {.progress = Progress::Fair}, "waits in its turn"},
      {"by the inputs",
       65536,
       64,
       "if (!L) { int p = in[G] == 7; LOCK(m + p); LOCK(m + 1 - p); UNLOCK(m); UNLOCK(m + 1); }",
       {},
       "waits in its turn"},
      {"from both ends",
       65536,
       64,
       "if (!L && G != N - 1 - G) { LOCK(a + G); LOCK(a + N - 1 - G); UNLOCK(a + G); UNLOCK(a + N - 1 - G); }",
       {},
       "waits in its turn"},
      {"round all the groups",
       4096,
       8,
       "if (!L) { LOCK(a + G); LOCK(a + (G + 1) % N); UNLOCK(a + G); UNLOCK(a + (G + 1) % N); } SYNC;",
       {},
       "waits in its turn"},
      {"with locks that inputs choose",
       65536,
       64,
       "int p = in[2 * G] & 1023, q = in[2 * G + 1] & 1023; if (!L && p != q) { LOCK(a + p); LOCK(a + q); UNLOCK(a + "
       "p); UNLOCK(a + q); }",
       {},
       "waits in its turn"},
      {"a group that gets through still has its members",
       300,
       64,
       "if (!L) { atomic_inc(m); while (READ(m) < N) {} } SYNC; if (L == 1) atomic_inc(m + 1); if (!L && !G) while "
       "(READ(m + 1) < N) {}",
       {.progress = Progress::Fair},
       "undecided"},
      {"stuck groups are counted", 1 << 22, 64, "if (!L) LOCK(m);", {.progress = Progress::Fair}, "is never released"},
      {"only the last group forgets",
       65536,
       32,
       "if (!L) { LOCK(m); if (G != N - 1) UNLOCK(m); }",
       {},
       "is never released"},
      {"a lock that is taken twice", 2, 1, "LOCK(m); LOCK(m);", {}, "holds itself"},
      {"lock-step in large groups", 4096, 256, "LOCK(m); UNLOCK(m);", {}, "that would change it"},
      {"alike groups are proved together", 256, 4, "if (!L) { LOCK(m); UNLOCK(m); }", {}, "proved"},
      {"a search proves no large launch", 65536, 4, "if (!L) { LOCK(m); UNLOCK(m); }", {}, "undecided"},
      {"a lock starts free", 2, 1, "LOCK(a); UNLOCK(a);", {}, "conditional"},
      {"whatever value that is", 2, 1, "while (!atomic_xchg(a, 0)) {} atomic_xchg(a, 1);", {}, "conditional"},
      {"unless nothing is inferred", 2, 1, "LOCK(a); UNLOCK(a);", {.infers = false}, "nobody will change"},
      {"an open launch", 0, 0, "LOCK(a); UNLOCK(a);", {}, "that would change it"},
      {"is not blamed for an absurd size",
       0,
       0,
       "if (!L) t[0] = 0; SYNC; atomic_inc(t); while (READ(t) < 64) {}",
       {.progress = Progress::Obe},
       "undecided"},
      {"nor an argument", 1, 2, "atomic_inc(m); while (READ(m) < n) {}", {}, "undecided"},
  };
  for (const SizeCase& test : cases) {
    const Outcome outcome = check_body(test.body, test.groups, test.local_size, test.settings);
    const std::string answer = outcome.findings.empty() ? summary_of(outcome) : outcome.findings[0].diagnostic.message;
    EXPECT_TRUE(answer.ends_with(test.expected)) << test.about << ": " << answer;
  }
}

TEST(Deadlock, WhichLoopsMayWait) {
  const std::pair<const char*, bool> cases[] = {
      {"while (atomic_xchg(a, 1)) {}", true},
      {"while (a[0] == 0) {}", true},
      {"for (int done = 0; !done;) { LOCK(m); done = a[0]; UNLOCK(m); }", true},
      {"for (int i = 0; i < n;) if (atomic_xchg(a, 1) == 0) i++;", true},
      {"for (int i = 0; i < n; i++) if (atomic_xchg(a, 1) == 0) break;", false},
      {"for (int i = in[0]; i < in[1]; i++) atomic_inc(a);", false},
      {"int i = n; while (in[i] != i) i = in[i]; *a = i;", false},
      {"for (int i; (i = atomic_inc(m)) < n;) a[i] = 0;", false},
      {"do { SYNC; t[0] = 0; SYNC; if (a[L] > 0) { a[L]--; t[0] = 1; } SYNC; } while (t[0]);", false},
  };
  for (const auto& [body, waits] : cases) {
    semantics::Context context;
    EXPECT_EQ(may_wait(*launch_from_text(context, kDeadlockPrelude + body + "}", 0, 0).kernel), waits) << body;
  }
}

TEST(Deadlock, WarnsOnlyWhereTheSpecificationPromisesTooLittle) {
  const auto warns = [](const char* body) {
    semantics::Context context;
    return find_progress_assumption(context, launch_from_text(context, kDeadlockPrelude + body + "}", 4096, 64), {})
        .has_value();
  };
  EXPECT_TRUE(warns("if (!L) { LOCK(m); UNLOCK(m); }"));
  EXPECT_FALSE(warns("if (!L) { int old; do old = READ(m); while (atomic_cmpxchg(m, old, old + 2) != old); }"));
}

}  // namespace
}  // namespace clverify::checker
