// The inferred preconditions are pasted into the kernel, as a user would. Small sizes and plain arguments are then
// tried for whatever the launch leaves open, until one group runs without breaking any of them.
#include "checker/story/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checker/fixes/outline.h"
#include "checker/story/stage.h"
#include "ir/evaluate.h"
#include "ir/fold.h"
#include "support/error.h"

namespace clverify::checker {
namespace {

constexpr size_t kMaxIntervals = 8;
constexpr size_t kMaxPanels = 5;
constexpr size_t kMaxTouches = 12'000;
constexpr size_t kMaxTouchesInChart = 1'500;

class TouchRecorder final : public semantics::Observer {
 public:
  Picture picture;

  void on_access(const semantics::Access& access) override {
    const semantics::Object& object = access.memory[access.location.object];
    if (access.is_stray || (!objects_.contains(access.location.object) && objects_.size() == kMaxPanels)) return;
    Touched& touched =
        objects_.try_emplace(access.location.object, Touched{objects_.size(), object.name}).first->second;
    const size_t interval = picture.intervals.size();
    touched.charts.resize(interval + 1);
    if (count_ == kMaxTouches || touched.charts[interval].size() == kMaxTouchesInChart) {
      picture.is_cut_short = true;
      return;
    }
    const auto offset = static_cast<int64_t>(access.location.offset);
    const auto [entry, is_new] = touched.charts[interval].try_emplace({access.process.number, offset});
    if (is_new) ++count_;
    if (!touched.cells.contains(offset)) touched.cells[offset] = object.describe(access.location.offset, access.size);
    Picture::Touch& touch = entry->second;
    touch.work_item = access.process.number;
    touch.reads = touch.reads || access.reads;
    touch.writes = touch.writes || access.writes;
    touch.is_atomic = access.instruction.op == ir::Op::Atomic;
  }

  void add_panels() {
    picture.panels.resize(objects_.size());
    for (const auto& [id, touched] : objects_) {
      Picture::Panel& panel = picture.panels[touched.position];
      panel.object = touched.name;
      std::map<int64_t, uint32_t> index_of;
      for (const auto& [offset, name] : touched.cells) {
        index_of[offset] = static_cast<uint32_t>(panel.cells.size());
        panel.cells.push_back(name);
      }
      panel.touches.resize(picture.intervals.size());
      for (size_t interval = 0; interval < touched.charts.size(); ++interval) {
        for (const auto& [key, touch] : touched.charts[interval]) {
          panel.touches[interval].emplace_back(touch).cell = index_of[key.second];
        }
      }
    }
  }

 private:
  struct Touched {
    size_t position = 0;
    std::string name;
    std::map<int64_t, std::string> cells;
    std::vector<std::map<std::pair<uint32_t, int64_t>, Picture::Touch>> charts;  // by work-item and offset
  };

