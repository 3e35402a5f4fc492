#include "verify/conditions/ArgumentConditions.h"

#include "smt/term/Flags.h"
#include "smt/term/Polynomial.h"
#include "verify/conditions/EncodedKernel.h"
#include "verify/conditions/Strides.h"
#include "verify/conditions/WrapConditions.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Kind;
using smt::Polynomial;
using smt::Term;
using Relation = Condition::Relation;
namespace tag = prover::tag;

/// No caller has rows this long. Such a bound comes from the largest launch that a device takes.
constexpr smt::Integer UnrealisticStride = smt::twoTo(23);

/// Whether `term` is the argument, or a quotient of it in any of the forms that signs give that.
bool scalesWith(Term term, Term argument) {
  if (term.is(Kind::Ite))
    return scalesWith(term[1], argument);
  return term == argument || (term.is(Kind::Div) && term[1].is(Kind::Constant) &&
                              !term.has(tag::Varying) && contains(term[0], argument));
}

bool hasFactor(Term monomial, Term argument) {
  return llvm::any_of(factorsOf(monomial),
                      [&](Term factor) { return scalesWith(factor, argument); });
}

bool multipliesIndex(Term product, Term argument) {
  const auto mayChoose = [&](Term factor) {
    return factor.is(Kind::Ite) && testsFlag(factor[0]) && factor[2] == argument;
  };
  return product.is(Kind::Product) && product.has(tag::Varying) &&
         (hasFactor(product, argument) || llvm::any_of(factorsOf(product), mayChoose));
}

/// The writes to memory that threads share, by their object and the moving part of their offset.
llvm::MapVector<std::pair<ir::ObjectId, Term>, std::vector<Layout>>
sharedWrites(const EncodedKernel &encoded) {
  llvm::MapVector<std::pair<ir::ObjectId, Term>, std::vector<Layout>> groups;
  for (const prover::Event &event : encoded.trace->events)
    if (const auto *access = event.as<prover::Access>();
        access != nullptr && access->writes &&
        encoded.kernel.objects[access->object].space != ir::Space::Private)
      for (const Layout &layout : layoutsOf(event))
        groups[{access->object, movingPartOf(layout.offset)}].push_back(layout);
  return groups;
}

/// Whether a thread writes places that are a multiple of the argument apart.
bool separatesPlanes(const EncodedKernel &encoded, Term argument) {
  return llvm::any_of(sharedWrites(encoded), [&](const auto &group) {
    const std::vector<Layout> &writes = group.second;
    return group.first.second.has(tag::Varying) && llvm::any_of(writes, [&](const Layout &write) {
             return Polynomial(write.offset - writes.front().offset).coefficientOf(argument) != 0;
           });
  });
}

/// A stride, a divisor, an extent, or what an index is kept below.
bool isSizeOrStride(const EncodedKernel &encoded, Term argument) {
  bool found = llvm::any_of(encoded.trace->sizes,
                            [&](Term size) { return size && contains(size, argument); });
  encoded.visit([&](Term term) {
    found |= multipliesIndex(term, argument);
    found |= (term.is(Kind::Div) || term.is(Kind::Mod)) &&
             divideByForm(term[1], argument).rest.constant() == 0;
    if (term.is(Kind::AtLeast) || term.is(Kind::AtMost)) {
      Polynomial form(term[0]);
      for (auto [size, own] : form.monomials)
        if (!size.has(tag::Varying) && hasFactor(size, argument) &&
            (own < 0) == term.is(Kind::AtMost))
          found |= llvm::any_of(form.monomials, [isNegative = own < 0](const smt::Monomial &other) {
            return other.term.has(tag::Varying) && (other.coefficient < 0) != isNegative;
          });
    }
  });
  return found || separatesPlanes(encoded, argument);
}

/// The test of a flag that all these writes are under, if there is one.
std::optional<FlagCase> caseOf(const EncodedKernel &encoded, llvm::ArrayRef<Layout> writes) {
  for (const Term test : conjunctsOf(writes.front().guard)) {
    if (!testsFlag(test) || !llvm::all_of(writes, [&](const Layout &write) {
          return llvm::is_contained(conjunctsOf(write.guard), test);
        }))
      continue;
    const auto &arguments = encoded.trace->launch.arguments;
    // Of a truth value, people ask whether it is 0.
    const bool isOfZero =
        test.is(Kind::AtLeast) || test.is(Kind::AtMost) || test[0]->range == smt::Interval{0, 1};
    const int64_t value = isOfZero ? 0 : static_cast<int64_t>(test->value);
    const bool holdsThere = smt::Substitution(test[0], test.pool().constant(value))(test).isTrue();
    for (const ir::ParameterId flag : encoded.kernel.parameters.ids())
      if (arguments[flag] == test[0])
        return FlagCase{flag, value, holdsThere};
  }
  return std::nullopt;
}

