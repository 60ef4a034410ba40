// The integer functions, with the extended bit operations and the packed dot products.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

using ir::Op;

Lane absolute(Lane a) { return (a.is_signed ? select(a < 0, a.number(0) - a, a) : a).with_sign(false); }
Lane half_sum(Lane a, Lane b) { return (a >> 1) + (b >> 1) + (a & b & 1); }
Lane rounded_half_sum(Lane a, Lane b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }
Lane leading_zeros(Lane a) { return a.apply(Op::CountLeadingZeros); }
Lane trailing_zeros(Lane a) { return a.apply(Op::CountTrailingZeros); }
Lane population(Lane a) { return a.apply(Op::PopCount); }

Lane subtract_saturated(Lane a, Lane b) {
  if (!a.is_signed) return select(a < b, a.number(0), a - b);
  return select(b < 0, select(a > a.largest() + b, a.largest(), a - b),
                select(a < a.smallest() + b, a.smallest(), a - b));
}

Lane multiply_high(Lane a, Lane b) {
  return {a.builder, a.builder->binary(a.is_signed ? Op::SMulHigh : Op::UMulHigh, a.id, b.id), a.is_signed};
}

Lane multiply_high_add(Lane a, Lane b, Lane c) { return multiply_high(a, b) + c; }

// Computes in two words. The result fits if the high word only extends the low one.
Lane multiply_add_saturated(Lane a, Lane b, Lane c) {
  const auto extension = [](Lane low) { return low.is_signed ? low >> (low.width() - 1) : low.number(0); };
  const Lane low = a.bits() * b + c;
  const Lane high = multiply_high(a, b) + extension(c) + select(low < c, a.number(1), 0);
  const Lane result = low.with_sign(a.is_signed);
  return select(equal(high, extension(result)), result, select(high < 0, a.smallest(), a.largest()));
}

Lane fits_24_bits(Lane a) { return a.is_signed ? (a >= -(1 << 23)) & (a < (1 << 23)) : a < (1 << 24); }

Lane multiply_24(Lane a, Lane b) {
  const Lane fits = fits_24_bits(a) & fits_24_bits(b);
  const Lane product = a * b;
  const Lane truncated = math(a.is_signed ? "mul24" : "umul24", {a, b});
  return {a.builder, a.builder->emit(Op::Unspecified, a.scalar(), {fits.id, product.id, truncated.id}), a.is_signed};
}

Lane multiply_add_24(Lane a, Lane b, Lane c) { return multiply_24(a, b) + c; }

Lane rotate_left(Lane a, Lane count) {
  return ((a.bits() << count) | (a.bits() >> (count.bits().number(0) - count))).with_sign(a.is_signed);
}

Lane reverse_bits(Lane a) {
  Lane bits = a.bits();
  for (unsigned run = 1; run < a.width(); run *= 2) {
    const auto even_runs = static_cast<int64_t>(~uint64_t{0} / ((uint64_t{1} << run) + 1));
    bits = ((bits >> run) & even_runs) | ((bits & even_runs) << run);
  }
  return bits.with_sign(a.is_signed);
}

ir::Typed upsample(const Invocation& call) {
  call.expect_count(2);
  const ir::Type& type = call.generic_type(Accepts::Integers, 1);
  const unsigned width = ir::width_of(type.scalar);
  if (width == 64) call.reject_argument(0, "an integer of at most 32 bits");
  const ir::Scalar wide = call.integer_type(2 * width, false).scalar;
  Lanes result = call.lanes(0, type);
  const Lanes low = call.lanes(1, call.integer_type(width, false, type.lanes()));
  for (size_t i = 0; i < result.size(); ++i) result[i] = (result[i].resized(wide) << width) | low[i].resized(wide);
  return typed(result);
}

// A field that reaches past its integer gives an undefined result. Its offset is the argument at `index`.
Lane if_field_fits(const Invocation& call, size_t index, Lane result) {
  const Lane offset = call.uint_at(index);
  const Lane length = call.uint_at(index + 1);
  const Lane width = offset.number(result.width());
  return where_specified((offset <= width) & (length <= width - offset), result, {result, offset, length});
}

ir::Typed insert_bit_field(const Invocation& call) {
  call.expect_count(4);
  const ir::Type& type = call.generic_type(Accepts::Integers, 2);
  const Lane offset = call.uint_at(2).resized(type.scalar);
  const Lane mask = extract_bits(offset.number(-1), offset.number(0), call.uint_at(3).resized(type.scalar)) << offset;
  Lanes result = call.lanes(0, type);
  const Lanes inserted = call.lanes(1, type);
  for (size_t i = 0; i < result.size(); ++i) {
    result[i] = if_field_fits(call, 2, (result[i] & ~mask) | ((inserted[i] << offset) & mask));
  }
  return typed(result);
}

