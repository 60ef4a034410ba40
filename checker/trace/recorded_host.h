// Plays the part of a host to the model of the API, from the calls of one recorded process.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "checker/outcome/outcome.h"
#include "checker/trace/call_sites.h"
#include "checker/trace/trace_file.h"
#include "models/opencl/runtime.h"

namespace clverify::checker::trace {

// Thrown where the model says that the program cannot go on.
struct RecordingStops {};

class RecordedHost final : public models::Call {
 public:
  RecordedHost(semantics::Context& context, const TraceFile& trace, CallSites& sites, models::opencl::Runtime& runtime,
               Outcome& outcome);

  void replay(const RecordedCall& call);

  std::map<Kind, Label> suspicions;  // the first of each kind that the footprints of launches left open

  std::string_view name() const override { return name_; }
  SourceRange range() const override { return range_; }
  semantics::Context& context() override { return context_; }
  semantics::Memory& memory() override { return memory_; }
  size_t argument_count() const override { return arguments_.size(); }
  semantics::Value argument(size_t index) const override { return arguments_[index]; }
  ir::Scalar argument_type(size_t /*index*/) const override { return ir::Scalar::I64; }
  semantics::Value decide(semantics::Value value, ir::Scalar type) override;
  semantics::Value load(semantics::Value pointer, ir::Scalar type) override;
  void store(semantics::Value pointer, ir::Scalar type, semantics::Value value) override;
  bool touch(semantics::Value pointer, uint64_t bytes, bool writes) override;
  std::string string(semantics::Value pointer, uint64_t limit) override;
  semantics::Value timing(unsigned width, smt::Range range) override { return context_.input(name_, width, range); }
  void call_back(semantics::Value function, std::vector<semantics::Value> arguments) override;
  void report(Diagnostic diagnostic) override;
  void suspect(const Diagnostic& diagnostic) override;
  void throw_end_of_program() override { throw RecordingStops(); }

 private:
  // A mapping or an SVM allocation: the model chose where it is, not the driver.
  struct Window {
    uint64_t size = 0;
    semantics::Value start;
    bool has_same_layout = true;
  };

  void perform(const nlohmann::json& start, const nlohmann::json& end);
  semantics::Value value_of(const nlohmann::json& argument);
  semantics::Value temporary(std::string_view bytes, uint64_t size);
  semantics::Value handle_named(uint64_t address) const;
  semantics::Value pointer_to(uint64_t address) const;
  const std::pair<const uint64_t, Window>* window_at(uint64_t address) const;
  void restore_memory(const nlohmann::json& snapshot);
  void translate_pointers(semantics::Value start, std::string_view bytes);
  void note_results(const nlohmann::json& start, const nlohmann::json& end, semantics::Value result);

  semantics::Context& context_;
  const TraceFile& trace_;
  CallSites& sites_;
  models::opencl::Runtime& runtime_;
  Outcome& outcome_;
  semantics::Memory memory_;
  semantics::ObjectId address_space_;  // all the rest of the process's memory, at its own addresses
  std::map<uint64_t, semantics::Value> handles_;
  std::map<uint64_t, Window> windows_;  // by address

  uint32_t line_ = 0;  // these are of the current call
  std::string name_;
  SourceRange range_;
  std::vector<semantics::Value> arguments_;
  std::vector<semantics::ObjectId> temporaries_;
  semantics::Value last_result_;  // the last argument that the call returns something through
};

}  // namespace clverify::checker::trace
