// Seeded random programs compute the same values in our interpreter as under GCC, and as on a CPU driver.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "device/replay/driver.h"
#include "tests/frontend/native.h"
#include "tests/models/kernel/interpreted_kernel.h"

namespace clverify::frontend {
namespace {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  std::string among(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }
  uint64_t bits() { return engine_() >> (below(8) * 8); }

  // Fills each `@` in turn.
  template <class Fill>
  std::string pattern(std::initializer_list<std::string_view> choices, Fill fill) {
    std::string text = among(choices);
    for (size_t at = 0; (at = text.find('@', at)) != std::string::npos;) text.replace(at, 1, fill());
    return text;
  }

 private:
  std::mt19937_64 engine_;
};

// Expressions have no side effects and no undefined values, so the order of evaluation cannot matter.
class CGenerator {
 public:
  explicit CGenerator(uint64_t seed) : dice_(seed) {}

  std::string program(size_t functions) {
    std::string text = R"(
      void record(unsigned long);
      struct S { signed char a; unsigned b : 7; int c : 13; long d; unsigned short e[4]; _Bool f; };
      union U { unsigned long whole; short parts[4]; };
      static struct S changed(struct S s, short by) { s.c += by; s.e[1] ^= s.a; return s; }
    )";
    std::string calls;
    for (size_t i = 0; i < functions; ++i) {
      text +=
          fmt::format("static void f{}(signed char c, unsigned char uc, short h, int i, unsigned u, long l) {{\n", i);
      text += "unsigned long ul = l * 3; float x = h; double y = i; static union U n = {77};\n";
      text += "struct S s = {c, .d = l, {u, h}}, t[2] = {[1].c = i}, *p = &t[1];\n";
      for (int j = 0; j < 8; ++j) text += statement(2) + "\n";
      for (const std::string_view name : kPlaces) text += fmt::format("record({});", name);
      text += "record(x < i); record(y == x); record(y > 0.5);\n}\n";
      calls += fmt::format("f{}(", i);
      for (int j = 0; j < 6; ++j) calls += fmt::format("{}ul{}", dice_.bits(), j < 5 ? ", " : ");\n");
    }
    return text + "int main(void) {\n" + calls + "}\n";
  }

 private:
  static constexpr std::string_view kPlaces[] = {"c",    "uc",   "h",         "i",       "u",           "l",
                                                 "ul",   "s.a",  "s.b",       "s.c",     "s.f",         "p->d",
                                                 "p->c", "*s.e", "t[0].e[3]", "n.whole", "s.e[uc % 4]", "n.parts[2]"};

  std::string place() { return std::string(kPlaces[dice_.below(std::size(kPlaces))]); }

  std::string expression(int depth) {
    if (depth == 0) {
      if (dice_.below(3) > 0) return place();
      return fmt::format(fmt::runtime(dice_.among({"{:#x}", "{}u", "{:#x}L"})), dice_.bits() >> dice_.below(64));
    }
    return dice_.pattern({"(@ + @ * @)",
                          "(@ - @ - @)",
                          "(@ & @ | @ ^ @)",
                          "(@ < @)",
                          "(@ >= @ == @)",
                          "(@ != @)",
                          "(@ && @ || @)",
                          "(@ ? @ : @)",
                          "(-@)",
                          "(~@)",
                          "(!@)",
                          "(@ << (@ & 31))",
                          "(@ >> (@ & 31))",
                          "(@ / ((@ & 63) + 1))",
                          "(@ % ((@ & 7) + 2))",
                          "((signed char)@)",
                          "((unsigned short)@)",
                          "((int)@)",
                          "((_Bool)@)",
                          "sizeof(@ + @)",
                          "(@, @)",
                          "(x * @ < y - @)",
                          "((long)((short)@ * 1.5f))",
                          "changed(s, @).c",
                          "(&t[@ & 1] - p)"},
                         [&] { return expression(static_cast<int>(dice_.below(static_cast<size_t>(depth)))); });
  }

  std::string statement(int depth) {
    if (depth == 0 || dice_.below(2) == 0) {
      const std::string update = dice_.among({"=", "+=", "-=", "*=", "^=", "|=", "&="});
      const std::string target = place();
      return dice_.below(4) > 0 ? fmt::format("record({} {} {});", target, update, expression(3))
                                : dice_.pattern({"record(s.b++);", "record(--uc);", "x = (int)@;", "y += (short)@;",
                                                 "*p = changed(s, @);", "s = @ ? s : *p;", "p = t + (@ & 1);",
                                                 "h >>= @ & 7;", "l /= (@ & 15) + 1;"},
                                                [&] { return expression(2); });
    }
    std::string text = dice_.pattern(
        {"if ($) { @ } else { @ }", "if ($) { @ @ }", "for (int k = 0; k < 3; k++) { @ if ($) continue; @ }",
         "{ int k = 2; do { @ if ($) break; } while (k--); }",
         "switch ($ & 3) { case 0: @ case 1: @ break; default: @ case 3: @ }"},
        [&] { return statement(depth - 1); });
    for (size_t at = 0; (at = text.find('$')) != std::string::npos;) text.replace(at, 1, expression(2));
    return text;
  }

  Dice dice_;
};