  std::map<semantics::ObjectId, Touched> objects_;
  size_t count_ = 0;
};

Picture draw_group(semantics::Context& context, const semantics::Launch& launch) {
  Stage stage(context, launch);
  TouchRecorder recorder;
  stage.observers() = {&recorder};
  semantics::Processes processes{launch.memory};
  stage.start_group(processes, {});
  Picture& picture = recorder.picture;
  picture.work_items = processes.groups[0]->everyone().end;
  for (bool has_more = true; has_more;) {
    for (uint32_t member = 0; member < picture.work_items; ++member) stage.run_until_it_waits(processes, {0, member});
    const semantics::Process& first = processes[{0, 0}].process;
    const std::string title = first.is_finished()
                                  ? "up to the end"
                                  : fmt::format("up to line {}", semantics::next_instruction(first).range.place().line);
    has_more = stage.meet(processes, 0);
    picture.intervals.push_back(title);
    if (has_more && picture.intervals.size() == kMaxIntervals) {
      picture.is_cut_short = true;
      break;
    }
  }
  recorder.add_panels();
  return std::move(picture);
}

unsigned dimensions_asked_about(const ir::Function& kernel) {
  uint64_t highest = 0;
  for (const ir::Instruction& instruction : kernel.instructions) {
    if (instruction.op != ir::Op::WorkItem || instruction.flags.is_implicit) continue;
    if (instruction.as<ir::WorkItemQuery>() > ir::WorkItemQuery::GroupId) continue;
    highest = std::max(highest, ir::constant_of(kernel, instruction.operands[0]).value_or(0));
  }
  return static_cast<unsigned>(std::min<uint64_t>(highest + 1, 3));
}

// False if the sizes that were given do not go with these.
bool fill_in_sizes(semantics::NdRange& range, unsigned dimensions, uint64_t side, uint64_t groups) {
  range.dimensions = range.dimensions.value_or(dimensions);
  for (unsigned d = 0; d < 3; ++d) {
    if (d >= dimensions && range.local_size[d] > 1U) range.dimensions = std::max(*range.dimensions, d + 1);
    if (!range.local_size[d] && range.global_size[d].value_or(side) % side != 0 && d < dimensions) return false;
    range.local_size[d] = range.local_size[d].value_or(d < dimensions ? side : 1);
    if (!range.global_size[d]) range.num_groups[d] = range.num_groups[d].value_or(d < dimensions ? groups : 1);
    range.offset[d] = range.offset[d].value_or(0);
  }
  range.complete();
  return true;
}

// Returns the launch in words.
std::string fill_in_arguments(semantics::Launch& launch, uint64_t integer) {
  const auto sizes = [&](const semantics::OpenTriple& triple) {
    std::vector<uint64_t> used;
    for (unsigned d = 0; d < launch.range.dimensions.value_or(3); ++d) used.push_back(triple[d].value_or(1));
    return fmt::format("{}", fmt::join(used, ","));
  };
  std::string text =
      fmt::format("global size {}, local size {}", sizes(launch.range.global_size), sizes(launch.range.local_size));
  for (size_t index = 0; index < launch.arguments.size(); ++index) {
    const ir::Variable& parameter = *launch.kernel->parameters[index].variable;
    const ir::Scalar scalar = parameter.type->scalar;
    for (semantics::Value& lane : launch.arguments[index]) {
      if (lane.object != semantics::kNoObject) {
        if (launch.memory[lane.object].space != ir::Space::Local)
          launch.memory.edit(lane.object).contents = semantics::Contents();
        continue;
      }
      const unsigned width = width_of(scalar);
      if (lane.is_symbolic)
        lane = semantics::Value::of(is_float(scalar) ? ir::from_double(1, width) : integer & ir::mask_of(width));
      if (parameter.type->kind != ir::TypeKind::Integer) continue;
      text += fmt::format(", {} = {}", parameter.name, ir::format_value(*parameter.type, lane.bits));
    }
  }
  return text + ", buffers of zeroes";
}

std::optional<Picture> draw_with_sizes(semantics::Context& context, const semantics::Launch& sized) {
  const semantics::NdRange& range = sized.range;
  const uint64_t width = range.global_size[0].value_or(1);
  for (const uint64_t integer :
       {width, range.local_size[0].value_or(1), width * range.global_size[1].value_or(1), uint64_t{1}}) {
    semantics::Launch launch = sized;
    const std::string description = fill_in_arguments(launch, integer);
    try {
      Picture picture = draw_group(context, launch);
      picture.launch = description;
      if (!picture.panels.empty()) return picture;
    } catch (const Unsupported&) {
      context.deadline.enforce();
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Picture> draw_proof(const KernelUnderCheck& kernel, const std::vector<Precondition>& preconditions,
                                  const Deadline& deadline) {
  std::string text = kernel.source().text();
  if (!preconditions.empty()) {
    const Outline outline(kernel.source().text());
    const Outline::Function* function = outline.function_named(kernel.name);
    if (function == nullptr) return std::nullopt;
    for (const Precondition& precondition : preconditions) {
      text.insert(outline.end_of(function->body->first), fmt::format("__requires({});", precondition.expression));
    }
  }
  semantics::Context context(deadline);
  const semantics::Launch open = kernel.with_source(text, deadline).launch(context);
  const unsigned dimensions = dimensions_asked_about(*open.kernel);
  for (const uint64_t side : {16, 8, 4, 32, 64, 128, 256, 512, 1024}) {
    for (const uint64_t groups : {2, 1}) {
      semantics::Launch sized = open;
      if (!fill_in_sizes(sized.range, dimensions, dimensions == 1 ? side : std::max<uint64_t>(side / 4, 2), groups))
        continue;
      if (std::optional<Picture> picture = draw_with_sizes(context, sized)) return picture;
      if (open.range.is_fixed()) return std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace clverify::checker
