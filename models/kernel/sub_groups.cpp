// The sub-group extensions of Khronos and Intel: shuffles, ballots, and block reads and writes.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

using ir::CollectiveOp;

constexpr Meeting kWhoeverComes{ir::Scope::SubGroup, true};
constexpr int64_t kBallotWords = 4;

Lane own_id(const Invocation& call) { return sub_group_local_id(call).resized(ir::Scalar::I32); }
Lane full_size(const Invocation& call) { return max_sub_group_size(call).resized(ir::Scalar::I32); }
ir::Typed as_int(const Invocation& call, Lane truth) { return typed({select(truth, call.int_constant(1), 0)}); }

Lanes shuffled(const Invocation& call, Lanes lanes, Lane source) {
  for (Lane& lane : lanes) {
    lane = take_from(call, kWhoeverComes, CollectiveOp::Shuffle, lane, source.resized(ir::Scalar::I64));
  }
  return lanes;
}

Lane at_index(const Invocation& call) { return call.uint_at(1); }
Lane at_xor(const Invocation& call) { return own_id(call) ^ call.uint_at(1); }
Lane further_down(const Invocation& call) { return own_id(call) + call.uint_at(1); }
Lane further_up(const Invocation& call) { return own_id(call) - call.uint_at(1); }

Lane rotated(const Invocation& call) {
  require_same_in_all(call, kWhoeverComes, call.uint_at(1));
  return further_down(call) % full_size(call);
}

Lane rotated_in_cluster(const Invocation& call) {
  require_same_in_all(call, kWhoeverComes, call.uint_at(1));
  const Lane size = call.uint_at(2);
  return own_id(call) - own_id(call) % size + further_down(call) % size;
}

template <Lane (*source)(const Invocation&), size_t arguments = 2>
ir::Typed shuffle_from(const Invocation& call) {
  call.expect_count(arguments);
  return typed(shuffled(call, call.lanes(0, call.generic_type(Accepts::Numbers, 1)), source(call)));
}

// Intel's relative shuffles slide a window over two values, laid end to end.
template <bool is_up>
ir::Typed shuffle_window(const Invocation& call) {
  call.expect_count(3);
  const ir::Type& type = call.generic_type(Accepts::Numbers, 2);
  const Lane size = full_size(call);
  const Lane position = is_up ? own_id(call) + size - call.uint_at(2) : own_id(call) + call.uint_at(2);
  const Lane source = select(position < size * 2, position % size, -1);
  Lanes result = shuffled(call, call.lanes(0, type), source);
  const Lanes second = shuffled(call, call.lanes(1, type), source);
  for (size_t i = 0; i < result.size(); ++i) result[i] = select(position < size, result[i], second[i]);
  return typed(result);
}

ir::Typed elect(const Invocation& call) {
  call.expect_count(0);
  const Lane id = own_id(call);
  return as_int(call, equal(id, take_from(call, kWhoeverComes, CollectiveOp::Broadcast, id, call.size_constant(0))));
}

ir::Typed all_equal(const Invocation& call) {
  call.expect_count(1);
  const Lane value = call.scalar(0, *call.generic_type(Accepts::Numbers, 1).lane_type());
  const Lane first = take_from(call, kWhoeverComes, CollectiveOp::Broadcast, value, call.size_constant(0));
  const Lane agrees = select(equal(value, first), call.int_constant(1), 0);
  return typed({combine_across(call, kWhoeverComes, CollectiveOp::Reduce, ir::Combine::And, agrees)});
}

// A set of sub-group local ids is four words of 32 bits. This one holds the ids from `begin` to before `end`.
Lanes ids_between(Lane begin, Lane end) {
  const auto below = [](Lane limit, int64_t word) {
    const Lane bits = clamp(limit.with_sign(true) - 32 * word, 0, 32).with_sign(false);
    return select(bits < 32, (bits.number(1) << bits) - 1, -1);
  };
  Lanes words;
  for (int64_t word = 0; word < kBallotWords; ++word) words.push_back(below(end, word) & ~below(begin, word));
  return words;
}

ir::Typed ballot(const Invocation& call) {
  call.expect_count(1);
  const Lane votes = nonzero(call.int_at(0));
  Lanes words = ids_between(own_id(call), own_id(call) + 1);
  for (Lane& word : words) {
    word = combine_across(call, kWhoeverComes, CollectiveOp::Reduce, ir::Combine::Or, select(votes, word, 0));
  }
  return typed(words);
}

Lanes ballot_between(const Invocation& call, Lane begin, Lane end) {
  Lanes words = call.lanes(0, call.integer_type(32, false, kBallotWords));
  const Lanes mask = ids_between(begin, end);
  for (size_t i = 0; i < words.size(); ++i) words[i] = words[i] & mask[i];
  return words;
}

Lane count_between(const Invocation& call, Lane begin, Lane end) {
  Lane count = begin.number(0).with_sign(false);
  for (const Lane& word : ballot_between(call, begin, end)) count = count + word.apply(ir::Op::PopCount);
  return count;
}

// The ends of ranges of ids.
Lane first_id(const Invocation& call) { return call.int_constant(0); }
Lane after_own_id(const Invocation& call) { return own_id(call) + 1; }

template <Lane (*begin)(const Invocation&), Lane (*end)(const Invocation&)>
ir::Typed id_mask(const Invocation& call) {
  call.expect_count(0);
  return typed(ids_between(begin(call), end(call)));
}

