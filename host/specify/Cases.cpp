// Simplifies a launch by what holds on the way to it, and splits it into cases.
#include "host/specify/Cases.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::host {
namespace {

constexpr size_t MaxCases = 32;
constexpr unsigned MaxTrials = 100;

void learn(Terms &terms, Term condition, Substitution &known) {
  const auto opposite = terms.negated(condition);
  known[opposite.value_or(condition)] = terms.truth(!opposite);
  if (const Node &node = terms[condition];
      node.opcode == Opcode::Equal && terms.constantOf(node.operands[1]))
    known.try_emplace(node.operands[0], node.operands[1]);
}

/// Returns false if the conditions contradict each other.
bool simplify(Terms &terms, Case &launch) {
  // Each condition is simplified by the others before it, in both orders, so none by itself.
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Term> simpler;
    Substitution known;
    for (const Term condition : llvm::reverse(launch.conditions)) {
      Substitution scratch = known;
      const size_t first = simpler.size();
      terms.appendConjuncts(terms.rewrite(condition, scratch), simpler);
      for (const Term conjunct : llvm::drop_begin(simpler, first))
        learn(terms, conjunct, known);
    }
    if (llvm::is_contained(simpler, terms.truth(false)))
      return false;
    launch.conditions = std::move(simpler);
  }
  Substitution known;
  for (const Term condition : launch.conditions)
    learn(terms, condition, known);
  for (Term *value : valuesOf(launch))
    *value = terms.rewrite(*value, known);
  return true;
}

/// The pointers among which one chooses, without their offsets, and the unknowns that decide.
struct Targets {
  TermSet bases;
  TermSet deciding;
};

Targets targetsOf(Terms &terms, const Case::Buffer &argument) {
  Targets targets;
  TermSet parts;
  parts.insert(argument.pointer);
  for (size_t next = 0; next < parts.size(); ++next) {
    const Term base = terms.splitPointer(parts[next]).first;
    if (const Node &node = terms[base]; node.opcode == Opcode::Select) {
      targets.deciding.insert_range(terms.unknownsOf(node.operands[0]));
      parts.insert_range(llvm::drop_begin(node.operands));
    } else if (node.opcode != Opcode::Constant) {
      targets.bases.insert(base);
    }
  }
  return targets;
}

/// Calls `visit` for each two arguments, in both orders, that some choice makes one pointer.
void forEachMeeting(
    Terms &terms, Case &launch,
    llvm::function_ref<void(Case::Buffer &, const Targets &, const Targets &)> visit) {
  std::vector<Targets> targets;
  targets.reserve(launch.buffers.size());
  for (const Case::Buffer &argument : launch.buffers)
    targets.push_back(targetsOf(terms, argument));
  for (const auto [argument, own] : llvm::zip(launch.buffers, targets))
    for (const Targets &other : targets)
      if (&other != &own && own.bases.size() > 1 &&
          llvm::any_of(own.bases, [&](Term base) { return other.bases.contains(base); }))
        visit(argument, own, other);
}

/// Two choices by different values that were not read may well go together, as the indices of the
/// two buffers that a loop swaps do.
void doubtMeetings(Terms &terms, Case &launch) {
  const auto hasOwnLost = [&](const Targets &own, const Targets &other) {
    return llvm::any_of(own.deciding, [&](Term unknown) {
      return terms.about(unknown).origin == Unknown::Origin::Lost &&
             !other.deciding.contains(unknown);
    });
  };
  forEachMeeting(terms, launch,
                 [&](Case::Buffer &argument, const Targets &own, const Targets &other) {
                   argument.mayBeKeptApart |= hasOwnLost(own, other) && hasOwnLost(other, own);
                 });
}

