// A call takes effect where it starts, unless it blocks: what it waits for may then come from another thread, so it
// takes effect where it returns. One that never returns comes last.
#include "checker/trace/trace_file.h"

#include <fmt/format.h>

#include <boost/beast/core/detail/base64.hpp>
#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "checker/trace/format.h"
#include "support/error.h"
#include "support/json.h"

namespace clverify::checker::trace {
namespace {

constexpr std::string_view kDamaged = "this trace is damaged";

bool blocks(const nlohmann::json& record) {
  const auto& name = record.at("call").get_ref<const std::string&>();
  if (name == "clFinish" || name == "clWaitForEvents") return true;
  if (name == "clEnqueueSVMMap" || name == "clEnqueueSVMMemcpy") return record.at("arguments").at(1) != 0;
  const bool has_flag =
      name.starts_with("clEnqueueRead") || name.starts_with("clEnqueueWrite") || name.starts_with("clEnqueueMap");
  return has_flag && record.at("arguments").at(2) != 0;
}

}  // namespace

std::optional<std::string> from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(base64::decoded_size(text.size() + 3), '\0');
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (text.size() % 4 != 0 || text.find_first_not_of('=', read) != std::string_view::npos) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

TraceFile::TraceFile(std::filesystem::path path) : path_(std::move(path)) {
  std::ifstream file(path_, std::ios::binary);
  if (!is_regular_file(path_) || !file) throw InputError({path_.string()}, "cannot read this file");
  if (file.peek() == 0xEF) file.ignore(3);  // a byte-order mark
  std::string text(kMagic.size(), '\0');
  if (!file.read(text.data(), static_cast<std::streamsize>(text.size())) || text != kMagic) {
    throw InputError({path_.string()},
                     "this is neither a source file that clverify knows by its name (.cl, .c, .cpp, .cvl) "
                     "nor a trace from `clverify record`; `-x` gives the language");
  }
  std::getline(file, text);
  read_version(text);
  auto offset = static_cast<uint64_t>(file.tellg());
  for (uint32_t line = 2; std::getline(file, text); ++line) {
    if (file.eof()) damaged(line, "it ends in the middle of a line");
    const uint64_t start = std::exchange(offset, offset + text.size() + 1);
    if (text.ends_with('\r')) text.pop_back();
    if (!text.starts_with(kDataPrefix)) {
      read_json(text, {path_.string(), line}, kDamaged, [&](const nlohmann::json& record) {
        read_record(record, {line, text});
      });
      continue;
    }
    const size_t blank = text.find(' ', kDataPrefix.size());
    if (blank == std::string::npos) damaged(line, "a data record has no bytes");
    data_[text.substr(kDataPrefix.size(), blank - kDataPrefix.size())] = {start + blank + 1, text.size() - blank - 1};
  }
  for (auto& [id, unfinished] : unfinished_) give_up_waiting(unfinished);
}

void TraceFile::read_version(const std::string& line) const {
  unsigned version = 0;
  if (std::from_chars(line.data(), line.data() + line.size(), version).ec != std::errc())
    damaged(1, "it has no version");
  if (version == kVersion) return;
  throw InputError({path_.string(), 1}, fmt::format("this trace has version {}, but this clverify reads version {}; "
                                                    "update clverify, or record again",
                                                    version, kVersion));
}

void TraceFile::read_record(const nlohmann::json& record, RecordedCall as_text) {
  require_whole_numbers(record);
  if (record.contains("command")) {
    folder = record.at("folder").get<std::string>();
    for (const nlohmann::json& word : record["command"]) named_files.insert(folder / word.get<std::string>());
    return;
  }
  if (record.contains("exit")) {
    exit_status = record["exit"].get<int>();
    signal = record.at("signal").get<int>();
    return;
  }
  const auto [entry, is_new] = unfinished_.try_emplace(record.at("process").get<uint64_t>());
  Unfinished& unfinished = entry->second;
  if (record.contains("started")) {
    if (!is_new) give_up_waiting(unfinished);  // the process has called `exec`, or its id is used again
    unfinished = {processes.size()};
    processes.emplace_back();
  } else if (is_new) {
    throw Unsupported({path_.string(), as_text.line}, "a process uses OpenCL objects that it inherited through `fork`");
  } else if (record.contains("device")) {
    processes[unfinished.process].device = record["device"].dump();
  } else {
    read_call(unfinished, record, std::move(as_text));
  }
}

void TraceFile::give_up_waiting(Unfinished& unfinished) {
  for (auto& [number, call] : unfinished.blocked) processes[unfinished.process].calls.push_back(std::move(call));
}

void TraceFile::read_call(Unfinished& unfinished, const nlohmann::json& record, RecordedCall call) {
  RecordedProcess& process = processes[unfinished.process];
  if (record.contains("returns")) {
    const auto number = record["returns"].get<uint64_t>();
    if (auto blocked = unfinished.blocked.extract(number)) {
      blocked.mapped().end = std::move(call.start);
      process.calls.push_back(std::move(blocked.mapped()));
    } else if (const auto started = unfinished.started.extract(number)) {
      process.calls[started.mapped()].end = std::move(call.start);
    } else {
      damaged(call.line, fmt::format("call {} returns, but has not started", number));
    }
    return;
  }
  const auto number = record.at("number").get<uint64_t>();
  if (number != ++unfinished.last_number) damaged(call.line, fmt::format("call {} is missing", unfinished.last_number));
  process.threads.insert(record.at("thread").get<uint64_t>());
  if (record.contains("file")) named_files.insert(record["file"].get<std::string>());
  if (blocks(record)) {
    unfinished.blocked.emplace(number, std::move(call));
  } else {
    unfinished.started.emplace(number, process.calls.size());
    process.calls.push_back(std::move(call));
  }
}

void TraceFile::read_records(const RecordedCall& call, const CallReader& reader) const {
  read_json(call.start, {path_.string(), call.line}, kDamaged, [&](const nlohmann::json& start) {
    reader(start, call.end.empty() ? nlohmann::json::object() : nlohmann::json::parse(call.end));
  });
}

std::string TraceFile::data(const std::string& name, uint32_t line) const {
  const auto found = data_.find(name);
  if (found == data_.end()) damaged(line, fmt::format("it lacks the data `{}`", name));
  std::string text(found->second.second, '\0');
  std::ifstream(path_, std::ios::binary)
      .seekg(static_cast<std::streamoff>(found->second.first))
      .read(text.data(), static_cast<std::streamsize>(text.size()));
  std::optional<std::string> bytes = from_base64(text);
  if (!bytes || !name.starts_with(fmt::format("{}-", bytes->size())))
    damaged(line, fmt::format("the data `{}` is not whole", name));
  return std::move(*bytes);
}

void TraceFile::damaged(uint32_t line, std::string_view cause) const {
  throw InputError({path_.string(), line}, fmt::format("{}: {}", kDamaged, cause));
}

}  // namespace clverify::checker::trace
