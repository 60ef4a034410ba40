// A trace, read into the calls that each of its processes made.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/source.h"

namespace clverify::checker::trace {

// Its records stay as text until it is replayed, since a trace may hold millions.
struct RecordedCall {
  uint32_t line = 0;
  std::string start;
  std::string end;  // empty if it never returned
};

struct RecordedProcess {
  std::vector<RecordedCall> calls;  // in the order in which they take effect
  std::string device;               // an object of facts, as in a profile; empty if there is no queue
  std::set<uint64_t> threads;
};

class TraceFile {
 public:
  // Throws InputError for a file that is no trace, is damaged, or has a later version.
  explicit TraceFile(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }

  // Gives `reader` the call's two records. The second is an empty object if it never returned.
  using CallReader = std::function<void(const nlohmann::json& start, const nlohmann::json& end)>;
  void read_records(const RecordedCall& call, const CallReader& reader) const;

  // The bytes of a data record. `line` is that of the call which names them.
  std::string data(const std::string& name, uint32_t line) const;

  [[noreturn]] void damaged(uint32_t line, std::string_view cause) const;

  std::vector<RecordedProcess> processes;
  std::filesystem::path folder;                 // in which the command ran
  std::set<std::filesystem::path> named_files;  // the words of the command, and the source files of its calls
  std::optional<int> exit_status;               // none if recording was cut off
  int signal = 0;

 private:
  struct Unfinished {
    size_t process = 0;
    uint64_t last_number = 0;
    std::map<uint64_t, size_t> started;        // positions in `calls`, by number
    std::map<uint64_t, RecordedCall> blocked;  // these take effect when they return
  };

  void read_version(const std::string& line) const;
  void read_record(const nlohmann::json& record, RecordedCall as_text);
  void read_call(Unfinished& unfinished, const nlohmann::json& record, RecordedCall call);
  void give_up_waiting(Unfinished& unfinished);

  std::filesystem::path path_;
  std::map<std::string, std::pair<uint64_t, uint64_t>> data_;  // the offset and length of each
  std::map<uint64_t, Unfinished> unfinished_;                  // by process id
};

std::optional<std::string> from_base64(std::string_view text);

}  // namespace clverify::checker::trace
