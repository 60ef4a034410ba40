// Built-ins on seeded inputs, in our interpreter and on a CPU driver. All cases share one kernel, since a build is
// slow.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <random>

#include "device/replay/driver.h"
#include "ir/evaluate.h"
#include "models/kernel/builtins.h"
#include "tests/models/kernel/interpreted_kernel.h"

namespace clverify::models {
namespace {

constexpr size_t kSamples = 128;
constexpr size_t kSlotBytes = 32;
constexpr size_t kOperands = 3;
using Names = std::initializer_list<std::string>;

// `expression` may use a, b and c, of the operand type, `whole` of the same, and `int n`.
struct DriverCase {
  std::string expression;
  std::string operand;
  std::string result;
  double tolerance = 0;  // in units of the last place, or of the last place of 1 if `is_absolute`
  bool is_absolute = false;
};

void add_integer_cases(std::vector<DriverCase>& cases) {
  for (const std::string& type : Names{"char", "ushort", "int", "uint", "long", "ulong"}) {
    for (const std::string& call : Names{"abs(a)",
                                         "abs_diff(a, b)",
                                         "add_sat(a, b)",
                                         "sub_sat(a, b)",
                                         "hadd(a, b)",
                                         "rhadd(a, b)",
                                         "clz(a)",
                                         "popcount(a)",
                                         "mul_hi(a, b)",
                                         "mad_hi(a, b, c)",
                                         "mad_sat(a, b, c)",
                                         "rotate(a, b)",
                                         "min(a, b)",
                                         "max(a, b)",
                                         "clamp(a, min(b, c), max(b, c))",
                                         "bitselect(a, b, c)",
                                         "select(a, b, c)",
                                         "convert_char_sat(a)",
                                         "convert_ushort_sat(a)",
                                         "convert_int_sat(a)",
                                         "convert_ulong_sat(a)"}) {
      cases.push_back({call, type, "long"});
    }
    cases.push_back({"convert_float(a)", type, "float"});
  }
  cases.insert(cases.end(), {{"mad24(a >> 8, b >> 8, c)", "int", "int"},
                             {"mul24(a >> 8, b >> 8)", "uint", "long"},
                             {"upsample(a, as_uchar4(b))", "char4", "short4"},
                             {"upsample(a, b)", "uint", "ulong"},
                             {"any(a) + 2 * all(a) + 4 * any(a.x)", "short3", "long"},
                             {"select(a, b, c)", "uchar4", "uchar4"},
                             {"max(a, 7)", "int4", "int4"},
                             {"as_uint2(a)", "uchar8", "uint2"},
                             {"as_char16(a)", "long2", "char16"},
                             {"shuffle(a, b.s0123)", "uint8", "uint4"},
                             {"shuffle2(a.lo, b.hi, c)", "ushort8", "ushort8"},
                             {"vload3(1, (ushort*)&a)", "ushort8", "ushort3"},
                             {"(whole = a, vstore3(b.s123, 1, (int*)&whole), whole)", "int8", "int8"},
                             {"vload_half4(1, (half*)&a)", "ushort8", "float4"},
                             {"vloada_half3(1, (half*)&a)", "ushort8", "float3"}});
}

void add_float_cases(std::vector<DriverCase>& cases, const std::string& type) {
  for (const std::string& call : Names{"ceil(a)",
                                       "floor(a)",
                                       "rint(a)",
                                       "round(a)",
                                       "trunc(a)",
                                       "fabs(a)",
                                       "copysign(a, b)",
                                       "fdim(a, b)",
                                       "fma(a, b, c)",
                                       "fmax(a, b)",
                                       "fmin(a, b)",
                                       "fmod(a, b)",
                                       "maxmag(a, b)",
                                       "minmag(a, b)",
                                       "nextafter(a, b)",
                                       "ldexp(a, n)",
                                       "logb(a)",
                                       "remainder(a, b)",
                                       "sign(a)",
                                       "step(a, b)",
                                       "fract(a, &whole)",
                                       "(fract(a, &whole), whole)",
                                       "modf(a, &whole)",
                                       "(modf(a, &whole), whole)",
                                       "frexp(a, &n)",
                                       "bitselect(a, b, c)",
                                       "clamp(a, -fabs(b), fabs(c))"}) {
    const bool needs_numbers = call.starts_with("clamp") || call.starts_with("step");
    cases.push_back({needs_numbers ? fmt::format("isnan(a + b + c) ? 0 : {}", call) : call, type, type});
  }
  for (const std::string& call : Names{"acos(a)",
                                       "acospi(a)",
                                       "asinh(a)",
                                       "asinpi(a)",
                                       "atan2(a, b)",
                                       "atan2pi(a, b)",
                                       "atanpi(a)",
                                       "cbrt(a)",
                                       "cos(a)",
                                       "cospi(a)",
                                       "sinpi(a)",
                                       "erf(a)",
                                       "exp10(a)",
                                       "expm1(a)",
                                       "hypot(a, b)",
                                       "log1p(a)",
                                       "log2(a)",
                                       "pow(a, b)",
                                       "pown(a, n)",
                                       "powr(a, b)",
                                       "rootn(a, n)",
                                       "rsqrt(a)",
                                       "tanh(a)",
                                       "sincos(a, &whole)",
                                       "(sincos(a, &whole), whole)",
                                       "degrees(a)",
                                       "radians(a)"}) {
    cases.push_back({call, type, type, 16});
  }
  for (const std::string& call : Names{"ilogb(a)",
                                       "(frexp(a, &n), n)",
                                       "isequal(a, b)",
                                       "isnotequal(a, b)",
                                       "isgreater(a, b)",
                                       "isgreaterequal(a, b)",
                                       "isless(a, b)",
                                       "islessequal(a, b)",
                                       "islessgreater(a, b)",
                                       "isordered(a, b)",
                                       "isunordered(a, b)",
                                       "isfinite(a)",
                                       "isinf(a)",
                                       "isnan(a)",
                                       "isnormal(a)",
                                       "signbit(a)",
                                       "isnan(a) ? 0 : convert_uchar_sat_rte(a)",
                                       "isnan(a) ? 0 : convert_short_sat_rtp(a)",
                                       "fabs(a) < 1e9f ? convert_int_rtn(a) : 0",
                                       "fabs(a) < 1e9f ? convert_long(a) : 0"}) {
    cases.push_back({call, type, "long"});
  }
  for (const std::string& mode : Names{"", "_rtz", "_rtp", "_rtn"}) {
    cases.push_back({fmt::format("(n = 0, vstore_half{}(isnan(a) ? 0 : a, 0, (half*)&n), n)", mode), type, "long"});
  }
}

std::vector<DriverCase> driver_cases() {
  std::vector<DriverCase> cases;
  add_integer_cases(cases);
  add_float_cases(cases, "float");
  add_float_cases(cases, "double");
  cases.push_back({"isless(a, b)", "double2", "long2"});
  cases.push_back({"select(a, b, isnan(c))", "float4", "float4"});
  // These lose precision to cancellation, so they get small operands.
  const auto small = [](const char* name) { return fmt::format("(convert_float4({}) / 128)", name); };
  const std::string a = small("a");
  const std::string b = small("b");
  for (const std::string& call : Names{fmt::format("dot({}, {})", a, b), fmt::format("length({})", a),
                                       fmt::format("distance({}.xyz, {}.xyz)", a, b)}) {
    cases.push_back({call, "char4", "float", 16, true});
  }
  for (const std::string& call : Names{fmt::format("cross({}, {})", a, b), fmt::format("normalize({})", a),
                                       fmt::format("mix({}, {}, 0.25f)", a, b), fmt::format("mad({0}, {1}, {0})", a, b),
                                       fmt::format("smoothstep(-0.5f, 0.75f, {})", a)}) {
    cases.push_back({call, "char4", "float4", 16, true});
  }
  return cases;
}

uint64_t random_lane(std::mt19937_64& random, ir::Scalar scalar) {
  const unsigned width = ir::width_of(scalar);
  const uint64_t kind = random() % 4;
  if (!ir::is_float(scalar)) {
    const uint64_t near_an_edge = (random() % 2) * (uint64_t{1} << (width - 1)) + random() % 5 - 2;
    return kind == 0 ? near_an_edge : kind == 1 ? ir::to_signed(random(), 1 + random() % width) : random();
  }
  constexpr double kSpecial[] = {0.0, -0.0, 1, -1, 0.5, -2.5, 3, HUGE_VAL, -HUGE_VAL, NAN, 65519, 1e-7};
  if (kind == 0) return ir::from_double(kSpecial[random() % std::size(kSpecial)], width);
  const double fraction = std::ldexp(static_cast<double>(static_cast<int64_t>(random())), -63);
  return ir::from_double(kind == 1 ? fraction : std::ldexp(fraction, static_cast<int>(random() % 24) - 8), width);
}

bool agree(const DriverCase& test, ir::Scalar scalar, uint64_t ours, uint64_t theirs) {
  if (ours == theirs) return true;
  if (!ir::is_float(scalar)) return false;
  const double a = ir::to_double(ours, ir::width_of(scalar));
  const double b = ir::to_double(theirs, ir::width_of(scalar));
  const bool is_float = scalar == ir::Scalar::F32;
  const double scale = test.is_absolute ? 1 : std::max(std::fabs(a), is_float ? double{FLT_MIN} : DBL_MIN);
  // The sign of a zero is open in fmin and its relatives.
  return (std::isnan(a) && std::isnan(b)) ||
         (std::isfinite(a) && std::fabs(a - b) <= test.tolerance * (is_float ? FLT_EPSILON : DBL_EPSILON) * scale);
}

uint64_t lane_at(const std::string& bytes, size_t slot, ir::Scalar scalar, size_t lane) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[slot * kSlotBytes + lane * ir::size_of(scalar)], ir::size_of(scalar));
  return bits;
}

