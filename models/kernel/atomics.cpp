// The atomics of OpenCL 1.x, which are relaxed, and those of C11.
#include <fmt/core.h>

#include <utility>

#include "ir/weak_exchange.h"
#include "models/kernel/families.h"
#include "models/kernel/memory_model.h"

namespace clverify::models::builtins {
namespace {

using ir::AtomicOp;

// Minimum and maximum are listed as signed; the object's type decides.
constexpr auto kAtomicUpdates = name_table<AtomicOp>({
    {"add", AtomicOp::Add},
    {"sub", AtomicOp::Sub},
    {"and", AtomicOp::And},
    {"or", AtomicOp::Or},
    {"xor", AtomicOp::Xor},
    {"min", AtomicOp::SMin},
    {"max", AtomicOp::SMax},
});

constexpr auto kOtherLegacyAtomics = name_table<AtomicOp>({
    {"inc", AtomicOp::Add},
    {"dec", AtomicOp::Sub},
    {"xchg", AtomicOp::Exchange},
    {"cmpxchg", AtomicOp::CompareExchange},
});

bool is_atomic_word(const ir::Type& type) {
  return type.kind == ir::TypeKind::Float || (type.kind == ir::TypeKind::Integer && type.size >= 4);
}

// The object that the first argument points to.
class AtomicObject {
 public:
  explicit AtomicObject(const Invocation& call, const ir::Type* type = nullptr)
      : call_(call), pointer_(call.pointer(0)), type_(type != nullptr ? *type : *call.type_of(0).element) {
    if (!is_atomic_word(type_)) call.reject_argument(0, "a pointer to a 32-bit or 64-bit number");
    if (space() == ir::Space::Private || space() == ir::Space::Constant) {
      call.reject_argument(0, "a pointer to global or local memory");
    }
  }

  Lane argument(size_t index) const { return call_.scalar(index, type_); }
  const ir::Type& type() const { return type_; }

  Lane perform(AtomicOp op, ir::Sync sync, const Lanes& operands) const {
    if (op == AtomicOp::SMin && !type_.is_signed) op = AtomicOp::UMin;
    if (op == AtomicOp::SMax && !type_.is_signed) op = AtomicOp::UMax;
    sync.fences_local = space() != ir::Space::Global;
    sync.fences_global = space() != ir::Space::Local;
    ir::Instruction atomic{.op = ir::Op::Atomic,
                           .type = type_.scalar,
                           .space = space(),
                           .sync = sync,
                           .immediate = static_cast<uint64_t>(op),
                           .operands = {pointer_.id}};
    for (const Lane& operand : operands) atomic.operands.push_back(operand.id);
    atomic.flags.is_signed = type_.is_signed;
    atomic.flags.is_volatile = call_.type_of(0).pointee.is_volatile;
    atomic.flags.is_reinterpreted = call_.type_of(0).element->scalar != type_.scalar;
    return call_.emit(std::move(atomic), type_.is_signed);
  }

 private:
  ir::Space space() const { return call_.type_of(0).pointee.space; }

