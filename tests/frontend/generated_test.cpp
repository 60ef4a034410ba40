// Seeded random programs compute the same values in our interpreter as under GCC, and as on a CPU driver.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <sstream>

#include "device/replay/driver.h"
#include "tests/frontend/native.h"
#include "tests/frontend/program_generator.h"
#include "tests/models/kernel/interpreted_kernel.h"

namespace clverify::frontend {
namespace {

constexpr size_t kMemoryWords = 8;  // that a generated function may use

// `--gtest_random_seed=N` gives other programs.
Dice seeded_dice(uint64_t test) { return Dice(test + 4 * static_cast<uint64_t>(testing::GTEST_FLAG(random_seed))); }

std::string random_words(Dice& dice, size_t count) {
  std::string bytes;
  for (size_t i = 0; i < count; ++i) {
    const uint64_t bits = dice.bits();
    bytes.append(reinterpret_cast<const char*>(&bits), sizeof bits);
  }
  return bytes;
}

// The arguments of its calls of an undefined function.
std::vector<uint64_t> printed_by_interpreter(const std::string& source) {
  const auto module = compile(ir::Language::C, {{std::make_shared<const SourceFile>("generated.c", source)}});
  for (const ir::Function& function : module->functions) ir::validate(*module, function);
  semantics::Context context;
  semantics::Memory memory;
  semantics::Process process{
      .globals = std::make_shared<const std::vector<semantics::Value>>(allocate_globals(context, memory, *module))};
  semantics::Interpreter interpreter(context, *module);
  interpreter.call(process, *module->find_function("main"), {});
  std::vector<uint64_t> printed;
  for (int64_t fuel = INT64_MAX; interpreter.run(memory, process, fuel).reason == semantics::Stop::Reason::External;) {
    printed.push_back(semantics::operand(process, 1).bits);
    interpreter.complete(process);
  }
  return printed;
}

TEST(Generated, CFunctionsAgreeWithGcc) {
  constexpr size_t kFunctions = 100;
  constexpr size_t kCalls = 8;
  Dice dice = seeded_dice(0);
  std::vector<std::string> functions;
  std::string calls;
  for (size_t i = 0; i < kFunctions; ++i) {
    functions.push_back(generated_function(dice, false, i));
    std::vector<uint64_t> inputs(kCalls * kMemoryWords);
    for (uint64_t& input : inputs) input = dice.bits();
    calls += fmt::format("{{ static long in[] = {{{:#x}}}; for (int i = 0; i < {}; i++) print(f{}(in + i * {})); }}\n",
                         fmt::join(inputs, ", "), kCalls, i, kMemoryWords);
  }
  const std::string source = fmt::format("{}void print(ulong);\n{}int main(void) {{\n{}}}\n", generated_prelude(false),
                                         fmt::join(functions, ""), calls);
  std::istringstream theirs(
      run_natively(source + "int printf(const char*, ...); void print(ulong x) { printf(\"%lu\\n\", x); }\n", "c"));
  const std::vector<uint64_t> ours = printed_by_interpreter(source);
  ASSERT_EQ(ours.size(), kFunctions * kCalls);
  for (size_t i = 0; i < ours.size(); ++i) {
    uint64_t their_hash = 0;
    theirs >> their_hash;
    ASSERT_EQ(ours[i], their_hash) << "call " << i % kCalls << " of\n" << functions[i / kCalls];
  }
}

struct Outputs {
  std::string ours;
  std::string theirs;
};

// The kernel `compute` takes an input and an output buffer.
Outputs run_here_and_on_cpu(const std::string& source, size_t work_items, const std::string& input,
                            size_t output_bytes) {
  models::KernelBuffer in{input};
  models::KernelBuffer out{std::string(output_bytes, '\0')};
  std::string their_input = input;
  std::string theirs = out.bytes;
  const std::span<std::byte> buffers[] = {std::as_writable_bytes(std::span(their_input)),
                                          std::as_writable_bytes(std::span(theirs))};
  const std::vector<device::Device> devices = device::list_devices();
  device::DeviceKernel(device::choose_device(devices, "Portable Computing Language"), source, "compute",
                       "-w -cl-opt-disable")
      .run(work_items, 1, buffers);
  EXPECT_TRUE(models::interpret_kernel(source, work_items, {&in, &out}).empty());
  return {out.bytes, theirs};
}

TEST(Generated, OpenClFunctionsAgreeWithACpuDriver) {
  constexpr size_t kFunctions = 20;
  constexpr size_t kItems = 16;
  Dice dice = seeded_dice(1);
  std::vector<std::string> functions;
  std::string calls;
  for (size_t i = 0; i < kFunctions; ++i) {
    functions.push_back(generated_function(dice, true, i));
    calls += fmt::format("out[{0} + id] = f{1}(in + ({0} + id) * {2});\n", i * kItems, i, kMemoryWords);
  }
  const std::string source = fmt::format(
      "{}{}kernel void compute(global long* in, global ulong* out) {{ size_t id = get_global_id(0);\n{}}}\n",
      generated_prelude(true), fmt::join(functions, ""), calls);
  const size_t stride = kItems * sizeof(uint64_t);
  const auto [ours, theirs] =
      run_here_and_on_cpu(source, kItems, random_words(dice, kFunctions * kItems * kMemoryWords), kFunctions * stride);
  for (size_t i = 0; i < kFunctions; ++i) {
    EXPECT_TRUE(ours.compare(i * stride, stride, theirs, i * stride, stride) == 0) << functions[i];
  }
}

// Fills each `@` in turn.
template <class Fill>
std::string filled(Dice& dice, std::initializer_list<std::string_view> choices, Fill fill) {
  std::string text = dice.among(choices);
  for (size_t at = 0; (at = text.find('@', at)) != std::string::npos;) text.replace(at, 1, fill());
  return text;
}

// `T` is a lane's type, and a, b and c are vectors of four of them.
std::string vector_expression(Dice& dice, int depth, bool is_float) {
  if (depth == 0)
    return dice.among({"a", "b", "c", "a.wzyx", "b.s0022", "(V)(c.y)", "(V)(a.lo, b.z, (T)3)", "w.even", "(V)true"});
  const auto fill = [&] {
    return vector_expression(dice, static_cast<int>(dice.below(static_cast<size_t>(depth))), is_float);
  };
  if (!is_float && dice.below(2) == 0) {
    return filled(dice,
                  {"(@ & @ | @)", "(@ ^ ~@)", "(@ << @)", "(@ >> 35)", "(@ >> (@).x)", "(@ / ((@ & (T)7) + (T)1))",
                   "(@ % (T)5)", "(V)((T)((@).x << (@).y))"},
                  fill);
  }
  return filled(dice,
                {"(@ + @)", "(@ - (T)2)", "((T)2 * @)", "(-@)", "(@ < @ ? @ : @)", "((@).x > 0 ? @ : @)",
                 "CONVERT(@ >= @)", "CONVERT(@ == @ || !@)", "CONVERT(@ && @)", "(V)((@).odd, (@).hi)",
                 "(V)((@).w, (@).xyz)", "(V)((T)((@).z != (@).s1))", "(V)((@).xyz.lo, (@)[1], (T)vec_step(a.xyz))"},
                fill);
}

TEST(Generated, VectorExpressionsAgreeWithACpuDriver) {
  constexpr size_t kItems = 16;
  constexpr size_t kStatements = 25;
  Dice dice = seeded_dice(2);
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
      statements.push_back(filled(dice,
                                  {"r = @;", "r = a; r.zx = (@).lo;", "r = b; r.hi.y += (@).x;", "r = c; r.wzyx -= @;"},
                                  [&] { return vector_expression(dice, 3, type == "float"); }));
      source += fmt::format("a = w.lo; b = w.hi; c = w.odd; {} out[{} + id] = convert_long4(r);\n", statements.back(),
                            (statements.size() - 1) * kItems);
    }
    source += "}\n";
  }
  source += "}\n";

  const size_t stride = kItems * 4 * sizeof(int64_t);
  const auto [ours, theirs] =
      run_here_and_on_cpu(source, kItems, random_words(dice, kItems * 8), statements.size() * stride);
  for (size_t i = 0; i < statements.size(); ++i) {
    EXPECT_TRUE(ours.compare(i * stride, stride, theirs, i * stride, stride) == 0) << i << ": " << statements[i];
  }
}

}  // namespace
}  // namespace clverify::frontend
