// vload, vstore and the shuffles. A load or store touches exactly the lanes that it names, one by one.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

struct TransferName {
  bool is_store = false;
  bool is_half = false;
  unsigned lanes = 1;
  unsigned stride = 1;  // in lanes, from one offset to the next
  std::optional<ir::Rounding> rounding;

  Lane byte_offset(Lane offset, unsigned lane, uint64_t lane_bytes) const {
    return (offset * stride + lane) * static_cast<int64_t>(lane_bytes);
  }
};

std::optional<TransferName> parse_transfer(std::string_view name) {
  TransferName transfer;
  transfer.is_store = drop_prefix(name, "vstore");
  if (!transfer.is_store && !drop_prefix(name, "vload")) return std::nullopt;
  transfer.rounding = drop_rounding_suffix(name);
  transfer.lanes = drop_lane_count(name);
  transfer.stride = name == "a_half" && transfer.lanes == 3 ? 4 : transfer.lanes;
  transfer.is_half = name == "_half" || name == "a_half";
  if (!transfer.is_half && !name.empty()) return std::nullopt;
  if (transfer.rounding && !(transfer.is_half && transfer.is_store)) return std::nullopt;
  return transfer;
}

const ir::Type& pointed_to_lane(const Invocation& call, size_t index) {
  call.pointer(index);
  const ir::Type& lane = *call.type_of(index).element;
  if (lane.kind != ir::TypeKind::Integer && lane.kind != ir::TypeKind::Float) {
    call.reject_argument(index, "a pointer to scalar numbers");
  }
  return lane;
}

// Halves move as 16-bit integers, since that is what a host's `cl_half` is.
ir::Typed load_vector(const Invocation& call) {
  call.expect_count(2);
  const TransferName transfer = parse_transfer(call.name).value();
  const ir::Type& stored = transfer.is_half ? call.integer_type(16, false) : pointed_to_lane(call, 1);
  const Lane offset = call.size_at(0);
  Lanes result;
  for (unsigned i = 0; i < transfer.lanes; ++i) {
    const Lane lane = call.load(1, stored, transfer.byte_offset(offset, i, stored.size))[0];
    result.push_back(transfer.is_half ? lane.reinterpreted(call.float_type(16)).converted(call.float_type(32)) : lane);
  }
  return typed(result);
}

ir::Typed store_vector(const Invocation& call) {
  call.expect_count(3);
  const TransferName transfer = parse_transfer(call.name).value();
  const ir::Type& data = call.generic_type(transfer.is_half ? Accepts::Floats : Accepts::Numbers, 1);
  const ir::Type& lane_type = transfer.is_half || data.lanes() > 1 ? *data.lane_type() : pointed_to_lane(call, 2);
  const Lanes lanes = call.lanes(0, *call.builder.types().vector(&lane_type, transfer.lanes));
  const Lane offset = call.size_at(1);
  for (unsigned i = 0; i < transfer.lanes; ++i) {
    const Lane lane = transfer.is_half ? lanes[i].converted(call.float_type(16), transfer.rounding).bits() : lanes[i];
    call.store(2, {lane}, transfer.byte_offset(offset, i, lane.width() / 8));
  }
  return call.nothing();
}

template <size_t inputs>
ir::Typed shuffle(const Invocation& call) {
  call.expect_count(inputs + 1);
  const ir::Type& type = call.generic_type(Accepts::Numbers, inputs);
  if (type.lanes() % 2 != 0) call.reject_argument(0, "a vector of 2, 4, 8 or 16 components");
  const unsigned count = call.type_of(inputs).lanes();
  if (count % 2 != 0) call.reject_argument(inputs, "a vector of 2, 4, 8 or 16 components");
  Lanes pool;
  for (size_t input = 0; input < inputs; ++input) {
    for (const Lane& lane : call.lanes(input, type)) pool.push_back(lane);
  }
  Lanes result;
  for (const Lane& mask : call.lanes(inputs, call.integer_type(ir::width_of(type.scalar), false, count))) {
    const Lane index = mask & static_cast<int64_t>(pool.size() - 1);
    Lane chosen = pool[0];
    for (unsigned i = 1; i < pool.size(); ++i) chosen = select(equal(index, i), pool[i], chosen);
    result.push_back(chosen);
  }
  return typed(result);
}

}  // namespace

std::optional<Expander> find_vector_function(std::string_view name) {
  if (const std::optional<TransferName> transfer = parse_transfer(name)) {
    return transfer->is_store ? store_vector : load_vector;
  }
  if (name == "shuffle") return shuffle<1>;
  if (name == "shuffle2") return shuffle<2>;
  return std::nullopt;
}

}  // namespace clverify::models::builtins
