// Moves a world from one scheduling point to the next. What to schedule is for its caller to say.
//
// Race-free code between synchronisations is deterministic, so the machine runs it in any one order: a world is
// settled when every process has paused before a visible step, waits, or has finished. Where an input decides what
// happens, the world forks.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checker/checks/fault_checks.h"
#include "checker/checks/race_check.h"
#include "checker/explorer/liveness.h"
#include "checker/explorer/path.h"
#include "checker/explorer/trap_finder.h"

namespace clverify::checker {

// A visible step that a concrete run took.
struct Event {
  semantics::ProcessId process;
  semantics::WorkItemId work_item;
  const ir::Function* function = nullptr;
  const ir::Instruction* instruction = nullptr;
  semantics::Location location;                         // none unless it accesses memory
  semantics::ObjectId named_by = semantics::kNoObject;  // the launch's object that this one is a copy of
  semantics::Value before;
  semantics::Value after;
  std::string action;  // if it is no access

  bool changes_memory() const { return before != after; }
};

struct LaunchProgress;

struct World {
  semantics::Processes processes;
  RaceState races;
  Path path;
  std::vector<uint32_t> unsettled;  // slots of groups
  uint64_t started_groups = 0;
  uint64_t live_groups = 0;
  CopyOnWrite<std::vector<Event>> trail;
  std::optional<CopyOnWrite<LaunchProgress>> launch;  // the latest of a .cvl program

  // Since the last step began.
  uint64_t step = 0;  // a number that no other step has
  bool has_guessed = false;
  std::optional<uint32_t> last_guess;  // the state after it, as Machine numbers those
  bool only_tests = false;             // the guard of a `$when`
  bool is_refused = false;             // by that guard, so the step might as well not have begun
  uint32_t accesses = 0;

  bool made_headway = false;  // it went round a loop that is not meant to end, or made a free choice
};

struct Rules {
  enum class Choices : uint8_t { All, First, Last };

  KindSet kinds = KindSet::all();  // to report
  bool is_concrete = false;        // the inputs are chosen, so findings are real
  bool checks_safety = true;       // races, and the faults of one process
  bool compares_clocks = false;    // states will be compared
  bool is_lock_step = false;
  bool runs_backwards = false;       // the members of a group, from the last
  bool guesses_comparisons = false;  // of data with data, which lets more states merge
  bool forgets_finished = false;  // what processes learnt from atomic steps: more states merge, and races may be unreal
  bool starts_free = false;       // locks, flags and counters
  size_t max_values = 32;         // to try of an input that is an address or a size
  Choices choices = Choices::All;  // where the order of two branches in lock-step is open
};

class Machine : public semantics::Observer {
 public:
  enum class Status : uint8_t {
    Settled,
    Found,      // there are new findings; the world can go on
    Dropped,    // the execution is over: an assumption fails, or the program exits
    Abandoned,  // it cannot be followed further; see `obstacle`. There may be new findings too.
  };

  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  virtual World first_world() = 0;  // with no group started
  virtual uint64_t group_count() const = 0;
  virtual void start_group(World& world, uint64_t index) = 0;

  // Runs until the world is settled. Other outcomes of the inputs are added to `forks`, to be advanced in their turn.
  Status advance(World& world, std::vector<World>& forks);

  static std::vector<semantics::ProcessId> paused(const World& world, uint32_t first_slot = 0);
  static int64_t cost_of_copy(const World& world);  // in fuel, with what the copy will unshare
  void begin_step(World& world, semantics::ProcessId id);

  // Equal for settled worlds with the same future, clocks aside.
  Digest fingerprint(const World& world);
  Digest fingerprint(const World& world, uint32_t slot);
  Digest fingerprint(const World& world, semantics::ProcessId id);
  virtual Digest memory_fingerprint(const World& world) const = 0;

  // The first of the members that are scheduled as one; and of those that may change places, or none if none may.
  virtual uint32_t unit_of(uint32_t member) const { return member; }
  virtual uint32_t peer_of(uint32_t /*member*/) const { return ir::kNone; }

