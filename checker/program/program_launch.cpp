// The processes that `main` spawns after `$launch` are not run one by one. They all run one function on the same
// arguments, and differ only in their ids, so together they are a launch of a kernel: the prover and the explorer of
// kernels decide it, for every schedule and input, when `main` first waits for them, or ends.
//
// That is a verdict on the whole program only if nothing else can touch their memory meanwhile. So `main` must be the
// only other process, and must leave that memory alone until it has waited for them all. Anything else is
// `inconclusive`.
#include "checker/program/program_launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "checker/explorer/explorer.h"
#include "checker/explorer/inputs.h"
#include "checker/program/as_kernel.h"
#include "checker/program/program_machine.h"

namespace clverify::checker {
namespace {

constexpr int64_t kFuelForResults = 100'000'000;
constexpr uint64_t kLargestSubGroup = 128;

// The members of `$ndrange`.
struct RangeFields {
  uint64_t dimensions;
  semantics::Triple global_size;
  semantics::Triple local_size;
  semantics::Triple offset;
  uint64_t sub_group_size;
};
using RangeWords = std::array<uint64_t, sizeof(RangeFields) / sizeof(uint64_t)>;

semantics::NdRange range_of(const RangeFields& fields, const Place& place) {
  if (fields.dimensions < 1 || fields.dimensions > 3) throw InputError(place, "a launch has 1, 2 or 3 dimensions");
  semantics::NdRange range{.dimensions = static_cast<unsigned>(fields.dimensions)};
  for (size_t d = 0; d < fields.dimensions; ++d) {
    if (fields.global_size[d] == 0 || fields.local_size[d] == 0)
      throw InputError(place, fmt::format("this launch has a size of 0 in dimension {}", d));
    if (fields.offset[d] > UINT64_MAX - fields.global_size[d])
      throw InputError(place, "the global ids of this launch do not fit in 64 bits");
    range.global_size[d] = fields.global_size[d];
    range.local_size[d] = fields.local_size[d];
    range.offset[d] = fields.offset[d];
  }
  if (fields.sub_group_size != 0) {
    if (!std::has_single_bit(fields.sub_group_size) || fields.sub_group_size > kLargestSubGroup)
      throw InputError(place, fmt::format("the size of a sub-group is a power of two, up to {}", kLargestSubGroup));
    range.sub_group_size = static_cast<unsigned>(fields.sub_group_size);
  }
  range.complete();
  const auto is_huge = [](std::optional<uint64_t> size) { return size > kMaxSpawnedWorkItems; };
  if (count_work_items(range) > kMaxSpawnedWorkItems ||
      std::any_of(range.local_size.begin(), range.local_size.end(), is_huge)) {
    throw Unsupported(place, fmt::format("a `$launch` may have {} work-items", kMaxSpawnedWorkItems));
  }
  return range;
}

// Whether the process has nothing left to do after the call at which it stands.
bool ends_after_call(const semantics::Process& process) {
  const ir::Function& function = *process.stack.back().function;
  const std::vector<ir::ValueId>& block = function.blocks[semantics::next_instruction(process).block].instructions;
  return process.stack.size() == 1 && function[block.back()].op == ir::Op::Return &&
         block[block.size() - 2] == semantics::next_value(process.stack.back());
}

// The objects that the kernel names, and those that the pointers stored in them lead to.
std::set<semantics::ObjectId> objects_in_reach(semantics::Context& context, const semantics::Memory& memory,
                                               const Dependence& dependence) {
  constexpr unsigned kPointerBytes = 8;
  std::vector<semantics::ObjectId> pending;
  for (semantics::ObjectId id = 1; id < memory.object_count(); ++id) {
    if (dependence.names(id)) pending.push_back(id);
  }
  std::set<semantics::ObjectId> reached(pending.begin(), pending.end());
  while (!pending.empty()) {
    const semantics::Object& object = memory[pending.back()];
    pending.pop_back();
    const auto follow_pointers = [&](semantics::ByteRange stretch, const semantics::Run* run) {
      if (run != nullptr) return;
      for (uint64_t at = stretch.begin - stretch.begin % kPointerBytes; at < stretch.end; at += kPointerBytes) {
        const semantics::Value address = object.contents.load(context, at, kPointerBytes).value;
        const semantics::ObjectId target = semantics::pointer_at(context, address).object;
        if (memory[target].is_live && reached.insert(target).second) pending.push_back(target);
      }
    };
    object.contents.for_each_stretch({0, object.size.value_or(0)}, follow_pointers);
  }
  return reached;
}

}  // namespace

const LaunchProgress* ProgramMachine::unfinished_launch() const {
  return world_->launch && !(*world_->launch)->is_over() ? &**world_->launch : nullptr;
}

void ProgramMachine::begin_launch() {
  if (!has_concrete_arguments(1)) return;
  const Place place = place_of_next();
  if (world_->processes.groups[0]->members.size() > 1 || unfinished_launch() != nullptr)
    return abandon(place, "a `$launch` beside other processes or work-items is not modelled");
  RangeWords words{};
  for (size_t i = 0; i < words.size(); ++i) {
    const auto field = semantics::Value::pointer(argument(0).object, argument(0).bits + i * sizeof(uint64_t));
    const semantics::Value word = interpreter_.load(memory(), member().process, field, ir::Scalar::I64);
    if (word.is_symbolic || word.taint != 0)
      return abandon(place, "the sizes of a `$launch` must be set, and no inputs");
    words[i] = word.bits;
  }
  LaunchProgress next{range_of(std::bit_cast<RangeFields>(words), place)};
  next.size = count_work_items(next.range);
  if (world_->launch) {
    next.first = (*world_->launch)->first + (*world_->launch)->size;
    next.not_computed = (*world_->launch)->not_computed;
  }
  world_->launch.emplace(std::move(next));
  finish_call();
}

void ProgramMachine::spawn_work_item(const ir::Function& function, std::vector<semantics::Value> arguments) {
  LaunchProgress& progress = world_->launch.value().edit();
  if (!progress.is_spawning())
    return abandon(place_of_next(), fmt::format("the launch has {} work-items, and this is one more", progress.size));
  if (progress.spawned == 0) {
    progress.function = &function;
    progress.arguments = std::move(arguments);
    prepare_launch(progress);
  } else if (&function != progress.function || arguments != progress.arguments) {
    return abandon(place_of_next(), "all work-items of a launch must run one function, with the same arguments");
  }
  finish_call(semantics::Value::of(progress.first + progress.spawned++));
}

void ProgramMachine::decide_launch() {
  LaunchProgress& progress = world_->launch.value().edit();
  if (std::exchange(progress.is_decided, true)) return;
  semantics::Launch complete = *progress.launch;
  complete.facts = world_->path.facts();
  for (const semantics::ObjectId object : progress.kept_by_main) complete.memory.release(object);
  progress.launch = std::make_shared<const semantics::Launch>(std::move(complete));
  if (on_launch) on_launch(*progress.launch);
}

void ProgramMachine::prepare_launch(LaunchProgress& progress) {
  if (!kernel_module_) kernel_module_ = as_kernel_module(program_.module);
  const auto is_spawned = [&](const ir::Function& function) { return &function == progress.function; };
  const auto index = std::find_if(module_.functions.begin(), module_.functions.end(), is_spawned);
  semantics::Launch launch =
      launch_on({.module = kernel_module_, .memory = memory(), .globals = program_.globals},
                kernel_module_->functions[index - module_.functions.begin()], progress.arguments, context_.deadline);
  launch.range = progress.range;
  progress.launch = std::make_shared<const semantics::Launch>(std::move(launch));
  const ir::Function& kernel = *progress.launch->kernel;
  progress.dependence = std::make_shared<const Dependence>(kernel, progress.launch.get());
  for (const ir::ValueId id : progress.dependence->all) {
    const ir::Instruction& instruction = kernel[id];
    const ir::Function* callee =
        instruction.op == ir::Op::Call && kernel[instruction.operands[0]].op == ir::Op::FunctionAddress
            ? &module_.functions[kernel[instruction.operands[0]].immediate]
            : nullptr;
    if (instruction.op == ir::Op::Spawn || (callee != nullptr && callee->name.starts_with('$'))) {
      throw Unsupported(instruction.range.place(),
                        "a work-item cannot do this; it has `$barrier_among`, `$atomic_add` and their relatives");
    }
    progress.touched |= progress.dependence->touches(instruction);
    progress.written |= progress.dependence->writes(instruction);
  }
  progress.in_reach = objects_in_reach(context_, progress.launch->memory, *progress.dependence);
}

// The launch was checked on memory as it was at the first spawn.
bool ProgramMachine::outlives_its_memory(const LaunchProgress& progress) {
  const semantics::Memory& before = progress.launch->memory;
  for (semantics::ObjectId id = 1; id < before.object_count(); ++id) {
    const bool is_used = progress.in_reach.contains(id) && (progress.dependence->region_of(id) & progress.touched) != 0;
    if (!is_used || !before[id].is_live || memory()[id].is_live) continue;
    abandon(program_.kernel->range.place(),
            fmt::format("the life of `{}` ends while work-items may use it; `$waitall` first", before[id].name));
    return true;
  }
  return false;
}

void ProgramMachine::await_work_item(uint64_t handle) {
  decide_launch();
  LaunchProgress& progress = world_->launch.value().edit();
  if (progress.is_over() || handle != progress.first + progress.awaited) return;
  if (++progress.awaited < progress.size || outlives_its_memory(progress)) return;
  if (!ends_after_call(member().process)) take_results(progress);
}

bool ProgramMachine::is_work_item(semantics::Value handle) const {
  return world_->launch && !handle.is_symbolic && handle.bits >= kFirstWorkItem &&
         handle.bits < (*world_->launch)->first + (*world_->launch)->spawned;
}

// They are known if every schedule and path leaves the same.
void ProgramMachine::take_results(LaunchProgress& progress) {
  const semantics::Launch& launch = *progress.launch;
  const std::optional<semantics::Memory> results = explore(context_, launch, {.infers = false}, kFuelForResults).memory;
  for (semantics::ObjectId id = 1; id < launch.memory.object_count(); ++id) {
    const semantics::Object& object = launch.memory[id];
    if (!object.is_live || object.space != ir::Space::Global || !memory()[id].is_live ||
        (progress.dependence->region_of(id) & progress.written) == 0)
      continue;
    if (results) {
      memory().edit(id).contents = (*results)[id].contents;
    } else {
      memory().edit(id).contents =
          semantics::Contents(semantics::Run::unknown(context_.add_unknown(object.name, false)));
      progress.not_computed.insert(id);
    }
  }
}

void ProgramMachine::check_against_work_items(const semantics::Access& access) {
  const LaunchProgress& progress = *world_->launch.value();
  const semantics::ObjectId id = access.location.object;
  const std::string& name = access.memory[id].name;
  if (access.reads && progress.not_computed.contains(id)) {
    return abandon(access.instruction.range.place(),
                   fmt::format("what the work-items leave in `{}` is not computed: it depends on their schedule or on "
                               "branches on inputs, or there are too many of them",
                               name));
  }
  if (progress.spawned == 0 || progress.is_over() || progress.kept_by_main.contains(id)) return;
  if ((progress.dependence->region_of(id) & (access.writes ? progress.touched : progress.written)) == 0) return;
  if (!progress.is_decided && !progress.in_reach.contains(id)) {
    world_->launch.value().edit().kept_by_main.insert(id);
    return;
  }
  abandon(access.instruction.range.place(),
          fmt::format("`main` uses `{}` while work-items may too, which is not modelled; `$waitall` first", name));
}

// `main` may stop running only if it has spawned every work-item, and takes no step that is scheduled.
void ProgramMachine::require_settled_launch() {
  const LaunchProgress* progress = unfinished_launch();
  const semantics::Member& main = world_->processes[{0, 0}];
  if (progress == nullptr || main.can_run()) return;
  if (progress->is_spawning()) {
    abandon(program_.kernel->range.place(),
            fmt::format("the launch has {} work-items, but only {} are spawned", progress->size, progress->spawned));
  } else if (main.state == semantics::Member::State::Paused) {
    abandon(semantics::next_instruction(main.process).range.place(),
            "this step is not modelled while work-items run; `$waitall` first");
  } else {
    decide_launch();
    if (main.state == semantics::Member::State::Finished) outlives_its_memory(*unfinished_launch());
  }
}

}  // namespace clverify::checker
