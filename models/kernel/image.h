// An image argument, as texels at whole coordinates. ir::ImageQuery gives the layout of its memory.
#pragma once

#include "models/kernel/invocation.h"

namespace clverify::models::builtins {

class Image {
 public:
  explicit Image(const Invocation& call);  // its first argument

  unsigned dimensions() const { return dimensions_; }  // not counting the layers of an array
  unsigned axes() const { return dimensions_ + (is_array_ ? 1 : 0); }
  unsigned channels() const { return is_depth_ ? 1 : 4; }

  // Sizes and coordinates are signed, of 64 bits.
  Lane info(ir::ImageQuery what) const;
  Lane extent(unsigned axis) const;
  Lane contains(const Lanes& position) const;

  // These find nothing in an image of unknown size.
  void check_contains(const Lanes& position, Lane unless) const;
  void check_channel_type(bool wants_floats) const;

  // `channel` is `float`, `int` or `uint`. The position must be inside.
  Lanes read(const Lanes& position, const ir::Type& channel) const;
  void write(const Lanes& position, const Lanes& colour) const;
  Lanes border_colour(const ir::Type& channel) const;

 private:
  Lane is_known() const { return nonzero(info(ir::ImageQuery::SizeIsKnown)); }
  Lane address_of(const Lanes& position) const;
  Lanes as_stored(const Lanes& colour) const;

  const Invocation& call_;
  Lane handle_;
  unsigned dimensions_;
  bool is_array_;
  bool is_depth_;
};

}  // namespace clverify::models::builtins
