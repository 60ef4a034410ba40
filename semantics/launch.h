// One launch of a kernel, with as much or as little of it known as the user or the host gave.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "ir/module.h"
#include "semantics/memory.h"

namespace clverify::semantics {

using Triple = std::array<uint64_t, 3>;
using OpenTriple = std::array<std::optional<uint64_t>, 3>;

inline constexpr uint64_t kMaxGroupSize = 1024;  // of a local size that is left open

// What is missing may be anything legal. Unused dimensions have size 1.
struct NdRange {
  std::optional<unsigned> dimensions;
  OpenTriple global_size;
  OpenTriple local_size;
  OpenTriple num_groups;
  OpenTriple offset;
  std::optional<unsigned> sub_group_size;
  uint64_t max_group_size = kMaxGroupSize;  // these two limit a local size that is open
  bool needs_even_groups = false;           // even in OpenCL C 2.0

  void complete();        // works out each size that follows from the other two
  bool is_fixed() const;  // all but perhaps the sub-group size is known
};

struct WorkItemId {
  Triple group{};
  Triple local{};

  auto operator<=>(const WorkItemId&) const = default;
};

// An NdRange as values, concrete or not.
struct Grid {
  using Values = std::array<Value, 3>;

  Value dimensions;
  Values global_size;
  Values local_size;  // as enqueued
  Values num_groups;
  Values offset;
  Value sub_group_size;
  bool is_uniform = true;  // the last group is as large as the others

  static Grid of(const NdRange& fixed);  // an open sub-group size becomes 32

  // What get_global_id and its relatives answer, as an I64.
  Value query(Context& context, ir::WorkItemQuery what, uint64_t dimension, const Values& group,
              const Values& local) const;
};

struct Launch {
  std::shared_ptr<const ir::Module> module;
  std::shared_ptr<const ir::Function> kernel;  // flattened
  NdRange range;

  // Arguments point into it. A __local argument's object is the pattern for one in each group, and a struct's
  // (Space::Private) for one in each work-item.
  Memory memory;
  std::vector<std::vector<Value>> arguments;  // for each parameter, its lanes; an open one is a symbolic input
  std::vector<Value> globals;                 // the address of each of the module's globals
  std::vector<smt::Term> facts;               // what is known of symbolic arguments and contents

  // For a family of launches with one local size: the number of groups, as an I64, where `range` leaves it open.
  std::array<std::optional<Value>, 3> group_counts;

  // Any sizes and scalars, and distinct buffers of unknown length with arbitrary contents.
  static Launch open(Context& context, std::shared_ptr<const ir::Module> module,
                     std::shared_ptr<const ir::Function> kernel);
};

// What a launch does to one global object. Ranges are sorted, and disjoint within each list.
struct Footprint {
  ObjectId object = kNoObject;  // never a view
  std::vector<ByteRange> may_read;
  std::vector<ByteRange> may_write;
  std::vector<ByteRange> sure_write;
  ir::Scalar written_as = ir::Scalar::I8;  // I8 if mixed, or only copied
  SourceRange first_read;
  SourceRange first_write;
  std::vector<ByteRange> sure_read;  // a `host-race` is confirmed only on bytes that are sure on both sides
};

// What an image of unknown size answers; nullopt for what is arbitrary.
std::optional<uint64_t> image_info(const Object& image, ir::ImageQuery what);
inline constexpr uint64_t kMaxImageExtent = uint64_t{1} << 16;

}  // namespace clverify::semantics
