// The programs in programs/ assert what the language says. Each must pass under GCC, and reach its end under clverify.
#include <gtest/gtest.h>

#include <algorithm>

#include "checker/host/check_host.h"
#include "frontend/frontend.h"
#include "ir/passes.h"
#include "tests/frontend/native.h"

namespace clverify::frontend {
namespace {

class Program : public testing::TestWithParam<const char*> {
 protected:
  const std::string path_ = std::string("tests/frontend/programs/") + GetParam();
  const std::string text_ = read_file(path_);
};

TEST_P(Program, PassesUnderGcc) { run_natively("#define ENDS_WELL 1\n" + text_, path_.ends_with(".c") ? "c" : "c++"); }

// The last assertion is made to fail, which shows that the run came that far.
TEST_P(Program, FailsOnlyItsLastAssertion) {
  const auto module = compile(ir::Language::C, {{SourceFile::read(path_)}, {}, {"-DENDS_WELL=0"}});
  for (const ir::Function& function : module->functions) {
    if (function.is_defined()) ir::validate(*module, function);
  }
  semantics::Context context;
  const checker::Outcome outcome = checker::check_host(context, module, {}, {});
  for (const Label& obstacle : outcome.obstacles) ADD_FAILURE() << to_string(obstacle.place) << ": " << obstacle.text;
  std::vector<std::string> lines;
  for (const checker::Finding& finding : outcome.findings)
    lines.push_back(finding.diagnostic.labels[0].place.line_text);
  EXPECT_EQ(lines, std::vector<std::string>{"  assert(ENDS_WELL);"});
}

INSTANTIATE_TEST_SUITE_P(Language, Program,
                         testing::Values("control.c", "initializers.c", "layout.c", "macros.c", "sloppy.c", "types.c",
                                         "functions.cc", "library.cc"));

}  // namespace
}  // namespace clverify::frontend
