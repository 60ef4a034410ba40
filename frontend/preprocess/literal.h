// The values of number, character and string tokens. Each reader throws InputError.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "frontend/preprocess/token.h"

namespace clverify::frontend {

struct NumberLiteral {
  bool is_float = false;
  bool is_signed = true;  // of an integer's type
  bool has_unsigned_suffix = false;
  unsigned width = 32;
  uint64_t bits = 0;  // of an integer
  double value = 0;   // of a float
};

NumberLiteral read_number(const Token& token);

int32_t read_character(const Token& token);

struct StringLiteral {
  std::string bytes;          // without the final NUL
  unsigned element_size = 1;  // 4 for L"..."
  std::vector<ir::LiteralPiece> pieces;
};

// Concatenates adjacent literals. A piece starts at each of them, and after each newline in them.
StringLiteral read_string(std::span<const Token> tokens);

}  // namespace clverify::frontend
