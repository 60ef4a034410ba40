// Symbolic execution of a kernel that merges paths at joins. Blocks are in execute_blocks.cpp, loops in
// execute_loops.cpp, probe_loops.cpp and summarise_loops.cpp, values in execute_values.cpp, and memory in
// execute_memory.cpp.
#pragma once

#include <map>
#include <optional>

#include "checker/summary/memory_log.h"
#include "checker/summary/relevance.h"
#include "checker/summary/trip_count.h"
#include "ir/math.h"

namespace clverify::checker::summary {

class Executor {
 public:
  // Blocks after `last_block` are left out.
  Executor(smt::Solver& solver, const SymbolicLaunch& launch, const ir::ControlFlow& flow, Options options, Goal goal,
           ir::BlockId last_block = ir::kNone);

  Summary run() &&;

 private:
  struct Path {
    GuardId guard = kAlways;
    Epochs epochs{};
  };

  struct Edge {
    ir::BlockId from = ir::kNone;
    ir::BlockId to = ir::kNone;
    Path path;
  };

  // An object that a pointer may point into, and when it does.
  struct Target {
    semantics::ObjectId object = semantics::kNoObject;
    smt::Term when = smt::Term::None;
  };

  // What a loop does besides computing values. A probe assumes some of this, and runs again if it finds more.
  struct LoopEffects {
    struct Overwritten {
      bool is_settled = true;
      bool is_addition = true;

      bool operator==(const Overwritten&) const = default;
    };

    std::map<semantics::ObjectId, Overwritten> objects;
    std::map<ir::ValueId, std::vector<semantics::ObjectId>> pointees;  // of pointer phis that change their object
    std::array<bool, kUnshared> has_barrier{};
    bool wants_unrolling = false;
  };

  struct Checkpoint;
  struct Iteration;
  struct Probe;

  // Blocks.
  std::vector<Edge> run_region(uint32_t loop, ir::BlockId first, Path path);
  Path enter(ir::BlockId block, std::span<const Edge> edges);
  Path merge(std::span<const Path> paths, std::vector<smt::Term>& conditions);
  void run_block(ir::BlockId block, std::vector<Edge>& edges);
  Symbolic incoming(ir::ValueId phi, ir::BlockId from) const;
  std::vector<ir::ValueId> phis_of(ir::BlockId block) const;
  Event event(const ir::Instruction& instruction) const;
  EpochId add_epoch(Epoch epoch);

  // Loops.
  std::vector<Edge> run_loop(uint32_t loop, Path entry);
  Iteration run_iteration(uint32_t loop, Path path);
  void push_loop(uint32_t loop, smt::Term counter, GuardId entry, GuardId header);
  void pop_loop(const Iteration& iteration);
  Probe probe(uint32_t loop, Path entry);
  void undo(const Probe& probe);
  std::vector<Carried> place_holders(Probe& probe);
  bool add_pointees(ir::ValueId phi, smt::Term object, LoopEffects& effects);
  bool run_probe(Probe& probe);
  bool observe_writes(Probe& probe, GuardId latch);
  bool is_settled(semantics::ObjectId object, GuardId guard, size_t changes);
  void overwrite(const LoopEffects& effects, GuardId guard);
  bool should_unroll(const Probe& probe, const TripCount& trips) const;
  std::vector<Edge> unroll(uint32_t loop, Path entry, uint64_t bound);
  Recurrences::Solution solve(const Probe& probe, const TripCount& trips);
  std::vector<Edge> summarise_loop(const Probe& probe, const TripCount& trips);
  std::vector<Edge> summarise_by_probe(const Probe& probe, const TripCount& trips);
  Path open_loop(const Probe& probe, const TripCount& trips);
  void find_reached(Loop& summary);
  std::vector<Edge> close_loop(const Probe& probe, std::vector<Edge> exits, smt::Substitution forms);
  std::vector<Edge> chain_exits(GuardId entry, std::vector<Edge> exits, std::span<const smt::Term> conditions);
  void find_live_outs();

