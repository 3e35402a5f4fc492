#include "verify/conditions/ArgumentConditions.h"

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
  return product.is(Kind::Product) && product.has(tag::Varying) && hasFactor(product, argument);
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
  return found;
}

/// Writes whose offsets differ only by what is the same in all threads.
struct Writes {
  const prover::Event *last;
  /// Of the constants in their offsets.
  smt::Interval constants;
};

llvm::MapVector<std::pair<ir::ObjectId, Term>, Writes> sharedWrites(const EncodedKernel &encoded) {
  llvm::MapVector<std::pair<ir::ObjectId, Term>, Writes> groups;
  for (const prover::Event &event : encoded.trace->events) {
    const auto *access = event.as<prover::Access>();
    if (access == nullptr || !access->writes ||
        encoded.kernel.objects[access->object].space == ir::Space::Private)
      continue;
    Polynomial moving(plainOffsetOf(event));
    const auto constant = smt::Interval::point(std::exchange(moving.constant, 0));
    llvm::erase_if(moving.monomials,
                   [](const smt::Monomial &m) { return !m.term.has(tag::Varying); });
    Writes &group =
        groups.insert({{access->object, moving.build(event.guard.pool())}, {&event, constant}})
            .first->second;
    if (constant.low >= group.constants.high)
      group.last = &event;
    group.constants = hull(group.constants, constant);
  }
  return groups;
}

void proposeSpans(const EncodedKernel &encoded, llvm::ArrayRef<Quantity> free,
                  Conditions &conditions) {
  const prover::Launch &launch = encoded.trace->launch;
  const smt::Terms arguments(launch.arguments.begin(), launch.arguments.end());
  for (const auto &[base, writes] : sharedWrites(encoded))
    for (auto [stride, least] : leastStrides(
             launch, *writes.last, writes.constants.high - writes.constants.low, arguments)) {
      const std::optional<std::vector<Addend>> bound = encoded.toSum(least);
      const auto *subject = encoded.quantities.find(stride);
      if (!bound || subject == encoded.quantities.end() ||
          !llvm::is_contained(free, subject->second))
        continue;
      if (Condition condition{subject->second, Relation::AtLeast, *bound};
          !llvm::is_contained(conditions, condition))
        conditions.push_back(condition);
    }
}

/// An argument that the host code only relates to others may still get a condition. So the host's
/// preconditions must not make it look bounded.
Task withoutCallersPreconditions(Task task) {
  for (query::Assumption &assumption : task.query.assumptions)
    assumption.isPrecondition &= !isFromCaller(assumption.origin);
  return task;
}

} // namespace

ArgumentConditions proposeArgumentConditions(const Task &task) {
  const Task relaxed = withoutCallersPreconditions(task);
  const prover::Domain &domain = task.domain;
  ArgumentConditions conditions;
  // The quantities that the user did not bound, those of them that are sizes or strides, and the
  // sizes and strides of which the user said nothing.
  std::vector<Quantity> unbounded;
  std::vector<Quantity> open;
  std::vector<Quantity> free;
  const EncodedKernel plain(relaxed, Arithmetic::Unbounded);
  const llvm::DenseSet<ir::ParameterId> stated = query::argumentsConstrainedByUser(plain.kernel);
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
    if (stated.contains(*id))
      continue;
    conditions.shapes.push_back({quantity, Relation::AtLeast, {{1}}});
    free.push_back(quantity);
  }
  // Signs make quotients and remainders plain, so the rest is read under the conditions so far.
  if (!free.empty())
    proposeSpans(EncodedKernel(assuming(relaxed, conditions.shapes), Arithmetic::Unbounded), free,
                 conditions.shapes);
  if (!open.empty())
    conditions.bounds = proposeBoundsAgainstWrapping(assuming(relaxed, conditions.shapes), open);
  if (!unbounded.empty())
    conditions.noWrap = proposeNoWrap(assuming(task, conditions.shapes), unbounded);
  if (!conditions.noWrap.empty())
    conditions.smallSizes = proposeSmallSizes(assuming(relaxed, conditions.shapes), open);
  return conditions;
}

} // namespace gpuproof::verify