Conditions proposeStrides(const Task &task, llvm::ArrayRef<Quantity> free) {
  const EncodedKernel encoded(task, Arithmetic::Unbounded);
  const prover::Launch &launch = encoded.trace->launch;
  TensorAxes axes;
  for (const auto &[id, axis] : task.query.launch.strideAxes)
    if (launch.arguments[id].isVariable())
      axes.emplace(launch.arguments[id], axis);
  const smt::Terms arguments(launch.arguments.begin(), launch.arguments.end());
  Conditions conditions;
  for (const auto &group : sharedWrites(encoded)) {
    const std::vector<Layout> &writes = group.second;
    const auto add = [&](Term subject, Relation relation, Term bound) {
      const std::optional<std::vector<Addend>> product = encoded.toSum(subject);
      const std::optional<std::vector<Addend>> sum = encoded.toSum(bound);
      if (!product || !sum || Polynomial(bound).constant >= UnrealisticStride)
        return;
      const llvm::ArrayRef<Quantity> factors = product->front().factors;
      if (llvm::all_of(factors,
                       [&](const Quantity &each) { return llvm::is_contained(free, each); }))
        conditions.push_back({.subject = factors.front(),
                              .relation = relation,
                              .bound = *sum,
                              .when = caseOf(encoded, writes),
                              .cofactors = factors.drop_front()});
    };
    const Strides strides = leastStrides(launch, writes, arguments, axes);
    if (const auto &multiple = strides.multiple)
      add(multiple->first, Relation::MultipleOf, multiple->first.pool().constant(multiple->second));
    for (auto [stride, least] : strides.least)
      add(stride, Relation::AtLeast, least);
  }
  // A flag is worth naming only where it changes what is asked of an argument.
  Conditions plain = conditions;
  for (Condition &condition : plain)
    if (llvm::none_of(conditions, [&](const Condition &other) {
          return other.subject == condition.subject && other.when && other.when != condition.when &&
                 other.bound != condition.bound;
        }))
      condition.when.reset();
  return plain;
}

/// An argument that the host code only relates to others may still get a condition. So the host's
/// preconditions must not make it look bounded.
Task withoutCallersPreconditions(Task task) {
  for (query::Assumption &assumption : task.query.assumptions)
    assumption.isPrecondition &= !isFromCaller(assumption.origin);
  return task;
}

} // namespace

ArgumentConditions proposeArgumentConditions(const Task &task, const OpenInputs &inputs) {
  const Task relaxed = withoutCallersPreconditions(task);
  const prover::Domain &domain = task.domain;
  ArgumentConditions conditions;
  // The quantities that the user did not bound, those of them that are sizes or strides, and the
  // sizes and strides of which the user said nothing.
  std::vector<Quantity> unbounded;
  std::vector<Quantity> open;
  std::vector<Quantity> free;
  const EncodedKernel plain(relaxed, Arithmetic::Unbounded);
  for (const auto &[variable, quantity] : plain.quantities) {
    const auto *id = std::get_if<ir::ParameterId>(&quantity);
    if (id == nullptr) {
      const auto size = std::get<ir::LaunchQuery>(quantity);
      if (size.value == ir::LaunchValue::GridSize && !isEnumerated(task.query, size) &&
          variable->range == domain.gridSize[size.axis] &&
          !contains(plain.trace->precondition, variable)) {
        unbounded.push_back(quantity);
        open.push_back(quantity);
      }
      continue;
    }
    if (isEnumerated(task.query, *id))
      continue;
    const bool isUnbounded = variable->range.high == domain.arguments[*id].high;
    if (isUnbounded)
      unbounded.push_back(quantity);
    if (!isSizeOrStride(plain, variable))
      continue;
    if (isUnbounded)
      open.push_back(quantity);
    if (!inputs.isOpen(*id))
      continue;
    conditions.shapes.push_back({quantity, Relation::AtLeast, {{1}}});
    free.push_back(quantity);
  }
  // Signs make quotients and remainders plain, so the rest is read under the conditions so far.
  if (!free.empty())
    conditions.shapes =
        conditions.shapes + proposeStrides(assuming(relaxed, conditions.shapes), free);
  if (!open.empty())
    conditions.bounds = proposeBoundsAgainstWrapping(assuming(relaxed, conditions.shapes), open);
  if (!unbounded.empty())
    conditions.noWrap = proposeNoWrap(assuming(task, conditions.shapes), unbounded);
  if (!conditions.noWrap.empty())
    conditions.smallSizes = proposeSmallSizes(assuming(relaxed, conditions.shapes), open);
  return conditions;
}

Conditions proposeStridesUnder(const Task &task, const Conditions &known) {
  const auto subjects = llvm::map_range(known, std::mem_fn(&Condition::subject));
  return proposeStrides(assuming(withoutCallersPreconditions(task), known),
                        llvm::to_vector(subjects));
}

} // namespace gpuproof::verify
