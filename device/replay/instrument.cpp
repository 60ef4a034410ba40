// Prints a kernel as the coroutine `resume` of runtime/rounds.cl.
//
// It returns at each barrier or collective, and where an actor may be held before an access. A switch at its top
// takes it back to that place. Values that live across such a place, or across blocks, are fields of the work-item;
// the rest are C variables. Every edge that closes a cycle asks for fuel, and every access goes through
// runtime/memory.cl.
#include "device/replay/instrument.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/replay/driver.h"
#include "device/replay/opencl_writer.h"
#include "semantics/collectives.h"

namespace clverify::device {
namespace {

using ir::Op;
using ir::Scalar;
using ir::ValueId;

constexpr unsigned kCostOfRound = 16;  // in iterations of a loop without barriers

constexpr std::string_view kRuntimeSource =
#include "device/replay_runtime.inc"
    ;

class CoroutineWriter final : public OpenClWriter {
 public:
  CoroutineWriter(const Scene& scene, const Sites& sites)
      : OpenClWriter(scene.kernel()), scene_(scene), sites_(sites), is_saved_(scene.kernel().instructions.size()) {
    find_saved_values();
  }

  // The fields that `Item` needs.
  std::string saved_values() const {
    std::string fields = declarations(true);
    for (size_t loop = 0; loop < sites_.holds_meeting.size(); ++loop) {
      if (sites_.holds_meeting[loop]) fields += fmt::format("uint trips{}; ", loop);
    }
    return fields;
  }

  std::string coroutine() {
    const std::string body = write_blocks();
    std::string cases;
    for (const ValueId id : pauses_) cases += fmt::format("    case {0}: goto resume{0};\n", id);
    return fmt::format(
        "OUT_OF_LINE void resume(Item* me) {{\n  int second_result; {}\n  switch (me->resume_at) {{\n{}  }}\n{}}}\n",
        declarations(false), cases, body);
  }

 private:
  bool may_be_held(ValueId id) const {
    const ir::Instruction& access = function_[id];
    if (scene_.watched() == 0 || !is_access(access) || access.flags.is_ghost) return false;
    const auto watched = static_cast<semantics::ObjectId>(object_at(scene_.watched()));
    return scene_.may_point_into(access.operands[0], watched) ||
           (access.op == Op::Copy && scene_.may_point_into(access.operands[1], watched));
  }

  bool may_race_for_lock(ValueId id) const {
    const auto op = function_[id].as<ir::AtomicOp>();
    return scene_.watched() != 0 && !may_be_held(id) && (op == ir::AtomicOp::Store || op == ir::AtomicOp::Exchange);
  }

  void find_saved_values() {
    std::vector<unsigned> stretch_of(function_.instructions.size());
    unsigned stretch = 0;
    for (const ir::Block& block : function_.blocks) {
      ++stretch;
      for (const ValueId id : block.instructions) {
        if (is_meeting(function_[id]) || may_be_held(id)) {
          ++stretch;
          pauses_.push_back(id);
        }
        stretch_of[id] = stretch;
        const bool is_phi = function_[id].op == Op::Phi;
        if (is_phi) is_saved_[id] = true;
        for (const ValueId used : function_[id].operands) {
          if (is_phi || stretch_of[used] != stretch) is_saved_[used] = true;
        }
      }
    }
  }

  std::string declarations(bool of_saved) const {
    std::string text;
    for (ValueId id = 0; id < function_.instructions.size(); ++id) {
      const ir::Instruction& instruction = function_[id];
      const bool is_variable = instruction.block != ir::kNone && instruction.type != Scalar::Void &&
                               instruction.op != Op::Constant && !scene_.fixed_value(id);
      if (is_variable && is_saved_[id] == of_saved)
        text += fmt::format("{} v{}; ", ir::c_type_name(instruction.type), id);
    }
    return text;
  }

  std::string value(ValueId id) const override {
    const ir::Instruction& instruction = function_[id];
    if (instruction.op == Op::Constant && !ir::is_float(instruction.type)) return CWriter::value(id);
    const std::optional<uint64_t> bits =
        instruction.op == Op::Constant ? instruction.immediate : scene_.fixed_value(id);
    if (bits) return from_bits(instruction.type, fmt::format("{:#x}ul", *bits));
    return fmt::format("{}v{}", is_saved_[id] ? "me->" : "", id);
  }

  void write_edge(ir::BlockId from, ir::BlockId to) override {
    const bool closes_cycle = to <= from;
    const uint32_t loop = sites_.flow.loop_of[to];
    if (loop != ir::kNone && sites_.flow.loops[loop].header == to && sites_.holds_meeting[loop]) {
      line(fmt::format("me->trips{} {};", loop, from == sites_.flow.loops[loop].latch ? "+= 1" : "= 0"));
    }
    if (loop != ir::kNone && sites_.flow.loops[loop].preheader == from && sites_.waits_on[loop] != ir::kNone) {
      line("enter_waiting_loop(me);");
    }
    if (!closes_cycle) return;
    const ValueId site = sites_.waiting_site_of(to);
    const unsigned cost = loop != ir::kNone && sites_.holds_meeting[loop] ? kCostOfRound : 1;
    line(fmt::format("if (!has_fuel(me, {}, {})) return;", site == ir::kNone ? "kNobody" : std::to_string(site), cost));
  }

