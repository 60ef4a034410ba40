#include "checker/explorer/witnesses.h"

#include <fmt/format.h>

#include <algorithm>

namespace clverify::checker {
namespace {

constexpr uint64_t kMaxBytesKeptWhole = 1 << 18;
constexpr uint64_t kChunkBytes = 1024;
constexpr uint64_t kMaxChunks = 1 << 14;
constexpr uint64_t kMaxGuessedBytes = 1 << 26;
constexpr uint64_t kFarthestOffset = uint64_t{1} << 40;  // beyond it lie negative offsets
constexpr size_t kMaxStepsKept = 200;

// Bytes that are unset or lazy count as zero.
std::string concrete_bytes(semantics::Context& context, const semantics::Contents& contents,
                           semantics::ByteRange range) {
  std::string bytes(range.size(), '\0');
  contents.for_each_stretch(range, [&](semantics::ByteRange stretch, const semantics::Run* run) {
    if (run != nullptr && run->holds != semantics::Run::Holds::Pattern) return;
    if (const std::optional<std::string> all = contents.read_bytes(context, stretch)) {
      bytes.replace(stretch.begin - range.begin, all->size(), *all);
      return;
    }
    for (uint64_t offset = stretch.begin; offset < stretch.end; ++offset) {
      const semantics::Value byte = contents.load(context, offset, 1).value;
      if (!byte.is_symbolic) bytes[offset - range.begin] = static_cast<char>(byte.bits);
    }
  });
  return bytes;
}

WitnessBuffer make_buffer(semantics::Context& context, const semantics::Launch& launch, semantics::ObjectId id,
                          std::span<const semantics::Footprint> footprints) {
  const semantics::Object& object = launch.memory[id];
  std::vector<semantics::ByteRange> kept{{0, kMaxBytesKeptWhole}};
  const uint64_t element = object.type != nullptr ? std::max<uint64_t>(object.type->size, 1) : ir::kTexelBytes;
  const uint64_t users =
      object.space == ir::Space::Local ? count_in_group(launch.range) : count_work_items(launch.range);
  uint64_t extent = std::min(users, kMaxGuessedBytes / element + 1) * element;
  for (const semantics::Footprint& footprint : footprints) {
    if (footprint.object != id) continue;
    kept.insert(kept.end(), footprint.may_read.begin(), footprint.may_read.end());
    for (const auto* ranges : {&footprint.may_read, &footprint.may_write}) {
      for (const semantics::ByteRange range : *ranges) {
        if (range.begin < kFarthestOffset) extent = std::max(extent, range.end);
      }
    }
  }
  WitnessBuffer buffer{object.name, object.size.value_or(extent), !object.size, {}, object.image};
  std::set<uint64_t> starts;
  for (const semantics::ByteRange range : kept) {
    for (uint64_t at = range.begin - range.begin % kChunkBytes;
         at < std::min(range.end, buffer.size) && starts.size() < kMaxChunks; at += kChunkBytes) {
      starts.insert(at);
    }
  }
  for (const uint64_t start : starts) {
    std::string bytes = concrete_bytes(context, object.contents, {start, std::min(start + kChunkBytes, buffer.size)});
    bytes.erase(bytes.find_last_not_of('\0') + 1);
    if (!bytes.empty()) buffer.chunks.push_back({start, std::move(bytes)});
  }
  return buffer;
}

std::string format_lanes(const ir::Type& type, std::span<const semantics::Value> lanes) {
  std::vector<std::string> shown;
  for (const semantics::Value lane : lanes)
    shown.push_back(lane.is_symbolic ? "any" : ir::format_value(*type.lane_type(), lane.bits));
  return shown.size() == 1 ? shown.front() : fmt::format("({})", fmt::join(shown, ", "));
}

std::string_view describe_filler(Filler filler) {
  constexpr std::string_view kWords[] = {"zero",
                                         "0, 1, 2, ...",
                                         "one",
                                         "small mixed numbers",
                                         "mixed numbers from 0 to 1",
                                         "251, 250, 249, ...",
                                         "large mixed numbers",
                                         "negative floats and zero integers"};
  return kWords[static_cast<size_t>(filler)];
}

std::string describe_launch(const WitnessLaunch& launch, const ConcreteLaunch& concrete) {
  const auto sizes = [&](const semantics::Triple& triple) {
    return fmt::format("{}", fmt::join(triple.begin(), triple.begin() + launch.dimensions, ","));
  };
  std::string text = fmt::format("kernel `{}`, global size {}, local size {}", launch.kernel, sizes(launch.global_size),
                                 sizes(launch.local_size));
  if (launch.offset != semantics::Triple{}) text += ", global offset " + sizes(launch.offset);
  if (launch.sub_group_size) text += fmt::format(", sub-group size {}", *launch.sub_group_size);
  for (const WitnessArgument& argument : launch.arguments) {
    if (!argument.lanes.empty()) text += fmt::format(", {} = {}", argument.shown.name, argument.shown.value);
  }
  for (const NamedValue& element : concrete.contents) text += fmt::format(", {} = {}", element.name, element.value);
  if (concrete.filler)
    text += fmt::format(", {}inputs {}", concrete.contents.empty() ? "buffer " : "other ",
                        describe_filler(*concrete.filler));
  return text;
}

}  // namespace

WitnessLaunch make_witness_launch(semantics::Context& context, const semantics::Launch& concrete,
                                  std::span<const semantics::Footprint> footprints) {
  const semantics::NdRange& range = concrete.range;
  WitnessLaunch launch{concrete.module->origin, concrete.kernel->name, range.dimensions.value_or(3)};
  for (size_t d = 0; d < 3; ++d) {
    launch.global_size[d] = range.global_size[d].value_or(1);
    launch.local_size[d] = range.local_size[d].value_or(1);
    launch.offset[d] = range.offset[d].value_or(0);
  }
  launch.sub_group_size = range.sub_group_size;
  std::map<semantics::ObjectId, size_t> buffers;
  for (size_t i = 0; i < concrete.arguments.size(); ++i) {
    const ir::Variable& parameter = *concrete.kernel->parameters[i].variable;
    const std::vector<semantics::Value>& lanes = concrete.arguments[i];
    WitnessArgument& argument = launch.arguments.emplace_back(WitnessArgument{{parameter.name, "NULL"}});
    const semantics::Location location = concrete.memory.locate(lanes.front());
    if (location.object != semantics::kNoObject) {
      const auto [known, is_new] = buffers.try_emplace(location.object, launch.buffers.size());
      if (is_new) launch.buffers.push_back(make_buffer(context, concrete, location.object, footprints));
      argument.buffer = known->second;
      argument.offset = location.offset;
      argument.shown.value = fmt::format("{} bytes", launch.buffers[known->second].size);
    } else if (parameter.type->scalar != ir::Scalar::Pointer) {
      argument.shown.value = format_lanes(*parameter.type, lanes);
      for (const semantics::Value lane : lanes) argument.lanes.push_back(lane.is_symbolic ? 0 : lane.bits);
    }
  }
  return launch;
}

void attach_launch(semantics::Context& context, const ConcreteLaunch& concrete, const KernelMachine& machine,
                   Finding& finding) {
  finding.witness.launch =
      make_witness_launch(context, concrete.launch, machine.footprints.footprints(concrete.launch, false));
  finding.witness.inputs = concrete.inputs;
  std::vector<Note>& notes = finding.diagnostic.notes;
  notes.insert(notes.begin(), {"launch", describe_launch(*finding.witness.launch, concrete)});
}

std::string name_of_word(const semantics::Memory& names, const Event& event) {
  const semantics::Object& object = names[event.named_by];
  return object.describe(event.location.offset, ir::size_of(type_accessed(*event.function, *event.instruction)));
}

std::string format_word(const Event& event, semantics::Value value) {
  if (value.is_symbolic) return "an unknown value";
  const ir::Scalar type = type_accessed(*event.function, *event.instruction);
  if (ir::is_float(type)) return fmt::format("{}", ir::to_double(value.bits, ir::width_of(type)));
  return std::to_string(ir::to_signed(value.bits, ir::width_of(type)));
}

std::string describe_event(const semantics::Memory& names, const Event& event) {
  if (!event.action.empty()) return event.action;
  const std::string word = name_of_word(names, event);
  if (!event.changes_memory()) return fmt::format("finds `{}` at {}", word, format_word(event, event.before));
  return fmt::format("changes `{}` from {} to {}", word, format_word(event, event.before),
                     format_word(event, event.after));
}

std::vector<Step> describe_schedule(const Machine& machine, const semantics::Memory& names,
                                    std::span<const Event> trail) {
  std::vector<Step> steps;
  for (size_t i = 0; i < trail.size(); ++i) {
    if (i == kMaxStepsKept / 2 && trail.size() > kMaxStepsKept) {
      steps.push_back({"the others", {}, fmt::format("take {} more steps", trail.size() - kMaxStepsKept)});
      i = trail.size() - kMaxStepsKept / 2;
    }
    const Event& event = trail[i];
    steps.push_back({machine.name_of(event.work_item, event.process.member), event.instruction->range.place(),
                     describe_event(names, event)});
    if (event.action.empty()) steps.back().word = {name_of_word(names, event), format_word(event, event.after)};
  }
  return steps;
}

}  // namespace clverify::checker