TEST(KernelBuiltins, AgreeWithACpuDriver) {
  const std::vector<DriverCase> cases = driver_cases();
  ir::Types types;
  std::mt19937_64 random(7);
  KernelBuffer in;
  std::string source =
      "kernel void compute(global const uchar* in, global uchar* out) {\n  size_t id = get_global_id(0);\n";
  for (size_t index = 0; index < cases.size(); ++index) {
    const ir::Scalar scalar = kernel_type(types, cases[index].operand).value().type->scalar;
    for (size_t lane = 0; lane < kSamples * kOperands * kSlotBytes / ir::size_of(scalar); ++lane) {
      const uint64_t bits = random_lane(random, scalar);
      in.bytes.append(reinterpret_cast<const char*>(&bits), ir::size_of(scalar));
    }
    source += fmt::format(
        "  {{ global const uchar* p = in + ({0} + id) * 96; int n = (int)id % 9 - 4;\n"
        "    {1} a = *(global const {1}*)p, b = *(global const {1}*)(p + 32), c = *(global const {1}*)(p + 64), "
        "whole;\n"
        "    *(global {2}*)(out + ({0} + id) * 32) = {3}; }}\n",
        index * kSamples, cases[index].operand, cases[index].result, cases[index].expression);
  }
  source += "}\n";

  KernelBuffer ours{std::string(cases.size() * kSamples * kSlotBytes, '\0')};
  std::string theirs = ours.bytes;
  const std::span<std::byte> buffers[] = {std::as_writable_bytes(std::span(in.bytes)),
                                          std::as_writable_bytes(std::span(theirs))};
  const std::vector<device::Device> devices = device::list_devices();
  device::DeviceKernel(device::choose_device(devices, "Portable Computing Language"), source, "compute", "-w")
      .run(kSamples, 1, buffers);
  EXPECT_TRUE(interpret_kernel(source, kSamples, {&in, &ours}).empty());

  for (size_t index = 0; index < cases.size(); ++index) {
    const ir::Type& operand = *kernel_type(types, cases[index].operand).value().type;
    const ir::Type& result = *kernel_type(types, cases[index].result).value().type;
    for (size_t item = 0; item < kSamples * result.lanes(); ++item) {
      const size_t slot = index * kSamples + item / result.lanes();
      const uint64_t our_bits = lane_at(ours.bytes, slot, result.scalar, item % result.lanes());
      const uint64_t their_bits = lane_at(theirs, slot, result.scalar, item % result.lanes());
      if (agree(cases[index], result.scalar, our_bits, their_bits)) continue;
      const auto shown = [&](size_t which) {
        return ir::format_value(*operand.lane_type(), lane_at(in.bytes, slot * kOperands + which, operand.scalar, 0));
      };
      ADD_FAILURE() << fmt::format(
          "{} on {} {}, {}, {} with n = {}: ours is {}, the driver's {}", cases[index].expression, cases[index].operand,
          shown(0), shown(1), shown(2), static_cast<int>(slot % kSamples % 9) - 4,
          ir::format_value(*result.lane_type(), our_bits), ir::format_value(*result.lane_type(), their_bits));
      break;
    }
  }
}

}  // namespace
}  // namespace clverify::models
