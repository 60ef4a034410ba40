#include "checker/explorer/inputs.h"

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "checker/explorer/requirements.h"
#include "support/hash.h"

namespace clverify::checker {
namespace {

constexpr uint64_t kPatternElements = 251;  // a prime, so that no power-of-two stride sees one value only
constexpr uint64_t kMaxPatternBytes = 1 << 16;
constexpr uint64_t kMaxItemsChecked = 1 << 24;
constexpr uint64_t kMaxItemsSolved = 1 << 18;
constexpr size_t kMaxFactsSolved = 4096;
constexpr size_t kMaxValuesNamed = 8;

uint64_t filler_bits(Filler filler, ir::Scalar type, uint64_t index) {
  const uint64_t step = index % kPatternElements;
  const uint64_t noise = hash_of(index) % kPatternElements;
  const auto fraction = static_cast<double>(noise) / kPatternElements;
  const auto either = [&](uint64_t integer, double real) {
    const unsigned width = ir::width_of(type);
    return ir::is_float(type) ? ir::from_double(real, width) : integer & ir::mask_of(width);
  };
  switch (filler) {
    case Filler::Zeroes:
      return 0;
    case Filler::Ascending:
      return either(step, static_cast<double>(step));
    case Filler::Ones:
      return either(1, 1);
    case Filler::Scattered:
      return either(noise % 4, 4 * fraction - 2);
    case Filler::Fractions:
      return either(index % 2, fraction);
    case Filler::Descending:
      return either(kPatternElements - step, static_cast<double>(kPatternElements - step));
    case Filler::Large:
      return either(noise, 1e6 * fraction);
    case Filler::Negative:
      return either(0, -1 - fraction);
  }
  broken_invariant("a filler has no values");
}

void fill_value(std::string& pattern, uint64_t offset, const ir::Type& type, Filler filler, uint64_t& index) {
  if (type.kind == ir::TypeKind::Array || type.kind == ir::TypeKind::Vector) {
    for (uint64_t i = 0; i < type.count; ++i)
      fill_value(pattern, offset + i * type.element->size, *type.element, filler, index);
  } else if (type.is_aggregate()) {
    for (const ir::Field& field : type.fields) fill_value(pattern, offset + field.offset, *field.type, filler, index);
  } else if (type.kind == ir::TypeKind::Integer || type.kind == ir::TypeKind::Float) {
    const uint64_t bits = filler_bits(filler, type.scalar, index++);
    std::memcpy(&pattern[offset], &bits, ir::size_of(type.scalar));
  }
}

semantics::Run run_of(std::string pattern) {
  semantics::Run run;
  run.pattern = std::make_shared<const std::string>(std::move(pattern));
  return run;
}

semantics::Run filler_run(const ir::Type* element, Filler filler) {
  if (filler == Filler::Zeroes || element == nullptr || element->size == 0) return semantics::Run::zeroes();
  while (element->kind == ir::TypeKind::Array) element = element->element;
  if (element->size == 0 || element->size > kMaxPatternBytes) return semantics::Run::zeroes();
  const uint64_t count = std::min(kPatternElements, kMaxPatternBytes / element->size);
  std::string pattern(count * element->size, '\0');
  uint64_t index = 0;
  for (uint64_t i = 0; i < count; ++i) fill_value(pattern, i * element->size, *element, filler, index);
  return run_of(std::move(pattern));
}

// The objects that the kernel is handed, each with the type that it sees in them.
std::map<semantics::ObjectId, const ir::Type*> objects_handed(const semantics::Launch& launch) {
  std::map<semantics::ObjectId, const ir::Type*> objects;
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const ir::Type* type = launch.kernel->parameters[i].variable->type;
    const semantics::ObjectId object = launch.memory.locate(launch.arguments[i].front()).object;
    if (object != semantics::kNoObject) objects.emplace(object, type->is_aggregate() ? type : type->element);
  }
  for (const ir::Instruction& instruction : launch.kernel->instructions) {
    if (instruction.op != ir::Op::GlobalAddress) continue;
    const ir::Global& global = launch.module->globals[instruction.immediate];
    if (global.is_input) objects.emplace(launch.globals[instruction.immediate].object, global.variable.type);
  }
  return objects;
}

// Writes a model into a launch.
class InputWriter {
 public:
  InputWriter(semantics::Context& context, const semantics::Launch& launch, InputChoice choice)
      : context_(context), terms_(context.terms), choice_(std::move(choice)), result_{launch} {}

