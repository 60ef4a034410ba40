#include "frontend/lower/unit.h"

namespace clverify::frontend {

CommonTypes::CommonTypes(ir::Types& types)
    : void_type(types.void_type()),
      boolean(types.bool_type()),
      character(types.integer(8, true)),
      integer(types.integer(32, true)),
      size(types.integer(64, false)),
      difference(types.integer(64, true)),
      void_pointer(types.pointer(void_type, {ir::Space::Generic})) {}

Unit::Unit(Program& shared, Names& spellings, Dialect language)
    : program(shared), names(spellings), dialect(language), common(shared.module.types) {}

void Unit::warn(SourceRange range, std::string text) {
  constexpr size_t kMaxWarnings = 100;
  std::vector<Label>& warnings = module().warnings;
  if (warnings.size() >= kMaxWarnings) return;
  Label warning{range.place(), std::move(text)};
  if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) warnings.push_back(std::move(warning));
}

Scratch::Scratch(Unit& unit) : body_(unit.module(), function_), current_(unit.body, &body_) { body_.is_scratch = true; }

}  // namespace clverify::frontend
