// What the user asked to be checked, and under which rules.
#pragma once

#include <cstdint>
#include <optional>

#include "support/diagnostic.h"

namespace clverify::checker {

enum class Progress : uint8_t { Device, Spec, Obe, Hsa, Lobe, Fair };

// Either engine can work alone, so that each can be tested against the other. Witnesses are always run.
enum class Engine : uint8_t { Both, Prover, Explorer };

struct Settings {
  KindSet kinds = KindSet::all();
  bool infers = true;  // preconditions may be inferred on what was left open
  Progress progress = Progress::Device;
  std::optional<uint64_t> resident_groups;
  std::optional<unsigned> sub_group_size;
  Engine engine = Engine::Both;
};

}  // namespace clverify::checker