std::string recorded_by_interpreter(const std::string& source) {
  const auto module = compile(ir::Language::C, {{std::make_shared<const SourceFile>("generated.c", source)}});
  for (const ir::Function& function : module->functions) {
    if (function.is_defined()) ir::validate(*module, function);
  }
  semantics::Context context;
  semantics::Memory memory;
  semantics::Process process{
      .globals = std::make_shared<const std::vector<semantics::Value>>(allocate_globals(context, memory, *module))};
  semantics::Interpreter interpreter(context, *module);
  interpreter.call(process, *module->find_function("main"), {});
  std::string output;
  for (int64_t fuel = INT64_MAX; interpreter.run(memory, process, fuel).reason == semantics::Stop::Reason::External;) {
    output += fmt::format("{}\n", semantics::operand(process, 1).bits);
    interpreter.complete(process);
  }
  return output;
}

TEST(Generated, CAgreesWithGcc) {
  const std::string source = CGenerator(1 + testing::GTEST_FLAG(random_seed)).program(150);
  const std::string printer = "#include <stdio.h>\nvoid record(unsigned long x) { printf(\"%lu\\n\", x); }\n";
  const std::string theirs = run_natively(printer + source, "c");
  const std::string ours = recorded_by_interpreter(source);
  const auto differs = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first;
  EXPECT_TRUE(ours == theirs) << "from value " << std::count(ours.begin(), differs, '\n');
  EXPECT_GT(std::count(ours.begin(), ours.end(), '\n'), 4000);
}

// `T` is a lane's type, and a, b and c are vectors of four of them.
std::string vector_expression(Dice& dice, int depth, bool is_float) {
  if (depth == 0)
    return dice.among({"a", "b", "c", "a.wzyx", "b.s0022", "(V)(c.y)", "(V)(a.lo, b.z, (T)3)", "w.even", "(V)true"});
  const auto fill = [&] {
    return vector_expression(dice, static_cast<int>(dice.below(static_cast<size_t>(depth))), is_float);
  };
  if (!is_float && dice.below(2) == 0) {
    return dice.pattern({"(@ & @ | @)", "(@ ^ ~@)", "(@ << @)", "(@ >> 35)", "(@ >> (@).x)",
                         "(@ / ((@ & (T)7) + (T)1))", "(@ % (T)5)", "(V)((T)((@).x << (@).y))"},
                        fill);
  }
  return dice.pattern(
      {"(@ + @)", "(@ - (T)2)", "((T)2 * @)", "(-@)", "(@ < @ ? @ : @)", "((@).x > 0 ? @ : @)", "CONVERT(@ >= @)",
       "CONVERT(@ == @ || !@)", "CONVERT(@ && @)", "(V)((@).odd, (@).hi)", "(V)((@).w, (@).xyz)",
       "(V)((T)((@).z != (@).s1))", "(V)((@).xyz.lo, (@)[1], (T)vec_step(a.xyz))"},
      fill);
}

TEST(Generated, OpenClAgreesWithACpuDriver) {
  constexpr size_t kItems = 16;
  constexpr size_t kStatements = 25;
  Dice dice(2 + testing::GTEST_FLAG(random_seed));
  std::vector<std::string> statements;
  std::string source =
      "kernel void compute(global const long* in, global long4* out) {\nsize_t id = get_global_id(0);\n";
  for (const std::string type : {"char", "uchar", "short", "int", "uint", "long", "ulong", "float"}) {
    // Floats stay small whole numbers, which every device computes exactly.
    source += fmt::format(
        "#undef CONVERT\n#define CONVERT convert_{0}4\n{{ typedef {0} T; typedef {0}4 V;\n"
        "{0}8 w = convert_{0}8(vload8(id, in){1}); V a, b, c, r;\n",
        type, type == "float" ? " % 8" : "");
    for (size_t i = 0; i < kStatements; ++i) {
      statements.push_back(
          dice.pattern({"r = @;", "r = a; r.zx = (@).lo;", "r = b; r.hi.y += (@).x;", "r = c; r.wzyx -= @;"},
                       [&] { return vector_expression(dice, 3, type == "float"); }));
      source += fmt::format("a = w.lo; b = w.hi; c = w.odd; {} out[{} + id] = convert_long4(r);\n", statements.back(),
                            (statements.size() - 1) * kItems);
    }
    source += "}\n";
  }
  source += "}\n";

  models::KernelBuffer in;
  for (size_t i = 0; i < kItems * 8; ++i) {
    const uint64_t bits = dice.below(4) == 0 ? dice.below(3) : dice.bits();
    in.bytes.append(reinterpret_cast<const char*>(&bits), sizeof bits);
  }
  const size_t stride = kItems * 4 * sizeof(int64_t);
  models::KernelBuffer ours{std::string(statements.size() * stride, '\0')};
  std::string theirs = ours.bytes;
  const std::span<std::byte> buffers[] = {std::as_writable_bytes(std::span(in.bytes)),
                                          std::as_writable_bytes(std::span(theirs))};
  const std::vector<device::Device> devices = device::list_devices();
  device::DeviceKernel(device::choose_device(devices, "Portable Computing Language"), source, "compute",
                       "-w -cl-opt-disable")
      .run(kItems, 1, buffers);
  EXPECT_TRUE(models::interpret_kernel(source, kItems, {&in, &ours}).empty());
  for (size_t i = 0; i < statements.size(); ++i) {
    EXPECT_TRUE(ours.bytes.compare(i * stride, stride, theirs, i * stride, stride) == 0) << i << ": " << statements[i];
  }
}

}  // namespace
}  // namespace clverify::frontend
