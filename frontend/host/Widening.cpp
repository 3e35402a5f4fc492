// Keeps the number of a kernel's launches small.
#include "frontend/host/Plan.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace gpuproof::frontend::host {
namespace {

using ir::LaunchValue;
using Group = std::vector<PlacedPlan>;

constexpr size_t MaxLaunches = 8;
/// Launches whose pointers overlap differently have nothing in common that covers them.
constexpr size_t MaxWaysToOverlap = 32;
constexpr size_t MaxListedValues = 12;
constexpr size_t MaxListedCombinations = 80;

std::vector<Group> groupBy(std::vector<PlacedPlan> plans,
                           llvm::function_ref<bool(const Plan &, const Plan &)> belongTogether) {
  std::vector<Group> groups;
  for (PlacedPlan &placed : plans) {
    const auto group = llvm::find_if(groups, [&](const Group &other) {
      return belongTogether(other.front().plan, placed.plan);
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(std::move(placed));
  }
  return groups;
}

/// The parameters and sizes that a plan fixes.
llvm::MapVector<Term, Term> constantsOf(Terms &terms, const Plan &plan) {
  llvm::MapVector<Term, Term> constants;
  for (const auto &[parameter, value] : plan.definitions)
    if (terms.constantOf(value))
      constants[parameter] = value;
  const auto addSizes = [&](LaunchValue value, const std::optional<ir::Shape> &shape) {
    for (const auto [axis, size] : llvm::enumerate(shape.value_or(ir::Shape())))
      if (size)
        constants[sizeLeaf(terms, value, axis)] = terms.constant(32, *size);
  };
  addSizes(LaunchValue::BlockSize, plan.block);
  addSizes(LaunchValue::GridSize, plan.grid);
  return constants;
}

Term anyOf(Terms &terms, llvm::ArrayRef<Term> conditions) {
  Term result = terms.truth(false);
  for (const Term condition : conditions)
    result = terms.binary(Opcode::Or, result, condition);
  return result;
}

/// Says which values the leaves take that every plan fixes, but not all alike.
void listConstants(Terms &terms, const Group &group, Plan &common) {
  std::vector<llvm::MapVector<Term, Term>> constants;
  for (const PlacedPlan &placed : group)
    constants.push_back(constantsOf(terms, placed.plan));
  std::vector<Term> varying;
  for (const Term leaf : llvm::make_first_range(constants.front())) {
    if (!llvm::all_of(constants, [&](const auto &own) { return own.contains(leaf); }))
      continue;
    std::set<int64_t> values;
    for (const auto &own : constants)
      values.insert(terms.signedOf(own.lookup(leaf)).value_or(0));
    if (values.size() == 1)
      continue;
    varying.push_back(leaf);
    std::vector<Term> choices;
    choices.reserve(values.size());
    for (const int64_t value : values)
      choices.push_back(terms.equal(leaf, terms.constantLike(leaf, value)));
    if (values.size() <= MaxListedValues) {
      common.facts.push_back(anyOf(terms, choices));
    } else {
      common.facts.push_back(terms.atMost(terms.constantLike(leaf, *values.begin()), leaf, true));
      common.facts.push_back(terms.atMost(leaf, terms.constantLike(leaf, *values.rbegin()), true));
    }
  }
  TermSet combinations;
  for (const auto &own : constants) {
    std::vector<Term> equalities;
    equalities.reserve(varying.size());
    for (const Term leaf : varying)
      equalities.push_back(terms.equal(leaf, own.lookup(leaf)));
    combinations.insert(terms.all(equalities));
  }
  if (varying.size() > 1 && combinations.size() <= MaxListedCombinations)
    common.combinations = combinations.takeVector();
}

void keepCommon(std::optional<ir::Shape> &shape, const std::optional<ir::Shape> &other) {
  if (shape)
    for (const auto [size, otherSize] : llvm::zip(*shape, other.value_or(ir::Shape())))
      if (size != otherSize)
        size.reset();
}

template <typename T> void keepCommon(std::vector<T> &items, const std::vector<T> &others) {
  llvm::erase_if(items, [&](const T &item) { return !llvm::is_contained(others, item); });
}

/// How the pointers lie to each other, wherever that is in their allocations.
std::vector<Plan::Overlap> mutualOverlapsOf(Terms &terms, const Plan &plan) {
  std::vector<Plan::Overlap> mutual;
  for (Plan::Overlap overlap : plan.overlaps) {
    if (overlap.object == overlap.within)
      continue;
    for (const Plan::Overlap &first : plan.overlaps)
      if (first.object == overlap.within && first.within == overlap.within)
        overlap.offset = terms.binary(Opcode::Sub, overlap.offset, first.offset);
    mutual.push_back(overlap);
  }
  return mutual;
}

/// What all the plans say.
PlacedPlan generalise(Terms &terms, const Group &group) {
  Plan common = group.front().plan;
  // The sizes of buffers were right for launches that are no longer told apart.
  if (llvm::any_of(group, [&](const PlacedPlan &placed) { return placed.plan != common; })) {
    common.extents.clear();
    common.overlaps = mutualOverlapsOf(terms, common);
    for (const PlacedPlan &placed : group)
      keepCommon(common.overlaps, mutualOverlapsOf(terms, placed.plan));
  }
  std::vector<query::LaunchCall> calls;
  for (const auto &[plan, own] : group) {
    for (const query::LaunchCall &call : own)
      if (!llvm::is_contained(calls, call))
        calls.push_back(call);
    keepCommon(common.block, plan.block);
    keepCommon(common.grid, plan.grid);
    keepCommon(common.cluster, plan.cluster);
    keepCommon(common.definitions, plan.definitions);
    keepCommon(common.facts, plan.facts);
    keepCommon(common.words, plan.words);
    keepCommon(common.nulls, plan.nulls);
    common.leansOnDefault |= plan.leansOnDefault;
  }
  listConstants(terms, group, common);
  return {std::move(common), std::move(calls)};
}

} // namespace

std::vector<PlacedPlan> condense(Terms &terms, std::vector<PlacedPlan> plans) {
  const auto mergeBy = [&](llvm::function_ref<bool(const Plan &, const Plan &)> belongTogether) {
    std::vector<PlacedPlan> merged;
    for (const Group &group : groupBy(plans, belongTogether))
      merged.push_back(generalise(terms, group));
    return merged;
  };
  const auto overlapAlike = [&](const Plan &a, const Plan &b) {
    return mutualOverlapsOf(terms, a) == mutualOverlapsOf(terms, b);
  };
  const auto pointAlike = [&](const Plan &a, const Plan &b) {
    return a.nulls == b.nulls && overlapAlike(a, b);
  };
  plans = mergeBy(std::equal_to());
  std::vector<PlacedPlan> few = plans;
  if (few.size() > MaxLaunches)
    few = mergeBy(
        [&](const Plan &a, const Plan &b) { return a.block == b.block && pointAlike(a, b); });
  if (few.size() > MaxLaunches)
    few = mergeBy(pointAlike);
  if (few.size() <= MaxLaunches)
    return few;
  std::vector<Group> groups = groupBy(std::move(plans), overlapAlike);
  for (; groups.size() > MaxWaysToOverlap; groups.pop_back())
    llvm::append_range(groups[MaxWaysToOverlap - 1], groups.back());
  few.clear();
  for (const Group &group : groups)
    few.push_back(generalise(terms, group));
  return few;
}

} // namespace gpuproof::frontend::host