  ConcreteLaunch finish() && { return std::move(result_); }

  // Only what the model lists, or everything.
  void write_arguments(bool is_partial) {
    semantics::Launch& launch = result_.launch;
    for (size_t i = 0; i < launch.arguments.size(); ++i) {
      const ir::Scalar type = launch.kernel->parameters[i].variable->type->scalar;
      for (semantics::Value& lane : launch.arguments[i]) {
        if (!lane.is_symbolic) continue;
        const smt::Node& node = terms_.node(lane.term());
        const bool is_open =
            node.kind == smt::NodeKind::Symbol && node.operands.empty() && terms_.info(node.symbol).is_input;
        const bool is_listed = is_open && choice_.model.values.contains(node.symbol);
        if (is_partial && !is_listed) continue;
        if (is_open && ir::is_float(type) && (!is_listed || choice_.filler >= Filler::Scattered)) {
          choice_.model.values[node.symbol][{}] = filler_bits(choice_.filler, type, i + 1);
        }
        if (find_lazy(std::array{lane.term()}, false).empty()) {
          lane.bits = choice_.model.evaluate(terms_, lane.term());
          lane.is_symbolic = false;
        }
      }
    }
  }

  // Input bytes that the model does not list get `background`, or stay symbolic without one.
  void write_object(semantics::ObjectId id, const ir::Type* element, const std::optional<semantics::Run>& background,
                    bool takes_wishes) {
    const semantics::Contents original = result_.launch.memory[id].contents;
    const bool is_float = element != nullptr && ir::is_float(element->scalar);
    takes_wishes &= !is_float || choice_.filler < Filler::Scattered;
    const semantics::ByteRange whole{0, result_.launch.memory[id].size.value_or(UINT64_MAX)};
    original.for_each_stretch(whole, [&](semantics::ByteRange stretch, const semantics::Run* run) {
      if (run == nullptr && background) write_stored_terms(id, original, stretch);
      if (run == nullptr || run->holds != semantics::Run::Holds::Unknown || !context_.unknown(run->source).is_input)
        return;
      if (background) {
        result_.launch.memory.edit(id).contents.fill(stretch, *background);
        result_.filler = choice_.filler;
      }
      if (takes_wishes) write_listed(id, element, stretch, *run);
    });
  }

 private:
  void write_listed(semantics::ObjectId id, const ir::Type* element, semantics::ByteRange stretch,
                    const semantics::Run& run) {
    for (const std::optional<smt::Symbol>& symbol : context_.unknown(run.source).symbols) {
      const auto listed = symbol ? choice_.model.values.find(*symbol) : choice_.model.values.end();
      if (listed == choice_.model.values.end()) continue;
      const unsigned size = terms_.info(*symbol).width / 8;
      for (const auto& [position, bits] : listed->second) {
        const uint64_t offset = position.front() - run.shift;
        if (offset < stretch.begin || offset >= stretch.end) continue;
        semantics::Object& object = result_.launch.memory.edit(id);
        object.contents.store(offset, size, semantics::Value::of(bits), {});
        if (result_.contents.size() == kMaxValuesNamed || (bits == 0 && choice_.filler == Filler::Zeroes)) continue;
        const bool is_element =
            element != nullptr && element->scalar != ir::Scalar::Void && element->lane_type()->size == size;
        result_.contents.push_back(
            {object.describe(offset, size), is_element ? ir::format_value(*element->lane_type(), bits)
                                                       : std::to_string(ir::to_signed(bits, size * 8))});
      }
    }
  }

