// What the models of the C library keep between calls, and what they need from the running host.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ir/module.h"
#include "models/host/call.h"

namespace clverify::models::libc {

using semantics::Value;

// Nothing is ever written to disk: a stream for output only takes what it is given.
struct Stream {
  enum class Mode : uint8_t { Closed, StandardInput, Output, File };

  Mode mode = Mode::Closed;
  std::shared_ptr<const std::string> bytes;  // of a File
  uint64_t position = 0;
  bool is_at_end = false;  // a read has met the end

  bool operator==(const Stream&) const = default;
};

// A copy goes its own way, with the copy of the host's memory that was made at the same time.
struct State {
  std::vector<Stream> streams;  // by descriptor; a `FILE *` is the descriptor plus 1
  std::set<std::string> written_paths;
  std::map<std::string, Value> environment;
  std::vector<Value> exit_handlers;
  bool handles_signals = false;
  Value next_token;  // of `strtok`

  // Addresses of the library's variables.
  Value error_number;
  Value option_index;
  Value option_argument;
  Value unknown_option;
  Value calendar;  // what `localtime` and `ctime` return

  uint32_t option_letter = 0;     // how far `getopt` is into a cluster such as `-abc`
  uint32_t skipped_operands = 0;  // that it has moved the cluster ahead of

  // Defines those of the module's globals that belong to the library.
  static State start(semantics::Context& context, semantics::Memory& memory, const ir::Module& module,
                     std::span<const Value> globals);

  bool operator==(const State&) const = default;
};

enum class InputKind : uint8_t { Data, Clock };

class Host : public Call {
 public:
  virtual State& state() = 0;

  // A value that the world chooses.
  virtual Value input(InputKind kind, unsigned width, smt::Range range) = 0;
  virtual bool is_result_used() = 0;

  // A heap block, named after the variable that receives it.
  virtual Value allocate(uint64_t bytes, bool is_zeroed) = 0;

  // These take symbolic addresses and lengths without deciding them. So do `load` and `store`.
  virtual void copy(Value destination, Value source, Value bytes) = 0;
  virtual void fill(Value destination, Value byte, Value bytes) = 0;
  virtual bool may_read(Value pointer, Value bytes) = 0;         // false unless the bytes are one known range
  virtual void scramble(Value pointer, Value bytes) = 0;         // they get contents that are not computed
  virtual void check_string(Value pointer, uint64_t limit) = 0;  // it ends within its object

  virtual std::vector<Value> variadic_arguments(Value cursor) = 0;

  // The result of a host function, unless it depends on something unknown.
  virtual std::optional<Value> invoke(Value function, std::span<const Value> arguments) = 0;

  // The bytes of the file that the host means by `path`. Null if there is none.
  virtual std::shared_ptr<const std::string> read_file(const std::string& path) = 0;

  virtual void assume(std::string assumption) = 0;
  virtual void set_exit_status(Value status) = 0;

  [[noreturn]] void exit(Value status) {
    set_exit_status(status);
    end_program();
  }

  int64_t integer(size_t index) { return ir::to_signed(number(index), ir::width_of(argument_type(index))); }
  std::string text(size_t index, uint64_t limit = UINT64_MAX) { return string(pointer(index), limit); }
  Value length(size_t index);  // as an I64, decided or not
  Value advance(Value pointer, uint64_t bytes);
  void write(Value pointer, std::string_view bytes);
  void write_string(Value pointer, const std::string& text) { write(pointer, {text.c_str(), text.size() + 1}); }
  Value new_string(const std::string& text);
  void set_errno(int number) { store(state().error_number, ir::Scalar::I32, Value::of(number)); }

  // The real program would crash here.
  [[noreturn]] void crash(std::string message);
  [[noreturn]] void unsupported(const std::string& what) { throw Unsupported(range().place(), what); }
};

inline Value signed_value(int64_t number) { return Value::of(static_cast<uint64_t>(number)); }

}  // namespace clverify::models::libc
