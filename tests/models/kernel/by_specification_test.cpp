// Built-ins that the CPU driver lacks, or that need an image, against values worked out from the specification.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/error.h"
#include "tests/models/kernel/interpreted_kernel.h"

namespace clverify::models {
namespace {

constexpr uint32_t kOrderR = 0x10B0;
constexpr uint32_t kOrderRgba = 0x10B5;
constexpr uint32_t kOrderSrgb = 0x10BF;
constexpr uint32_t kTypeUnorm1010102 = 0x10E0;
constexpr uint32_t kTypeUnorm8 = 0x10D2;
constexpr uint32_t kTypeFloat = 0x10DE;

std::vector<Kind> run_statements(const std::string& statements) {
  KernelBuffer words{std::string(64, '\0')};
  return interpret_kernel("kernel void compute(global int* p) {" + statements + "}", 1, {&words});
}

// A 4 x 2 image whose red channel is x + 10 * y.
std::vector<Kind> run_with_image(const std::string& statements, uint32_t order = kOrderRgba,
                                 uint32_t type = kTypeFloat) {
  KernelBuffer image{{}, semantics::ImageShape{4, 2, 1, order, type}};
  for (const float red : {0.F, 1.F, 2.F, 3.F, 10.F, 11.F, 12.F, 13.F}) {
    const float texel[] = {red, 0, 0, 1};
    image.bytes.append(reinterpret_cast<const char*>(texel), sizeof texel);
  }
  return interpret_kernel("kernel void compute(read_write image2d_t i) {" + statements + "}", 1, {&image});
}

TEST(KernelBuiltins, ExtensionsComputeWhatTheySpecify) {
  for (const std::string condition :
       {"ctz(0x50u) == 4 && ctz((uchar)0) == 8",
        "bit_reverse((ushort)0x1230) == 0x0c48",
        "bitfield_insert(0xffffu, 0x5u, 4, 8) == 0xf05fu",
        "bitfield_insert(1u, 2u, 0, 32) == 2",
        "bitfield_extract_signed(0xf00u, 8, 4) == -1",
        "bitfield_extract_unsigned(-1, 4, 0) == 0",
        "dot((char4)(1, -2, 3, 4), (uchar4)(200, 1, 0, 2)) == 206",
        "dot_4x8packed_su_int(0xffu, 0xffu) == -255",
        "dot_acc_sat((char4)127, (char4)127, INT_MAX - 5) == INT_MAX",
        "amd_bitalign(0x12345678u, 0x9abcdef0u, 8u) == 0x789abcdeu",
        "amd_bytealign(0x12345678u, 0x9abcdef0u, 7u) == 0x3456789au",
        "amd_bfe(-16, 28u, 8u) == -1",
        "amd_bfm(3u, 4u) == 0x70",
        "amd_median3(5, 9, 1) == 5",
        "amd_sad(0x0105u, 0x0301u, 10u) == 16",
        "amd_unpack2(0x00070000u) == 7.0f",
        "*(int*)__builtin_memset(p, 1, 3) == 0x10101",
        "mul24(get_global_id(0) - 1, 4) < 0",
        "sizeof(pow(2.0f, 2)) == 4 && sizeof(max((uchar)1, (uchar)2)) == 1 && sizeof(min(1, 2L)) == 8",
        "length((float2)(0x3p100f, 0x4p100f)) == 0x5p100f",
        "isnan(nan(1u)) && isinf(INFINITY) && isnan(NAN)",
        "as_uint(FLT_MAX) == 0x7f7fffff && as_uint(FLT_MIN) == 1 << 23 && FLT_EPSILON == 0x1p-23f",
        "as_ushort((half)0.1f + (half)0.2f) == 0x34cc",
        "tanpi(0.25f) == 1",
        "to_global((int*)p) == p && !to_local((int*)p)",
        "sub_group_ballot_find_lsb((uint4)(1, 0, 0, 0)) == 0 && get_sub_group_le_mask().x == 1",
        "get_sub_group_size() == 1 && get_num_sub_groups() == 1 && get_global_linear_id() == 0",
        "__implies(0, 0) && __ite(p != 0, 3, 4) == 3 && !__add_noovfl(1u, 0xffffffffu)"}) {
    EXPECT_TRUE(run_statements("__assert(" + condition + ");").empty()) << condition;
  }
  EXPECT_TRUE(run_statements("int q, s; __assert(remquo(-259.5f, 2.0f, &q) == 0.5f && q == -2);"
                             "lgamma_r(-0.5f, &s); __assert(s == -1);")
                  .empty());
  EXPECT_EQ(run_statements("$assert(amd_max3(1, 2, 3) == 2, \"no\");"), std::vector{Kind::Assertion});
}

// A driver's results for these are compared too, but not the signs of its zeroes.
TEST(KernelBuiltins, EdgeCasesAreThoseThatTheSpecificationPrescribes) {
  const std::pair<std::string, std::string> cases[] = {{"acospi(1.0f)", "0.0f"},
                                                       {"asinpi(-0.0f)", "-0.0f"},
                                                       {"atanpi(-INFINITY)", "-0.5f"},
                                                       {"atan2pi(-0.0f, -0.0f)", "-1.0f"},
                                                       {"atan2pi(INFINITY, -INFINITY)", "0.75f"},
                                                       {"ceil(-0.5f)", "-0.0f"},
                                                       {"cospi(1.5f)", "0.0f"},
                                                       {"exp10(-INFINITY)", "0.0f"},
                                                       {"fract(-0.0f, &f)", "-0.0f"},
                                                       {"fract(-INFINITY, &f)", "-0.0f"},
                                                       {"fract(-1e-20f, &f)", "0x1.fffffep-1f"},
                                                       {"(frexp(INFINITY, &n), (float)n)", "0.0f"},
                                                       {"modf(-INFINITY, &f)", "-0.0f"},
                                                       {"(lgamma_r(-2.0f, &n), (float)n)", "0.0f"},
                                                       {"(lgamma_r(0.0f, &n), (float)n)", "0.0f"},
                                                       {"nextafter(0.0f, -1.0f)", "-0x1p-149f"},
                                                       {"normalize((float2)(-0.0f, 0)).x", "-0.0f"},
                                                       {"normalize((float2)(-INFINITY, 5)).x", "-1.0f"},
                                                       {"normalize((float2)(INFINITY, -5)).y", "-0.0f"},
                                                       {"normalize((float4)FLT_MAX).x", "0.5f"},
                                                       {"normalize((float4)0x1p-149f).x", "0.5f"},
                                                       {"(float)isnan(normalize((float2)(INFINITY, NAN)).x)", "1.0f"},
                                                       {"(float)isnan(normalize((float2)(0, NAN)).x)", "1.0f"},
                                                       {"pown(NAN, 0)", "1.0f"},
                                                       {"pown(-0.0f, -3)", "-INFINITY"},
                                                       {"powr(-0.0f, -1.0f)", "INFINITY"},
                                                       {"(remquo(INFINITY, 1.0f, &n), (float)n)", "0.0f"},
                                                       {"rootn(-0.0f, -3)", "-INFINITY"},
                                                       {"rootn(-0.0f, 2)", "0.0f"},
                                                       {"round(-0.25f)", "-0.0f"},
                                                       {"sinpi(-3.0f)", "-0.0f"},
                                                       {"tanpi(3.0f)", "-0.0f"},
                                                       {"tanpi(1.5f)", "-INFINITY"}};
  for (const auto& [call, result] : cases) {
    EXPECT_TRUE(
        run_statements(fmt::format("float f; int n; __assert(as_int({}) == as_int({}));", call, result)).empty())
        << call;
  }
}

// The one work-item is a sub-group that is not full.
TEST(KernelBuiltins, BallotsCountUpToTheLargestSubGroup) {
  EXPECT_TRUE(run_statements(R"(
    uint size = get_max_sub_group_size();
    __assert(size > 1 && sub_group_ballot_bit_count((uint4)-1) == size);
    __assert(sub_group_ballot_find_msb((uint4)-1) == size - 1);
    __assert(popcount(get_sub_group_ge_mask().x) == min(size, 32u) && (get_sub_group_gt_mask().x & 3) == 2);
  )")
                  .empty());
}

TEST(KernelBuiltins, AtomicsReturnTheOldValue) {
  EXPECT_TRUE(run_statements(R"(
    global atomic_int* a = (global atomic_int*)p;
    __assert(atomic_dec(p) == 0 && atomic_min(p, 5) == -1 && atomic_min((global uint*)p, 5) == UINT_MAX);
    __assert(atomic_cmpxchg(p, 4, 9) == 5 && atomic_cmpxchg(p, 5, 9) == 5 && *p == 9);
    int expected = 1;
    __assert(!atomic_compare_exchange_strong(a, &expected, 2) && expected == 9);
    memory_order order = p[1] == 0 ? memory_order_acq_rel : memory_order_relaxed;
    __assert(atomic_compare_exchange_weak_explicit(a, &expected, 2, order, memory_order_relaxed) && atomic_load(a) == 2);
    global atomic_flag* flag = (global atomic_flag*)(p + 2);
    __assert(!atomic_flag_test_and_set(flag) && atomic_flag_test_and_set(flag));
    global atomic_float* sum = (global atomic_float*)(p + 3);
    atomic_init(sum, 1.5f);
    __assert(atomic_fetch_add(sum, 2) == 1.5f && atomic_xchg((global float*)sum, 0) == 3.5f);
  )")
                  .empty());
}

TEST(KernelBuiltins, SamplersAddressAndFilter) {
  for (const std::string read :
       {"CLK_ADDRESS_CLAMP_TO_EDGE, (int2)(9, -1)).x == 3", "CLK_ADDRESS_CLAMP, (int2)(4, 0)).w == 0",
        "CLK_ADDRESS_NONE, (float2)(2.9f, 1.1f)).x == 12",
        "CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE, (float2)(-0.2f, 1.6f)).x == 13",
        "CLK_ADDRESS_MIRRORED_REPEAT | CLK_NORMALIZED_COORDS_TRUE, (float2)(1.3f, -0.2f)).x == 2",
        "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR, (float2)(1.75f, 1.0f)).x == 6.25f",
        "CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, (float2)(4.0f, 0.5f)).x == 1.5f",
        "CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR | CLK_NORMALIZED_COORDS_TRUE, (float2)(0.0f, 0.75f)).x == 11.5f"}) {
    EXPECT_TRUE(run_with_image("__assert(read_imagef(i, " + read + ");").empty()) << read;
  }
}

TEST(KernelBuiltins, ImagesHoldWhatTheirFormatCan) {
  EXPECT_TRUE(run_with_image("write_imagef(i, (int2)(1, 1), (float4)(0.5f, 2, 3, 4));"
                             "__assert(all(read_imagef(i, (int2)(1, 1)) == (float4)(128 / 255.0f, 0, 0, 1)));"
                             "__assert(read_imagef(i, CLK_ADDRESS_CLAMP, (int2)(-1, 0)).w == 1);"
                             "__assert(all(get_image_dim(i) == (int2)(4, 2)));",
                             kOrderR, kTypeUnorm8)
                  .empty());
  const std::string alpha = "write_imagef(i, (int2)0, 0.3f); __assert(read_imagef(i, (int2)0).w == ";
  EXPECT_TRUE(run_with_image(alpha + "1);", kOrderSrgb, kTypeUnorm8).empty());
  EXPECT_TRUE(run_with_image(alpha + "1 / 3.0f);", kOrderRgba, kTypeUnorm1010102).empty());
  EXPECT_EQ(run_with_image("write_imagef(i, (int2)(4, 0), 1.0f); __assert(read_imagef(i, (int2)(0, 1)).x == 10);"),
            std::vector{Kind::OutOfBounds});
  EXPECT_EQ(run_with_image("read_imagef(i, CLK_ADDRESS_NONE, (int2)(0, 2));"), std::vector{Kind::OutOfBounds});
  EXPECT_EQ(run_with_image("read_imageui(i, (int2)(0, 0));"), std::vector{Kind::TypeMismatch});
}

TEST(KernelBuiltins, WarnOfAnIntegerAtomicOnAFloat) {
  EXPECT_EQ(compile_kernel_text("kernel void k(global float* p) { atomic_add(p, 1); }")->warnings.size(), 1U);
  EXPECT_TRUE(compile_kernel_text("kernel void k(global float* p) { atomic_xchg(p, 1); }")->warnings.empty());
}

TEST(KernelBuiltins, RejectWhatNoDriverAccepts) {
  for (const std::string call :
       {"abs(1.5f)", "sqrt((int4)1)", "min((int2)1, (uint2)1)", "fmax(1.0f)", "convert_int2((float4)0)", "as_int(1L)",
        "atomic_add((global float*)p, 1.0f)", "vload4(0, (global float4*)p)", "barrier()", "get_global_id(p)",
        "cross((float2)0, (float2)0)", "read_imagef(p, (int2)0)", "async_work_group_copy(p, p, 1, 0)"}) {
    EXPECT_THROW(compile_kernel_text("kernel void k(global int* p) { " + call + "; }"), InputError) << call;
  }
}

}  // namespace
}  // namespace clverify::models
