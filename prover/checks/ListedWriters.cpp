// Finds what stores write by listing their executions, for indices that cannot be read as digits:
// swizzles, skews, and rows whose length divides no stride.
#include "prover/checks/Writers.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// Beyond these the formula is of no use to the solver.
constexpr size_t MaxListedCases = 32;
constexpr size_t MaxListedRuns = 256;

/// The bytes that are written, by what is left of the condition and of the offset once the writer
/// is known.
using ListedBytes = llvm::MapVector<std::pair<Term, Term>, std::vector<Interval>>;

class Listing {
public:
  Listing(Integer bytes, smt::Environment &environment) : bytes(bytes), environment(environment) {}

  /// False if there is too much to list.
  bool add(llvm::ArrayRef<Term> variables, Term condition, Term offset) {
    if (condition.isFalse())
      return true;
    if (variables.empty()) {
      const Integer start = Polynomial(offset).constant;
      listed[{condition, offset - start}].push_back({start, start + bytes - 1});
      return listed.size() <= MaxListedCases;
    }
    const Term variable = variables.front();
    Interval range = KnownBounds(condition).rangeOf(variable);
    if (!contains(offset, variable) && !contains(condition, variable))
      range.high = range.low;
    executions += std::clamp<Integer>(range.high - range.low + 1, 0, UINT32_MAX);
    if (environment.exceeds(Limit::EnumeratedStores, executions))
      return false;
    for (Integer value = range.low; value <= range.high; ++value) {
      Substitution at(variable, variable.pool().constant(value));
      if (!add(variables.drop_front(), at(condition), at(offset)))
        return false;
    }
    return true;
  }

  /// The same for each value that an argument can have, such as a size that makes a mask.
  bool addCases(Term argument, llvm::ArrayRef<Integer> values, llvm::ArrayRef<Term> variables,
                Term condition, Term offset) {
    return llvm::all_of(values, [&](Integer value) {
      Substitution at(argument, argument.pool().constant(value));
      return add(variables, equal(argument, value) & at(condition), at(offset));
    });
  }

  ListedBytes listed;

private:
  Integer bytes;
  smt::Environment &environment;
  uint64_t executions = 0;
};

std::vector<Interval> joinRuns(std::vector<Interval> pieces) {
  std::ranges::sort(pieces, {}, &Interval::low);
  std::vector<Interval> runs;
  for (const Interval piece : pieces)
    if (!runs.empty() && piece.low <= runs.back().high + 1)
      runs.back() = hull(runs.back(), piece);
    else
      runs.push_back(piece);
  return runs;
}

} // namespace

Term Writers::enumerate(llvm::ArrayRef<Store> stores, const Event &read, flow::Lifetime lifetime) {
  const auto list = [&](Listing &listing, llvm::ArrayRef<Term> variables, Term condition,
                        Term offset) {
    for (const Term argument : trace.launch.arguments)
      if (argument.isVariable() && contains(offset, argument))
        if (const auto values = context.builder.solver.listedValues(trace.precondition, argument);
            !values.empty())
          return listing.addCases(argument, values, variables, condition, offset);
    return listing.add(variables, condition, offset);
  };
  ListedBytes all;
  for (const Store &store : stores)
    for (const Given &iterations : iterationsFor(store, read, lifetime, WriterSearch::Enumeration))
      for (const Given &given : inBlocks(store, read, iterations)) {
        context.builder.solver.checkDeadline();
        Substitution writer = seeking(store, given);
        const Terms variables(llvm::map_range(variablesOfWriter(store, given), std::ref(writer)));
        Listing listing(store.bytes, context.builder.solver.environment);
        if (!variables.empty() &&
            list(listing, variables, executes(store, writer, read), writer(store.offset)))
          for (const auto &[key, pieces] : listing.listed)
            llvm::append_range(all[key], pieces);
      }

  Terms ways;
  for (auto &[key, pieces] : all) {
    const auto [condition, base] = key;
    const std::vector<Interval> runs = joinRuns(std::move(pieces));
    Terms inRuns;
    for (const Interval run : llvm::ArrayRef(runs).take_front(MaxListedRuns))
      inRuns.push_back(within(cellByte - base, run));
    ways.push_back(condition & pool.any(inRuns));
  }
  return pool.any(ways);
}

} // namespace gpuproof::prover
