// Why a call of an undefined function stops a proof, in the user's terms.
#pragma once

#include <string>
#include <string_view>

namespace clverify::ir {

// The frontend turns a construct that it cannot lower into such a call, and names the function by a phrase.
inline bool names_construct(std::string_view callee) { return callee.find(' ') != std::string_view::npos; }

inline std::string describe_undefined(std::string_view callee) {
  const std::string name(callee);
  return names_construct(callee) ? name + " is not supported" : "`" + name + "` has no source and no model";
}

}  // namespace clverify::ir
