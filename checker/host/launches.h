// Checks the launches of one host or trace, each question once, and gives their buffers what they write.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "checker/host/launch_family.h"
#include "checker/kernel/check_launch.h"

namespace clverify::checker::host {

struct LaunchReport {
  Outcome outcome;
  bool depends_on_contents = false;  // what is undecided might not be with other contents, or computed ones
  bool needs_lazy_contents = false;
};

class Launches {
 public:
  Launches(semantics::Context& context, Settings settings);

  // Begins an attempt. Results that were known before are reported again when they are first used.
  void start(std::function<void(LaunchReport)> report);

  // What was reported on another path may not have counted, because no inputs lead along that one.
  void start_path() { ++path_; }

  // The launch's own memory is empty. Returns its footprints.
  std::vector<semantics::Footprint> perform(semantics::Memory& memory, const semantics::Launch& launch,
                                            SourceRange site);

  // Ends an attempt by proving the launches that were put off. If it has obstacles, another attempt will do better:
  // it checks those launches when they are made.
  Outcome prove_deferred();
  bool has_deferred() const { return has_deferred_; }

  // Whether some launch was taken to touch whole buffers, because it was put off or not decided.
  bool has_guessed_footprints() const { return has_guessed_footprints_; }

  // Whether some launch was computed, and left values that are not concrete.
  bool has_computed_unknowns() const { return has_computed_unknowns_; }

  std::function<std::vector<Term>()> facts;  // of the path
  bool defers = true;
  Steps fuel = 0;           // left for computing what launches write; without it, that is lazy
  Steps skipped = 0;        // about what the lazy ones would have taken
  bool is_blurred = false;  // some bytes were taken to be set that may not be

 private:
  struct Answer {
    LaunchReport report;
    std::vector<semantics::Footprint> footprints;  // by position in LaunchKey::objects
    std::set<Key> traits;                          // that it has been searched with
    std::optional<Digest> contents;                // their hash, if it holds only for them
    uint64_t uses = 0;                             // in this attempt
    uint64_t path = 0;                             // on which it was last used
    bool rests_on_facts = false;                   // of that path, so it holds only there
    bool has_guessed_footprints = false;
  };

  struct Shape {
    KeyMap<Answer> answers;
    unsigned proofs = 0;    // for arbitrary contents
    unsigned failures = 0;  // in this attempt
    unsigned failed_families = 0;
    bool is_too_costly = false;                               // to compute
    std::optional<std::vector<semantics::Footprint>> widest;  // by position
    bool ignores_groups = false;  // the host leaves the local size open, and it cannot matter
    std::set<Key> unproved;       // as members of a family
    std::optional<LaunchFamily> family;
    SourceRange site;
  };

  struct Request {
    semantics::Memory& memory;
    const semantics::Launch& launch;
    SourceRange site;
    LaunchKey key;
  };

  std::vector<semantics::Footprint> footprints_of(const Request& request, Shape& shape);
  KeyMap<Answer>::iterator answer_on_this_path(Shape& shape, const Key& numbers) const;
  bool may_need_facts(const Request& request, const std::vector<Term>& given, bool uses_contents) const;
  bool still_holds(const Request& request, Answer& answer);
  bool may_defer(const Request& request, const Shape& shape) const;
  std::vector<semantics::Footprint> check(const Request& request, Shape& shape);
  std::vector<semantics::Footprint> guess_footprints(const Request& request, Shape& shape);
  semantics::Launch with_memory(const Request& request) const;
  void report_at(const Request& request, LaunchReport report) const;

  // If it succeeds, the footprints become exact.
  bool compute(const Request& request, Shape& shape, std::vector<semantics::Footprint>& footprints);
  void write_lazily(semantics::Memory& memory, const semantics::Footprint& footprint);

  semantics::Context& context_;
  Settings settings_;
  std::function<void(LaunchReport)> report_;
  KeyMap<Shape> shapes_;
  std::vector<Shape*> shapes_in_order_;
  std::array<std::shared_ptr<const std::vector<semantics::Tag>>, 16> tags_;  // by scalar
  uint64_t path_ = 0;
  bool has_deferred_ = false;
  bool has_guessed_footprints_ = false;
  bool has_computed_unknowns_ = false;
};

}  // namespace clverify::checker::host