  // What a host computed from its own inputs.
  void write_stored_terms(semantics::ObjectId id, const semantics::Contents& original, semantics::ByteRange stretch) {
    if (original.read_bytes(context_, stretch)) return;
    std::vector<smt::Term> terms;
    std::vector<std::pair<uint64_t, semantics::Tag>> places;
    for (uint64_t offset = stretch.begin; offset < stretch.end;) {
      const semantics::Tag tag = original.load(context_, offset, 1).tag;
      const unsigned size = ir::size_of(tag.type) <= stretch.end - offset ? ir::size_of(tag.type) : 1;
      const semantics::Value value = original.load(context_, offset, size).value;
      if (value.is_symbolic && value.taint == 0) {
        terms.push_back(value.term());
        places.emplace_back(offset, tag);
      }
      offset += size;
    }
    const std::unordered_set<smt::Term> lazy = find_lazy(terms, true);
    for (size_t i = 0; i < terms.size(); ++i) {
      if (lazy.contains(terms[i])) continue;
      const auto value = semantics::Value::of(choice_.model.evaluate(terms_, terms[i]));
      result_.launch.memory.edit(id).contents.store(places[i].first, terms_.width(terms[i]) / 8, value,
                                                    places[i].second);
      if (i % 1024 == 0) context_.deadline.enforce();
    }
  }

  // The subterms that no choice of inputs decides. Inputs of the host that the model leaves out get the filler.
  std::unordered_set<smt::Term> find_lazy(std::span<const smt::Term> roots, bool are_from_host) {
    std::unordered_set<smt::Term> lazy;
    terms_.for_each_subterm(roots, [&](smt::Term term) {
      const smt::Node& node = terms_.node(term);
      const bool is_symbol = node.kind == smt::NodeKind::Symbol;
      const auto is_lazy = [&](smt::Term operand) { return lazy.contains(operand); };
      if ((is_symbol && !terms_.info(node.symbol).is_input) ||
          std::any_of(node.operands.begin(), node.operands.end(), is_lazy)) {
        lazy.insert(term);
      } else if (is_symbol && are_from_host) {
        choose_host_input(node);
      }
    });
    return lazy;
  }

  void choose_host_input(const smt::Node& node) {
    const smt::SymbolInfo& info = terms_.info(node.symbol);
    std::vector<uint64_t> arguments;
    for (const smt::Term argument : node.operands) arguments.push_back(choice_.model.evaluate(terms_, argument));
    const uint64_t index = host_inputs_++;
    const uint64_t bits = choice_.filler == Filler::Large ? hash_of(index) % std::max<uint64_t>(info.range.high, 1)
                                                          : filler_bits(choice_.filler, ir::Scalar::I64, index);
    const auto [value, is_new] =
        choice_.model.values[node.symbol].try_emplace(arguments, std::clamp(bits, info.range.low, info.range.high));
    result_.filler = choice_.filler;
    if (!is_new && result_.inputs.size() < kMaxValuesNamed)
      result_.inputs.push_back({info.name, std::to_string(value->second)});
  }