/// Tries small values, and those next to the constants, for one unknown after another.
bool findExample(Terms &terms, llvm::ArrayRef<Term> conditions, unsigned &trials) {
  if (llvm::is_contained(conditions, terms.truth(false)))
    return false;
  const Term *open = llvm::find_if(
      conditions, [&](Term condition) { return !terms.unknownsOf(condition).empty(); });
  if (open == conditions.end())
    return true;
  const Term unknown = terms.unknownsOf(*open).front();
  TermSet values;
  for (const uint64_t small : {0, 1, 2})
    values.insert(terms.constantLike(unknown, small));
  for (const Term condition : conditions)
    if (terms.unknownsOf(condition).contains(unknown))
      for (const Term constant : terms.find(condition, Opcode::Constant))
        for (const int64_t step : {0, 1, -1})
          values.insert(terms.constantLike(unknown, terms.signedOf(constant).value_or(0) + step));
  return llvm::any_of(values, [&](Term value) {
    if (++trials > MaxTrials)
      return false;
    Substitution trial{{unknown, value}};
    std::vector<Term> rest;
    for (const Term condition : conditions)
      rest.push_back(terms.rewrite(condition, trial));
    return findExample(terms, rest, trials);
  });
}

/// The conditions on the unknowns that choose a case, unless an example meets them all.
std::vector<Term> doubtedConditionsOf(Terms &terms, const Case &launch, const TermSet &deciding) {
  std::vector<Term> doubted;
  for (const Term condition : launch.conditions)
    if (llvm::any_of(terms.unknownsOf(condition),
                     [&](Term unknown) { return deciding.contains(unknown); }))
      doubted.push_back(condition);
  if (unsigned trials = 0; findExample(terms, doubted, trials))
    doubted.clear();
  return doubted;
}

/// Whether two pointers meet comes first, since a launch that is left whole takes them to be apart.
std::optional<Term> choiceIn(Terms &terms, Case &launch) {
  std::optional<Term> choice;
  forEachMeeting(
      terms, launch, [&](const Case::Buffer &argument, const Targets &, const Targets &) {
        choice = choice.value_or(terms[terms.splitPointer(argument.pointer).first].operands[0]);
      });
  if (choice)
    return choice;
  for (const Term *value : valuesOf(launch)) {
    const Node &node = terms[terms.splitPointer(*value).first];
    if (node.opcode == Opcode::Select && (node.holdsAddress || terms.isChoiceOfConstants(*value)))
      return node.operands[0];
  }
  return std::nullopt;
}

/// The case in which each size that an option may replace by a lost value keeps its default. The
/// whole covers it, but there no fault of it would be certain.
std::optional<Case> caseOfDefaults(Terms &terms, Case launch) {
  TermSet defaults;
  for (const Term *value : valuesOf(launch))
    for (const Term choice : terms.find(*value, Opcode::Select)) {
      const auto &operands = terms[choice].operands;
      const bool isDefaultFirst = terms.isChoiceOfConstants(operands[1]);
      const Term replacement = operands[isDefaultFirst ? 2 : 1];
      const TermSet asked = terms.unknownsOf(operands[0]);
      if (terms.isChoiceOfConstants(operands[isDefaultFirst ? 1 : 2]) &&
          terms.lostIn(replacement) &&
          llvm::none_of(terms.unknownsOf(replacement),
                        [&](Term unknown) { return asked.contains(unknown); }))
        defaults.insert(isDefaultFirst ? operands[0] : terms.negation(operands[0]));
    }
  llvm::append_range(launch.conditions, defaults);
  return defaults.empty() ? std::nullopt : std::optional(std::move(launch));
}

} // namespace

std::vector<Case> casesOf(Terms &terms, const Case &whole) {
  std::vector<Case> cases;
  std::deque<Case> pending{whole};
  if (std::optional<Case> defaults = caseOfDefaults(terms, whole))
    pending.push_back(std::move(*defaults));
  for (Case &each : pending)
    doubtMeetings(terms, each);
  TermSet deciding;
  for (size_t splits = 0; !pending.empty(); pending.pop_front()) {
    Case &next = pending.front();
    if (!simplify(terms, next))
      continue;
    const auto choice = choiceIn(terms, next);
    if (!choice || ++splits >= MaxCases) {
      next.doubted = doubtedConditionsOf(terms, next, deciding);
      cases.push_back(std::move(next));
      continue;
    }
    deciding.insert_range(terms.unknownsOf(*choice));
    if (const std::optional<Term> lost = terms.lostIn(*choice); lost && !next.lostChoice)
      next.lostChoice = terms.about(*lost).site;
    for (const Term outcome : {*choice, terms.negation(*choice)})
      pending.emplace_back(next).conditions.push_back(outcome);
  }
  return cases;
}

} // namespace gpuproof::host
