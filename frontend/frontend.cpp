// The phases in order. Each unit is preprocessed, tidied and parsed whole, and then lowered into the one module.
#include "frontend/frontend.h"

#include <fmt/core.h>

#include <deque>

#include "frontend/lower/declarations.h"
#include "frontend/lower/functions.h"
#include "frontend/parse/parser.h"
#include "frontend/parse/tidy.h"
#include "models/kernel/builtins.h"

namespace clverify::frontend {
namespace {

// The module's ranges point into our own headers too, which are no part of its origin.
struct Compiled {
  ir::Module module;
  std::vector<std::shared_ptr<const SourceFile>> own_files;
};

// What GCC knows without being told.
constexpr std::string_view kKnownLibrary =
    "#include <ctype.h>\n#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <strings.h>\n#include <time.h>\n#include <unistd.h>\n#include <sys/time.h>\n";

// Later units may refer to what an earlier one declared, so each lives until the module is done.
class Translation {
 public:
  Translation(Program& program, const SplicedText& text, Dialect dialect)
      : names_(dialect), unit_(program, names_, dialect), file_scope_(unit_) {
    Preprocessed preprocessed = preprocess(text, names_, dialect, program.session);
    tokens_ = std::move(preprocessed.tokens);
    if (dialect.is_cpp()) reduce_cpp(tokens_, names_);
    if (!dialect.is_opencl() && !dialect.is_cvl() && !text.is_builtin) drop_unused_declarations(tokens_, names_);
    if (dialect.is_cvl()) move_assumptions_into_main(tokens_);
    tidy(tokens_, names_, dialect);
    try {
      lower(parse(tokens_, declare_kernel_types(), dialect, arena_, program.session.deadline));
    } catch (const InputError& error) {
      if (preprocessed.skipped_header.empty()) throw;
      const std::string cause = fmt::format("{}; <{}>", error.what(), preprocessed.skipped_header);
      if (dialect.is_cpp()) throw real_cpp(error.place(), cause);
      throw Unsupported(
          error.place(),
          cause + " is not among the headers that clverify has; capture the program's calls with `clverify record`");
    }
  }

  const ir::Type* function_type_of(std::string_view name) {
    const Symbol* symbol = unit_.symbols.find(*names_.intern(name));
    return symbol != nullptr && symbol->kind == Symbol::Kind::Function ? symbol->type.type : nullptr;
  }

 private:
  // Only those that the unit mentions.
  std::vector<bool> declare_kernel_types() {
    std::vector<bool> is_type(names_.size());
    for (size_t id = 0; id < names_.size() && unit_.dialect.is_opencl(); ++id) {
      const Name& name = names_[id];
      if (name.word != Word::None || name.text[0] < 'a') continue;
      if (const std::optional<models::NamedType> named = models::kernel_type(unit_.types(), name.text)) {
        unit_.symbols.bind(name, {.type = {named->type, {.space = ir::Space::Generic, .is_atomic = named->is_atomic}}});
        is_type[id] = true;
      }
    }
    return is_type;
  }

  void lower(const std::vector<const ast::Declaration*>& declarations) {
    for (const ast::Declaration* declaration : declarations) {
      const Token* name = declaration->body != nullptr ? declaration->declarators[0].declarator.name : nullptr;
      if (name != nullptr) unit_.defined_functions.insert(name->name);
    }
    unit_.symbols.enter();
    unit_.tags.enter();
    for (const ast::Declaration* declaration : declarations) {
      unit_.program.session.deadline.enforce();
      lower_declaration(unit_, *declaration);
    }
    lower_wanted_functions(unit_);
  }

  Names names_;
  std::vector<Token> tokens_;
  ast::Arena arena_;
  Unit unit_;
  Scratch file_scope_;  // where types at file scope compute their lengths
};

// `current` follows the unit that is being read.
std::shared_ptr<const ir::Module> compile_units(const ir::Origin& origin, const Options& options,
                                                const std::vector<Dialect>& dialects, size_t& current,
                                                const Deadline& deadline) {
  const auto compiled = std::make_shared<Compiled>();
  ir::Module& module = compiled->module;
  module.origin = origin;
  module.cl_version = options.cl_version;
  for (const Dialect& dialect : dialects) {
    if (module.language != ir::Language::CStyleCpp) module.language = dialect.language;
  }
  Sources sources(options, module.origin.includes, compiled->own_files);
  const Session session{options, sources, module.warnings, deadline};
  Program program(module, session);
  std::optional<Translation> library;
  program.library_type_of = [&](std::string_view name) {
    if (!library) library.emplace(program, sources.make("<library>", kKnownLibrary, true), Dialect{ir::Language::C});
    return library->function_type_of(name);
  };
  std::deque<Translation> translations;
  for (current = 0; current < dialects.size(); ++current) {
    translations.emplace_back(program, sources.open(*origin.units[current]), dialects[current]);
  }
  program.finish();
  return {compiled, &module};
}

// Some projects build their .c files as C++. So a file that is not C gets a second try.
std::shared_ptr<const ir::Module> compile_leniently(const ir::Origin& origin, const Options& options,
                                                    std::vector<Dialect> dialects, size_t& current,
                                                    const Deadline& deadline) {
  try {
    return compile_units(origin, options, dialects, current, deadline);
  } catch (const InputError& error) {
    const size_t failed = current;
    if (failed >= dialects.size() || dialects[failed].language != ir::Language::C || options.host_language) throw;
    dialects[failed].language = ir::Language::CStyleCpp;
    try {
      return compile_leniently(origin, options, dialects, current, deadline);
    } catch (const LocatedError&) {
      const bool is_surely_cpp = std::string_view(error.what()).ends_with(kIsCppHeader);
      if (current != failed || is_surely_cpp) throw;
    }
    throw;
  }
}

}  // namespace

std::shared_ptr<const ir::Module> compile(ir::Language language, ir::Origin origin, const Deadline& deadline) {
  const Options options = Options::parse(origin.options);
  std::vector<Dialect> dialects;
  for (const std::shared_ptr<const SourceFile>& unit : origin.units)
    dialects.push_back(options.dialect_of(language, *unit));
  size_t current = 0;
  return compile_leniently(origin, options, dialects, current, deadline);
}

}  // namespace clverify::frontend