template <bool is_signed>
ir::Typed extract_bit_field(const Invocation& call) {
  call.expect_count(3);
  const ir::Type& type = call.generic_type(Accepts::Integers, 1);
  const Lane offset = call.uint_at(1).resized(type.scalar);
  const Lane length = call.uint_at(2).resized(type.scalar);
  Lanes result = call.lanes(0, type);
  for (Lane& lane : result) lane = if_field_fits(call, 1, extract_bits(lane.with_sign(is_signed), offset, length));
  return typed(result);
}

ir::Typed dot_accumulate_saturated(const Invocation& call) {
  call.expect_count(3);
  const Lane product = dot_product(call.lanes(0, call.integer_type(8, call.type_of(0).is_signed, 4)),
                                   call.lanes(1, call.integer_type(8, call.type_of(1).is_signed, 4)));
  return typed({add_saturated(product, call.scalar(2, product.type()))});
}

// The name tells the signs: dot_4x8packed_us_int, dot_acc_sat_4x8packed_uu_uint.
ir::Typed dot_packed(const Invocation& call) {
  const bool accumulates = call.name.starts_with("dot_acc_sat");
  call.expect_count(accumulates ? 3 : 2);
  const std::string_view signs = call.name.substr(call.name.rfind('_') - 2);
  const auto unpack = [&](size_t index) {
    return regroup({call.uint_at(index)}, call.integer_type(8, signs[index] == 's', 4));
  };
  const Lane product = dot_product(unpack(0), unpack(1));
  return typed({accumulates ? add_saturated(product, call.scalar(2, product.type())) : product});
}

constexpr auto kIntegerFunctions = name_table<Expander>({
    {"abs", lanewise<Accepts::Integers, absolute>},
    {"abs_diff", lanewise<Accepts::Integers, absolute_difference>},
    {"add_sat", lanewise<Accepts::Integers, add_saturated>},
    {"sub_sat", lanewise<Accepts::Integers, subtract_saturated>},
    {"hadd", lanewise<Accepts::Integers, half_sum>},
    {"rhadd", lanewise<Accepts::Integers, rounded_half_sum>},
    {"clz", lanewise<Accepts::Integers, leading_zeros>},
    {"ctz", lanewise<Accepts::Integers, trailing_zeros>},
    {"popcount", lanewise<Accepts::Integers, population>},
    {"mul_hi", lanewise<Accepts::Integers, multiply_high>},
    {"mad_hi", lanewise<Accepts::Integers, multiply_high_add>},
    {"mad_sat", lanewise<Accepts::Integers, multiply_add_saturated>},
    {"mul24", lanewise<Accepts::Ints32, multiply_24>},
    {"mad24", lanewise<Accepts::Ints32, multiply_add_24>},
    {"rotate", lanewise<Accepts::Integers, rotate_left>},
    {"upsample", upsample},
    {"bit_reverse", lanewise<Accepts::Integers, reverse_bits>},
    {"bitfield_insert", insert_bit_field},
    {"bitfield_extract_signed", extract_bit_field<true>},
    {"bitfield_extract_unsigned", extract_bit_field<false>},
    {"dot_acc_sat", dot_accumulate_saturated},
    {"dot_4x8packed_ss_int", dot_packed},
    {"dot_4x8packed_su_int", dot_packed},
    {"dot_4x8packed_us_int", dot_packed},
    {"dot_4x8packed_uu_uint", dot_packed},
    {"dot_acc_sat_4x8packed_ss_int", dot_packed},
    {"dot_acc_sat_4x8packed_su_int", dot_packed},
    {"dot_acc_sat_4x8packed_us_int", dot_packed},
    {"dot_acc_sat_4x8packed_uu_uint", dot_packed},
});

}  // namespace

Lane add_saturated(Lane a, Lane b) {
  const Lane capped = select(a > a.largest() - b, a.largest(), a + b);
  return a.is_signed ? select(b < 0, select(a < a.smallest() - b, a.smallest(), a + b), capped) : capped;
}

Lane absolute_difference(Lane a, Lane b) { return select(a < b, b.bits() - a, a.bits() - b); }

// Shifts the field to the top, and then down again.
Lane extract_bits(Lane base, Lane offset, Lane length) {
  const Lane spare = length.number(base.width()) - length;
  return select(nonzero(length), (base << (spare - offset)) >> spare, 0);
}

std::optional<Expander> find_integer_function(std::string_view name) { return look_up(kIntegerFunctions, name); }

}  // namespace clverify::models::builtins
