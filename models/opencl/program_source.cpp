// A host may pass a file as it is, or glue files, literals and formatted text together. So origins are found by text:
// a string that points into a literal is that literal, and a program that stands in a file as it is lies there. In the
// rest, every known file and literal is looked for, the longest first. A line that is left over may be part of a format
// string. Failing that, it keeps its own number.
#include "models/opencl/program_source.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>

#include "models/opencl/range_map.h"

namespace clverify::models::opencl {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";
constexpr size_t kShortestClue = 8;
constexpr size_t kLargestHostFile = size_t{256} << 10;

// A file or a string literal.
struct KnownText {
  std::string_view text;
  const SourceFile* file = nullptr;
  const ir::Global* literal = nullptr;

  Place place_of(size_t offset) const {
    if (file != nullptr) {
      const std::string_view before = text.substr(0, offset);
      const auto line = static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n') + 1);
      return SourceRange{file, line, static_cast<uint16_t>(offset - (before.rfind('\n') + 1) + 1)}.place();
    }
    const ir::LiteralPiece& piece = piece_at(offset);
    Place place = piece.range.place();
    const bool is_quoted = piece.range.text().starts_with('"');
    place.column += static_cast<uint32_t>(offset - piece.offset) + (is_quoted ? 1 : 0);
    place.length = 0;
    return place;
  }

  const ir::LiteralPiece& piece_at(size_t offset) const {
    return *std::prev(std::partition_point(literal->pieces.begin() + 1, literal->pieces.end(),
                                           [&](const ir::LiteralPiece& piece) { return piece.offset <= offset; }));
  }
};

// Byte `n` of the program is byte `n + shift` of a known text.
struct TextOrigin {
  const KnownText* known = nullptr;
  size_t shift = 0;

  bool operator==(const TextOrigin&) const = default;
};

std::string_view without_final_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// The same text as a SourceFile would hold.
std::string normalised(const std::string& text) { return SourceFile({}, text).text(); }

SourceFiles known_files(Driver& driver, size_t program_bytes) {
  SourceFiles files = driver.kernel_files();
  for (const std::filesystem::path& path : driver.opened_files()) {
    std::error_code error;
    if (std::filesystem::file_size(path, error) > std::max(2 * program_bytes, kLargestHostFile)) continue;
    const std::string bytes = read_file(path);
    if (bytes.find('\0') == std::string::npos) files.push_back(SourceFile::read(path));
  }
  return files;
}

class OriginFinder {
 public:
  OriginFinder(const SourceFiles& files, const ir::Module* host) {
    for (const auto& file : files) known_.push_back({without_final_blanks(file->text()), file.get()});
    for (size_t i = 0; host != nullptr && i < host->globals.size(); ++i) {
      const ir::Global& global = host->globals[i];
      if (!global.pieces.empty()) known_.push_back({global.bytes.c_str(), nullptr, &global});
    }
    std::stable_sort(known_.begin(), known_.end(),
                     [](const KnownText& a, const KnownText& b) { return a.text.size() > b.text.size(); });
  }

  void append(const std::string& text, const ir::Global* global, size_t offset) {
    const auto known =
        std::find_if(known_.begin(), known_.end(), [&](const KnownText& k) { return k.literal == global; });
    if (global != nullptr && known != known_.end() && offset <= known->text.size() &&
        known->text.substr(offset).starts_with(text)) {
      origins_.assign({text_.size(), text_.size() + text.size()}, {&*known, offset - text_.size()});
    }
    text_ += text;
  }

  void search() {
    const std::string_view whole = without_final_blanks(text_);
    for (const KnownText& known : known_) {
      if (const size_t at = known.text.find(whole); at != std::string_view::npos && origins_.empty()) {
        origins_.assign({0, whole.size()}, {&known, at});
      }
      if (known.text.size() < kShortestClue) break;
      for (size_t at = text_.find(known.text); at != std::string::npos; at = text_.find(known.text, at + 1)) {
        const semantics::ByteRange range{at, at + known.text.size()};
        if (origins_.find(range) == nullptr) origins_.assign(range, {&known, 0 - at});
      }
    }
  }

  std::shared_ptr<const SourceFile> source(const Place& call) const {
    std::string text;
    std::vector<Place> places;
    const std::string name = "<the program from " + call.file + ":" + std::to_string(call.line) + ">";
    for (size_t begin = 0; begin < text_.size();) {
      const size_t end = line_end(begin);
      const std::string_view line = std::string_view(text_).substr(begin, end - begin);
      const Place unplaced{name, static_cast<uint32_t>(places.size() + 1), 1, 0,
                           std::string(without_final_blanks(line))};
      places.push_back(place_of_line(begin, line).value_or(unplaced));
      text += line;
      if (!line.ends_with('\n')) text += '\n';
      begin = end;
    }
    return std::make_shared<const SourceFile>(call.file, text, std::move(places));
  }

 private:
  bool starts_piece(size_t offset) const {
    const TextOrigin* origin = origins_.find({offset, offset + 1});
    return origin != nullptr && origin->known->literal != nullptr &&
           origin->known->piece_at(offset + origin->shift).offset == offset + origin->shift;
  }

  // Literals without line breaks get them, between tokens, unless that could end a directive, a comment or a string.
  size_t line_end(size_t begin) const {
    size_t at = begin;
    bool may_break = !follows_unbreakable(begin);
    for (; at < text_.size() && text_[at] != '\n'; ++at) {
      may_break &= text_[at] != '#' && text_[at] != '"' && text_[at] != '\'' && text_.compare(at, 2, "//") != 0;
      const bool ends_token =
          at > begin &&
          (std::string_view(" \t;{}),").find(text_[at - 1]) != std::string_view::npos || text_[at] == ' ');
      if (may_break && ends_token && starts_piece(at)) return at;
    }
    return std::min(at + 1, text_.size());
  }

  bool follows_unbreakable(size_t begin) const { return begin >= 2 && text_.compare(begin - 2, 2, "\\\n") == 0; }

  std::optional<Place> place_of_line(size_t begin, std::string_view line) const {
    if (const TextOrigin* origin = origins_.find({begin, begin + 1}))
      return origin->known->place_of(begin + origin->shift);
    const std::string_view clue = without_final_blanks(line);
    for (size_t length = clue.size(); length >= kShortestClue; length /= 2) {
      for (const KnownText& known : known_) {
        const size_t at = known.text.find(clue.substr(0, length));
        if (at != std::string_view::npos) return known.place_of(at);
      }
    }
    return std::nullopt;
  }

  std::vector<KnownText> known_;
  std::string text_;
  RangeMap<TextOrigin> origins_;
};

}  // namespace

std::shared_ptr<const SourceFile> trace_source(Driver& driver, Call& call, std::span<const SourceString> strings) {
  std::string joined;
  for (const SourceString& string : strings) joined += string.text;
  const SourceFiles files = known_files(driver, joined.size());
  const std::string text = normalised(joined);
  for (const auto& file : files) {
    if (without_final_blanks(file->text()) == without_final_blanks(text)) return file;
  }

  const ir::Module* host = driver.host_module();
  OriginFinder finder(files, host);
  for (const SourceString& string : strings) {
    const uint32_t global = call.memory()[string.pointer.object].global;
    const bool is_plain = string.text.find('\r') == std::string::npos && !string.text.starts_with("\xEF\xBB\xBF");
    finder.append(is_plain ? string.text : normalised(string.text),
                  host != nullptr && global < host->globals.size() ? &host->globals[global] : nullptr,
                  string.pointer.bits);
  }
  finder.search();
  return finder.source(call.range().place());
}

}  // namespace clverify::models::opencl
