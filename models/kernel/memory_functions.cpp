// Address-space queries, async copies, and the calls that have no effect on memory: prefetch and printf.
#include "models/kernel/families.h"

namespace clverify::models::builtins {
namespace {

Lane points_into(const Invocation& call, ir::Space space) {
  call.expect_count(1);
  const Lane actual = call.emit({.op = ir::Op::SpaceOf, .type = ir::Scalar::I32, .operands = {call.pointer(0).id}});
  return equal(actual, static_cast<int64_t>(space));
}

template <ir::Space space>
ir::Typed narrow_pointer(const Invocation& call) {
  const Lane pointer = select(points_into(call, space), call.pointer(0), 0);
  ir::Qualifiers qualifiers = call.type_of(0).pointee;
  qualifiers.space = space;
  return {call.builder.types().pointer(call.type_of(0).element, qualifiers), {pointer.id}};
}

ir::Typed fence_for_pointer(const Invocation& call) {
  return typed({select(points_into(call, ir::Space::Local), call.int_constant(1), 2).with_sign(false)});
}

struct CopySide {
  Lane pointer;
  Lane stride;
};

// True for a copy into local memory, and false for one out of it.
bool copies_into_local(const Invocation& call, size_t source_index) {
  call.pointer(0);
  call.pointer(source_index);
  const ir::Space destination = call.type_of(0).pointee.space;
  const ir::Space source = call.type_of(source_index).pointee.space;
  if (destination == ir::Space::Local && source == ir::Space::Global) return true;
  if (destination == ir::Space::Global && source == ir::Space::Local) return false;
  call.reject("copies between global and local memory, so it needs one pointer to each");
}

Lane start_copy(const Invocation& call, CopySide to, CopySide from, Lane count, uint64_t element_bytes, Lane event) {
  return call.emit({.op = ir::Op::AsyncCopy,
                    .type = ir::Scalar::I64,
                    .space = call.type_of(0).pointee.space,
                    .immediate = element_bytes,
                    .operands = {to.pointer.id, from.pointer.id, count.id, to.stride.id, from.stride.id, event.id}});
}

ir::Typed as_event(const Invocation& call, Lane event) { return {call.builder.types().opaque("event_t"), {event.id}}; }

template <bool is_strided>
ir::Typed async_copy(const Invocation& call) {
  call.expect_count(is_strided ? 5 : 4);
  const bool into_local = copies_into_local(call, 1);
  const ir::Type& element = *call.type_of(is_number(*call.type_of(0).element) ? 0 : 1).element;
  if (!is_number(element)) call.reject_argument(0, "a pointer to numbers");
  const Lane one = call.size_constant(1);
  const Lane global_stride = is_strided ? call.size_at(3) : one;
  if (!into_local) {
    call.emit({.op = ir::Op::Check,
               .immediate = static_cast<uint64_t>(Kind::ApiMisuse),
               .operands = {(nonzero(global_stride) | (call.size_at(2) < 2)).id},
               .complaint = "has a stride of 0, so it writes all its elements to one place"});
  }
  return as_event(call, start_copy(call, {call.pointer(0), into_local ? one : global_stride},
                                   {call.pointer(1), into_local ? global_stride : one}, call.size_at(2), element.size,
                                   call.handle(call.count() - 1, ir::TypeKind::Opaque)));
}

// cl_khr_extended_async_copies: one copy for each line, all under one event.
template <bool has_planes>
ir::Typed async_block_copy(const Invocation& call) {
  call.expect_count(has_planes ? 13 : 10);
  copies_into_local(call, 2);
  const Lane one = call.size_constant(1);
  const Lane element_bytes = call.size_at(4);
  // `pitches` is the index of the side's line length, which its plane area follows.
  const auto side = [&](size_t pointer, size_t pitches, Lane plane, Lane line) {
    Lane element = call.size_at(pointer + 1) + line * call.size_at(pitches);
    if (has_planes) element = element + plane * call.size_at(pitches + 1);
    return CopySide{offset_by(call.pointer(pointer), element * element_bytes), one};
  };
  const auto copy_plane = [&](Lane plane, Lane event_so_far) {
    return fold(call.size_at(6), event_so_far, [&](Lane line, Lane event) {
      return start_copy(call, side(0, has_planes ? 10 : 8, plane, line), side(2, has_planes ? 8 : 7, plane, line),
                        call.size_at(5) * element_bytes, 1, event);
    });
  };
  const Lane event = call.handle(call.count() - 1, ir::TypeKind::Opaque);
  return as_event(call, fold(has_planes ? call.size_at(7) : one, event, copy_plane));
}

ir::Typed wait_group_events(const Invocation& call) {
  call.expect_count(2);
  const Lane count = call.int_at(0);
  // A wait for no events, which is otherwise no instruction, must be reached by all too.
  if (count.constant().value_or(0) == 0) require_same_in_all(call, {}, count);
  fold(count, count, [&](Lane index, Lane unused) {
    const Lane event = call.load(1, call.integer_type(64, false), index.resized(ir::Scalar::I64) * 8)[0];
    call.emit({.op = ir::Op::WaitEvent, .operands = {event.id}});
    return unused;
  });
  return call.nothing();
}

ir::Typed prefetch(const Invocation& call) {
  call.expect_count(2);
  call.pointer(0);
  call.size_at(1);
  return call.nothing();
}

ir::Typed print_formatted(const Invocation& call) {
  call.pointer(0);
  return typed({call.int_constant(0)});
}

constexpr auto kMemoryFunctions = name_table<Expander>({
    {"to_global", narrow_pointer<ir::Space::Global>},
    {"to_local", narrow_pointer<ir::Space::Local>},
    {"to_private", narrow_pointer<ir::Space::Private>},
    {"get_fence", fence_for_pointer},
    {"async_work_group_copy", async_copy<false>},
    {"async_work_group_strided_copy", async_copy<true>},
    {"async_work_group_copy_2D2D", async_block_copy<false>},
    {"async_work_group_copy_3D3D", async_block_copy<true>},
    {"wait_group_events", wait_group_events},
    {"prefetch", prefetch},
    {"printf", print_formatted},
});

}  // namespace

std::optional<Expander> find_memory_function(std::string_view name) { return look_up(kMemoryFunctions, name); }

}  // namespace clverify::models::builtins