  // Values.
  void execute(ir::ValueId value);
  Symbolic compute(const ir::Instruction& instruction);
  Symbolic compute_pure(const ir::Instruction& instruction);
  smt::Term unspecified_value(const ir::Instruction& instruction);
  smt::Term work_item_value(const ir::Instruction& instruction);
  smt::Term image_value(const ir::Instruction& instruction);
  smt::Term collective_value(const ir::Instruction& instruction);
  void assume(const ir::Instruction& instruction);
  smt::Term given_another_work_item(smt::Term condition);
  Action& record_action(const ir::Instruction& instruction);
  Symbolic from_value(semantics::Value value, ir::Scalar type);
  Symbolic from_bits(smt::Term bits, ir::Scalar type, unsigned depth = 0);
  smt::Term to_bits(Symbolic value);
  bool means_the_same_to_all(ir::Scalar type) const;
  Symbolic choose(smt::Term condition, Symbolic then, Symbolic otherwise);
  smt::Term choose_object(smt::Term object, std::span<const semantics::ObjectId> candidates);
  std::vector<Target> targets_of(smt::Term object, const ir::Instruction& user);

  // Memory.
  Symbolic allocate(ir::ValueId value);
  std::vector<Access> accesses_through(const ir::Instruction& instruction, Symbolic pointer, smt::Term size);
  void record(Access access);
  Change change_for(const Access& access, Change::Kind kind) const;
  smt::Term read(Access& access);
  Symbolic load(const ir::Instruction& instruction, bool is_needed);
  void store(const ir::Instruction& instruction);
  void copy(const ir::Instruction& instruction, bool is_needed);
  Symbolic atomic(const ir::Instruction& instruction);
  Symbolic async_copy(const ir::Instruction& instruction);
  Symbolic pipe(const ir::Instruction& instruction);
  void barrier(const ir::Instruction& instruction);
  void log(Change change);

  Symbolic operand(const ir::Instruction& instruction, size_t index) const {
    return registers_[instruction.operands[index]];
  }
  ir::ValueId id_of(const ir::Instruction& instruction) const {
    return static_cast<ir::ValueId>(&instruction - kernel_.instructions.data());
  }
  smt::Term number(uint64_t value) { return terms_.constant(64, value); }

  smt::Solver& solver_;
  const SymbolicLaunch& launch_;
  smt::Terms& terms_;
  const ir::Function& kernel_;
  const ir::ControlFlow& flow_;
  Options options_;
  Goal goal_;
  Relevance relevance_;
  std::optional<Relevance> steering_;      // for Goal::Addresses, if `relevance_` has more
  std::optional<Relevance> requirements_;  // for Goal::Requirements, if there are ghost loads
  Summary summary_;
  Unknowns unknowns_;
  MemoryLog log_;

  std::vector<Symbolic> registers_;
  std::vector<std::vector<ir::ValueId>> live_outs_;  // of each loop
  std::vector<LoopEffects> nested_effects_;          // of each loop, as the probes within other probes have found them
  std::set<semantics::ObjectId> tracked_;            // a needed load may read these
  std::vector<semantics::ObjectId> reads_;           // the objects that needed loads have read
  std::map<std::pair<semantics::ObjectId, ir::ImageQuery>, smt::Term> image_facts_;
  std::map<ir::MathFunction, smt::Symbol> wide_products_;
  std::map<smt::Term, Symbolic> pointers_;  // by address, so that one that was stored keeps its object
  Path path_;
  LoopId loop_ = ir::kNone;
  uint32_t position_ = 1;
  ir::BlockId last_block_ = 0;  // that the goal needs
  ir::BlockId opening_end_ = ir::kNone;
  unsigned probes_ = 0;  // that are under way
  uint64_t copies_ = 1;  // of the current block, through unrolling
  uint64_t executed_ = 0;
  bool has_atomics_ = false;
  bool has_private_addresses_ = false;  // as numbers, or in memory
};

}  // namespace clverify::checker::summary
