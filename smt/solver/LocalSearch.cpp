#include "smt/solver/LocalSearch.h"

#include "smt/solver/Presolve.h"
#include "smt/term/KnownBounds.h"
#include "smt/term/Traversal.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <random>

namespace gpuproof::smt {
namespace {

constexpr unsigned MovesPerStart = 150;
/// One move in so many is kept although it makes things worse.
constexpr unsigned MovesPerUphillMove = 12;
/// Numbers saturate here. That misleads only the search, since its result is checked.
constexpr Integer Huge = twoTo(110);

Integer times(Integer a, Integer b) {
  Integer product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? Huge : -Huge;
  return std::clamp(product, -Huge, Huge);
}

/// Moves one unknown at a time so as to make a false literal true.
class Walk {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat
  explicit Walk(Term formula) : formula(formula) {
    KnownBounds known(formula);
    llvm::DenseMap<Term, unsigned> indices;
    llvm::DenseMap<const Symbol *, llvm::SmallVector<unsigned, 2>> applications;
    Subterms().visit(formula, [&](Term term) {
      Step step{term};
      for (Term operand : term->operands)
        step.operands.push_back(indices.lookup(operand));
      if (term.is(Kind::Apply)) {
        step.range = known.rangeOf(term).isEmpty() ? term->range : known.rangeOf(term);
        step.siblings = applications[term->symbol];
        applications[term->symbol].push_back(steps.size());
      }
      indices[term] = steps.size();
      steps.push_back(std::move(step));
    });
    values.resize(steps.size());
  }

  std::optional<Model> run(const Limits &limits) {
    Integer cost = 1;
    for (unsigned move = 0; cost > 0 && move < limits[Limit::LocalSearchMoves] &&
                            evaluated < limits[Limit::LocalSearchNodes];
         ++move) {
      if (move % MovesPerStart == 0) {
        for (Step &step : steps)
          step.choose(0);
        cost = evaluate();
      } else {
        cost = tryMove(cost);
      }
    }
    if (cost > 0)
      return std::nullopt;
    Model model;
    for (auto [step, value] : llvm::zip(steps, values))
      if (step.term.is(Kind::Apply))
        model.assign(step.term, value);
    return model.satisfies(formula) ? std::optional(model) : std::nullopt;
  }

private:
  struct Step {
    Term term;
    llvm::SmallVector<unsigned, 2> operands = {};
    /// Of an application: the earlier ones of its symbol, and its value unless one of them fixes
    /// it.
    llvm::SmallVector<unsigned, 2> siblings = {};
    Interval range = {};
    Integer chosen = 0;

    void choose(Integer value) { chosen = std::clamp(value, range.low, range.high); }
  };

  /// What the operand of a false literal lacks.
  Integer shortfallOf(const Step &literal) const {
    const Integer gap = literal.term->value - values[literal.operands[0]];
    if (literal.term.is(Kind::NotEqual))
      return gap == 0 ? 1 : 0;
    return admitted(literal.term).contains(values[literal.operands[0]]) ? 0 : gap;
  }