  void write_instruction(ValueId id) override {
    const ir::Instruction& instruction = function_[id];
    if (scene_.fixed_value(id)) return;
    if (ir::is_pure(instruction.op) || operator_expression(id)) {
      assign(id, pure_expression(id));
    } else if (is_access(instruction)) {
      write_access(id);
    } else if (is_meeting(instruction)) {
      write_meeting(id);
    } else {
      write_other(id);
    }
  }

  void write_other(ValueId id) {
    constexpr std::string_view kQueries[] = {
        "global_id",           "local_id",   "group_id",      "global_size", "local_size",
        "enqueued_local_size", "num_groups", "global_offset", "work_dim",    "sub_group_size"};
    const ir::Instruction& instruction = function_[id];
    switch (instruction.op) {
      case Op::Undefined:
        return assign(id, "0");
      case Op::Other:
        return assign(id, operand(id, 0));
      case Op::WorkItem:
        return assign(id, fmt::format("{}_in(me, {})", kQueries[instruction.immediate], operand(id, 0)));
      case Op::ImageInfo:
        return assign(id, fmt::format("region_of(me, {})->image_info[{}]", operand(id, 0), instruction.immediate));
      case Op::SpaceOf:
        return assign(id, fmt::format("region_of(me, {})->space", operand(id, 0)));
      case Op::Fence:
        return write_fence(instruction.sync);
      case Op::Check:
        return line(fmt::format("if (!{}) report(me, {}, {});", operand(id, 0), id,
                                instruction.operands.size() > 1 ? to_bits(operand_type(id, 1), operand(id, 1)) : "0"));
      case Op::Assume:
        if (!sites_.can_check_assumptions) return;
        return line(fmt::format("if (!{}) {{ end_launch(me, kBrokenAssumption); return; }}", operand(id, 0)));
      case Op::Return:
        return line("finish(me); return;");
      default:
        throw Unavailable(fmt::format("replay cannot run `{}` at {}", instruction.range.text(),
                                      to_string(instruction.range.place())));
    }
  }

