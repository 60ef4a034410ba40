#include "checker/outcome/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

#include "support/json.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace clverify {
namespace {

std::string bytes_from_hex(const nlohmann::json& in) {
  try {
    return boost::algorithm::unhex(in.get<std::string>());
  } catch (const boost::algorithm::hex_decode_error&) {
    throw std::invalid_argument("`hex` must hold pairs of hexadecimal digits");
  }
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column, length, line_text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Label, place, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, topic, text)

void to_json(nlohmann::json& out, Kind kind) { out = name_of(kind); }
void from_json(const nlohmann::json& in, Kind& kind) {
  const std::optional<Kind> named = kind_named(in.get<std::string>());
  if (!named) throw std::invalid_argument(fmt::format("{} is no kind of finding", in.dump()));
  kind = *named;
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, kind, message, labels, notes, recovered)

// JSON strings cannot hold Latin-1, and a source must come back byte for byte.
void to_json(nlohmann::json& out, const std::shared_ptr<const SourceFile>& file) {
  out = {{"name", file->name()}, {"line_origins", file->line_origins()}};
  const std::string& text = file->text();
  if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; })) {
    out["text"] = text;
  } else {
    out["hex"] = boost::algorithm::hex_lower(text);
  }
}
void from_json(const nlohmann::json& in, std::shared_ptr<const SourceFile>& file) {
  file = std::make_shared<const SourceFile>(
      in.at("name").get<std::string>(),
      in.contains("hex") ? bytes_from_hex(in["hex"]) : in.at("text").get<std::string>(),
      in.at("line_origins").get<std::vector<Place>>());
}

namespace ir {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, units, includes, options)
}  // namespace ir

namespace semantics {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ImageShape, width, height, depth, channel_order, channel_type)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkItemId, group, local)
}  // namespace semantics

namespace checker {

void to_json(nlohmann::json& out, const WitnessBuffer::Chunk& chunk) {
  out = {{"offset", chunk.offset}, {"hex", boost::algorithm::hex_lower(chunk.bytes)}};
}
void from_json(const nlohmann::json& in, WitnessBuffer::Chunk& chunk) {
  chunk = {in.at("offset").get<uint64_t>(), bytes_from_hex(in.at("hex"))};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NamedValue, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WitnessBuffer, name, size, size_was_open, chunks, image)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WitnessArgument, shown, lanes, buffer, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WitnessLaunch, program, kernel, dimensions, global_size, local_size, offset,
                                   sub_group_size, arguments, buffers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Actor, name, work_item, place, variables, object, offset, size, writes, waiting,
                                   waits_for, is_resident)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Step, actor, place, action, word)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Witness, launch, inputs, actors, schedule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoryEvent, type, lanes, place, text, variables, cell, values, is_at_fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Telling, title, events)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Difference, cell, values)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Story, lanes, cells, tellings, differences, ending)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture::Touch, work_item, cell, reads, writes, is_atomic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture::Panel, object, cells, touches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, launch, work_items, intervals, panels, is_cut_short)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hunk, line, removed, added)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fix, description, file, hunks, is_conditional)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, diagnostic, witness, story, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Precondition, expression, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, subject, place, checks, findings, preconditions, assumptions, not_checked,
                                   obstacles, errors, warnings, picture)

namespace {

constexpr const char* kWitnessFormat = "clverify-witness";
constexpr int kWitnessVersion = 1;

void require_of_witness(bool holds, const char* cause) {
  if (!holds) throw std::invalid_argument(cause);
}

void check_consistency(const WitnessLaunch& launch) {
  require_of_witness(!launch.program.units.empty(), "it has no source");
  require_of_witness(launch.dimensions >= 1 && launch.dimensions <= 3, "a launch has 1 to 3 dimensions");
  for (unsigned dimension = 0; dimension < launch.dimensions; ++dimension) {
    require_of_witness(launch.global_size[dimension] != 0 && launch.local_size[dimension] != 0, "a size is 0");
  }
  for (const WitnessArgument& argument : launch.arguments) {
    require_of_witness(!argument.buffer || *argument.buffer < launch.buffers.size(), "an argument's buffer is missing");
  }
  for (const WitnessBuffer& buffer : launch.buffers) {
    for (const WitnessBuffer::Chunk& chunk : buffer.chunks) {
      require_of_witness(chunk.offset <= buffer.size && chunk.bytes.size() <= buffer.size - chunk.offset,
                         "a chunk lies outside its buffer");
    }
  }
}

}  // namespace

std::string encode(const Outcome& outcome) {
  std::string bytes;
  nlohmann::json::to_cbor(outcome, bytes);
  return bytes;
}

Outcome decode_outcome(std::string_view bytes) { return nlohmann::json::from_cbor(bytes).get<Outcome>(); }

std::string witness_file_text(const Finding& finding) {
  const nlohmann::json file = {{"format", kWitnessFormat},
                               {"version", kWitnessVersion},
                               {"diagnostic", finding.diagnostic},
                               {"witness", finding.witness}};
  return file.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

Finding read_witness_file(const std::filesystem::path& path) {
  Finding finding;
  read_json_file(path, "this is not a usable witness file", [&](const nlohmann::json& file) {
    require_of_witness(file.contains("format") && file["format"] == kWitnessFormat, "`--witness-dir` did not write it");
    require_of_witness(file.at("version") == kWitnessVersion, "it is of another version; make it again");
    require_whole_numbers(file);
    finding = {file.at("diagnostic").get<Diagnostic>(), file.at("witness").get<Witness>()};
    require_of_witness(!finding.diagnostic.labels.empty(), "its finding has no location");
    if (finding.witness.launch) check_consistency(*finding.witness.launch);
  });
  return finding;
}

}  // namespace checker
}  // namespace clverify
