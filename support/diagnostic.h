// What clverify can say is wrong with a program.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/source.h"

namespace clverify {

enum class Kind : uint8_t {
  DataRace,
  BarrierDivergence,
  Deadlock,
  OutOfBounds,
  Uninitialized,
  DivisionByZero,
  Assertion,
  HostRace,
  ApiMisuse,
  TypeMismatch,
  BenignRace,  // this kind and those after it are warnings
  LostWrite,
  ProgressAssumption,
  Leak,
};
inline constexpr size_t kKindCount = static_cast<size_t>(Kind::Leak) + 1;

std::string_view name_of(Kind kind);  // as users write it: "data-race"
std::optional<Kind> kind_named(std::string_view name);
constexpr bool is_warning(Kind kind) { return kind >= Kind::BenignRace; }

class KindSet {
 public:
  static KindSet all() { return KindSet(~0ULL); }
  KindSet() = default;
  bool contains(Kind kind) const { return bits_[static_cast<size_t>(kind)]; }
  void insert(Kind kind) { bits_.set(static_cast<size_t>(kind)); }
  void erase(Kind kind) { bits_.reset(static_cast<size_t>(kind)); }

 private:
  explicit KindSet(uint64_t bits) : bits_(bits) {}

  std::bitset<kKindCount> bits_;
};

// A place and what happens there. On its own, it is a compiler-style warning or a reason for no verdict.
struct Label {
  Place place;
  std::string text;

  bool operator==(const Label&) const = default;
};

// One line under a diagnostic: "= topic: text".
struct Note {
  std::string topic;  // "launch", "help", "schedule", ...
  std::string text;
};

struct Diagnostic {
  Kind kind = Kind::Assertion;
  std::string message;        // in the user's names
  std::vector<Label> labels;  // the first is the primary one
  std::vector<Note> notes;
  bool recovered = false;  // the program handles it, which makes an error kind a warning

  bool is_error() const { return !is_warning(kind) && !recovered; }
};

}  // namespace clverify
