#include "prover/value/Recurrences.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::prover {
namespace {

/// The longest period, with what leads up to it, that gets a closed form.
constexpr size_t MaxPeriod = 8;

using Indices = llvm::SmallSetVector<size_t, 8>;

class Recurrences {
public:
  Recurrences(llvm::ArrayRef<LoopVariable> variables, Term iteration)
      : variables(variables), iteration(iteration) {
    for (auto [index, variable] : llvm::enumerate(variables))
      indices[variable.placeholder] = index;
  }

  /// The loop's variables that `term` mentions.
  Indices mentionedBy(Term term) const {
    Indices mentioned;
    for (Term variable : variablesOf({term}, tag::Placeholder))
      if (auto found = indices.find(variable); found != indices.end())
        mentioned.insert(found->second);
    return mentioned;
  }

  /// `start` and all the variables on which their next values depend.
  Indices closure(Indices start) const {
    for (size_t done = 0; done < start.size(); ++done)
      start.insert_range(mentionedBy(variables[start[done]].next));
    return start;
  }

  Terms initialState(const Indices &group) const {
    Terms state;
    for (size_t index : group)
      state.push_back(variables[index].initial);
    return state;
  }

  Substitution bind(const Indices &group, llvm::ArrayRef<Term> state) const {
    Substitution binding;
    for (auto [index, value] : llvm::zip(group, state))
      binding.set(variables[index].placeholder, value);
    return binding;
  }

  /// initial + iteration * step. It has the right bits even if the variable wraps.
  Value affine(const LoopVariable &variable) const {
    if (Term step = variable.next - variable.placeholder; isInvariant(step)) {
      // Each next value was in range, so by induction the sum is.
      Term sum = variable.initial + iteration * step;
      return {sum, intersect(sum->range, variable.placeholder->range)};
    }
    Term step = reduceCoefficients(withoutRemainders(variable.next, twoTo(variable.width)) -
                                       variable.placeholder,
                                   variable.width);
    return isInvariant(step) ? Value::of(variable.initial + iteration * step) : Value();
  }

  /// For a variable whose step grows evenly, as a pointer's does that a counter is added to.
  Value quadratic(const LoopVariable &variable) const {
    const Term step = variable.next - variable.placeholder;
    const auto [growth, first] = divideByForm(step, iteration);
    if (!variable.relevant || !isInvariant(growth) || !isInvariant(first))
      return {};
    // Each next value was in range, so by induction the sum is.
    const Term sum =
        variable.initial + iteration * first + div(growth * iteration * (iteration - 1), 2);
    return {sum, intersect(sum->range, variable.placeholder->range)};
  }

  /// For a variable whose steps differ from those of `leader` by a constant.
  Value parallel(const LoopVariable &variable, const LoopVariable &leader, Term solution) const {
    Term gain = variable.next - variable.placeholder - (leader.next - leader.placeholder);
    if (!gain.is(Kind::Constant))
      return {};
    Term value = solution + (variable.initial - leader.initial) + iteration * gain;
    return {value, intersect(value->range, variable.placeholder->range)};
  }

  /// For a variable that does not depend on itself, such as a copy of the last index.
  Value delayed(const LoopVariable &variable) const {
    // What the summary loaded or drew is not related to what the real pass will.
    if (!mentionedBy(variable.next).empty() || (variable.relevant && variable.next.has(tag::Data)))
      return {};
    Term before = Substitution(iteration, iteration - 1)(variable.next);
    Term value = ite(equal(iteration, 0), variable.initial, before);
    return {value, intersect(value->range, variable.placeholder->range)};
  }

  /// For a variable that its first step sets for good, such as an event that copies share.
  Value settled(const LoopVariable &variable) const {
    if (!variable.relevant || mentionedBy(variable.next).size() != 1)
      return {};
    Substitution first(variable.placeholder, variable.initial);
    first.set(iteration, iteration.pool().constant(0));
    Term value = first(variable.next);
    if (!mentionedBy(value).empty() ||
        Substitution(variable.placeholder, value)(variable.next) != value)
      return {};
    value = ite(equal(iteration, 0), variable.initial, value);
    return {value, intersect(value->range, variable.placeholder->range)};
  }

  /// For a variable that goes round a ring: next = (value + step) mod size.
  Value cyclic(const LoopVariable &variable) const {
    Term next = variable.next;
    if (!next.is(Kind::Mod) || !isInvariant(next[1]) ||
        !isInvariant(next[0] - variable.placeholder))
      return {};
    Term value = mod(variable.initial + iteration * (next[0] - variable.placeholder), next[1]);
    if (mod(variable.initial, next[1]) != variable.initial)
      value = ite(equal(iteration, 0), variable.initial, value);
    return {value, intersect(value->range, variable.placeholder->range)};
  }