  const Invocation& call_;
  Lane pointer_;
  const ir::Type& type_;
};

std::optional<AtomicOp> legacy_atomic_named(std::string_view name) {
  if (!drop_prefix(name, "atomic_") && !drop_prefix(name, "atom_")) return std::nullopt;
  const std::optional<AtomicOp> update = look_up(kAtomicUpdates, name);
  return update ? update : look_up(kOtherLegacyAtomics, name);
}

ir::Typed legacy_atomic(const Invocation& call) {
  const AtomicOp op = legacy_atomic_named(call.name).value();
  const bool counts = call.name.ends_with("_inc") || call.name.ends_with("_dec");
  call.expect_count(counts ? 1 : op == AtomicOp::CompareExchange ? 3 : 2);
  call.pointer(0);
  const auto fits = [&](const ir::Type& type) {
    return is_atomic_word(type) && (type.kind == ir::TypeKind::Integer || op == AtomicOp::Exchange);
  };
  // Given a pointer to something else, Clang picks the overload by the value.
  const ir::Type& pointee = *call.type_of(0).element;
  const ir::Type& type = fits(pointee) ? pointee : call.type_of(call.count() - 1);
  if (!fits(type)) call.reject_argument(0, "a pointer to a 32-bit or 64-bit integer");
  if (&type != &pointee && pointee.kind != ir::TypeKind::Void) {
    call.builder.module().warnings.push_back(
        {call.builder.range.place(), fmt::format("`{}` treats the bits of this `{}` as `{}`", call.name,
                                                 ir::to_string(pointee), ir::to_string(type))});
  }
  const AtomicObject object(call, &type);
  Lanes operands;
  if (counts) operands.push_back(call.int_constant(1).resized(type.scalar));
  for (size_t index = call.count() - 1; index > 0; --index) operands.push_back(object.argument(index));
  return typed({object.perform(op, {.is_legacy = true}, operands)});
}

// Reads the orders and the scope that follow the `fixed` arguments of an _explicit form.
Lanes with_c11_sync(const Invocation& call, size_t fixed, size_t orders, const SyncBody& body) {
  const bool is_explicit = call.name.ends_with("_explicit");
  call.expect_count(is_explicit ? fixed + orders : fixed, is_explicit ? fixed + orders + 1 : fixed);
  const ir::Sync strongest{.order = ir::Order::SequentiallyConsistent,
                           .failure_order = ir::Order::SequentiallyConsistent};
  const SyncBody scoped = [&](ir::Sync sync) { return with_scope(call, fixed + orders, sync, body); };
  return with_order(call, fixed, strongest, [&](ir::Sync sync) {
    return orders == 2 ? with_failure_order(call, fixed + 1, sync, scoped) : scoped(sync);
  });
}

Lane c11_operation(const Invocation& call, const AtomicObject& object, AtomicOp op, size_t fixed,
                   const Lanes& operands) {
  return with_c11_sync(call, fixed, 1, [&](ir::Sync sync) { return Lanes{object.perform(op, sync, operands)}; })[0];
}

ir::Typed atomic_init(const Invocation& call) {
  call.expect_count(2);
  call.store(0, {AtomicObject(call).argument(1)}, call.size_constant(0));
  return call.nothing();
}

ir::Typed atomic_load(const Invocation& call) {
  return typed({c11_operation(call, AtomicObject(call), AtomicOp::Load, 1, {})});
}

template <AtomicOp op>
ir::Typed atomic_write(const Invocation& call) {
  const AtomicObject object(call);
  const Lane old = c11_operation(call, object, op, 2, {object.argument(1)});
  return op == AtomicOp::Store ? call.nothing() : typed({old});
}

ir::Typed flag_test_and_set(const Invocation& call) {
  const AtomicObject flag(call, &call.integer_type(32, true));
  return typed({nonzero(c11_operation(call, flag, AtomicOp::Exchange, 1, {call.int_constant(1)}))});
}

ir::Typed flag_clear(const Invocation& call) {
  c11_operation(call, AtomicObject(call, &call.integer_type(32, true)), AtomicOp::Store, 1, {call.int_constant(0)});
  return call.nothing();
}

// A run of the weak form never fails spuriously. It is marked, so that a proof can ask whether that matters.
ir::Typed compare_exchange(const Invocation& call) {
  const auto first = static_cast<ir::ValueId>(call.builder.function().instructions.size());
  const AtomicObject object(call);
  const Lane expected = call.load(1, object.type(), call.size_constant(0))[0];
  const Lane desired = object.argument(2);
  const Lane old = with_c11_sync(call, 3, 2, [&](ir::Sync sync) {
    return Lanes{object.perform(AtomicOp::CompareExchange, sync, {desired, expected})};
  })[0];
  const Lane succeeded = equal(old.bits(), expected.bits());
  when(!succeeded, [&] { call.store(1, {old}, call.size_constant(0)); });
  if (call.name.starts_with(ir::kWeakExchange))
    ir::mark_weak_exchange(call.builder.function(), first, call.builder.range);
  return typed({succeeded});
}

// The updates of cl_ext_float_atomics, as the compare-exchange loop that they stand for.
Lane update_float(const AtomicObject& object, AtomicOp op, ir::Sync sync, Lane operand) {
  const auto updated = [&](Lane old) {
    if (op == AtomicOp::Add || op == AtomicOp::Sub) return op == AtomicOp::Add ? old + operand : old - operand;
    return math(op == AtomicOp::SMin ? "fmin" : "fmax", {old, operand});
  };
  sync.failure_order = ir::Order::Relaxed;
  const auto attempt = [&](const Lanes& now) {
    const Lane old = object.perform(AtomicOp::CompareExchange, sync, {updated(now[0]), now[0]});
    return Lanes{old, !equal(old.bits(), now[0].bits())};
  };
  const Lane first = object.perform(AtomicOp::Load, {.scope = sync.scope}, {});
  return loop(
      {first, nonzero(operand.number(1))}, [](const Lanes& now) { return now[1]; }, attempt)[0];
}

std::optional<AtomicOp> fetch_named(std::string_view name) {
  drop_suffix(name, "_explicit");
  return drop_prefix(name, "atomic_fetch_") ? look_up(kAtomicUpdates, name) : std::nullopt;
}

ir::Typed atomic_fetch(const Invocation& call) {
  const AtomicOp op = fetch_named(call.name).value();
  const AtomicObject object(call);
  const Lane operand = object.argument(1);
  if (!operand.is_float()) return typed({c11_operation(call, object, op, 2, {operand})});
  if (op == AtomicOp::And || op == AtomicOp::Or || op == AtomicOp::Xor) {
    call.reject_argument(0, "a pointer to an integer");
  }
  return typed(
      with_c11_sync(call, 2, 1, [&](ir::Sync sync) { return Lanes{update_float(object, op, sync, operand)}; }));
}

// Each also has an _explicit form.
constexpr auto kC11Atomics = name_table<Expander>({
    {"atomic_load", atomic_load},
    {"atomic_store", atomic_write<AtomicOp::Store>},
    {"atomic_exchange", atomic_write<AtomicOp::Exchange>},
    {"atomic_compare_exchange_strong", compare_exchange},
    {"atomic_compare_exchange_weak", compare_exchange},
    {"atomic_flag_test_and_set", flag_test_and_set},
    {"atomic_flag_clear", flag_clear},
});

}  // namespace

std::optional<Expander> find_atomic_function(std::string_view name) {
  if (name == "atomic_init") return atomic_init;
  if (legacy_atomic_named(name)) return legacy_atomic;
  if (fetch_named(name)) return atomic_fetch;
  drop_suffix(name, "_explicit");
  return look_up(kC11Atomics, name);
}

}  // namespace clverify::models::builtins
