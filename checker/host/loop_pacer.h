// Decides which of a host's loops are stepped through, and which are summarised.
#pragma once

#include <optional>
#include <unordered_map>

#include "checker/host/loop_summary.h"

namespace clverify::checker::host {

class LoopPacer {
 public:
  LoopPacer(Session& session, RunTrial run_trial) : session_(session), run_trial_(std::move(run_trial)) { rest(); }

  Steps patience = 0;            // a loop that would take longer is summarised
  bool spares_unknowns = false;  // so is any long one that makes terms

  // How far the interpreter may run before the next review.
  int64_t fuel() const;

  // Now and then, sets breakpoints at the headers of the loops that the machine is in.
  void review(const Machine& machine);

  // Starts the interval between reviews again, after work that was not the host's own.
  void rest();

  // The machine stands at the loop's header. Nullopt if it is to go on stepping.
  std::optional<Alternatives> at_header(Machine& machine, uint32_t loop);

  // A summary that has taken too long throws CannotSummarise.
  void enforce_budget() const;

 private:
  struct Record {
    bool is_watched = false;
    uint64_t last_review = 0;
    Steps running_since = 0;
    Steps next_try = 0;
    Steps delay = 0;
    unsigned failures = 0;  // summaries that left a suspicion
    unsigned unset_reads_followed = 0;
  };

  std::optional<Alternatives> summarise_in_trial(Machine& machine, uint32_t loop);
  std::optional<Alternatives> summarise(Machine& machine, uint32_t loop, Record& record);
  bool is_long(const LoopSummary& summary, const Record& record) const;
  bool stop_before_unset_read(LoopSummary& summary, Record& record);
  bool settle_suspicions(LoopSummary& summary, Record& record, Steps cost);
  void suspect_watched_accesses(const Machine& machine, Trial& trial) const;
  void report_endless(const Machine& machine, const LoopSummary& summary, uint32_t loop);

  Session& session_;
  RunTrial run_trial_;
  std::unordered_map<const ir::Block*, Record> records_;  // by header
  uint64_t reviews_ = 1;
  Steps clock_at_rest_ = 0;
  Steps steps_at_rest_ = 0;
  Steps next_review_ = 0;
  Steps slowdown_ = 1;  // what a step has lately cost, with its terms and questions
  Steps give_up_at_ = 0;
};

}  // namespace clverify::checker::host
