// Edits that order the two accesses of a race: a barrier, or an atomic.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checker/fixes/patch.h"

namespace clverify::checker {
namespace {

// "&a[i]", and "p" for "*p".
std::string address_of_place(const Outline& outline, TokenSpan place) {
  if (outline[place.first] == "(" && outline.partner_of(place.first) + 1 == place.end)
    place = {place.first + 1, place.end - 1};
  return outline[place.first] == "*" ? outline.text_of({place.first + 1, place.end}) : "&" + outline.text_of(place);
}

bool is_same_code(const Outline& outline, TokenSpan a, TokenSpan b) {
  for (size_t index = 0; index < a.size() && a.size() == b.size(); ++index) {
    if (outline[a.first + index] != outline[b.first + index]) return false;
  }
  return a.size() == b.size();
}

// The name, brackets and members that end just before `end`.
TokenSpan postfix_before(const Outline& outline, size_t end) {
  size_t first = end;
  for (bool has_more = true; has_more;) {
    first = outline.partner_of(first - 1);
    const bool is_member = outline[first - 1] == "." || outline[first - 1] == "->";
    has_more = outline[first] == "[" || is_member;
    if (is_member) --first;
  }
  return {first, end};
}

// `x = x + e` and `x = max(x, e)`: the operator or function, and `e`.
std::optional<std::pair<std::string, TokenSpan>> update_in(const Outline& outline, TokenSpan place, TokenSpan value) {
  const std::string word(outline[value.first]);
  if ((word == "min" || word == "max") && outline.partner_of(value.first + 1) + 1 == value.end) {
    const std::vector<TokenSpan> arguments = outline.split({value.first + 2, value.end - 1}, ",");
    for (size_t index = 0; index < 2 && arguments.size() == 2; ++index) {
      if (is_same_code(outline, arguments[index], place)) return std::pair(word, arguments[1 - index]);
    }
  }
  const TokenSpan rest{value.first + place.size() + 1, value.end};
  if (rest.first >= rest.end || !is_same_code(outline, {value.first, rest.first - 1}, place)) return std::nullopt;
  // In `x = x - a - b`, the rest is not one operand.
  for (const std::string_view looser :
       {"+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||", "?"}) {
    if (outline.split(rest, looser).size() > 1) return std::nullopt;
  }
  return std::pair(std::string(outline[rest.first - 1]), rest);
}

void propose_atomic_assignment(const Outline& outline, const Statement& statement, std::vector<Patch>& patches) {
  const std::map<std::string, std::string> names = {{"+", "add"}, {"-", "sub"},   {"&", "and"},  {"|", "or"},
                                                    {"^", "xor"}, {"min", "min"}, {"max", "max"}};
  const TokenSpan code{statement.first, statement.end - 1};
  size_t sign = code.first;
  while (sign < code.end && !outline[sign].ends_with('=')) sign = std::max(sign, outline.partner_of(sign)) + 1;
  if (sign >= code.end || is_declaration(outline, statement) || outline.split(code, ",").size() > 1) return;
  const TokenSpan place{code.first, sign};
  const TokenSpan value{sign + 1, code.end};
  const auto update = outline[sign] == "=" ? update_in(outline, place, value)
                                           : std::pair(std::string(outline[sign].substr(0, 1)), value);
  if (!update || !names.contains(update->first)) return;
  patches.emplace_back(outline, "make the update atomic")
      .replace(code, fmt::format("atomic_{}({}, {})", names.at(update->first), address_of_place(outline, place),
                                 outline.text_of(update->second)));
}

void propose_atomic_steps(const FixSite& site, const Statement& statement, std::vector<Patch>& patches) {
  const Outline& outline = site.outline;
  for (size_t token = statement.first; token < statement.end; ++token) {
    if (outline[token] != "++" && outline[token] != "--") continue;
    const bool is_prefix = token == statement.first;
    if (!is_prefix && !outline.is_name(token - 1) && outline[token - 1] != "]" && outline[token - 1] != ")") continue;
    const TokenSpan place = is_prefix ? TokenSpan{token + 1, statement.end - 1} : postfix_before(outline, token);
    const TokenSpan whole{std::min(token, place.first), std::max(token + 1, place.end)};
    if (std::none_of(site.tokens.begin(), site.tokens.end(), [&](size_t at) { return whole.contains(at); })) continue;
    patches.emplace_back(outline, "make the update atomic")
        .replace(whole, fmt::format("atomic_{}({})", outline[token] == "++" ? "inc" : "dec",
                                    address_of_place(outline, place)));
  }
}

void propose_better_calls(const FixSite& site, const Outline::Function& function, std::vector<Patch>& patches) {
  const Outline& outline = site.outline;
  Patch all_fences(outline, "turn the fences into barriers");
  for (size_t token = function.body->first; token < function.body->end; ++token) {
    const bool is_fence = outline[token].ends_with("mem_fence");
    if ((!is_fence && !is_barrier_name(outline[token])) || outline[token + 1] != "(") continue;
    const TokenSpan flags = outline.split({token + 2, outline.partner_of(token + 1)}, ",").front();
    if (is_fence) {
      patches.emplace_back(outline, "turn the fence into a barrier").replace({token, token + 1}, "barrier");
      all_fences.replace({token, token + 1}, "barrier");
    } else if (!outline.mentions(flags, site.fence)) {
      const std::string old = outline.text_of(flags);
      patches.emplace_back(outline, "correct the barrier's flags")
          .replace(flags, old == "0" ? site.fence : old + " | " + site.fence);
    }
  }
  patches.push_back(std::move(all_fences));
}

// The statements after which a barrier might help, the likeliest first.
struct BarrierPlaces {
  std::vector<const Statement*> between;
  std::vector<const Statement*> loop_ends;
  std::vector<const Statement*> others;
};

BarrierPlaces barrier_places(const FixSite& site) {
  BarrierPlaces places;
  auto& [between, loop_ends, others] = places;
  for (const Statement* start : site.statements) {
    for (const Statement* statement = start; statement->parent != nullptr; statement = statement->parent) {
      const Statement& parent = *statement->parent;
      const auto is_later_sibling = [&](const Statement* other) {
        return other->first >= statement->end && parent.contains(other->first);
      };
      if (parent.form == Statement::Form::Loop) {
        loop_ends.push_back(statement->form == Statement::Form::Block && !statement->children.empty()
                                ? statement->children.back()
                                : statement);
      }
      if (parent.form != Statement::Form::Block) continue;
      (std::any_of(site.statements.begin(), site.statements.end(), is_later_sibling) ? between : others)
          .push_back(statement);
      const auto position = std::find(parent.children.begin(), parent.children.end(), statement);
      if (position != parent.children.begin()) others.push_back(*(position - 1));
    }
  }
  return places;
}

}  // namespace

void propose_atomics(const FixSite& site, std::vector<Patch>& patches) {
  if (!site.intent.shares_element) return;
  for (const Statement* statement : site.statements) {
    if (statement->form != Statement::Form::Simple) continue;
    propose_atomic_steps(site, *statement, patches);
    // A barrier is the cure for a race with another statement, or with another element.
    const auto is_inside = [&](size_t token) { return statement->contains(token); };
    if (std::all_of(site.tokens.begin(), site.tokens.end(), is_inside))
      propose_atomic_assignment(site.outline, *statement, patches);
  }
}

void propose_barriers(const FixSite& site, std::vector<Patch>& patches) {
  for (const Outline::Function* function : site.functions) propose_better_calls(site, *function, patches);
  const std::vector<Actor>& actors = site.finding.witness.actors;
  if (actors.size() == 2 && actors[0].work_item.group != actors[1].work_item.group) return;
  const BarrierPlaces places = barrier_places(site);
  const std::string barrier = fmt::format("barrier({});", site.fence);
  for (const auto* list : {&places.between, &places.loop_ends, &places.others}) {
    for (const Statement* statement : *list) {
      if (is_barrier(site.outline, *statement)) continue;
      patches.emplace_back(site.outline, "add a barrier").add_statement_after(*statement, barrier);
    }
  }
  // In a loop, two accesses race in both directions, and neither barrier alone looks like progress.
  if (places.between.empty() || places.loop_ends.empty()) return;
  patches.emplace_back(site.outline, "add two barriers")
      .add_statement_after(*places.between.front(), barrier)
      .add_statement_after(*places.loop_ends.front(), barrier);
}

void propose_volatile(const FixSite& site, std::vector<Patch>& patches) {
  if (site.finding.witness.actors.empty()) return;
  const Outline& outline = site.outline;
  const std::string& object = site.finding.witness.actors.front().object;
  for (const Outline::Function* function : site.functions) {
    for (const TokenSpan parameter : outline.split({function->name + 2, function->body->first - 1}, ",")) {
      if (outline[parameter.end - 1] != object || outline.mentions(parameter, "volatile")) continue;
      patches.emplace_back(outline, fmt::format("make `{}` volatile", object))
          .insert(outline.begin_of(parameter.first), "volatile ");
    }
  }
}

}  // namespace clverify::checker
