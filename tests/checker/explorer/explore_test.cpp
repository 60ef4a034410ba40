#include <gtest/gtest.h>

#include "tests/checker/explorer/launch_from_text.h"

namespace clverify::checker {
namespace {

constexpr int64_t kTestFuel = 50'000'000;

const std::string kExplorePrelude = R"(
#define L get_local_id(0)
#define G get_group_id(0)
#define I get_global_id(0)
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define RLX memory_order_relaxed
#define ACQ memory_order_acquire
#define REL memory_order_release
#define STORE atomic_store_explicit
#define LOAD atomic_load_explicit
global atomic_int f = ATOMIC_VAR_INIT(0), g = ATOMIC_VAR_INIT(0);
global int w = 0;
kernel void k(global int *a, global int *b, volatile global int *v, global float *x) { local int t[16];
)";

struct ExploreCase {
  const char* about;
  uint64_t groups;
  uint64_t local_size;
  const char* body;
  const char* expected;
};

Exploration explore_body(semantics::Context& context, const ExploreCase& test) {
  return explore(context, launch_from_text(context, kExplorePrelude + test.body + "}", test.groups, test.local_size),
                 {}, kTestFuel);
}

void expect_all(std::initializer_list<ExploreCase> cases) {
  for (const ExploreCase& test : cases) {
    semantics::Context context;
    const Exploration result = explore_body(context, test);
    const std::string proof = !result.is_complete            ? "undecided"
                              : result.preconditions.empty() ? "proved"
                                                             : "conditional";
    const std::string kinds = kinds_of(result.findings);
    const bool hides_gap = kinds == "benign-race" && !result.is_complete;
    EXPECT_EQ(kinds.empty() ? proof
              : hides_gap   ? kinds + " " + proof
                            : kinds,
              test.expected)
        << test.about << ": " << result.obstacle.text;
  }
}

TEST(Explore, RacesAndBarriers) {
  expect_all({
      {"a barrier orders its space", 2, 4, "t[L] = 1; barrier(LOCAL); a[I] = t[3 - L];", "proved"},
      {"and no other", 2, 4, "t[L] = 1; barrier(GLOBAL); a[I] = t[3 - L];", "data-race"},
      {"nor other groups", 2, 4, "a[I] = 1; barrier(GLOBAL); b[I] = a[7 - I];", "data-race"},
      {"a fence is no barrier", 1, 4, "t[L] = 1; mem_fence(LOCAL); a[I] = t[3 - L];", "data-race"},
      {"neighbouring bytes do not race", 2, 4, "((global char *)a)[I] = I;", "proved"},
      {"overlapping ones do", 1, 2, "if (L) ((global char *)a)[3] = 1; else a[0] = 0;", "data-race"},
      {"a reader among many", 1, 8, "b[I] = a[0]; if (L == 7) a[0] = 1;", "data-race"},
      {"a reader in an earlier group", 3, 4, "b[I] = a[0]; barrier(GLOBAL); if (I == 11) a[0] = 1;", "data-race"},
      {"the same constant", 2, 4, "a[0] = 7;", "benign-race"},
      {"the same input", 2, 4, "a[0] = b[5];", "benign-race"},
      {"inputs that may differ", 2, 4, "a[0] = b[I];", "data-race"},
      {"on the second path only", 1, 2, "int p = b[0], q = b[1]; if ((p != q) == (L < 9)) t[L] = 0; a[0] = L ? p : q;",
       "benign-race data-race"},
      {"on no path", 1, 2, "int p = b[0], q = b[1]; if (p == q) a[0] = L ? p : q;", "benign-race"},
      {"or in another order of the atomics", 1, 4, "a[0] = (atomic_inc(&w) == 2) & (L == 1);", "data-race"},
      {"or in none", 1, 4, "a[0] = atomic_inc(&w) < 4;", "benign-race"},
      {"behind a group that may never end", 2, 2, "if (b[0] == 5) { if (G == 0) for (;;) {} a[0] = L; }", "undecided"},
      {"and branches on data meanwhile", 2, 2,
       "if (b[0] == 5) { if (G == 0) for (;;) if (x[0] < x[1]) t[L] = 1; a[0] = L; }", "undecided"},
      {"a race on one input value", 1, 4, "if (b[2] == 12345) a[0] = L;", "data-race"},
      {"a race on a float", 1, 4, "if (x[L] > 100.0f) a[0] = L;", "data-race"},
      {"what is required is no race", 1, 4, "__requires(b[L] == L); a[b[L]] = L;", "proved"},
      {"branches on floats merge", 2, 16, "if (x[I] > 1.0f) t[L] = 1; else t[L] = 2; barrier(LOCAL); a[I] = t[15 - L];",
       "proved"},
  });
}

TEST(Explore, Divergence) {
  expect_all({
      {"some have finished", 1, 4, "if (L > 1) return; barrier(LOCAL);", "barrier-divergence"},
      {"two barriers", 1, 4, "if (L & 1) barrier(LOCAL); else barrier(LOCAL);", "barrier-divergence"},
      {"two iterations", 1, 2, "for (int i = 0; i < 2; i++) if (i == L) barrier(LOCAL);", "barrier-divergence"},
      {"two outer iterations", 1, 2, "for (int i = 0; i < 2; i++) for (int j = 0; j < (i == L); j++) barrier(LOCAL);",
       "barrier-divergence"},
      {"idle iterations do not count", 1, 4, "for (int i = 0; i <= L; i++) if (i == 0) barrier(LOCAL); barrier(LOCAL);",
       "proved"},
      {"whole groups may differ", 2, 4, "if (G) barrier(LOCAL);", "proved"},
      {"a broadcast from two places", 1, 4, "a[I] = work_group_broadcast(1, L & 1);", "barrier-divergence"},
      {"a sub-group of some size is cut", 1, 8, "if (L < 4) a[I] = sub_group_reduce_add(1);", "barrier-divergence"},
  });
}

TEST(Explore, CollectivesAndCopies) {
  expect_all({
      {"reduce", 1, 4, "__assert(work_group_reduce_min((int)L - 2) == -2);", "proved"},
      {"scans", 1, 4,
       "__assert(work_group_scan_exclusive_add(2) == 2 * L && work_group_scan_inclusive_max((int)L) == L);", "proved"},
      {"the identity", 1, 4, "__assert(work_group_scan_exclusive_min(5) == (L ? 5 : INT_MAX));", "proved"},
      {"broadcast", 1, 4, "__assert(work_group_broadcast((int)L, 3) == 2);", "assertion"},
      {"a sub-group barrier", 1, 8, "t[L] = 1; sub_group_barrier(LOCAL); a[I] = t[L ^ 1];", "proved"},
      {"orders no more", 1, 8, "t[L] = 1; sub_group_barrier(LOCAL); a[I] = t[L ^ 2];", "data-race"},
      {"a copy", 1, 4,
       "event_t e = async_work_group_copy(t, a, 4, 0); wait_group_events(1, &e); __assert(t[3 - L] == a[3 - L]);",
       "proved"},
      {"is no barrier", 1, 4, "t[L] = 1; event_t e = async_work_group_copy(a, t, 4, 0); wait_group_events(1, &e);",
       "data-race"},
      {"and outlasts one", 1, 4,
       "event_t e = async_work_group_copy(t, a, 4, 0); barrier(LOCAL); b[I] = t[L]; wait_group_events(1, &e);",
       "data-race"},
  });
}

TEST(Explore, HandOvers) {
  expect_all({
      {"release and acquire", 2, 1, "if (!G) { *a = 1; STORE(&f, 1, REL); } else if (LOAD(&f, ACQ)) *b = *a;",
       "proved"},
      {"a relaxed store", 2, 1, "if (!G) { *a = 1; STORE(&f, 1, RLX); } else if (LOAD(&f, ACQ)) *b = *a;", "data-race"},
      {"a write after the release", 2, 1, "if (!G) { STORE(&f, 1, REL); *a = 1; } else if (LOAD(&f, ACQ)) *b = *a;",
       "data-race"},
      {"a release sequence", 3, 1,
       "if (G == 0) { *a = 1; STORE(&f, 1, REL); } else if (G == 1) { if (LOAD(&f, RLX)) atomic_fetch_add_explicit(&f, "
       "1, RLX); }"
       "else if (LOAD(&f, ACQ) == 2) *b = *a;",
       "proved"},
      {"which another's store ends", 3, 1,
       "if (G == 0) { *a = 1; STORE(&f, 1, REL); } else if (G == 1) { if (LOAD(&f, RLX)) STORE(&f, 2, RLX); }"
       "else if (LOAD(&f, ACQ) == 2) *b = *a;",
       "data-race"},
      {"a chain", 3, 1,
       "if (G == 0) { *a = 1; STORE(&f, 1, REL); } else if (G == 1) { if (LOAD(&f, ACQ)) STORE(&g, 1, REL); } else if "
       "(LOAD(&g, ACQ)) *b = *a;",
       "proved"},
      {"through barriers", 2, 2,
       "if (I == 1) *a = 1; barrier(GLOBAL); if (I == 0) STORE(&f, 1, REL); if (L == 0) t[0] = G && LOAD(&f, ACQ);"
       "barrier(LOCAL | GLOBAL); if (L == 1 && t[0]) *b = *a;",
       "proved"},
      {"that name its space", 2, 2,
       "if (I == 1) *a = 1; barrier(GLOBAL); if (I == 0) STORE(&f, 1, REL); if (L == 0) t[0] = G && LOAD(&f, ACQ);"
       "barrier(LOCAL); if (L == 1 && t[0]) *b = *a;",
       "data-race"},
      {"1.x in a group", 1, 2,
       "if (!I) { *a = 1; mem_fence(GLOBAL); atomic_xchg(&w, 1); } else if (atomic_or(&w, 0)) { mem_fence(GLOBAL); *b "
       "= *a; }",
       "proved"},
      {"1.x across groups", 2, 1,
       "if (!I) { *a = 1; mem_fence(GLOBAL); atomic_xchg(&w, 1); } else if (atomic_or(&w, 0)) { mem_fence(GLOBAL); *b "
       "= *a; }",
       "data-race"},
      {"with volatile data", 2, 1,
       "if (!I) { *v = 1; mem_fence(GLOBAL); atomic_xchg(&w, 1); } else if (atomic_or(&w, 0)) { mem_fence(GLOBAL); *b "
       "= *v; }",
       "proved"},
      {"but one fence", 2, 1,
       "if (!I) { *v = 1; mem_fence(GLOBAL); atomic_xchg(&w, 1); } else if (atomic_or(&w, 0)) *b = *v;", "data-race"},
      {"a volatile load is atomic", 2, 2, "if (*v > I) atomic_min(v, I);", "proved"},
      {"a volatile store is not", 2, 1, "if (G) *v = 0; else atomic_inc(v);", "data-race"},
      {"too narrow a scope", 2, 1, "atomic_fetch_add_explicit(&f, 1, RLX, memory_scope_work_group);", "data-race"},
      {"a counter starts at zero", 3, 1,
       "v[1 + G] = 1; mem_fence(GLOBAL); if (atomic_inc(a) == 2) { mem_fence(GLOBAL); *b = v[1] + v[2] + v[3]; }",
       "conditional"},
      {"a lock that is only tried needs nothing", 3, 1,
       "if (!atomic_xchg(a, 1)) { mem_fence(GLOBAL); ++*v; mem_fence(GLOBAL); atomic_xchg(a, 0); }", "proved"},
      {"a plain flag", 2, 1, "if (G) w = 1; else while (!w) {}", "data-race"},
  });
}

// Too few executions would be a lost schedule, and too many a lost reduction.
TEST(Explore, ExecutionCounts) {
  struct Counted {
    ExploreCase test;
    uint64_t executions;
    uint64_t states;
  };
  const Counted cases[] = {
      {{"barriers need one schedule", 4, 8, "t[L] = a[I]; barrier(LOCAL); b[I] = t[7 - L];"}, 1, 0},
      {{"and so do commuting updates", 4, 8, "atomic_add(a, I);"}, 1, 0},
      {{"store buffering", 2, 1, "atomic_store(G ? &f : &g, 1); if (atomic_load(G ? &g : &f)) a[G] = 1;"}, 4, 10},
      {{"three tickets", 3, 1, "a[atomic_inc(&w)] = 1;"}, 6, 10},
      {{"alike work-items take them in one order", 1, 8, "if (atomic_inc(&w) == 7) *a = 1;"}, 1, 8},
      {{"groups on local memory do not interleave", 3, 2,
        "if (!L) t[0] = 0; barrier(LOCAL); if (atomic_inc(t) == 1) __assert(L < 2);"},
       2,
       9},
      {{"failed tries are no states", 3, 1, "while (atomic_xchg(&w, 1)) {} atomic_xchg(&w, 0); a[G] = 1;"}, 3, 19},
  };
  for (const Counted& counted : cases) {
    semantics::Context context;
    const Exploration result = explore_body(context, counted.test);
    EXPECT_TRUE(result.is_complete) << counted.test.about;
    EXPECT_EQ(result.executions, counted.executions) << counted.test.about;
    EXPECT_EQ(result.states, counted.states) << counted.test.about;
  }
}

TEST(Explore, LeavesMemoryAndFootprints) {
  semantics::Context context;
  const semantics::Launch launch = launch_from_text(context, kExplorePrelude + "a[I + 2] = I * I; }", 2, 4);
  const Exploration result = explore(context, launch, {}, kTestFuel);
  ASSERT_TRUE(result.memory);
  const semantics::ObjectId buffer = launch.arguments[0][0].object;
  EXPECT_EQ((*result.memory)[buffer].contents.load(context, 4 * 9, 4).value.bits, 49U);
  ASSERT_EQ(result.footprints.size(), 1U);
  EXPECT_EQ(result.footprints[0].sure_write, (std::vector<semantics::ByteRange>{{8, 40}}));
  EXPECT_FALSE(explore_body(context, {"", 2, 1, "atomic_xchg(a, I);"}).memory);
}

TEST(Confirm, RunsOnlyWhatItTakes) {
  struct ConfirmCase {
    const char* about;
    const char* body;
    std::vector<semantics::WorkItemId> work_items;
    const char* expected;
  };
  const semantics::WorkItemId first{};
  const semantics::WorkItemId far{{1000, 0, 0}, {3, 0, 0}};
  const ConfirmCase cases[] = {
      {"two of 2^24 work-items", "if (I == 0 || I == 256003) *a = I;", {first, far}, "data-race"},
      {"the wrong two", "if (I == 1 || I == 256003) *a = I;", {first, far}, ""},
      {"behind a barrier", "barrier(LOCAL); if (I == 0 || I == 256003) *a = I;", {first, far}, "data-race"},
      {"in an endless loop", "for (;;) *a = I;", {first, far}, "data-race"},
      {"with values that differ only for other inputs", "*a = b[I];", {first, far}, "data-race"},
      {"behind a float", "if (x[I] < -0.5f) *a = I;", {first, far}, "data-race"},
      {"with inputs that must be solved for", "__requires(b[L] > 5); if (b[L] > 4) *a = I;", {first, far}, "data-race"},
      {"against a third work-item's requirement", "__requires(L != 200); *a = I;", {first, far}, ""},
  };
  for (const ConfirmCase& test : cases) {
    semantics::Context context;
    const semantics::Launch launch = launch_from_text(context, kExplorePrelude + test.body + "}", 65536, 256);
    EXPECT_EQ(kinds_of(confirm(context, launch, {.range = launch.range, .work_items = test.work_items}, {}).findings),
              test.expected)
        << test.about;
  }
}

TEST(Confirm, PutsWishesInTheWitness) {
  semantics::Context context;
  const semantics::Launch launch =
      launch_from_text(context, kExplorePrelude + "int own = L;\nif (b[2] == 77) a[own / 2] = L; }", 1, 2);
  const Wish wish{{launch.arguments[1][0].object, 8}, 4, 77};
  const Confirmation result =
      confirm(context, launch, {.range = launch.range, .wishes = {wish}, .work_items = {{}, {{}, {1, 0, 0}}}}, {});
  ASSERT_EQ(result.findings.size(), 1U);
  const Finding& race = result.findings[0];
  EXPECT_EQ(race.diagnostic.message, "`a[0]` is written twice with no barrier in between");
  EXPECT_EQ(race.diagnostic.notes[0].text, "kernel `k`, global size 2, local size 2, b[2] = 77, other inputs zero");
  EXPECT_EQ(race.witness.launch->buffers[1].chunks[0].bytes, std::string("\0\0\0\0\0\0\0\0M", 9));
  ASSERT_EQ(race.witness.actors.size(), 2U);
  for (size_t i = 0; i < 2; ++i) EXPECT_EQ(race.witness.actors[i].variables.at(0).value, std::to_string(i));
}

}  // namespace
}  // namespace clverify::checker