  void write_fence(const ir::Sync& sync) {
    if (sync.order == ir::Order::Relaxed) return;
    line(sync.scope == ir::Scope::Device ? "fence_device();"
                                         : "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
  }

  void write_access(ValueId id) {
    const ir::Instruction& access = function_[id];
    const bool is_block = access.op == Op::Copy || access.op == Op::Fill;
    const Scalar type = access.op == Op::Store ? operand_type(id, 1) : access.type;
    const std::string bytes = is_block ? operand(id, 2) : std::to_string(ir::size_of(type));
    if (access.flags.is_ghost && access.op == Op::Load) return assign(id, "0");
    if (may_be_held(id)) {
      const std::string or_source =
          access.op == Op::Copy ? fmt::format(" || must_hold(me, {}, {})", operand(id, 1), bytes) : "";
      line(fmt::format("resume{0}: if (must_hold(me, {1}, {2}){3}) {{ me->resume_at = {0}; return; }}", id,
                       operand(id, 0), bytes, or_source));
    }
    const std::string where = fmt::format("me, {}, {}", id, operand(id, 0));
    const auto bits = [&](size_t index) {
      return index < access.operands.size() ? to_bits(type, operand(id, index)) : "0";
    };
    if (is_block) {
      line(fmt::format("{}({}, {}, {});", access.op == Op::Copy ? "copy" : "fill", where, operand(id, 1), bytes));
    } else if (access.op == Op::Load) {
      assign(id, from_bits(type, fmt::format("load({}, {}, {})", where, bytes, bool{access.flags.is_volatile})));
    } else if (access.op == Op::Store) {
      line(fmt::format("store({}, {}, {}, {});", where, bytes, bool{access.flags.is_volatile}, bits(1)));
    } else {
      if (ir::size_of(type) < 4) throw Unavailable("the kernel has 16-bit atomics");
      if (may_race_for_lock(id)) line("before_atomic_write(me);");
      write_fence(access.sync);
      assign(id, from_bits(type, fmt::format("update_{}({}, {}, {}, {})", ir::size_of(type) == 8 ? "long" : "int",
                                             where, access.immediate, bits(1), bits(2))));
      write_fence(access.sync);
    }
  }

  // A hash of all that the participants must agree on: the trips of the loops round it, and its uniform operands.
  std::string key_of(const ir::Instruction& meeting) const {
    std::string key = "0";
    for (uint32_t loop = sites_.flow.loop_of[meeting.block]; loop != ir::kNone; loop = sites_.flow.loops[loop].parent) {
      key = fmt::format("mixed({}, me->trips{})", key, loop);
    }
    for (const ValueId uniform : semantics::uniform_operands(meeting)) {
      key = fmt::format("mixed({}, {})", key, value(uniform));
    }
    return key;
  }

  void write_meeting(ValueId id) {
    const ir::Instruction& meeting = function_[id];
    const bool is_of_sub_group = meeting.sync.participants == ir::Scope::SubGroup;
    const std::string site = fmt::format("{}{}", id, is_of_sub_group ? " | kOfSubGroup" : "");
    if (meeting.op == Op::Collective) {
      line(fmt::format("me->board->offered[me->rank] = {};", to_bits(meeting.type, operand(id, 0))));
    }
    if (meeting.op == Op::Barrier && meeting.sync.scope == ir::Scope::Device) write_fence(meeting.sync);
    line(fmt::format("stand(me, {1}, {2}); me->resume_at = {0}; return; resume{0}:;", id, site, key_of(meeting)));
    if (meeting.op == Op::Barrier) {
      const std::string_view counters = is_of_sub_group ? "sub_group_intervals" : "intervals";
      if (meeting.sync.fences_local) line(fmt::format("++me->{}[kLocalArena];", counters));
      if (meeting.sync.fences_global || meeting.sync.fences_images)
        line(fmt::format("++me->{}[kGlobalArena];", counters));
    }
    if (meeting.op == Op::Collective) write_collective(id, site);
    if (meeting.op == Op::AsyncCopy) write_async_copy(id);
  }

  void write_collective(ValueId id, const std::string& site) {
    const ir::Instruction& collective = function_[id];
    const auto op = collective.as<ir::CollectiveOp>();
    const auto shared_by = [&](const std::string& participant) {
      return from_bits(collective.type, fmt::format("shared_by(me, {}, {})", site, participant));
    };
    if (op == ir::CollectiveOp::Broadcast || op == ir::CollectiveOp::Shuffle)
      return assign(id, shared_by(operand(id, 1)));
    const std::string end = op == ir::CollectiveOp::Reduce          ? fmt::format("end_of_participants(me, {})", site)
                            : op == ir::CollectiveOp::ScanInclusive ? "me->rank + 1"
                                                                    : "me->rank";
    assign(id, identity_of_combination(id));
    line(fmt::format("for (uint i = 0, count = {} - first_participant(me, {}); i < count; ++i)", end, site));
    assign(id, combination(id, value(id), shared_by("i")));
  }

  // One member does the whole copy, at once.
  void write_async_copy(ValueId id) {
    line(fmt::format("for (ulong i = 0; me->rank == 0 && i < {}; ++i) {{", operand(id, 2)));
    line("  if (!has_fuel(me, kNobody, 1)) return;");
    line(fmt::format("  copy(me, {0}, {1} + i * {3} * {5}, {2} + i * {4} * {5}, {5});", id, operand(id, 0),
                     operand(id, 1), operand(id, 3), operand(id, 4), function_[id].immediate));
    line("}");
    assign(id, "1");
  }

  const Scene& scene_;
  const Sites& sites_;
  std::vector<bool> is_saved_;
  std::vector<ValueId> pauses_;
};

}  // namespace

InstrumentedProgram instrument(const Scene& scene, const Sites& sites, const Layout& layout) {
  const auto has = [&](const auto& matches) {
    const std::vector<ir::Instruction>& all = scene.kernel().instructions;
    return std::any_of(all.begin(), all.end(), [&](const auto& one) { return one.block != ir::kNone && matches(one); });
  };
  const bool has_collectives = has([](const ir::Instruction& one) { return one.op == Op::Collective; });
  const bool has_wide_atomics =
      has([](const ir::Instruction& one) { return one.op == Op::Atomic && ir::size_of(one.type) == 8; });
  const uint64_t exchange_slots = has_collectives ? scene.group_size() : 1;

  InstrumentedProgram program;
  program.needs_doubles = has([](const ir::Instruction& one) { return one.type == Scalar::F64; });
  program.local_bytes = layout.local_bytes + sizeof(Standing) * scene.group_size() + 16 * (exchange_slots + 2);
  const auto define = [&](std::string_view name, const auto& body) {
    program.source += fmt::format("#define {} {}\n", name, body);
  };
  CoroutineWriter writer(scene, sites);
  if (program.needs_doubles) program.source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  program.source += "#pragma OPENCL FP_CONTRACT OFF\n";
  define("DIMENSIONS", scene.launch.dimensions);
  for (size_t d = 0; d < 3; ++d) define(fmt::format("LOCAL_SIZE_{}", d), scene.launch.local_size[d]);
  define("GROUP_ITEMS", scene.group_size());
  define("SUB_GROUP_SIZE", scene.sub_group_size());
  define("EXCHANGE_SLOTS", exchange_slots);
  define("REGIONS", layout.regions.size());
  define("LOCAL_WORDS", layout.local_bytes / 8 + 1);
  define("PRIVATE_WORDS", layout.private_bytes / 8 + 1);
  define("HAS_WIDE_ATOMICS", has_wide_atomics ? 1 : 0);
  define("SAVED_VALUES", writer.saved_values());
  program.source += kRuntimeSource;
  program.source += writer.coroutine();
  return program;
}

}  // namespace clverify::device
