// Prints a kernel as the statements of one process of launch_program.cpp, in plain C and the `$` primitives.
#pragma once

#include <map>
#include <string>

#include "device/replay/sites.h"
#include "ir/c_writer.h"

namespace clverify::report {

class WorkItemWriter final : public ir::CWriter {
 public:
  // `given` has an expression for each Parameter and GlobalAddress.
  WorkItemWriter(const ir::Function& kernel, std::map<ir::ValueId, std::string> given)
      : CWriter(kernel), given_(std::move(given)), sites_(kernel) {}

  std::string declarations() const;
  std::string statements() { return write_blocks(); }
  const device::Sites& sites() const { return sites_; }

 private:
  std::string value(ir::ValueId id) const override;
  void write_instruction(ir::ValueId id) override;
  void write_edge(ir::BlockId from, ir::BlockId to) override;

  std::string library_expression(ir::ValueId id) const;
  std::string work_item_query(ir::ValueId id) const;
  std::string lvalue(ir::ValueId id, ir::Scalar type) const;
  void write_access(ir::ValueId id);
  void write_atomic(ir::ValueId id);
  void write_meeting(ir::ValueId id);
  [[noreturn]] void refuse(ir::ValueId id) const;

  std::map<ir::ValueId, std::string> given_;
  device::Sites sites_;
};

}  // namespace clverify::report
