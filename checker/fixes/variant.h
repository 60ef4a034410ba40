// A kernel as the user asked for it to be checked, so that an edited copy can be launched in just the same way.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "semantics/launch.h"

namespace clverify::checker {

struct KernelUnderCheck {
  std::shared_ptr<const ir::Module> module;
  std::string name;
  std::function<void(semantics::Launch& open)> narrow;  // applies the user's sizes and arguments

  const SourceFile& source() const { return *module->origin.units.front(); }

  // These throw InputError or Unsupported.
  semantics::Launch launch(semantics::Context& context) const;
  KernelUnderCheck with_source(const std::string& text, const Deadline& deadline) const;
};

}  // namespace clverify::checker