  // Whether the process's next step is of no concern to other groups, and whether it can come round again.
  virtual bool is_local_step(const semantics::Member& /*member*/) const { return false; }
  virtual bool may_repeat_step(const semantics::Member& /*member*/) const { return true; }

  virtual std::string name_of(const semantics::WorkItemId& work_item, uint32_t member) const = 0;
  void note_obstacle(Place place, std::string text);
  void note_exhaustion();
  void limit_fuel(int64_t most) { fuel = std::min(fuel, most); }
  bool may_guess_for_ever() const { return guesses_.has_trap(); }  // so that its world never settles
  bool may_need_lazy_contents() const { return needs_lazy_contents || is_deciding_on_lazy_contents_; }

  const Rules rules;
  int64_t fuel = 0;
  Oracle oracle;
  std::vector<Agent> watched;  // whose variables are kept at each access, in case a later one races with it
  std::vector<Finding> findings;
  std::vector<smt::Term> wanted;  // what would make the latest findings show
  std::optional<Label> obstacle;  // the first reason why the run is no proof
  std::optional<Place> failed_assumption;
  bool needs_lazy_contents = false;
  bool has_benign_race_on_data = false;
  bool has_merged = false;  // two executions that may differ in irrelevant data

 protected:
  Machine(semantics::Context& context, const ir::Module& module, std::vector<smt::Term> facts, Rules chosen,
          unsigned dimensions, bool has_only_barriers);

  // Deals with a stop that is not about values or fuel.
  virtual void handle(const semantics::Stop& stop) = 0;

  // Lets the group's members meet, or ends it. False if nothing changed.
  virtual bool coordinate(uint32_t slot) = 0;

  virtual const std::vector<bool>* relevant_values() const { return nullptr; }
  virtual Digest fingerprint_of(const World& world, semantics::ProcessId owner, semantics::Value value) const;
  virtual Digest own_memory_fingerprint(const World& /*world*/, semantics::ProcessId /*id*/) const { return 0; }
  virtual Digest local_memory_fingerprint(const World& /*world*/, uint32_t /*slot*/) const { return 0; }
  virtual Actor actor_of(const Record& earlier) const = 0;

  // The running process. A fork makes earlier references to it stale.
  semantics::Member& member() { return world_->processes.edit(running_); }
  semantics::Memory& memory() { return world_->processes.memory; }
  void set_running(semantics::ProcessId id);

  // Counts a pass through a loop that waits. One that spins with no visible step in it must still let others run.
  static bool is_out_of_patience(World& world, uint32_t slot);

  void choose_value(const semantics::Stop& stop);
  void assume(semantics::Value condition);

  // The world goes on with alternative 0, and a fork with each other one.
  void fork(size_t alternatives, const std::function<void(World&, size_t)>& take);

  void check_race(const semantics::Access& access);
  void report(Finding finding);
  void report_last(Finding finding);  // after which the execution has no meaning
  void record(Event event);
  void abandon(Place place, std::string text);
  void drop() { interruption_ = Status::Dropped; }

  semantics::Context& context_;
  const ir::Module& module_;
  const unsigned dimensions_;
  semantics::Interpreter interpreter_;
  FaultChecks fault_checks_;
  RaceCheck race_check_;
  World* world_ = nullptr;
  semantics::ProcessId running_;

 private:
  bool run_group(uint32_t slot);
  void run_member();
  void collect_faults();
  void merge_with_other_guesses();
  void on_race(const Race& race, const semantics::Access& access);

  std::vector<World>* forks_ = nullptr;
  std::optional<Status> interruption_;
  bool is_deciding_on_lazy_contents_ = false;
  std::map<std::tuple<Agent, const ir::Instruction*, uint64_t>, std::vector<NamedValue>> variables_;  // by offset
  uint64_t steps_ = 0;
  std::unordered_map<Digest, uint32_t, LowBits> after_guesses_;
  TrapFinder guesses_;
  std::map<const ir::Function*, Liveness> liveness_;
};

}  // namespace clverify::checker
