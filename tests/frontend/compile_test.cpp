// What the frontend refuses, warns of, and records in the IR.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "frontend/frontend.h"
#include "ir/passes.h"
#include "support/error.h"

namespace clverify::frontend {
namespace {

using File = std::pair<std::string, std::string>;

std::shared_ptr<const ir::Module> compile_files(const std::vector<File>& units, const std::vector<File>& includes = {},
                                                std::vector<std::string> options = {}) {
  ir::Origin origin{.options = std::move(options)};
  for (const auto& [name, text] : units) origin.units.push_back(std::make_shared<const SourceFile>(name, text));
  for (const auto& [name, text] : includes) origin.includes.push_back(std::make_shared<const SourceFile>(name, text));
  const std::string& name = units[0].first;
  const ir::Language language = name.ends_with(".cl")    ? ir::Language::OpenClC
                                : name.ends_with(".cvl") ? ir::Language::Cvl
                                                         : ir::Language::C;
  auto module = compile(language, origin);
  for (const ir::Function& function : module->functions) {
    if (function.is_defined()) ir::validate(*module, function);
  }
  return module;
}

std::shared_ptr<const ir::Module> compile_body(const std::string& declarations, const std::string& body) {
  return compile_files({{"k.cl", declarations + "\nkernel void k(global int* p, int n) {\n" + body + "\n}"}});
}

std::vector<ir::Instruction> find_all(const ir::Module& module, std::string_view function, ir::Op op) {
  std::vector<ir::Instruction> found;
  for (const ir::Instruction& instruction : module.find_function(function)->instructions) {
    if (instruction.op == op) found.push_back(instruction);
  }
  return found;
}

std::vector<std::string> callees_of(const ir::Module& module, std::string_view name) {
  std::vector<std::string> names;
  for (const ir::Instruction& call : find_all(module, name, ir::Op::Call)) {
    names.push_back(module.functions[(*module.find_function(name))[call.operands[0]].immediate].name);
  }
  return names;
}

std::string repeated(const std::string& text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

// "line:column: cause", after "unsupported " if the input is not at fault.
std::string refusal_of(const std::string& name, const std::string& text) {
  try {
    compile_files({{name, text}}, {{name, text}});
  } catch (const LocatedError& error) {
    return fmt::format("{}{}:{}: {}", dynamic_cast<const Unsupported*>(&error) != nullptr ? "unsupported " : "",
                       error.place().line, error.place().column, error.what());
  }
  return "accepted";
}

TEST(Frontend, SaysWhereAndWhyItRefuses) {
  const std::array<std::string, 3> cases[] = {
      {"a.cl", "void f() {\n  int x = 1\n}", "3:1: expected `;` before `}`"},
      {"a.cl", "void f() { int x = ; }", "1:20: expected an expression before `;`"},
      {"a.cl", "void f() { if (1) {", "1:19: the file ends too early"},
      {"a.cl", "int f() { return TILE; }",
       "1:18: `TILE` is not declared; if the build defines it, pass `-D TILE=VALUE`"},
      {"a.cl", "kernel void k(global REAL *p) {}", "1:22: `REAL` is not a known type; if the build defines it"},
      {"a.cl", "REAL f() {}", "1:1: `REAL` is not a known type"},
      {"a.cl", "void f(int n, REAL x) {}", "1:15: `REAL` is not a known type"},
      {"a.cl", "void f() { REAL x = 0; }", "1:12: `REAL` is not a known type"},
      {"a.cl", "void f(int x) { x = (REAL)x; }", "1:22: `REAL` is not a known type"},
      {"a.cl", "void f() { barier(0); }", "1:12: the function `barier` is not declared"},
      {"a.cl", "kernel void k(int *p) {}", "1:20: a kernel's pointer parameter must be"},
      {"a.cl", "void f(constant int *p) { *p = 1; }", "1:27: this is in the `__constant` address space"},
      {"a.cl", "void f(local int *p) { global int *q = p; }", "1:40: cannot convert `local int *` to `global int *`"},
      {"a.cl", "void f(int4 a) { float4 b = a; }", "1:29: cannot convert `int4` to `float4`"},
      {"a.cl", "void f(int2 a) { a.z = 1; }", "1:20: `int2` has no component `z`"},
      {"a.cl", "void f() { int4 a = (int4)(1, 2); }", "1:21: `int4` has 4 components, but this literal gives 2"},
      {"a.cl", "void f(int n) { int a[n]; }", "1:22: the length of an array must be a constant"},
      {"a.cl", "kernel void k() { local int x = 0; }", "1:29: a `__local` variable cannot have an initialiser"},
      {"a.cl", "void f(int a) {}\nvoid g() { f(1, 2); }",
       "2:12: this call passes 2 arguments, but the function takes 1"},
      {"a.cl", "void f() {}\nvoid f() {}", "2:6: `f` is defined twice"},
      {"a.cl", "void f() { int a; int a; }", "1:23: `a` is already declared"},
      {"a.cl", "void f() { goto out; }", "1:17: there is no label `out`"},
      {"a.cl", "void f() { break; }", "1:12: there is no loop"},
      {"a.cl", "void f(int n) { switch (n) { case 1: case 1:; } }", "1:38: this `switch` already has a case"},
      {"a.cl", "constant int a = 09;", "1:18: `09` is not a valid number"},
      {"a.cl", "\n/* open", "2:1: this comment never ends"},
      {"a.cl", "#if 1\n", "1:2: this conditional has no `#endif`"},
      {"a.cl", "#if 1 +\n#endif", "1:2: the condition of this `#if` is ill-formed"},
      {"a.cl", "#if 1 / 0\n#endif", "1:2: the condition of this `#if` divides by zero"},
      {"a.cl", "#if\n#endif", "1:2: the condition of this `#if` is ill-formed"},
      {"a.cl", "#if 1 2\n#endif", "1:2: the condition of this `#if` is ill-formed"},
      {"a.c", "#pragma pack(3)", "1:14: `#pragma pack` takes 1, 2, 4, 8 or 16"},
      {"a.cl", "#error no \\\n way", "1:2: #error no  way"},
      {"a.cl", "#include \"b.h\"", "1:10: cannot find the included file `b.h`"},
      {"a.cl", "#define F(a, b) a\n  F(1)", "2:3: too few macro arguments"},
      {"a.cl", "#define F(a) \\\n a + y\nint f() { return \\\n  F(1); }", "4:3: `y` is not declared"},
      {"a.c", "struct s { int a; };\nint f(struct s *p) { return p.a; }",
       "2:31: `s *` has no member `a`; is `->` meant?"},
      {"a.cl", "void f(int2 v) { v.xx = 1; }", "1:18: this names a component twice"},
      {"a.cl",
       "struct V { float x; }; __attribute__((overloadable)) float length(struct V v, int n) { return v.x; }\n"
       "float f(struct V v) { return length(v, 2u) + length(1.0f); }",
       "accepted"},
      {"a.c", "void f(int (*g)(int (*)(int), long)) { g.a; }", "1:42: `int (*)((*)(...), long)` has no member"},
      {"a.c", "int n; int m = n + undeclared;", "1:20: `undeclared` is not declared"},
      {"a.c", "_Static_assert(sizeof(int) == 2, \"old\");", "1:1: this static assertion fails: \"old\""},
      {"a.cpp", "void f(int *p) { f(1); }", "1:20: cannot convert `int` to `int *` without a cast"},
      {"a.cpp", "void f(void *p) { int *q = p; }", "1:28: cannot convert `void *` to `int *`"},
      {"a.c", "#include <GL/gl.h>\nint a;", "accepted"},
      {"a.c", "#include <GL/gl.h>\nGLuint a;", "unsupported 2:1: `GLuint` is not a known type; <GL/gl.h>"},
      {"a.c", "#include <config.h>", "1:10: cannot find the included file"},
      {"a.cpp", "class A {};", "unsupported 1:1: `class` is beyond the C-style C++"},
      {"a.cpp", "#include <vector>\nstd::vector<int> v;", "unsupported 2:1: `std::vector` is beyond"},
      {"a.cpp", "#include <vector>\nusing namespace std;\nvector<int> v;", "unsupported 3:"},
      {"a.cpp", "#include <CL/cl.hpp>\ncl::Context c;", "unsupported 2:1: `cl::Context` is beyond"},
      {"a.cpp", "struct A { int f() { return 1; } };", "unsupported 1:12: a member function"},
      {"a.cpp", "struct A { A() {} };", "unsupported 1:12: a member function"},
      {"a.cvl", "int main() { goto in; $atomic { in:; } }", "1:19: a jump cannot enter the `$atomic` block on line 1"},
      {"a.c", "void f(int n) { goto in;\nint a[n]; in: *a = 1; }",
       "1:22: a jump cannot enter the scope that starts on line 2"},
      {"a.c", "void f(int n) { switch (n) { int a[n]; case 1: *a = 1; } }", "1:40: a jump cannot enter"},
      {"a.c", "int f(int n) { goto in; return n * ({ in:; 2; }); }", "1:21: a jump cannot enter"},
  };
  for (const auto& [name, text, expected] : cases) {
    EXPECT_EQ(refusal_of(name, text).substr(0, expected.size()), expected) << text;
  }
}

TEST(Frontend, RefusesWhatIsPastItsLimits) {
  std::string doubling = "#define M0 " + repeated("x ", 5000) + "\n";
  std::string chain = "#define M0 1\n";
  std::string types = "typedef struct { int a; } T0;\n";
  for (int i = 1; i < 2000; ++i) {
    if (i < 40) doubling += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
    chain += fmt::format("#define M{} M{}\n", i, i - 1);
    types += fmt::format("typedef struct {{ T{} a; }} T{};\n", i - 1, i);
  }
  for (const std::string& text : {
           "int f() { return " + repeated("(", 100000) + "1; }",
           "void f() " + repeated("{", 100000),
           "int f(int x) { return " + repeated("-~", 100000) + "x; }",
           "void f(int **p) { p" + repeated("[0]", 100000) + "; }",
           "int " + repeated("*", 100000) + "p;",
           "#if " + repeated("(", 100000) + "\n#endif",
           "#define F(x) x\nint a = " + repeated("F(", 20000) + repeated(")", 20000),
           std::string("#include \"a.cl\""),
           std::string("constant int a[1L << 40][1L << 40];"),
           doubling + "M39",
           chain + "M1999",
           types,
       }) {
    EXPECT_NE(refusal_of("a.cl", text).find("limit"), std::string::npos) << text.substr(0, 60);
  }
}

TEST(Frontend, AcceptsLongFlatCode) {
  compile_body("", "p[0] = n" + repeated(" + n", 50000) + ";");
  compile_body("", "if (n" + repeated(" && p[n]", 2000) + ") p[0] = 1;");
  compile_body("", repeated("if (n == p[1]) p[0] = 1; else ", 400) + ";");
  compile_body("#define E\n#define F(x) x", "F(" + repeated("E ", 100000) + ");");
}

TEST(Frontend, AcceptsWhatDriversAccept) {
  for (const auto& [declarations, body] : std::initializer_list<std::pair<const char*, const char*>>{
           {"typedef unsigned int uint; float min(float a, float b) { return a; }",
            "uint max = min(1, 2); p[0] = max;"},
           {"float sqrt(float);", "int pipe = sqrt(2.0f), generic = 1, dot = 2; p[pipe] = generic + dot;"},
           {"constant int N = 2; constant int M[] = {N, N + 1}; constant int2 V = (int2)(N, 1);",
            "local int t[N * 2];"},
           {"constant int M[] = {4, 5}; constant int K = M[1]; constant int2 V = (int2)(1, 2), W = V;",
            "p[0] = K + W.y;"},
           {"const sampler_t s = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;", "event_t e = 0; sampler_t t = s;"},
           {"__attribute__((overloadable)) int f(int x) { return 1; } int __attribute__((overloadable)) f(int2 x) { "
            "return 2; }",
            "p[0] = f(n) + f((int2)(n));"},
           {"inline global int* f(global int a[static 4]) { return a; } ;",
            "*f(p) = (int4)(1, 2, 3, 4).s2 + (int)(float2)(1.f).x;"},
           {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable",
            "half h = 1.0h; h *= n; __attribute__((opencl_unroll_hint(2))) for (;;) {}"},
           {"", "for (int i = 0; __invariant(__no_read(p) ==> what ever), i < n; i++) {} $assert(n > 0);"},
       }) {
    EXPECT_NO_THROW(compile_body(declarations, body)) << declarations << body;
  }
}

TEST(Frontend, WarnsOfSloppyCode) {
  const auto module = compile_body("global int f(int* q) { return *q; }\n#warning look", "f(p);");
  std::vector<uint32_t> lines;
  for (const Label& warning : module->warnings) lines.push_back(warning.place.line);
  EXPECT_EQ(lines, (std::vector<uint32_t>{2, 1, 4}));
}

TEST(Frontend, PlacesAnAccessAtItsExpressionOrItsMacro) {
  const auto module = compile_body("#define AT(i) p[i + 1]", "p[63 - n] = AT(n) + \\\n  p[2];");
  EXPECT_EQ(find_all(*module, "k", ir::Op::Store)[0].range.text(), "p[63 - n]");
  const std::vector<ir::Instruction> loads = find_all(*module, "k", ir::Op::Load);
  EXPECT_EQ(loads[0].range.text(), "AT(n)");
  EXPECT_EQ(to_string(loads[1].range.place()), "k.cl:4:3");
}

TEST(Frontend, ChecksDivisorsAndMemberArrays) {
  const auto checks = [](const std::string& body) {
    const auto module =
        compile_body("typedef struct { int a[4], b, last[1]; } S;", "global S* s = (global S*)p;" + body);
    std::string kinds;
    for (const ir::Instruction& check : find_all(*module, "k", ir::Op::Check)) kinds += name_of(check.as<Kind>());
    return kinds;
  };
  EXPECT_EQ(checks("p[0] = 1 / n;"), "division-by-zero");
  EXPECT_EQ(checks("p[0] %= 0;"), "division-by-zero");
  EXPECT_EQ(checks("p[0] = n / 2 + 1.0f / n;"), "");
  EXPECT_EQ(checks("s->a[n] += 1;"), "out-of-bounds");
  EXPECT_EQ(checks("s->b = s->a[4];"), "out-of-bounds");
  EXPECT_EQ(checks("s->b = s->a[3] + s->last[n] + (&s->a[n] != p) + sizeof s->a[n];"), "");
}

TEST(Frontend, TouchesOnlyTheComponentsThatAreNamed) {
  const auto stores = [](const std::string& body) {
    return find_all(*compile_body("", body), "k", ir::Op::Store).size();
  };
  EXPECT_EQ(stores("((global int4*)p)->zx = n;"), 2U);
  EXPECT_EQ(stores("*(global int3*)p = n;"), 4U);
  EXPECT_EQ(stores("struct { int a; float2 b; } s = {n}, t = s; t.b.x = 1; p[0] = t.a;"), 1U);
}

TEST(Frontend, FlagsAccesses) {
  const auto load = [](const std::string& body) {
    return find_all(*compile_body("", body), "k", ir::Op::Load).at(0).flags;
  };
  EXPECT_FALSE(load("p[0] = *(global uint*)p;").is_reinterpreted);
  EXPECT_TRUE(load("p[0] = ((global float*)p)[n];").is_reinterpreted);
  EXPECT_TRUE(load("global float* f = (global float*)p; p[0] = f[n];").is_reinterpreted);
  EXPECT_TRUE(load("p[0] = ((global struct { volatile int a; }*)p)->a;").is_volatile);
  EXPECT_TRUE(load("__requires(p[0] > 0);").is_ghost);
  const std::vector<ir::Instruction> atomics =
      find_all(*compile_body("", "*(global atomic_int*)p = 1;"), "k", ir::Op::Atomic);
  EXPECT_EQ(atomics.at(0).sync.order, ir::Order::SequentiallyConsistent);
}

TEST(Frontend, KeepsAKernelsAttributesAndLocalVariables) {
  const auto module =
      compile_files({{"k.cl",
                      "__attribute__((reqd_work_group_size(2 * 4, 2, 1))) kernel void k();\n"
                      "kernel __attribute__((intel_reqd_sub_group_size(8))) void k() { local int t[4]; }"}});
  EXPECT_EQ(module->find_function("k")->required_local_size, (std::array<uint64_t, 3>{8, 2, 1}));
  EXPECT_EQ(module->find_function("k")->required_sub_group_size, 8U);
  EXPECT_EQ(module->globals.at(0).space, ir::Space::Local);
}

TEST(Frontend, LetsOtherKernelsPastOneThatItCannotLower) {
  const auto module = compile_body("kernel void a() { int (^b)(int) = ^(int x) { return x; }; b(1); }",
                                   "asm volatile(\"x\" ::: \"memory\");");
  EXPECT_EQ(callees_of(*module, "a"), std::vector<std::string>{"a block (^)"});
  EXPECT_EQ(callees_of(*module, "k"), std::vector<std::string>{"asm"});
}

TEST(Frontend, FreesAStringWhenItsLifeEnds) {
  const auto module = compile_files({{"a.cpp",
                                      "#include <string>\nstd::string g();\nvoid f() { g().c_str(); }\nint h(int x) { "
                                      "std::string s; if (x) return 1; return 2; }"}});
  const auto destructions = [&](std::string_view function) {
    const std::vector<std::string> callees = callees_of(*module, function);
    return std::count(callees.begin(), callees.end(), "__clverify_string_destroy");
  };
  EXPECT_EQ(destructions("f"), 1);
  EXPECT_EQ(destructions("h"), 2);
}

TEST(Frontend, MapsAStringsLinesToTheSource) {
  const auto module = compile_files({{"h.c", "char *s = \"a\\n\"\n  \"b\\n\\\n c\\nd\";"}});
  std::vector<std::string> pieces;
  for (const ir::Global& global : module->globals) {
    for (const ir::LiteralPiece& piece : global.pieces)
      pieces.push_back(fmt::format("{} {}", piece.offset, to_string(piece.range.place())));
  }
  EXPECT_EQ(pieces, (std::vector<std::string>{"0 h.c:1:12", "2 h.c:2:4", "4 h.c:3:1", "7 h.c:3:5"}));
}

TEST(Frontend, LinksUnitsAndKeepsStaticsApart) {
  const auto module = compile_files(
      {{"a.c", "int shared; static int own() { return 1; } int get(int); int main() { return get(own()); }"},
       {"b.cpp", "int shared = 2; static int own() { return 2; } int get(int x) { return own() + x; }"}});
  EXPECT_EQ(module->globals.size(), 1U);
  EXPECT_TRUE(module->find_function("get")->is_defined());
  EXPECT_EQ(std::count_if(module->functions.begin(), module->functions.end(),
                          [](const ir::Function& f) { return f.name == "own"; }),
            2);
  EXPECT_THROW(compile_files({{"a.c", "int x = 1;"}, {"b.c", "int x = 2;"}}), InputError);
}

TEST(Frontend, ReadsACFileAsCppIfItIsNotC) {
  EXPECT_EQ(compile_files({{"a.c", "int main() { delete[] new int[2]; }"}})->language, ir::Language::CStyleCpp);
  EXPECT_THROW(compile_files({{"a.c", "int main() { delete[] new int[2]; }"}}, {}, {"-x", "c"}), InputError);
}

TEST(Frontend, FollowsOptionsAndGivenIncludes) {
  const auto module = compile_files(
      {{"k.cl", "#include <n.h>\n#include \"inc/../inc/n.h\"\nconstant char a[F(N) + __OPENCL_C_VERSION__];"}},
      {{"inc/n.h", "#pragma once\nenum { N = ONE };"}}, split_options("-I \"inc\" -D ONE -DF(x)=x+x -cl-std=CL2.0 -w"));
  EXPECT_EQ(module->globals.at(0).variable.type->size, 202U);
  EXPECT_EQ(split_options(" -D \"A=1 2\"\t-DS=\\\"s\\\" "), (std::vector<std::string>{"-D", "A=1 2", "-DS=\"s\""}));
}

TEST(Frontend, EndsAnAtomicBlockOnEveryWayOut) {
  const auto module = compile_files(
      {{"a.cvl",
        "int x; void f() { for (;;) $atomic { if (x) break; if (x > 1) return; if (x < 0) goto out; } out:; }"}});
  const std::vector<std::string> callees = callees_of(*module, "f");
  EXPECT_EQ(std::count(callees.begin(), callees.end(), "$atomic_end"), 4);
}

TEST(Frontend, OutlinesAParforWithWhatItUses) {
  const auto module =
      compile_files({{"a.cvl", "int main() { int a[3], unused, k = 2; $parfor (int i : 0..2) a[i] = k; }"}});
  EXPECT_EQ(find_all(*module, "main", ir::Op::Spawn).at(0).operands.size(), 4U);
  EXPECT_EQ(callees_of(*module, "main"), std::vector<std::string>{"$wait"});
}

}  // namespace
}  // namespace clverify::frontend
