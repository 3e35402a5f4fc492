#include "verify/conditions/WrapConditions.h"

#include "smt/term/KnownBounds.h"
#include "verify/conditions/EncodedKernel.h"
#include "verify/conditions/Strides.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
using Relation = Condition::Relation;
namespace tag = prover::tag;

/// A bound on sizes that is lower than this would exclude ordinary uses.
constexpr unsigned LeastBoundBits = 10;
constexpr unsigned MostBoundBits = 31;
constexpr unsigned LeastSmallBits = 2;
/// The low bits that a shift clears come off the modulus of its wrapping.
constexpr Integer LeastWrappingModulus = smt::twoTo(24);

/// The wrapping remainders in the offsets and guards of accesses that a check is about, each with
/// the first such access.
using Wraps = llvm::MapVector<Term, const prover::Event *>;

Wraps wrapsIn(const EncodedKernel &encoded, Term known,
              std::optional<ir::ObjectId> object = std::nullopt) {
  Wraps wraps;
  std::map<Term, smt::KnownBounds> contexts;
  for (const prover::Event &event : encoded.trace->events) {
    const auto *access = event.as<prover::Access>();
    if (access == nullptr || !encoded.isChecked(*access) ||
        object.value_or(access->object) != access->object)
      continue;
    smt::KnownBounds &context =
        contexts.try_emplace(event.guard, known & event.guard).first->second;
    Polynomial moving(access->offset);
    llvm::erase_if(moving.monomials,
                   [](const smt::Monomial &m) { return !m.term.has(tag::Varying); });
    auto collect = [&](Term term) {
      if (term.is(Kind::Mod) && term[1].constant() >= LeastWrappingModulus)
        wraps.insert({term, &event});
    };
    smt::Subterms().visit(context.simplify(moving.build(known.pool())), collect);
    smt::Subterms().visit(
        contexts.try_emplace(known.pool().truth(true), known).first->second.simplify(event.guard),
        collect);
  }
  return wraps;
}

/// That the largest values of the indices that may wrap fit, for those that an `open` quantity is
/// part of. Of several that differ only in smaller terms, one bound serves for all.
Conditions proposeLimits(const EncodedKernel &encoded, llvm::ArrayRef<Quantity> open) {
  const prover::Launch &launch = encoded.trace->launch;
  auto isNarrow = [](Term factor) { return factor->range.high < smt::twoTo(32); };
  llvm::MapVector<std::pair<Term, unsigned>, Integer> products;
  for (auto [wrap, event] : wrapsIn(encoded, launch.isValid & encoded.trace->precondition)) {
    const Integer modulus = wrap[1]->value;
    const unsigned width = modulus <= smt::twoTo(32) ? 32 : 64;
    if (smt::twoTo(width) % modulus != 0)
      continue;
    Polynomial index(withoutRemainders(wrap[0], modulus) * (smt::twoTo(width) / modulus));
    index.constant = 0;
    const Term largest = roundedUp(largestOf(index.build(wrap.pool()), event->guard, launch), 1);
    // A product with a factor of 64 bits cannot be written without wrapping.
    for (auto [product, coefficient] : Polynomial(largest).monomials)
      if (coefficient > 0 && !product.has(tag::Varying | tag::Data) &&
          llvm::all_of(factorsOf(product), isNarrow))
        products[{product, width}] = std::max(products[{product, width}], coefficient);
  }
  Conditions limits;
  for (auto [key, coefficient] : products) {
    const auto [product, width] = key;
    const bool isPartOfAnother = llvm::any_of(products, [own = key](const auto &other) {
      return other.first != own && other.first.second <= own.second &&
             divideByForm(other.first.first, own.first).rest.constant() == 0;
    });
    const bool isOpen = llvm::any_of(factorsOf(product), [&](Term factor) {
      return encoded.quantities.contains(factor) &&
             llvm::is_contained(open, encoded.quantities.lookup(factor));
    });
    // Half of the signed range is left for the smaller terms.
    if (std::optional<std::vector<Addend>> sum = encoded.toSum(product * coefficient);
        sum && isOpen && !isPartOfAnother)
      limits.push_back({(int64_t{1} << (width - 2)) - 1, Relation::AtLeast, *sum});
  }
  return limits;
}

size_t countWrapsWithin(const EncodedKernel &encoded, llvm::ArrayRef<Term> variables,
                        unsigned bits) {
  Term bounded = encoded.trace->launch.isValid & encoded.trace->precondition;
  for (Term variable : variables)
    bounded = bounded & atMost(variable, smt::twoTo(bits));
  return wrapsIn(encoded, bounded).size();
}