  semantics::Context& context_;
  smt::Terms& terms_;
  InputChoice choice_;
  ConcreteLaunch result_;
  uint64_t host_inputs_ = 0;
};

// Takes `leaf == constant` into the model, if the fact has that form.
bool pin(const smt::Terms& terms, smt::Term fact, smt::Model& model) {
  const smt::Node& equation = terms.node(fact);
  if (equation.kind != smt::NodeKind::Operation || equation.operation.op != ir::Op::Eq) return false;
  const size_t side = terms.constant_value(equation.operands[0]) ? 1 : 0;
  const smt::Node& leaf = terms.node(equation.operands[side]);
  const std::optional<uint64_t> value = terms.constant_value(equation.operands[1 - side]);
  if (!value || leaf.kind != smt::NodeKind::Symbol || !terms.info(leaf.symbol).is_input) return false;
  std::vector<uint64_t> arguments;
  for (const smt::Term argument : leaf.operands) {
    const std::optional<uint64_t> position = terms.constant_value(argument);
    if (!position) return false;
    arguments.push_back(*position);
  }
  model.values[leaf.symbol][arguments] = *value;
  return true;
}

// Changes the model so that the facts hold. False if no way was found.
bool satisfy(semantics::Context& context, std::vector<smt::Term> facts, smt::Model& model) {
  smt::Terms& terms = context.terms;
  if (facts.size() > kMaxFactsSolved) std::erase_if(facts, [&](smt::Term fact) { return pin(terms, fact, model); });
  if (facts.size() > kMaxFactsSolved) return false;
  const smt::Answer answer = smt::Solver(terms, context.deadline).check(facts, smt::Effort::Brief);
  if (answer.result != smt::Satisfiability::Satisfiable) return false;
  terms.for_each_subterm(facts, [&](smt::Term term) {
    const smt::Node& node = terms.node(term);
    if (node.kind != smt::NodeKind::Symbol) return;
    std::vector<uint64_t> arguments;
    for (const smt::Term argument : node.operands) arguments.push_back(answer.model.evaluate(terms, argument));
    model.values[node.symbol][arguments] = answer.model.evaluate(terms, term);
  });
  return true;
}

// Equations that say what the model and the wishes ask for. Those about one input byte go straight into the model.
std::vector<smt::Term> equations_for(semantics::Context& context, const semantics::Launch& launch, InputChoice& choice,
                                     bool& needs_solving) {
  smt::Terms& terms = context.terms;
  std::vector<smt::Term> equations;
  for (const Wish& wish : choice.wishes) {
    const semantics::Object& object = launch.memory[wish.location.object];
    if (!object.holds(wish.location.offset, wish.size)) continue;
    const semantics::Value held = object.contents.load(context, wish.location.offset, wish.size).value;
    if (!held.is_symbolic) continue;
    equations.push_back(terms.eq(held.term(), terms.constant(wish.size * 8, wish.bits & ir::mask_of(wish.size * 8))));
    needs_solving |= !pin(terms, equations.back(), choice.model);
  }
  for (const std::vector<semantics::Value>& lanes : launch.arguments) {
    for (const semantics::Value lane : lanes) {
      if (!lane.is_symbolic || terms.node(lane.term()).kind != smt::NodeKind::Symbol ||
          !choice.model.values.contains(terms.node(lane.term()).symbol))
        continue;
      equations.push_back(
          terms.eq(lane.term(), terms.constant(terms.width(lane.term()), choice.model.evaluate(terms, lane.term()))));
    }
  }
  return equations;
}

std::optional<ConcreteLaunch> try_choice(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan,
                                         const InputChoice& choice) {
  const auto holds = [&](smt::Term fact) { return choice.model.evaluate(context.terms, fact) != 0; };
  if (!std::all_of(fixed.facts.begin(), fixed.facts.end(), holds)) return std::nullopt;
  InputWriter writer(context, fixed, choice);
  writer.write_arguments(false);
  for (const auto& [object, element] : objects_handed(fixed)) {
    const auto free = plan.free_values.find(object);
    if (choice.starts_free && free != plan.free_values.end()) {
      const std::string word(reinterpret_cast<const char*>(&free->second.bits), free->second.size);
      writer.write_object(object, element, run_of(word),
                          !free->second.stated.empty() || (element != nullptr && element->is_aggregate()));
    } else {
      writer.write_object(object, element, filler_run(element, choice.filler), true);
    }
  }
  ConcreteLaunch concrete = std::move(writer).finish();
  concrete.launch.facts.clear();
  if (!evaluate_requirements(context, concrete.launch, plan, kMaxItemsChecked).are_met()) return std::nullopt;
  return concrete;
}

}  // namespace