  bool isSelfContained(const Indices &group) const {
    return llvm::none_of(group, [&](size_t index) {
      bool readsInput = false;
      Subterms(tag::Placeholder).visit(variables[index].next, [&](Term part) {
        readsInput |= part.is(Kind::Apply) && !part.isVariable();
      });
      return readsInput || contains(variables[index].next, iteration);
    });
  }

  /// For the first variable of a self-contained group whose state repeats, as in a swap. Sets
  /// `isRunIn` if that takes a while to start, as for a stride that halves down to 0.
  Value periodic(const Indices &group, bool &isRunIn) const {
    std::vector<Terms> states{initialState(group)};
    while (states.size() <= MaxPeriod) {
      Substitution binding = bind(group, states.back());
      Terms next;
      for (size_t index : group)
        next.push_back(binding(variables[index].next));
      size_t start = llvm::find(states, next) - states.begin();
      if (start == states.size()) {
        states.push_back(next);
        continue;
      }
      isRunIn = start > 1;
      size_t period = states.size() - start;
      Term phase = mod(iteration, period);
      Term value = states.back()[0];
      for (size_t step = states.size() - 1; step-- > 0;)
        value = ite(step < start ? equal(iteration, step) : equal(phase, step % period),
                    states[step][0], value);
      return {value, intersect(value->range, variables[group[0]].placeholder->range)};
    }
    return {};
  }

  /// The recurrence determines the value from the iteration number and from what its terms
  /// mention, so it is a function of those, and the same in threads that agree on them.
  Value uninterpreted(const Indices &group) const {
    Terms sources;
    for (size_t index : group)
      sources.append({variables[index].initial, variables[index].next});
    Terms arguments = dependenciesOf(sources);
    llvm::erase_if(arguments, [&](Term t) { return t == iteration || indices.contains(t); });
    arguments.push_back(iteration);

    const LoopVariable &variable = variables[group[0]];
    TermPool &pool = iteration.pool();
    // A pointer that starts at an element and moves by whole ones stays at one.
    const Term step = variable.next - variable.placeholder;
    Integer unit = variable.width == ir::PointerWidth && step.constant() != 0
                       ? gcd(Polynomial(step).content(), Polynomial(step).constant)
                       : 1;
    unit = gcd(unit,
               gcd(Polynomial(variable.initial).content(), Polynomial(variable.initial).constant));
    if (unit < 1 || variable.nextRange.preimage(unit).isEmpty())
      unit = 1;
    Term later = pool.apply(pool.symbol(variable.placeholder->symbol->name,
                                        variable.nextRange.preimage(unit), tag::Unsolved),
                            arguments) *
                 unit;
    return Value::of(ite(equal(iteration, 0), variable.initial, later));
  }

private:
  bool isInvariant(Term term) const {
    return mentionedBy(term).empty() && !contains(term, iteration);
  }

  llvm::ArrayRef<LoopVariable> variables;
  Term iteration;
  llvm::DenseMap<Term, size_t> indices;
};

/// The number within the variable's range that has the bits of its solution.
Term exactSolution(const LoopVariable &variable) {
  Interval type = variable.placeholder->range;
  Term bits = variable.solution.term;
  return type.contains(variable.solution.range)
             ? bits
             : mod(bits - type.low, twoTo(variable.width)) + type.low;
}

} // namespace

void solveRecurrences(llvm::MutableArrayRef<LoopVariable> variables, Term iteration) {
  // Solutions are substituted into a copy, which may let further variables be solved.
  std::vector<LoopVariable> reduced = variables.vec();
  Recurrences recurrences(reduced, iteration);
  auto solveWith = [&](auto &&method) {
    Substitution solved;
    bool progress = false;
    for (auto [index, variable] : llvm::enumerate(variables)) {
      if (variable.solution)
        continue;
      variable.solution = unlessTooLarge(std::bind_front(method, index), Value());
      if (variable.solution) {
        variable.form = LoopVariable::Form::Closed;
        solved.set(variable.placeholder, exactSolution(variable));
        progress = true;
      }
    }
    for (LoopVariable &variable : reduced)
      variable.next = unlessTooLarge([&] { return solved(variable.next); }, variable.next);
    return progress;
  };
  auto groupOf = [&](size_t index) {
    return recurrences.closure(Indices(llvm::from_range, std::array{index}));
  };
  auto affine = [&](size_t index) { return recurrences.affine(reduced[index]); };
  auto delayed = [&](size_t index) { return recurrences.delayed(reduced[index]); };
  auto periodic = [&](size_t index) {
    if (!variables[index].relevant)
      return Value();
    Indices group = groupOf(index);
    if (!recurrences.isSelfContained(group))
      return Value();
    bool isRunIn = false;
    Value value = recurrences.periodic(group, isRunIn);
    variables[index].prefersUnrolling = isRunIn;
    return value;
  };
  auto cyclic = [&](size_t index) { return recurrences.cyclic(reduced[index]); };
  auto settled = [&](size_t index) { return recurrences.settled(reduced[index]); };
  auto quadratic = [&](size_t index) { return recurrences.quadratic(reduced[index]); };
  while (solveWith(affine) || solveWith(cyclic) || solveWith(periodic) || solveWith(delayed) ||
         solveWith(settled) || solveWith(quadratic)) {
  }

  for (auto [index, variable] : llvm::enumerate(variables)) {
    if (variable.solution)
      continue;
    for (size_t leader = 0; leader < index && variable.relevant && !variable.solution; ++leader)
      if (variables[leader].relevant && variables[leader].form != LoopVariable::Form::Closed)
        variable.solution =
            recurrences.parallel(reduced[index], reduced[leader], exactSolution(variables[leader]));
    Indices group = groupOf(index);
    if (!variable.solution)
      variable.solution = recurrences.uninterpreted(group);
    if (variable.relevant && recurrences.isSelfContained(group))
      variable.form = LoopVariable::Form::SelfContained;
  }
}

