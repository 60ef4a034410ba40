// The bytes of one object: sparse pages over a background of long runs. Copies share pages until one writes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantics/value.h"
#include "support/digest.h"
#include "support/page_table.h"

namespace clverify::semantics {

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool overlaps(ByteRange other) const { return begin < other.end && other.begin < end; }
  bool operator==(const ByteRange&) const = default;
};

// What a run of bytes holds. Byte `n` of the object is at position `n + shift` of the pattern, tags or unknown.
struct Run {
  enum class Holds : uint8_t { Pattern, Unset, Unknown };

  Holds holds = Holds::Pattern;
  uint32_t source = 0;  // the TaintId of unset bytes, or the UnknownId
  uint64_t shift = 0;
  std::shared_ptr<const std::string> pattern;    // repeats; zeroes if null
  std::shared_ptr<const std::vector<Tag>> tags;  // repeat; plain bytes if null

  static Run zeroes() { return {}; }
  static Run unset(TaintId taint) { return {Holds::Unset, taint}; }
  static Run unknown(UnknownId id) { return {Holds::Unknown, id}; }
};

struct Loaded {
  Value value;  // an integer of the size asked for; tainted if any byte is unset
  Tag tag;      // of its first byte
};

class Contents {
 public:
  static constexpr uint64_t kPageBytes = 4096;

  Contents() = default;  // all zero
  explicit Contents(Run background) : base_(std::move(background)) {}

  // 1, 2, 4 or 8 bytes.
  Loaded load(Context& context, uint64_t offset, unsigned size) const;
  void store(uint64_t offset, unsigned size, Value value, Tag tag);
  void prefetch(uint64_t offset) const;  // a store is coming

  // These cost time for the pages that exist, not for the length.
  void fill(ByteRange range, Run run);
  void copy_from(const Contents& source, ByteRange range, uint64_t destination);

  void write_bytes(uint64_t offset, std::string_view bytes, Tag tag = {});
  std::optional<std::string> read_bytes(Context& context,
                                        ByteRange range) const;  // nullopt unless all are concrete and set

  // Visits the range in order: `run` is null for a stretch of bytes that were stored one by one.
  void for_each_stretch(ByteRange range, const std::function<void(ByteRange stretch, const Run* run)>& visit) const;

  // Equal contents that were filled alike hash alike, whatever the order of their stores.
  Digest hash() const;

 private:
  struct Page;
  struct Stretch {
    uint64_t end = 0;
    Run run;
  };

  Page& writable_page(uint64_t number, uint64_t bytes);
  std::vector<uint64_t> pages_in(ByteRange range) const;
  const Run& run_at(uint64_t offset, uint64_t* end = nullptr) const;
  void for_each_run(ByteRange range, const std::function<void(ByteRange, const Run*)>& visit) const;
  void set_run(ByteRange range, Run run);
  void forget_stores(ByteRange range);

  Loaded load_uncommon(Context& context, uint64_t offset, unsigned size) const;
  Loaded load_mixed(Context& context, uint64_t offset, unsigned size) const;
  void store_bytewise(uint64_t offset, unsigned size, Value value, Tag tag);

  Run base_;                          // wherever `runs_` has nothing
  std::map<uint64_t, Stretch> runs_;  // by first byte
  PageTable<Page> pages_;
};

}  // namespace clverify::semantics
