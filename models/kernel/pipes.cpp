// Pipes. A reservation is -1, or its number of packets above the 32-bit index of the first. Packets move at once, so a
// commit has nothing to do.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

using ir::PipeOp;

constexpr int64_t kPacketIndices = int64_t{1} << 32;

Lane pipe_operation(const Invocation& call, PipeOp op, const Lanes& operands = {}) {
  const bool moves_packet = op == PipeOp::Read || op == PipeOp::Write;
  ir::Instruction instruction{.op = ir::Op::Pipe,
                              .type = moves_packet ? ir::Scalar::Void : ir::Scalar::I64,
                              .immediate = static_cast<uint64_t>(op),
                              .operands = {call.handle(0, ir::TypeKind::Pipe).id}};
  if (moves_packet) instruction.space = call.type_of(call.count() - 1).pointee.space;
  for (const Lane& operand : operands) instruction.operands.push_back(operand.id);
  return call.emit(std::move(instruction));
}

// Whether the function writes, which the pipe's qualifier must allow.
bool writes_to_pipe(const Invocation& call) {
  call.handle(0, ir::TypeKind::Pipe);
  const bool writes = call.name.ends_with("write_pipe");
  if (writes != (call.type_of(0).access == ir::ImageAccess::WriteOnly)) {
    call.reject_argument(0, writes ? "a `write_only` pipe" : "a `read_only` pipe");
  }
  return writes;
}

Lane reserve(const Invocation& call, Lane packets) {
  return pipe_operation(call, writes_to_pipe(call) ? PipeOp::ReserveWrite : PipeOp::ReserveRead, {packets});
}

Lane is_valid_reservation(Lane reservation) { return !equal(reservation, -1); }

ir::Typed move_packet(const Invocation& call) {
  if (call.count() != 2) call.expect_count(4);
  const PipeOp op = writes_to_pipe(call) ? PipeOp::Write : PipeOp::Read;
  const Lane packet = call.pointer(call.count() - 1);
  if (call.type_of(call.count() - 1).element->size != call.type_of(0).element->size) {
    call.reject_argument(call.count() - 1, "a pointer to the pipe's packet type");
  }
  const bool is_reserved = call.count() == 4;
  Lane index =
      is_reserved ? call.handle(1, ir::TypeKind::Opaque).with_sign(false) : reserve(call, call.size_constant(1));
  Lane succeeds = is_valid_reservation(index);
  if (is_reserved) {
    const Lane position = call.uint_at(2).resized(ir::Scalar::I64);
    const Lane fits = position < index / kPacketIndices;
    call.builder.check(Kind::OutOfBounds, ((!succeeds) | fits).id, position.id);
    succeeds = succeeds & fits;
    index = index % kPacketIndices + position;
  }
  when(succeeds, [&] { pipe_operation(call, op, {index, packet}); });
  return typed({select(succeeds, call.int_constant(0), -1)});
}

// Who must make the call together, with the same arguments: nobody, but for the work_group_ and sub_group_ forms.
std::optional<Meeting> meeting_for_pipe(const Invocation& call) {
  if (call.name.starts_with("work_group_")) return Meeting{ir::Scope::WorkGroup};
  return call.name.starts_with("sub_group_") ? std::optional(Meeting{ir::Scope::SubGroup}) : std::nullopt;
}

// The first member reserves for all.
Lane reserve_together(const Invocation& call, Meeting meeting, Lane packets) {
  require_same_in_all(call, meeting, packets);
  const Lane rank = meeting.participants == ir::Scope::SubGroup ? sub_group_local_id(call) : local_linear_id(call);
  const Lane own = choose(
      equal(rank, 0), [&] { return Lanes{reserve(call, packets)}; }, [&] { return Lanes{packets.number(-1)}; })[0];
  return take_from(call, meeting, ir::CollectiveOp::Broadcast, own, call.size_constant(0));
}

ir::Typed reserve_packets(const Invocation& call) {
  call.expect_count(2);
  const Lane packets = call.uint_at(1).resized(ir::Scalar::I64);
  const std::optional<Meeting> meeting = meeting_for_pipe(call);
  const Lane first = meeting ? reserve_together(call, *meeting, packets) : reserve(call, packets);
  const Lane reservation = select(is_valid_reservation(first), packets * kPacketIndices + first % kPacketIndices, -1);
  return {call.builder.types().opaque("reserve_id_t"), {reservation.id}};
}

ir::Typed commit_packets(const Invocation& call) {
  call.expect_count(2);
  writes_to_pipe(call);
  const Lane reservation = call.handle(1, ir::TypeKind::Opaque);
  if (const std::optional<Meeting> meeting = meeting_for_pipe(call)) require_same_in_all(call, *meeting, reservation);
  return call.nothing();
}

ir::Typed test_reservation(const Invocation& call) {
  call.expect_count(1);
  return typed({is_valid_reservation(call.handle(0, ir::TypeKind::Opaque))});
}

template <PipeOp op>
ir::Typed query_pipe(const Invocation& call) {
  call.expect_count(1);
  return typed({pipe_operation(call, op).resized(ir::Scalar::I32)});
}

constexpr auto kPipeFunctions = name_table<Expander>({
    {"read_pipe", move_packet},
    {"write_pipe", move_packet},
    {"is_valid_reserve_id", test_reservation},
    {"get_pipe_num_packets", query_pipe<PipeOp::Packets>},
    {"get_pipe_max_packets", query_pipe<PipeOp::Capacity>},
});

// Each also has a work_group_ and a sub_group_ form.
constexpr auto kReservationFunctions = name_table<Expander>({
    {"reserve_read_pipe", reserve_packets},
    {"reserve_write_pipe", reserve_packets},
    {"commit_read_pipe", commit_packets},
    {"commit_write_pipe", commit_packets},
});

}  // namespace

std::optional<Expander> find_pipe_function(std::string_view name) {
  if (const std::optional<Expander> expander = look_up(kPipeFunctions, name)) return expander;
  if (!drop_prefix(name, "work_group_")) drop_prefix(name, "sub_group_");
  return look_up(kReservationFunctions, name);
}

}  // namespace clverify::models::builtins
