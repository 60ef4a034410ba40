// The inside of the interpreter. Control is in engine_control.cpp, and memory in engine_memory.cpp.
#pragma once

#include <map>
#include <unordered_map>

#include "semantics/code.h"
#include "semantics/interpreter.h"

namespace clverify::semantics {

// Vectors whose storage can be used again, which saves two allocations for each work-item.
template <class T>
class Spares {
 public:
  void keep(std::vector<T> unused) {
    if (vectors_.size() < kMaxGroupSize) vectors_.push_back(std::move(unused));
  }

  std::vector<T> take() {
    if (vectors_.empty()) return {};
    std::vector<T> taken = std::move(vectors_.back());
    vectors_.pop_back();
    return taken;
  }

 private:
  std::vector<std::vector<T>> vectors_;
};

class Interpreter::Engine {
 public:
  Engine(Interpreter& owner, Context& context, const ir::Module& module)
      : context(context),
        module(module),
        owner_(owner),
        side_(module.language == ir::Language::OpenClC ? Side::Device : Side::Host) {}

  Context& context;
  const ir::Module& module;

  Code& code_of(const ir::Function& function);
  void push_frame(Process& process, const ir::Function& function, std::span<const Value> arguments);
  void take_edge(Frame& frame, const Edge& edge);
  Stop run(Memory& memory, Process& process, int64_t& fuel);
  std::optional<Stop> perform_shared(Memory& memory, Process& process);

  bool announce(const Memory& memory, const Process& process, Value pointer, uint64_t bytes, bool reads, bool writes,
                const Value* stored = nullptr);
  void announce_use(const Process& process, Value value, Use use);
  Value load(Memory& memory, const Process& process, Value pointer, ir::Scalar type);
  void store(Memory& memory, const Process& process, Value pointer, ir::Scalar type, Value value);
  void copy(Memory& memory, const Process& process, Value destination, Value source, uint64_t bytes);

 private:
  // Each of these does the next instruction and moves past it, or else gives the reason why it cannot.
  std::optional<Stop> perform(Memory& memory, Process& process, const Step& step);
  std::optional<Stop> perform_pure(Process& process, const Step& step);
  std::optional<Stop> perform_test(Process& process, const Step& step);
  std::optional<Stop> perform_call(Memory& memory, Process& process, const Step& step);
  std::optional<Stop> perform_access(Memory& memory, Process& process, const Step& step);
  std::optional<Stop> perform_atomic(Memory& memory, Process& process, const Step& step);
  void load_or_store(Memory& memory, Process& process, const Step& step);  // at a concrete address
  void perform_return(Memory& memory, Process& process, const Step& step);
  void perform_pipe(Memory& memory, Process& process, const Step& step);

  // Stops at the first of these operands that is symbolic. They decide something, so tainted ones are announced.
  std::optional<Stop> need_concrete(Process& process, std::initializer_list<size_t> operands, Use use);

  Value allocate(Memory& memory, Frame& frame, const Step& step, uint64_t bytes);
  Contents unset_variable(const ir::Instruction& allocation, const Object& variable);
  void enter_scope(Memory& memory, const Frame& frame, const Step& step);
  void end_variable(Memory& memory, ObjectId object, const ir::Instruction& leave, bool may_recycle);
  void fill(Memory& memory, const Process& process, Value destination, Value byte, uint64_t bytes);
  Value work_item_value(const Process& process, ir::WorkItemQuery what, uint64_t dimension) const;
  Value image_value(const Memory& memory, Value image, ir::ImageQuery what);
  bool is_mistyped(const Loaded& loaded, ir::Scalar type) const;
  bool has_cause(Value value, Taint::Cause cause) const {
    return value.taint != 0 && context.taint(value.taint).cause == cause;
  }

  Interpreter& owner_;
  Side side_;
  std::unordered_map<const ir::Function*, Code> code_;
  std::map<std::tuple<const ir::Instruction*, ObjectId, ir::Scalar>, TaintId> taints_;  // made once for each site
  std::map<std::pair<ObjectId, ir::ImageQuery>, Value> open_image_facts_;
  std::vector<Value> scratch_;
  Spares<Value> spare_registers_;  // of frames that have returned
  Spares<Frame> spare_stacks_;     // of processes that have finished
  int64_t until_deadline_test_ = 0;
};

// Sets the result of the frame's next instruction, and moves past it.
inline void finish_step(Frame& frame, Value result = {}) {
  frame.registers[frame.code->steps[frame.position++].result] = result;
}

}  // namespace clverify::semantics
