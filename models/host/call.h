// What the model of a library function sees of the host that calls it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "semantics/contents.h"
#include "semantics/memory.h"
#include "support/diagnostic.h"
#include "support/error.h"

namespace clverify::models {

// Every access is checked, and is reported at the call. A stray read gives nothing useful, and a stray write is
// dropped. A running host implements this, and so does a recorded trace.
class Call {
 public:
  virtual ~Call() = default;

  virtual std::string_view name() const = 0;
  virtual SourceRange range() const = 0;
  virtual semantics::Context& context() = 0;
  virtual semantics::Memory& memory() = 0;

  virtual size_t argument_count() const = 0;
  virtual semantics::Value argument(size_t index) const = 0;
  virtual ir::Scalar argument_type(size_t index) const = 0;

  // The value made concrete, because it decides what the call does. An unset one is reported, and ends the path.
  // A symbolic one may throw, to start the call again on each path: so ask before changing anything.
  virtual semantics::Value decide(semantics::Value value, ir::Scalar type) = 0;

  virtual semantics::Value load(semantics::Value pointer, ir::Scalar type) = 0;
  virtual void store(semantics::Value pointer, ir::Scalar type, semantics::Value value) = 0;

  // Announces a bulk access, which the model then makes through `memory()`. False if it is stray.
  virtual bool touch(semantics::Value pointer, uint64_t bytes, bool writes) = 0;

  // Up to a NUL or `limit` bytes, all decided.
  virtual std::string string(semantics::Value pointer, uint64_t limit = UINT64_MAX) = 0;

  // A value that depends on how fast things run.
  virtual semantics::Value timing(unsigned width, smt::Range range) = 0;

  // Runs a host function once this call has returned.
  virtual void call_back(semantics::Value function, std::vector<semantics::Value> arguments) = 0;

  virtual void report(Diagnostic diagnostic) = 0;

  // A fault on bytes that a launch may touch. Computing the launch would settle it.
  virtual void suspect(const Diagnostic& diagnostic) = 0;

  // The program stops here: `exit`, or a deadlock.
  [[noreturn]] void end_program() {
    throw_end_of_program();
    broken_invariant("a program goes on after its end");
  }

  semantics::Value pointer(size_t index) { return decide(argument(index), ir::Scalar::Pointer); }
  uint64_t number(size_t index) { return decide(argument(index), argument_type(index)).bits; }

 private:
  virtual void throw_end_of_program() = 0;
};

}  // namespace clverify::models
