// The built-ins of AMD's and Arm's extensions that kernels commonly call.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

// The low word of the pair `high:low`, shifted right.
Lane align_bits(Lane high, Lane low, Lane count) {
  const auto wide = [](Lane word) { return word.bits().resized(ir::Scalar::I64); };
  return (((wide(high) << 32) | wide(low)) >> wide(count & 31)).resized(ir::Scalar::I32);
}

Lane align_bytes(Lane high, Lane low, Lane count) { return align_bits(high, low, (count & 3) * 8); }
Lane field_mask(Lane length, Lane offset) { return ((length.bits().number(1) << length) - 1) << offset; }

Lane extract_field(Lane base, Lane offset, Lane length) {
  const Lane start = offset.bits() & 31;
  return extract_bits(base, start, minimum(length.bits() & 31, start.number(32) - start));
}

ir::Typed amd_bit_field_extract(const Invocation& call) {
  call.expect_count(3);
  const ir::Type& type = call.generic_type(Accepts::Ints32, 1);
  const Lanes offsets = call.lanes(1, call.integer_type(32, false, type.lanes()));
  const Lanes lengths = call.lanes(2, call.integer_type(32, false, type.lanes()));
  Lanes result = call.lanes(0, type);
  for (size_t i = 0; i < result.size(); ++i) result[i] = extract_field(result[i], offsets[i], lengths[i]);
  return typed(result);
}

Lane largest_of_three(Lane a, Lane b, Lane c) { return maximum(maximum(a, b), c); }
Lane smallest_of_three(Lane a, Lane b, Lane c) { return minimum(minimum(a, b), c); }
Lane median_of_three(Lane a, Lane b, Lane c) { return maximum(minimum(a, b), minimum(maximum(a, b), c)); }

template <unsigned index>
Lane byte_of(Lane word) {
  return (word.bits() >> (8 * index)) & 0xff;
}

template <unsigned index>
Lane unpack_byte(Lane word) {
  return byte_of<index>(word).converted(*word.builder->types().floating(32));
}

Lane sum_of_byte_differences(Lane a, Lane b, Lane sum) {
  for (const auto byte : {byte_of<0>, byte_of<1>, byte_of<2>, byte_of<3>}) {
    sum = sum.bits() + absolute_difference(byte(a), byte(b));
  }
  return sum;
}

ir::Typed arm_dot(const Invocation& call) {
  call.expect_count(call.name == "arm_dot" ? 2 : 3);
  const ir::Type& type = call.generic_type(Accepts::Integers, 2);
  const Lane product = dot_product(call.lanes(0, type), call.lanes(1, type));
  if (call.count() == 2) return typed({product});
  const Lane sum = call.scalar(2, product.type());
  return typed({call.name.ends_with("_sat") ? add_saturated(product, sum) : product + sum});
}

constexpr auto kVendorFunctions = name_table<Expander>({
    {"amd_bitalign", lanewise<Accepts::Ints32, align_bits>},
    {"amd_bytealign", lanewise<Accepts::Ints32, align_bytes>},
    {"amd_bfe", amd_bit_field_extract},
    {"amd_bfm", lanewise<Accepts::Ints32, field_mask>},
    {"amd_max3", lanewise<Accepts::Numbers, largest_of_three>},
    {"amd_min3", lanewise<Accepts::Numbers, smallest_of_three>},
    {"amd_median3", lanewise<Accepts::Numbers, median_of_three>},
    {"amd_sad", lanewise<Accepts::Ints32, sum_of_byte_differences>},
    {"amd_unpack0", lanewise<Accepts::Ints32, unpack_byte<0>>},
    {"amd_unpack1", lanewise<Accepts::Ints32, unpack_byte<1>>},
    {"amd_unpack2", lanewise<Accepts::Ints32, unpack_byte<2>>},
    {"amd_unpack3", lanewise<Accepts::Ints32, unpack_byte<3>>},
    {"arm_dot", arm_dot},
    {"arm_dot_acc", arm_dot},
    {"arm_dot_acc_sat", arm_dot},
});

}  // namespace

std::optional<Expander> find_vendor_function(std::string_view name) { return look_up(kVendorFunctions, name); }

}  // namespace clverify::models::builtins
