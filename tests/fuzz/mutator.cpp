// Changes a text by whole tokens and lines. After a change of single bytes, few inputs would get past the parser.
#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

namespace {

constexpr std::array kEdgeNumbers = {"0",
                                     "1",
                                     "2",
                                     "3",
                                     "-1",
                                     "7",
                                     "32",
                                     "64",
                                     "255",
                                     "65536",
                                     "2147483647",
                                     "2147483648",
                                     "4294967295",
                                     "4294967296",
                                     "1e300",
                                     "68719476736",
                                     "549755813888",
                                     "9223372036854775807",
                                     "9223372036854775808",
                                     "18446744073709551615",
                                     "null",
                                     "0.5"};
constexpr std::array kOperators = {"+", "-", "*", "/", "%", "<<", ">>", "<", "==", "&", "&&", "=", ",", "?1:", "+="};

enum class Sort : uint8_t { Number, Word, Operator, Other };

struct Piece {
  size_t start = 0;
  size_t size = 0;
  Sort sort = Sort::Other;
};

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '$'; }
bool is_in_operator(char letter) { return std::string_view("+-*/%<>=&|^").find(letter) != std::string_view::npos; }

std::vector<Piece> tokens_of(std::string_view text) {
  std::vector<Piece> tokens;
  for (size_t at = 0; at < text.size();) {
    const auto first = static_cast<unsigned char>(text[at]);
    const size_t start = at++;
    if (std::isspace(first) != 0) continue;
    const Sort sort = std::isdigit(first) != 0      ? Sort::Number
                      : is_in_word(first)           ? Sort::Word
                      : is_in_operator(text[start]) ? Sort::Operator
                                                    : Sort::Other;
    while (at < text.size() && sort <= Sort::Word && is_in_word(text[at])) ++at;
    while (at < text.size() && sort == Sort::Operator && is_in_operator(text[at])) ++at;
    tokens.push_back({start, at - start, sort});
  }
  return tokens;
}

class TextMutator {
 public:
  TextMutator(std::string_view text, unsigned seed) : text_(text), tokens_(tokens_of(text)), random_(seed) {}

  // Empty for a change that is left to libFuzzer.
  std::string mutated() {
    if (tokens_.empty()) return {};
    switch (random_() % 12) {
      case 0:
      case 1:
        return replaced(any(Sort::Number), one_of(kEdgeNumbers));
      case 2:
        return replaced(any(Sort::Number), text_of(any(Sort::Number)));
      case 3:
      case 4:
        return replaced(any(Sort::Word), text_of(any(Sort::Word)));
      case 5:
        return replaced(any(Sort::Operator), one_of(kOperators));
      case 6:
        return replaced(any(Sort::Word), changed_by_library(any(Sort::Word)));
      case 7:
        return replaced(random_() % 2 == 0 ? any_line() : one_of(tokens_), "");
      case 8:
        return replaced({any_line().start}, text_of(any_line()));
      case 9:
        return replaced(any_operand(), text_of(any_operand()));
      default:
        return {};
    }
  }

 private:
  template <class List>
  typename List::value_type one_of(const List& list) {
    return list[random_() % list.size()];
  }

  Piece any(Sort sort) {
    Piece token = one_of(tokens_);
    for (int tries = 0; tries < 50 && token.sort != sort; ++tries) token = one_of(tokens_);
    return token;
  }

  Piece any_line() {
    const size_t start = text_.rfind('\n', one_of(tokens_).start) + 1;
    return {start, std::min(text_.find('\n', start), text_.size() - 1) + 1 - start};
  }

  // From a token to the next separator or closing bracket at its own level.
  Piece any_operand() {
    const size_t start = text_.find_last_of("([{,;=:", one_of(tokens_).start) + 1;
    size_t end = start;
    for (int depth = 0; end < text_.size(); ++end) {
      const char letter = text_[end];
      if (letter == '(' || letter == '[' || letter == '{') ++depth;
      if ((letter == ')' || letter == ']' || letter == '}') && --depth < 0) break;
      if ((letter == ',' || letter == ';') && depth == 0) break;
    }
    return {start, end - start};
  }

  // If libFuzzer puts in a word of the dictionary, which has a blank on each side, only that is kept.
  std::string changed_by_library(Piece token) {
    std::string word(text_of(token));
    word.resize(token.size + 64);
    word.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(word.data()), token.size, word.size()));
    const size_t first = word.find(' ');
    return first == word.rfind(' ') ? word : word.substr(first + 1, word.rfind(' ') - first - 1);
  }

  std::string_view text_of(Piece piece) const { return text_.substr(piece.start, piece.size); }
  std::string replaced(Piece piece, std::string_view other) const {
    return std::string(text_).replace(piece.start, piece.size, other);
  }

  std::string_view text_;
  std::vector<Piece> tokens_;
  std::minstd_rand random_;
};

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  const std::string text = TextMutator({reinterpret_cast<const char*>(data), size}, seed).mutated();
  if (text.empty() || text.size() > most) return LLVMFuzzerMutate(data, size, most);
  std::copy(text.begin(), text.end(), data);
  return text.size();
}
