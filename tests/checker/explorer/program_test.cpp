#include <gtest/gtest.h>

#include "checker/program/check_program.h"
#include "tests/checker/explorer/launch_from_text.h"

namespace clverify::checker {
namespace {

// `f` runs in two processes, as f(0) and f(1), between `before` and `after`.
struct ProgramCase {
  const char* about;
  const char* f;
  const char* before;
  const char* after;
  const char* expected;
};

Outcome check_program(const ProgramCase& test) {
  const std::string text = std::string(R"(
#include <civlc.cvh>
#include <concurrency.cvh>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
$input int N;
int x, y, held, flag[2], *p;
$proc procs[2];
$gbarrier all;
void f(int id) {)") + test.f +
                           "}\nint main(void) {" + test.before +
                           "\nfor (int i = 0; i < 2; i++) procs[i] = $spawn f(i);\n$waitall(procs, 2);\n" + test.after +
                           "}";
  semantics::Context context;
  return check_concurrent_program(context, compile_text(ir::Language::Cvl, text), {});
}

TEST(Program, Verdicts) {
  const ProgramCase cases[] = {
      {"spawn and wait order accesses", "flag[id] = x;", "x = 3;", "$assert(flag[0] + flag[1] == 6);", "proved"},
      {"two plain updates", "x += id + 1;", "", "", "data-race"},
      {"atomic ones", "$atomic { x++; }", "", "$assert(x == 2);", "proved"},
      {"one of each", "if (id) $atomic { x++; } else x += 2;", "", "", "data-race"},
      {"after an unrelated block", "if (id) { $atomic { y++; } x += 2; } else $atomic { x++; }", "", "", "data-race"},
      {"a lock made of $when", "$when (!held) held = 1; x++; $atomic { held = 0; }", "", "$assert(x == 2);", "proved"},
      {"that is kept", "$when (!held) held = 1;", "", "", "deadlock"},
      {"a hand-over", "if (id) { x = 5; $atomic { y = 1; } } else { $when (y); $assert(x == 5); }", "", "", "proved"},
      {"blocking gives the atomic up", "$atomic { flag[id] = 1; $when (flag[1 - id]); }", "", "", "proved"},
      {"every order of blocks", "$atomic { x = id; }", "", "$assert(x == 1);", "assertion"},
      {"a busy wait", "if (id) $atomic { y = 1; } else for (int seen = 0; !seen;) $atomic { seen = y; }", "", "",
       "proved"},
      {"a plain one", "if (id) y = 1; else while (!y) {}", "", "", "data-race"},
      {"a livelock",
       "for (int go = 0; !go;) { $atomic { flag[id] = 1; } $atomic { go = !flag[1 - id]; flag[id] = 0; } }", "", "",
       "deadlock"},
      {"a loop that is meant to go on", "while (1) { $when (!held) held = 1; x = id; $atomic { held = 0; } }", "", "",
       "proved"},
      {"waiting for itself", "$wait($self);", "", "", "deadlock"},
      {"a barrier",
       "$barrier b = $barrier_create($here, all, id); flag[id] = 1; $barrier_call(b); $assert(flag[1 - id]); "
       "$barrier_destroy(b);",
       "all = $gbarrier_create($here, 2);", "$gbarrier_destroy(all);", "proved"},
      {"that one skips", "$barrier b = $barrier_create($here, all, id); if (id) $barrier_call(b);",
       "all = $gbarrier_create($here, 2);", "", "deadlock"},
      {"one input of all", "if (N == 1234567) x = id;", "", "", "data-race"},
      {"that is assumed away", "if (N == 1234567) x = id;", "$assume(N < 9);", "", "proved"},
      {"one choice of all", "flag[id] = $choose_int(5);", "", "$assert(flag[0] * flag[1] != 12);", "assertion"},
      {"the heap", "p[id] = id; printf(\"%d\", id);", "p = malloc(2 * sizeof *p);", "$assert(p[1] == 1); free(p);",
       "proved"},
      {"after it is freed", "", "p = calloc(2, sizeof *p); free(p);", "x = *p;", "out-of-bounds"},
      {"as long as an input says", "", "$assume(0 < N && N < 5); p = malloc(N * sizeof *p);", "p[3] = 0;",
       "out-of-bounds"},
      {"states that differ only in a length", "$atomic { y++; }", "p = calloc(2 - $choose_int(2), sizeof *p);",
       "p[1] = 0;", "out-of-bounds"},
      {"a block before a barrier that orders nothing",
       "$barrier b = $barrier_create($here, all, id); if (id) $atomic { x = 1; } $group_barrier(b, 0, 0); "
       "if (!id) x = 2;",
       "all = $gbarrier_create($here, 2);", "", "data-race"},
      {"each spawn has its own copy of a struct", "} struct S { int i; }; void g(struct S s) { flag[s.i] = s.i;",
       "for (int i = 0; i < 2; i++) $spawn g((struct S){i});", "", "proved"},
      {"a parallel loop", "", "int sum = 0; $parfor (int i : 1 .. 4) $atomic { sum += i; }", "$assert(sum == 10);",
       "proved"},
      {"waiting inside a block lets others in", "$atomic { y++; }", "$atomic { $wait($spawn f(0)); y++; }",
       "$assert(y == 4);", "proved"},
      {"a guard that remembers is no idle try",
       "if (id) $atomic { y = 1; } else $atomic { int old = y; $when (y != old || y); x = old; }", "",
       "$assert(x == 1);", "assertion"},
      {"what a finished process knew is known", "",
       "void later(int); $proc a = $spawn later(0), b = $spawn later(1); $wait(b); x++; $wait(a);",
       "} void later(int id) { if (id) $when (y); else { x = 1; $atomic { y = 1; } }", "proved"},
      {"bytes", "memset(flag + id, 1, 4);", "", "memcpy(&x, flag + 1, 4); $assert(x == 0x01010101);", "proved"},
      {"an unknown function", "int mystery(void); mystery();", "", "", "undecided"},
  };
  for (const ProgramCase& test : cases) EXPECT_EQ(summary_of(check_program(test)), test.expected) << test.about;
}

TEST(Program, NamesTheInputs) {
  const Outcome outcome = check_program({"", "", "", "$assert(N != -42);"});
  ASSERT_EQ(outcome.findings.size(), 1U);
  EXPECT_EQ(outcome.findings[0].witness.inputs.at(0).value, "-42");
}

TEST(Program, RefusesContradictoryAssumptions) {
  EXPECT_THROW(check_program({"", "", "$assume(N > 3); $assume(N < 2);", ""}), InputError);
}

}  // namespace
}  // namespace clverify::checker