  /// Of a formula, how far it is from being true.
  Integer valueOf(const Step &step) const {
    auto operand = [&](size_t index) { return values[step.operands[index]]; };
    auto all = llvm::map_range(step.operands, [&](unsigned index) { return values[index]; });
    auto hasSameArguments = [&](unsigned other) {
      return llvm::equal(step.operands, steps[other].operands,
                         [&](unsigned a, unsigned b) { return values[a] == values[b]; });
    };
    Integer total = step.term->value;
    switch (step.term->kind) {
    case Kind::Constant:
      return total;
    case Kind::Sum:
      for (auto [value, coefficient] : llvm::zip(all, step.term->coefficients))
        total += times(value, coefficient);
      return total;
    case Kind::Product:
      return std::accumulate(all.begin(), all.end(), Integer{1}, times);
    case Kind::Apply: {
      const auto *same = llvm::find_if(step.siblings, hasSameArguments);
      return same != step.siblings.end() ? values[*same] : step.chosen;
    }
    case Kind::Div:
      return operand(1) > 0 ? floorDivide(operand(0), operand(1)) : 0;
    case Kind::Mod:
      return operand(1) > 0 ? floorModulo(operand(0), operand(1)) : operand(0);
    case Kind::BitAnd:
      return operand(0) & operand(1);
    case Kind::Pow2:
      return twoTo(std::clamp<Integer>(operand(0), 0, MaxExponent));
    case Kind::Ite:
      return operand(operand(0) == 0 ? 1 : 2);
    case Kind::Truth:
      return step.term.isTrue() ? 0 : 1;
    case Kind::And:
      return std::accumulate(all.begin(), all.end(), Integer{0});
    case Kind::Or:
      return std::accumulate(all.begin(), all.end(), Huge,
                             [](Integer a, Integer b) { return std::min(a, b); });
    default: {
      const Integer gap = magnitude(shortfallOf(step));
      return gap == 0 ? 0 : 8 + bitLength(gap);
    }
    }
  }

  Integer evaluate() {
    for (auto [step, value] : llvm::zip(steps, values))
      value = valueOf(step);
    evaluated += steps.size();
    return values.back();
  }

  unsigned pick(llvm::ArrayRef<unsigned> options) { return options[random() % options.size()]; }

  Integer tryMove(Integer cost) {
    unsigned literal = steps.size() - 1;
    while (steps[literal].term.is(Kind::And) || steps[literal].term.is(Kind::Or))
      literal = pick(llvm::to_vector(llvm::make_filter_range(
          steps[literal].operands, [&](unsigned index) { return values[index] > 0; })));
    unsigned leaf = literal;
    while (!steps[leaf].operands.empty() &&
           (!steps[leaf].term.is(Kind::Apply) || random() % 3 == 0))
      leaf = pick(steps[leaf].operands);
    if (!steps[leaf].term.is(Kind::Apply))
      return cost;

    // One step shows the slope, and with that the step that would mend the literal.
    Step &unknown = steps[leaf];
    const Integer before = unknown.chosen;
    const Integer gap = shortfallOf(steps[literal]);
    const Integer start = values[steps[literal].operands[0]];
    const std::vector<Integer> saved = values;
    unknown.choose(before == unknown.range.high || (before > 0 && random() % 4 == 0) ? before - 1
                                                                                     : before + 1);
    Integer now = evaluate();
    const Integer slope = (values[steps[literal].operands[0]] - start) * (unknown.chosen - before);
    if (values[literal] > 0 && (slope != 0 || random() % 2 == 0)) {
      const Integer distance =
          slope == 0 ? twoTo(random() % 8) : ceilDivide(magnitude(gap), magnitude(slope));
      unknown.choose(before + (slope == 0 || (slope > 0) == (gap > 0) ? distance : -distance));
      now = evaluate();
    }
    if (now <= cost || random() % MovesPerUphillMove == 0)
      return now;
    unknown.chosen = before;
    values = saved;
    return cost;
  }

  Term formula;
  /// Operands come first, and the formula last.
  std::vector<Step> steps;
  std::vector<Integer> values;
  std::minstd_rand random;
  size_t evaluated = 0;
};

std::optional<Model> search(Term formula, const Limits &limits) {
  // A move of one unknown would break the equations that define sizes.
  const auto [rest, definitions] = withoutDefinedSizes(formula);
  std::optional<Model> model = rest.isFalse() ? std::nullopt : Walk(rest).run(limits);
  if (!model)
    return std::nullopt;
  for (const auto &[size, value] : llvm::reverse(definitions))
    model->assign(size, model->evaluate(value));
  return model->satisfies(formula) ? model : std::nullopt;
}

} // namespace

std::optional<Model> searchNearZero(Term formula, const Limits &limits) {
  return unlessTooLarge([&] { return search(formula, limits); }, std::optional<Model>());
}

} // namespace gpuproof::smt
