// The macros of one translation unit. Boost.Wave expands them.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "frontend/preprocess/lexer.h"
#include "support/deadline.h"

namespace clverify::frontend {

// Headers define thousands of macros and programs use a few, so a definition is only a saved position until its name
// is first used. Predefined macros are looked up at that moment too.
class Macros {
 public:
  Macros(Names& names, Dialect dialect, const Deadline& deadline);
  ~Macros();

  // `definition` stands just after the name. A new definition replaces an old one.
  void define(const Name& name, const Lexer& definition);
  void undefine(const Name& name);

  // `#pragma push_macro` and `pop_macro`.
  void save(const Name& name);
  void restore(const Name& name);

  bool is_defined(const Name& name) { return entry_of(name).definition.has_value(); }
  bool takes_arguments(const Name& name) { return is_defined(name) && entry_of(name).definition->peek() == '('; }

  // Appends `tokens`, fully expanded, to `out`. What comes from a macro's body is placed at `site`.
  // Returns whether the last token is the name of a macro that is still waiting for its arguments.
  bool expand(std::span<const Token> tokens, SourceRange site, std::vector<Token>& out);

  // The same for the condition of an `#if`, where `defined` is an operator.
  std::vector<Token> expand_condition(std::span<const Token> tokens, SourceRange site);

 private:
  struct Entry {
    std::optional<Lexer> definition;
    bool is_looked_up = false;      // among the predefined macros
    bool is_known_to_wave = false;  // so Wave must hear of every change
  };
  class Engine;

  Entry& entry_of(const Name& name) {
    return name.id < entries_.size() && entries_[name.id].is_looked_up ? entries_[name.id] : look_up(name);
  }
  Entry& look_up(const Name& name);

  Dialect dialect_;
  std::vector<Entry> entries_;
  std::map<const Name*, std::vector<std::optional<Lexer>>> saved_;
  std::deque<SplicedText> predefined_texts_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace clverify::frontend