template <Lane (*end)(const Invocation&)>
ir::Typed count_ballot(const Invocation& call) {
  call.expect_count(1);
  return typed({count_between(call, first_id(call), end(call))});
}

template <Lane (*id)(const Invocation&), size_t arguments>
ir::Typed ballot_bit(const Invocation& call) {
  call.expect_count(arguments);
  const Lane bit = count_between(call, id(call), id(call) + 1).with_sign(true);
  if (arguments == 1) return typed({bit});
  return typed({where_specified(id(call) < sub_group_size(call).resized(ir::Scalar::I32), bit, {id(call)})});
}

template <bool finds_highest>
ir::Typed find_in_ballot(const Invocation& call) {
  call.expect_count(1);
  const Lanes words = ballot_between(call, first_id(call), full_size(call));
  Lane found = words[0].number(-1);
  for (int64_t step = 0; step < kBallotWords; ++step) {
    const int64_t index = finds_highest ? step : kBallotWords - 1 - step;
    const Lane word = words[index];
    const Lane bit = finds_highest ? word.number(31) - word.apply(ir::Op::CountLeadingZeros)
                                   : word.apply(ir::Op::CountTrailingZeros);
    found = select(nonzero(word), bit + 32 * index, found);
  }
  return typed({where_specified(!equal(found, -1), found, {found})});
}

struct BlockName {
  bool is_write = false;
  NumberType data;
};

std::optional<BlockName> parse_block_transfer(std::string_view name) {
  if (!drop_prefix(name, "intel_sub_group_block_")) return std::nullopt;
  const bool is_write = drop_prefix(name, "write");
  if (!is_write && !drop_prefix(name, "read")) return std::nullopt;
  constexpr auto kWidths = name_table<unsigned>({{"", 32}, {"_uc", 8}, {"_us", 16}, {"_ui", 32}, {"_ul", 64}});
  const unsigned lanes = drop_lane_count(name);
  const std::optional<unsigned> width = look_up(kWidths, name);
  if (!width) return std::nullopt;
  return BlockName{is_write, {.width = *width, .lanes = lanes}};
}

// The whole sub-group comes, and lane k of member i is element i + k * (the size of a full sub-group).
ir::Typed transfer_block(const Invocation& call) {
  const BlockName block = parse_block_transfer(call.name).value();
  const ir::Type& type = block.data.in(call.builder.types());
  if (call.type_of(0).kind == ir::TypeKind::Image) {
    return call.unmodelled(block.is_write ? *call.builder.types().void_type() : type);
  }
  call.expect_count(block.is_write ? 2 : 1);
  require_same_in_all(call, {ir::Scope::SubGroup}, call.pointer(0));
  Lanes lanes = block.is_write ? call.lanes(1, type) : Lanes{};
  for (unsigned k = 0; k < type.lanes(); ++k) {
    const Lane bytes = (sub_group_local_id(call) + max_sub_group_size(call) * k) * (block.data.width / 8);
    if (block.is_write) {
      call.store(0, {lanes[k]}, bytes);
    } else {
      lanes.push_back(call.load(0, *type.lane_type(), bytes)[0]);
    }
  }
  return block.is_write ? call.nothing() : typed(lanes);
}

constexpr auto kSubGroupFunctions = name_table<Expander>({
    {"sub_group_shuffle", shuffle_from<at_index>},
    {"sub_group_shuffle_xor", shuffle_from<at_xor>},
    {"sub_group_shuffle_up", shuffle_from<further_up>},
    {"sub_group_shuffle_down", shuffle_from<further_down>},
    {"sub_group_rotate", shuffle_from<rotated>},
    {"sub_group_clustered_rotate", shuffle_from<rotated_in_cluster, 3>},
    {"sub_group_broadcast_first", shuffle_from<first_id, 1>},
    {"intel_sub_group_shuffle", shuffle_from<at_index>},
    {"intel_sub_group_shuffle_xor", shuffle_from<at_xor>},
    {"intel_sub_group_shuffle_up", shuffle_window<true>},
    {"intel_sub_group_shuffle_down", shuffle_window<false>},
    {"sub_group_elect", elect},
    {"sub_group_non_uniform_all_equal", all_equal},
    {"sub_group_ballot", ballot},
    {"sub_group_inverse_ballot", ballot_bit<own_id, 1>},
    {"sub_group_ballot_bit_extract", ballot_bit<at_index, 2>},
    {"sub_group_ballot_bit_count", count_ballot<full_size>},
    {"sub_group_ballot_inclusive_scan", count_ballot<after_own_id>},
    {"sub_group_ballot_exclusive_scan", count_ballot<own_id>},
    {"sub_group_ballot_find_lsb", find_in_ballot<false>},
    {"sub_group_ballot_find_msb", find_in_ballot<true>},
    {"get_sub_group_eq_mask", id_mask<own_id, after_own_id>},
    {"get_sub_group_ge_mask", id_mask<own_id, full_size>},
    {"get_sub_group_gt_mask", id_mask<after_own_id, full_size>},
    {"get_sub_group_le_mask", id_mask<first_id, after_own_id>},
    {"get_sub_group_lt_mask", id_mask<first_id, own_id>},
});

}  // namespace

std::optional<Expander> find_sub_group_function(std::string_view name) {
  if (parse_block_transfer(name)) return transfer_block;
  return look_up(kSubGroupFunctions, name);
}

}  // namespace clverify::models::builtins