/// Bounds the variables by the largest of these powers of two that lets no more wrap than the
/// least.
Conditions boundAlike(const EncodedKernel &encoded, llvm::ArrayRef<Term> variables,
                      unsigned leastBits, unsigned mostBits) {
  const size_t fewest = countWrapsWithin(encoded, variables, leastBits);
  const auto candidates = llvm::to_vector(llvm::seq_inclusive(leastBits, mostBits));
  const unsigned bits = *std::prev(llvm::partition_point(candidates, [&](unsigned each) {
    return countWrapsWithin(encoded, variables, each) <= fewest;
  }));
  Conditions bounds;
  for (Term variable : variables)
    if (variable->range.high > smt::twoTo(bits))
      bounds.push_back(
          {encoded.quantities.lookup(variable), Relation::AtMost, {{int64_t{1} << bits}}});
  return bounds;
}

/// Bounds all the `open` quantities that wrapping indices mention by one power of two, the largest
/// that keeps those indices in range.
Conditions proposeBounds(const EncodedKernel &encoded, llvm::ArrayRef<Quantity> open) {
  const Term known = encoded.trace->launch.isValid & encoded.trace->precondition;
  const Wraps wraps = wrapsIn(encoded, known);
  smt::Terms wrapped;
  for (const auto &[variable, quantity] : encoded.quantities)
    if (llvm::is_contained(open, quantity) &&
        llvm::any_of(wraps,
                     [own = variable](const auto &wrap) { return contains(wrap.first, own); }))
      wrapped.push_back(variable);
  if (wrapped.empty() || countWrapsWithin(encoded, wrapped, LeastBoundBits) >= wraps.size())
    return {};
  return boundAlike(encoded, wrapped, LeastBoundBits, MostBoundBits);
}

/// The variables whose size is the caller's to choose. A block's number goes with the grid's size.
smt::Terms variablesAmong(const EncodedKernel &encoded, llvm::ArrayRef<Quantity> quantities) {
  const prover::Launch &launch = encoded.trace->launch;
  smt::Terms variables;
  for (const auto &[variable, quantity] : encoded.quantities) {
    if (!llvm::is_contained(quantities, quantity))
      continue;
    variables.push_back(variable);
    if (const auto *query = std::get_if<ir::LaunchQuery>(&quantity))
      variables.push_back(launch.self.block[query->axis]);
  }
  for (const ir::ParameterId id : encoded.kernel.parameters.ids())
    if (encoded.kernel.parameters[id].isOfHost && launch.arguments[id].isVariable())
      variables.push_back(launch.arguments[id]);
  return variables;
}

} // namespace

Conditions proposeBoundsAgainstWrapping(const Task &task, llvm::ArrayRef<Quantity> open) {
  const EncodedKernel encoded(task, Arithmetic::Exact);
  const Conditions limits = proposeLimits(encoded, open);
  if (limits.empty())
    return proposeBounds(encoded, open);
  return proposeBounds(EncodedKernel(assuming(task, limits), Arithmetic::Exact), open) + limits;
}

Conditions proposeSmallSizes(const Task &task, llvm::ArrayRef<Quantity> open) {
  const EncodedKernel encoded(task, Arithmetic::Exact);
  smt::Terms variables;
  for (const auto &[variable, quantity] : encoded.quantities)
    if (llvm::is_contained(open, quantity))
      variables.push_back(variable);
  return boundAlike(encoded, variables, LeastSmallBits, LeastBoundBits);
}

Conditions proposeNoWrap(const Task &task, llvm::ArrayRef<Quantity> unbounded) {
  const EncodedKernel encoded(task, Arithmetic::Exact);
  const Term known = encoded.trace->launch.isValid & encoded.trace->precondition;
  const smt::Terms variables = variablesAmong(encoded, unbounded);
  Conditions conditions;
  for (const ir::ObjectId object : encoded.kernel.objects.ids()) {
    bool mayOverflow = false;
    for (auto [wrap, event] : wrapsIn(encoded, known, object)) {
      if (llvm::any_of(variables, [own = wrap](Term each) { return contains(own, each); }))
        mayOverflow = true;
      else if (!wrap.has(tag::Data) &&
               smt::KnownBounds(known & event->guard).rangeOf(wrap[0]).high >= wrap[1]->value)
        return {};
    }
    if (mayOverflow && encoded.kernel.objects[object].isArgument &&
        !encoded.kernel.objects[object].noWrap)
      conditions.push_back({object, Relation::DoesNotWrap});
  }
  return conditions;
}

} // namespace gpuproof::verify
