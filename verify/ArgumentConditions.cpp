#include "verify/ArgumentConditions.h"

#include "smt/term/Context.h"
#include "verify/Strides.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
using Relation = Condition::Relation;
namespace tag = smt::tag;

/// A bound on sizes that is lower than this would exclude ordinary uses.
constexpr unsigned LeastBoundBits = 10;
constexpr unsigned MostBoundBits = 31;
/// The low bits that a shift clears come off the modulus of its wrapping.
constexpr Integer LeastWrappingModulus = smt::twoTo(24);

/// The kernel as a trace, with the way back from its terms to the source's quantities.
class Reading {
public:
  Reading(ir::Kernel source, const smt::Domain &domain, const smt::Solver &solver,
          bool ignoresWrapping)
      : kernel(std::move(source)), facts(kernel),
        trace(encode(pool, facts, narrowDomain(facts, domain, solver),
                     {.racy = facts.pointsTo.written(), .ignoresWrapping = ignoresWrapping},
                     solver)) {
    const smt::Launch &launch = trace->launch;
    for (ir::ParameterId id : kernel.parameters.ids())
      if (kernel.parameters[id].kind <= ir::SourceType::Kind::Unsigned &&
          !kernel.parameters[id].isOfHost)
        quantities.insert({launch.arguments[id], id});
    for (uint8_t axis = 0; axis < 3; ++axis) {
      quantities.insert(
          {launch.blockSize[axis], ir::LaunchQuery{ir::LaunchValue::BlockSize, axis}});
      quantities.insert({launch.gridSize[axis], ir::LaunchQuery{ir::LaunchValue::GridSize, axis}});
    }
    quantities.remove_if([](const auto &entry) { return !entry.first.isVariable(); });
  }

  /// Any offset will do for a read of a buffer that is never written and has no extent.
  bool isChecked(const smt::Access &access) const {
    return facts.pointsTo.written().test(indexOf(access.object)) || trace->sizes[access.object] ||
           kernel.objects[access.object].space == ir::Space::Shared;
  }

  /// Visits the subterms of the indices, guards and extents that checks are about.
  void visit(llvm::function_ref<void(Term)> visitor) const {
    smt::Subterms subterms;
    for (const smt::Event &event : trace->events) {
      const auto *access = event.as<smt::Access>();
      if (access != nullptr && !isChecked(*access))
        continue;
      subterms.visit(event.guard, visitor);
      if (access != nullptr)
        subterms.visit(access->offset, visitor);
    }
    for (Term size : trace->sizes)
      if (size)
        subterms.visit(size, visitor);
  }

  std::optional<std::vector<Addend>> toSum(Term term) const {
    Polynomial form(term);
    std::vector<Addend> sum;
    for (auto [monomial, coefficient] : form.monomials) {
      sum.push_back({static_cast<int64_t>(coefficient)});
      for (Term factor : factorsOf(monomial)) {
        if (!quantities.contains(factor))
          return std::nullopt;
        sum.back().factors.push_back(quantities.lookup(factor));
      }
    }
    if (form.constant != 0 || sum.empty())
      sum.push_back({static_cast<int64_t>(form.constant)});
    return form.coefficientBits() < 32 ? std::optional(sum) : std::nullopt;
  }

  ir::Kernel kernel;
  smt::TermPool pool;
  analysis::Facts facts;
  std::unique_ptr<smt::Trace> trace;
  llvm::MapVector<Term, Quantity> quantities;
};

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
bool isSizeOrStride(const Reading &reading, Term argument) {
  bool found = llvm::any_of(reading.trace->sizes,
                            [&](Term size) { return size && contains(size, argument); });
  reading.visit([&](Term term) {
    found |= multipliesIndex(term, argument);
    found |= (term.is(Kind::Div) || term.is(Kind::Mod)) &&
             divideByForm(term[1], argument).rest.constant() == 0;
    if (term.is(Kind::AtLeast) || term.is(Kind::AtMost)) {
      Polynomial form(term[0]);
      for (auto [size, own] : form.monomials)
        if (!size.has(tag::Varying) && hasFactor(size, argument))
          found |= llvm::any_of(form.monomials, [isNegative = own < 0](const smt::Monomial &other) {
            return other.term.has(tag::Varying) && (other.coefficient < 0) != isNegative;
          });
    }
  });
  return found;
}