std::optional<ConcreteLaunch> make_concrete(semantics::Context& context, const semantics::Launch& fixed,
                                            const Plan& plan, InputChoice choice) {
  bool needs_solving = false;
  const std::vector<smt::Term> wanted = equations_for(context, fixed, choice, needs_solving);
  const auto with_wanted = [&](std::vector<smt::Term> facts) {
    facts.insert(facts.end(), wanted.begin(), wanted.end());
    return facts;
  };
  if (needs_solving) satisfy(context, with_wanted(fixed.facts), choice.model);
  if (auto concrete = try_choice(context, fixed, plan, choice)) return concrete;

  // The arguments that were chosen may decide which bytes the requirements are about.
  InputWriter arguments(context, fixed, {choice.model});
  arguments.write_arguments(true);
  Requirements requirements =
      evaluate_requirements(context, std::move(arguments).finish().launch, plan, kMaxItemsSolved);
  if (requirements.broken) return std::nullopt;
  std::vector<smt::Term>& facts = requirements.facts;
  facts.insert(facts.end(), fixed.facts.begin(), fixed.facts.end());
  if (!satisfy(context, with_wanted(facts), choice.model) && !satisfy(context, facts, choice.model))
    return std::nullopt;
  return try_choice(context, fixed, plan, choice);
}

ConcreteLaunch make_concrete(semantics::Context& context, const semantics::Launch& program,
                             std::span<const semantics::ObjectId> objects, InputChoice choice) {
  const Filler filler = choice.filler;
  InputWriter writer(context, program, std::move(choice));
  for (const semantics::ObjectId object : objects) {
    const ir::Type* type = program.memory[object].type;
    writer.write_object(object, type, filler_run(type, filler), true);
  }
  return std::move(writer).finish();
}

semantics::Launch with_requirements(semantics::Context& context, const semantics::Launch& fixed, const Plan& plan) {
  if (!plan.assumptions_only) return fixed;
  Requirements requirements = evaluate_requirements(context, fixed, plan, kMaxFactsSolved);
  if (requirements.broken) throw InputError(*requirements.broken, "this assumption contradicts the launch");
  InputChoice pinned;
  // Other facts may speak of an input that is filled in, so its own is dropped only if there are none.
  const auto pins = [&](smt::Term fact) { return pin(context.terms, fact, pinned.model); };
  const size_t pinned_count = std::count_if(requirements.facts.begin(), requirements.facts.end(), pins);
  if (pinned_count == requirements.facts.size() && fixed.facts.empty()) requirements.facts.clear();
  InputWriter writer(context, fixed, std::move(pinned));
  writer.write_arguments(true);
  for (const auto& [object, element] : objects_handed(fixed)) writer.write_object(object, element, std::nullopt, true);
  semantics::Launch launch = std::move(writer).finish().launch;
  launch.facts.insert(launch.facts.end(), requirements.facts.begin(), requirements.facts.end());
  return launch;
}

std::vector<semantics::Launch> with_each_sub_group_size(const semantics::Launch& fixed, const Settings& settings,
                                                        bool size_matters) {
  std::vector<semantics::Launch> launches;
  std::optional<unsigned> given = fixed.kernel->required_sub_group_size;
  if (!given) given = fixed.range.sub_group_size ? fixed.range.sub_group_size : settings.sub_group_size;
  const auto add = [&](std::optional<unsigned> size) { launches.emplace_back(fixed).range.sub_group_size = size; };
  if (given || !size_matters) {
    add(size_matters ? given : std::nullopt);
    return launches;
  }
  const auto asks_size = [](const ir::Instruction& instruction) {
    return instruction.op == ir::Op::WorkItem &&
           instruction.as<ir::WorkItemQuery>() == ir::WorkItemQuery::MaxSubGroupSize;
  };
  const bool is_asked = std::any_of(fixed.kernel->instructions.begin(), fixed.kernel->instructions.end(), asks_size);
  for (const unsigned size : {32, 64, 16, 8, 4, 2, 128}) {
    if (is_asked || size / 2 < std::max<uint64_t>(count_in_group(fixed.range), 2)) add(size);
  }
  return launches;
}

uint64_t count_work_items(const semantics::NdRange& fixed) {
  uint64_t count = 1;
  for (const std::optional<uint64_t>& size : fixed.global_size) {
    if (__builtin_mul_overflow(count, size.value_or(1), &count)) return UINT64_MAX;
  }
  return count;
}

uint64_t count_in_group(const semantics::NdRange& fixed) {
  return fixed.local_size[0].value_or(1) * fixed.local_size[1].value_or(1) * fixed.local_size[2].value_or(1);
}

}  // namespace clverify::checker
