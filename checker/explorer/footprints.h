// Which bytes of global memory a run reads and writes.
#pragma once

#include <boost/container/flat_map.hpp>
#include <vector>

#include "semantics/interpreter.h"
#include "support/page_table.h"

namespace clverify::checker {

class FootprintRecorder {
 public:
  void add(const semantics::Access& access);

  // Constant memory is read unobserved, so all of it counts. Writes are sure only if there is one execution.
  std::vector<semantics::Footprint> footprints(const semantics::Launch& launch, bool is_only_execution) const;

 private:
  class ByteSet {
   public:
    void add(uint64_t offset, uint64_t size);
    std::vector<semantics::ByteRange> ranges() const;

   private:
    void mark(semantics::ByteRange bytes);

    static constexpr uint64_t kWordsInPage = 512;
    PageTable<std::array<uint64_t, kWordsInPage>> pages_;  // a bit for each byte
    std::vector<semantics::ByteRange> recent_;             // not yet in the pages
  };

  struct Touched {
    ByteSet read;
    ByteSet written;
    std::optional<ir::Scalar> written_as;
    SourceRange first_read;
    SourceRange first_write;
  };

  boost::container::flat_map<semantics::ObjectId, Touched> objects_;
};

}  // namespace clverify::checker