/// Writes whose offsets differ only by what is the same in all threads.
struct Writes {
  const smt::Event *last;
  /// Of the constants in their offsets.
  smt::Interval constants;
};

llvm::MapVector<std::pair<ir::ObjectId, Term>, Writes> sharedWrites(const Reading &reading) {
  llvm::MapVector<std::pair<ir::ObjectId, Term>, Writes> groups;
  for (const smt::Event &event : reading.trace->events) {
    const auto *access = event.as<smt::Access>();
    if (access == nullptr || !access->writes ||
        reading.kernel.objects[access->object].space == ir::Space::Private)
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

void proposeSpans(const Reading &reading, llvm::ArrayRef<Quantity> free, Conditions &conditions) {
  const smt::Launch &launch = reading.trace->launch;
  const smt::Terms arguments(launch.arguments.begin(), launch.arguments.end());
  for (const auto &[base, writes] : sharedWrites(reading))
    for (auto [stride, least] : leastStrides(
             launch, *writes.last, writes.constants.high - writes.constants.low, arguments)) {
      const std::optional<std::vector<Addend>> bound = reading.toSum(least);
      const auto *subject = reading.quantities.find(stride);
      if (!bound || subject == reading.quantities.end() ||
          !llvm::is_contained(free, subject->second))
        continue;
      if (Condition condition{subject->second, Relation::AtLeast, *bound};
          !llvm::is_contained(conditions, condition))
        conditions.push_back(condition);
    }
}

/// The wrapping remainders in the offsets and guards of accesses that a check is about, each with
/// a guard under which it is computed.
llvm::MapVector<Term, Term> wrapsIn(const Reading &reading, Term known) {
  llvm::MapVector<Term, Term> wraps;
  std::map<Term, smt::Context> contexts;
  for (const smt::Event &event : reading.trace->events) {
    const auto *access = event.as<smt::Access>();
    if (access == nullptr || !reading.isChecked(*access))
      continue;
    smt::Context &context = contexts.try_emplace(event.guard, known & event.guard).first->second;
    Polynomial moving(access->offset);
    llvm::erase_if(moving.monomials,
                   [](const smt::Monomial &m) { return !m.term.has(tag::Varying); });
    auto collect = [&](Term term) {
      if (term.is(Kind::Mod) && term[1].constant() >= LeastWrappingModulus)
        wraps.insert({term, event.guard});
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
Conditions proposeLimits(const Reading &reading, llvm::ArrayRef<Quantity> open) {
  const smt::Launch &launch = reading.trace->launch;
  auto isNarrow = [](Term factor) { return factor->range.high < smt::twoTo(32); };
  llvm::MapVector<std::pair<Term, unsigned>, Integer> products;
  for (auto [wrap, guard] : wrapsIn(reading, launch.isValid & reading.trace->precondition)) {
    const Integer modulus = wrap[1]->value;
    const unsigned width = modulus <= smt::twoTo(32) ? 32 : 64;
    if (smt::twoTo(width) % modulus != 0)
      continue;
    Polynomial index(withoutRemainders(wrap[0], modulus) * (smt::twoTo(width) / modulus));
    index.constant = 0;
    const Term largest = roundedUp(largestOf(index.build(wrap.pool()), guard, launch), 1);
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
      return reading.quantities.contains(factor) &&
             llvm::is_contained(open, reading.quantities.lookup(factor));
    });
    // Half of the signed range is left for the smaller terms.
    if (std::optional<std::vector<Addend>> sum = reading.toSum(product * coefficient);
        sum && isOpen && !isPartOfAnother)
      limits.push_back({(int64_t{1} << (width - 2)) - 1, Relation::AtLeast, *sum});
  }
  return limits;
}

/// Bounds all the `open` quantities that wrapping indices mention by one power of two, the largest
/// that keeps those indices in range.
Conditions proposeBounds(const Reading &reading, llvm::ArrayRef<Quantity> open) {
  const Term known = reading.trace->launch.isValid & reading.trace->precondition;
  const llvm::MapVector<Term, Term> wraps = wrapsIn(reading, known);
  smt::Terms culprits;
  for (const auto &[variable, quantity] : reading.quantities)
    if (llvm::is_contained(open, quantity) &&
        llvm::any_of(wraps,
                     [own = variable](const auto &wrap) { return contains(wrap.first, own); }))
      culprits.push_back(variable);

  auto boundedBy = [&](unsigned bits) {
    Term bounded = known;
    for (Term culprit : culprits)
      bounded = bounded & atMost(culprit, smt::twoTo(bits));
    return wrapsIn(reading, bounded).size();
  };
  const size_t fewest = culprits.empty() ? wraps.size() : boundedBy(LeastBoundBits);
  if (fewest >= wraps.size())
    return {};
  const auto candidates = llvm::to_vector(llvm::seq_inclusive(LeastBoundBits, MostBoundBits));
  const unsigned bits = *std::prev(
      llvm::partition_point(candidates, [&](unsigned each) { return boundedBy(each) <= fewest; }));
  Conditions bounds;
  for (Term culprit : culprits)
    if (culprit->range.high > smt::twoTo(bits))
      bounds.push_back(
          {reading.quantities.lookup(culprit), Relation::AtMost, {{int64_t{1} << bits}}});
  return bounds;
}

} // namespace

ArgumentConditions proposeArgumentConditions(const ir::Kernel &kernel, const smt::Domain &domain,
                                             const smt::Solver &solver) {
  ArgumentConditions conditions;
  std::vector<Quantity> open;
  std::vector<Quantity> free;
  Reading plain(kernel, domain, solver, /*ignoresWrapping=*/true);
  for (const auto &[variable, quantity] : plain.quantities) {
    const auto *id = std::get_if<ir::ParameterId>(&quantity);
    if (id == nullptr) {
      auto query = std::get<ir::LaunchQuery>(quantity);
      if (query.value == ir::LaunchValue::GridSize &&
          variable->range == domain.gridSize[query.axis] &&
          !contains(plain.trace->precondition, variable))
        open.push_back(quantity);
      continue;
    }
    if (!isSizeOrStride(plain, variable))
      continue;
    if (variable->range.high == domain.arguments[*id].high)
      open.push_back(quantity);
    if (variable->range != domain.arguments[*id] || contains(plain.trace->precondition, variable))
      continue;
    conditions.shapes.push_back({quantity, Relation::AtLeast, {{1}}});
    free.push_back(quantity);
  }
  // Signs make quotients and remainders plain, so the rest is read under the conditions so far.
  auto readUnder = [&](const Conditions &more, bool ignoresWrapping) {
    return std::make_unique<Reading>(
        withConditions(withConditions(kernel, conditions.shapes), more), domain, solver,
        ignoresWrapping);
  };
  if (!free.empty())
    proposeSpans(*readUnder({}, /*ignoresWrapping=*/true), free, conditions.shapes);
  if (!open.empty()) {
    std::unique_ptr<Reading> wrapping = readUnder({}, /*ignoresWrapping=*/false);
    const Conditions limits = proposeLimits(*wrapping, open);
    if (!limits.empty())
      wrapping = readUnder(limits, /*ignoresWrapping=*/false);
    conditions.againstWrapping = proposeBounds(*wrapping, open);
    llvm::append_range(conditions.againstWrapping, limits);
  }
  return conditions;
}

} // namespace gpuproof::verify