Term withSolutions(Term term, llvm::ArrayRef<LoopVariable> variables) {
  Substitution solved;
  for (const LoopVariable &variable : variables)
    if (variable.relevant)
      solved.set(variable.placeholder, exactSolution(variable));
  return solved(term);
}

std::optional<Integer> lastPossibleIteration(llvm::ArrayRef<LoopVariable> variables, Term iteration,
                                             Term continues, Term known) {
  continues = withSolutions(continues, variables);

  // The bound is guessed as if nothing wrapped, and then checked on the real test.
  Terms unwrapped{known};
  for (Term test : conjunctsOf(continues))
    if (test.isLiteral()) {
      Term operand = withoutRemainders(test[0], twoTo(8));
      Interval range = admitted(test);
      if (test.is(Kind::NotEqual))
        range = Polynomial(operand).coefficientOf(iteration) > 0
                    ? Interval::atMost(test->value - 1)
                    : Interval::atLeast(test->value + 1);
      unwrapped.push_back(within(operand, range));
    }
  Integer last =
      std::max<Integer>(KnownBounds(known.pool().all(unwrapped)).rangeOf(iteration).high, 0) + 1;
  if (last >= iteration->range.high)
    return std::nullopt;
  const auto endsThere = [&] {
    return KnownBounds(known)
        .simplify(Substitution(iteration, known.pool().constant(last))(continues))
        .isFalse();
  };
  return unlessTooLarge(endsThere, false) ? std::optional(last) : std::nullopt;
}

std::optional<Integer> constantLastIteration(Term iteration, Term continues) {
  TermPool &pool = iteration.pool();
  if (continues.isFalse())
    return 0;
  // The iteration's own range may end just where the loop does.
  const Term unbounded = pool.variable("k", Interval{0, twoTo(64)}, tag::Iteration);
  const std::optional<Integer> last = lastPossibleIteration(
      {}, unbounded, Substitution(iteration, unbounded)(continues), pool.truth(true));
  if (!last || *last > iteration->range.high)
    return std::nullopt;
  const Term earlier = pool.variable("earlier", {0, *last - 1});
  return Substitution(iteration, earlier)(continues).isTrue() ? last : std::nullopt;
}

std::optional<unsigned> boundIterations(llvm::ArrayRef<LoopVariable> variables, Term iteration,
                                        Term continues, KnownBounds &context, unsigned limit) {
  Recurrences recurrences(variables, iteration);
  // Leaving out conditions can only raise the bound, and spares running data through the loop.
  Terms conditions = conjunctsOf(continues);
  llvm::erase_if(conditions, [&](Term condition) {
    return llvm::any_of(recurrences.closure(recurrences.mentionedBy(condition)), [&](size_t index) {
      return variables[index].form == LoopVariable::Form::Opaque;
    });
  });
  if (conditions.empty())
    return std::nullopt;
  continues = continues.pool().all(conditions);
  Indices group = recurrences.closure(recurrences.mentionedBy(continues));

  Terms state = recurrences.initialState(group);
  Term reached = continues.pool().truth(true);
  for (unsigned count = 1; count <= limit; ++count) {
    Substitution binding = recurrences.bind(group, state);
    binding.set(iteration, continues.pool().constant(count - 1));
    reached = reached & context.simplify(binding(continues));
    if (reached.isFalse())
      return count;
    for (auto [index, value] : llvm::zip(group, state)) {
      value = binding(variables[index].next);
      if (Polynomial form(value); form.coefficientBits() > 70 || form.degree() > 2)
        return std::nullopt;
    }
  }
  return std::nullopt;
}

} // namespace gpuproof::prover
