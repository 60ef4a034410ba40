// Prints the pure instructions of a kernel as OpenCL C 1.2.
#pragma once

#include <string>

#include "ir/c_writer.h"

namespace clverify::device {

class OpenClWriter : public ir::CWriter {
 public:
  using CWriter::CWriter;

 protected:
  std::string pure_expression(ir::ValueId id) const;

  // Between a value and the unsigned integer that memory holds for it.
  static std::string to_bits(ir::Scalar type, const std::string& value);
  static std::string from_bits(ir::Scalar type, const std::string& bits);

 private:
  std::string library_expression(ir::ValueId id) const;
  std::string math_expression(ir::ValueId id) const;
};

}  // namespace clverify::device
