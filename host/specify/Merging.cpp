// Keeps the number of a kernel's launches small.
//
// A merged plan has what its members share, and a list of alternatives for the rest. So it is exact
// unless there are too many to list, and then it says which inputs have lost their relations.
#include "host/specify/Plan.h"

#include "llvm/ADT/MapVector.h"

#include <numeric>
#include <set>

namespace gpuproof::host {
namespace {

using ir::LaunchValue;
using Group = std::vector<PlacedPlan>;

constexpr size_t MaxLaunches = 8;
constexpr size_t MaxListedValues = 12;
constexpr size_t MaxAlternatives = 64;
/// The calls of a plan that are held against the limits of the device, for each place.
constexpr size_t MaxCallsOfSite = 600;

std::vector<Group> groupBy(std::vector<PlacedPlan> plans,
                           llvm::function_ref<Plan(const Plan &)> keyOf) {
  std::map<Plan, size_t> indices;
  std::vector<Group> groups;
  for (PlacedPlan &placed : plans) {
    const auto [entry, isNew] = indices.try_emplace(keyOf(placed.plan), groups.size());
    (isNew ? groups.emplace_back() : groups[entry->second]).push_back(std::move(placed));
  }
  return groups;
}

template <typename T> void keepCommon(std::vector<T> &items, const std::vector<T> &others) {
  llvm::erase_if(items, [&](const T &item) { return !llvm::is_contained(others, item); });
}

template <typename T> void addMissing(std::vector<T> &items, const std::vector<T> &others) {
  for (const T &other : others)
    if (!llvm::is_contained(items, other))
      items.push_back(other);
}

void keepCommon(std::optional<ir::Shape> &shape, const std::optional<ir::Shape> &other) {
  if (shape)
    for (const auto [size, otherSize] : llvm::zip(*shape, other.value_or(ir::Shape())))
      if (size != otherSize)
        size.reset();
}

/// Adds all but the plan itself.
void absorb(PlacedPlan &whole, PlacedPlan &part) {
  for (query::LaunchCall &call : part.calls)
    if (!llvm::is_contained(llvm::ArrayRef(whole.calls).take_back(MaxCallsOfSite), call))
      whole.calls.push_back(std::move(call));
  for (query::LostInput &lost : part.lost)
    if (!llvm::is_contained(llvm::map_range(whole.lost, std::mem_fn(&query::LostInput::input)),
                            lost.input))
      whole.lost.push_back(std::move(lost));
  whole.lostExtents.merge(part.lostExtents);
  addMissing(whole.narrowed, part.narrowed);
  addMissing(whole.contiguous, part.contiguous);
  whole.strideAxes.merge(part.strideAxes);
  if (whole.namesInHost != part.namesInHost)
    whole.namesInHost.clear();
}

class Merger {
public:
  Merger(Terms &terms, const KernelLaunches &found)
      : terms(terms), kernel(*found.kernel), use(*found.use) {}

  std::vector<PlacedPlan> run(std::vector<PlacedPlan> plans) {
    std::vector<PlacedPlan> distinct;
    for (Group &group :
         groupBy(std::move(plans), [&](const Plan &plan) { return essenceOf(plan); }))
      llvm::append_range(distinct, mergeAlike(std::move(group)));
    if (distinct.size() <= MaxLaunches)
      return distinct;

    std::vector<Group> groups = groupBy(distinct, [](const Plan &plan) {
      Plan key = formOf(plan);
      key.block = plan.block;
      return key;
    });
    if (groups.size() > MaxLaunches)
      groups = groupBy(distinct, formOf);
    if (groups.size() > 4 * MaxLaunches)
      groups = groupBy(std::move(distinct), [](const Plan &plan) {
        Plan key = formOf(plan);
        key.contents.clear();
        return key;
      });
    std::vector<PlacedPlan> few;
    for (Group &group : groups) {
      const size_t size = group.size() > MaxLaunches * MaxAlternatives || isRange(group)
                              ? group.size()
                              : MaxAlternatives;
      for (size_t first = 0; first < group.size(); first += size)
        few.push_back(generalise(llvm::MutableArrayRef(group).drop_front(first).take_front(size)));
    }
    return few;
  }

private:
  bool steers(Term leaf) const {
    const uint64_t index = terms[leaf].payload;
    return index >= kernel.parameters.size() ||
           use.steeringParameters.contains(static_cast<ir::ParameterId>(index));
  }

  /// Less what may differ among launches of which the most demanding stands for all.
  Plan essenceOf(Plan plan) const {
    llvm::erase_if(plan.definitions, [&](const auto &each) { return !steers(each.parameter); });
    for (Plan::Extent &extent : plan.extents)
      if (extent.bytes && terms.constantOf(*extent.bytes))
        extent.bytes = terms.constant(64, 0);
    plan.scalars.clear();
    plan.contents.clear();
    return plan;
  }

  /// What launches must have in common to be merged at all.
  static Plan formOf(const Plan &plan) {
    Plan form{.overlaps = plan.overlaps,
              .extents = plan.extents,
              .contents = plan.contents,
              .nulls = plan.nulls,
              .hostValues = plan.hostValues};
    for (Plan::Overlap &overlap : form.overlaps)
      overlap.offset = {};
    for (Plan::Extent &extent : form.extents)
      if (extent.bytes)
        extent.bytes = Term();
    for (Plan::Extent &extent : form.extents)
      if (extent.bytesBefore != 0U)
        extent.bytesBefore.reset();
    return form;
  }

  /// Of two launches with one essence, that which knows less of the contents covers the other.
  Group mergeAlike(Group group) {
    const auto knowsNoMore = [](const Plan &a, const Plan &b) {
      return llvm::all_of(a.scalars,
                          [&](auto &each) { return llvm::is_contained(b.scalars, each); }) &&
             llvm::all_of(a.contents,
                          [&](auto &each) { return llvm::is_contained(b.contents, each); });
    };
    Group kept;
    for (PlacedPlan &placed : group) {
      auto recent = llvm::MutableArrayRef(kept).take_back(MaxAlternatives);
      auto *other = llvm::find_if(recent, [&](const PlacedPlan &each) {
        return knowsNoMore(each.plan, placed.plan) || knowsNoMore(placed.plan, each.plan);
      });
      if (other == recent.end()) {
        kept.push_back(std::move(placed));
        continue;
      }
      Plan &plan = other->plan;
      keepCommon(plan.definitions, placed.plan.definitions);
      keepCommon(plan.scalars, placed.plan.scalars);
      keepCommon(plan.contents, placed.plan.contents);
      for (const auto [extent, theirs] : llvm::zip_equal(plan.extents, placed.plan.extents))
        if (extent.bytes && theirs.bytes &&
            terms.signedOf(*theirs.bytes) < terms.signedOf(*extent.bytes))
          extent.bytes = theirs.bytes;
      absorb(*other, placed);
    }
    return kept;
  }

  /// What one plan says of each input that the merged one leaves free, and its further facts.
  struct Row {
    llvm::MapVector<Term, Term> values;
    std::vector<Term> facts;
  };

  /// Makes a value of the host's of a term that the plans do not share.
  void makeCommon(llvm::MutableArrayRef<PlacedPlan> group, PlacedPlan &common,
                  std::vector<Row> &rows, const std::string &name,
                  llvm::function_ref<Term &(Plan &)> placeIn) {
    Term &shared = placeIn(common.plan);
    if (llvm::all_of(group, [&](PlacedPlan &placed) { return placeIn(placed.plan) == shared; }))
      return;
    const unsigned width = terms.widthOf(shared);
    shared = terms.make(Opcode::Parameter, width, {},
                        kernel.parameters.size() + common.plan.hostValues.size());
    common.plan.hostValues.push_back(width);
    common.hostValueNames.push_back("host." + name);
    for (const auto [placed, row] : llvm::zip_equal(group, rows))
      row.values[shared] = placeIn(placed.plan);
  }

  std::vector<Row> split(llvm::MutableArrayRef<PlacedPlan> group, PlacedPlan &common) {
    Plan &shared = common.plan;
    for (PlacedPlan &placed : group) {
      Plan &plan = placed.plan;
      keepCommon(shared.block, plan.block);
      keepCommon(shared.grid, plan.grid);
      keepCommon(shared.cluster, plan.cluster);
      keepCommon(shared.definitions, plan.definitions);
      keepCommon(shared.facts, plan.facts);
      keepCommon(shared.contents, plan.contents);
      llvm::erase_if(shared.scalars, [&](const Plan::Scalar &each) { return !findIn(plan, each); });
      shared.leansOnDefault |= plan.leansOnDefault;
      for (const auto [extent, theirs] : llvm::zip_equal(shared.extents, plan.extents))
        if (extent.bytesBefore != theirs.bytesBefore)
          extent.bytesBefore.reset();
    }
    std::vector<Row> rows(group.size());
    for (const auto [placed, row] : llvm::zip_equal(group, rows)) {
      for (const Plan::Definition &each : placed.plan.definitions)
        if (steers(each.parameter) && !llvm::is_contained(shared.definitions, each))
          row.values[each.parameter] = each.value;
      addSizes(LaunchValue::BlockSize, placed.plan.block, shared.block, row);
      addSizes(LaunchValue::GridSize, placed.plan.grid, shared.grid, row);
      llvm::copy_if(placed.plan.facts, std::back_inserter(row.facts),
                    [&](Term fact) { return !llvm::is_contained(shared.facts, fact); });
    }
    for (size_t index = 0; index < shared.overlaps.size(); ++index)
      makeCommon(group, common, rows,
                 kernel.objects[shared.overlaps[index].object].name + ".offset",
                 [&](Plan &plan) -> Term & { return plan.overlaps[index].offset; });
    for (size_t index = 0; index < shared.extents.size(); ++index)
      if (shared.extents[index].bytes)
        makeCommon(group, common, rows,
                   kernel.objects[shared.extents[index].object].name + ".bytes",
                   [&](Plan &plan) -> Term & { return *plan.extents[index].bytes; });
    for (const Plan::Scalar &scalar : std::vector(shared.scalars))
      makeCommon(group, common, rows,
                 kernel.objects[scalar.object].name + ".at" + std::to_string(scalar.offset),
                 [&](Plan &plan) -> Term & { return findIn(plan, scalar)->value; });
    return rows;
  }

  static Plan::Scalar *findIn(Plan &plan, const Plan::Scalar &wanted) {
    const auto found = llvm::find_if(plan.scalars, [&](const Plan::Scalar &each) {
      return each.object == wanted.object && each.offset == wanted.offset;
    });
    return found != plan.scalars.end() ? &*found : nullptr;
  }

  void addSizes(LaunchValue value, const std::optional<ir::Shape> &own,
                const std::optional<ir::Shape> &shared, Row &row) {
    for (const auto [axis, size] : llvm::enumerate(own.value_or(ir::Shape())))
      if (size && shared && !(*shared)[axis])
        row.values[sizeLeaf(terms, value, axis)] = terms.constant(32, *size);
  }

  /// The values of a leaf, if every row has a constant for it.
  std::optional<std::set<int64_t>> constantsOf(llvm::ArrayRef<Row> rows, Term leaf) const {
    std::set<int64_t> values;
    for (const Row &row : rows) {
      const auto value =
          row.values.contains(leaf) ? terms.signedOf(row.values.lookup(leaf)) : std::nullopt;
      if (!value)
        return std::nullopt;
      values.insert(*value);
    }
    return values;
  }

  /// Returns whether the facts admit no other value.
  bool stateValues(Term leaf, const std::set<int64_t> &values, std::vector<Term> &facts) {
    const auto constant = [&](int64_t value) { return terms.constantLike(leaf, value); };
    if (values.size() <= MaxListedValues) {
      llvm::SmallVector<Term, MaxListedValues> choices;
      for (const int64_t value : values)
        choices.push_back(terms.equal(leaf, constant(value)));
      facts.push_back(terms.any(choices));
      return true;
    }
    const int64_t least = *values.begin();
    facts.push_back(terms.atMost(constant(least), leaf, true));
    facts.push_back(terms.atMost(leaf, constant(*values.rbegin()), true));
    if (least < 0)
      return std::cmp_equal(*values.rbegin() - std::max<int64_t>(least, INT32_MIN) + 1,
                            values.size());
    int64_t stride = 0;
    for (const int64_t value : values)
      stride = std::gcd(stride, value - least);
    if (stride > 1)
      facts.push_back(terms.equal(terms.binary(Opcode::SRem, leaf, constant(stride)),
                                  constant(least % stride)));
    return std::cmp_equal(((*values.rbegin() - least) / stride) + 1, values.size());
  }

  /// Says what the rows say of each leaf by itself. Returns whether that is all.
  bool stateRanges(llvm::ArrayRef<Row> rows, std::vector<Term> &facts) {
    bool isExact = llvm::all_of(rows, [&](const Row &row) {
      return row.facts.empty() && row.values.size() <= 1 &&
             row.values.size() == rows[0].values.size();
    });
    for (const Term leaf : llvm::make_first_range(rows.front().values)) {
      const auto values = constantsOf(rows, leaf);
      isExact &= values && stateValues(leaf, *values, facts);
    }
    return isExact;
  }

  bool isRange(llvm::MutableArrayRef<PlacedPlan> group) {
    PlacedPlan common{group.front().plan};
    std::vector<Term> facts;
    return stateRanges(split(group, common), facts);
  }

  PlacedPlan generalise(llvm::MutableArrayRef<PlacedPlan> group) {
    PlacedPlan common{.plan = group.front().plan, .hostValueNames = group.front().hostValueNames};
    const std::vector<Row> rows = split(group, common);
    for (PlacedPlan &placed : group)
      absorb(common, placed);
    const ir::Loss loss{ir::Loss::Cause::Complexity,
                        common.calls.empty() ? Position() : common.calls.front().position};
    for (const PlacedPlan &placed : group)
      for (const auto &each : placed.plan.contents)
        if (!llvm::is_contained(common.plan.contents, each))
          addMissing(common.lost, {{each.first, loss}});
    if (stateRanges(rows, common.plan.facts))
      return common;
    if (rows.size() > MaxAlternatives) {
      loosen(rows, loss, common);
      return common;
    }
    TermSet alternatives;
    for (const Row &row : rows) {
      std::vector<Term> parts = row.facts;
      for (const auto &[leaf, value] : row.values)
        parts.push_back(terms.equal(leaf, value));
      // The arithmetic of one alternative is not carried out in the others.
      alternatives.insert(terms.wrapping(terms.all(parts)));
    }
    if (llvm::none_of(alternatives, [&](Term each) { return !terms.unknownsOf(each).empty(); }))
      common.plan.alternatives.assign(alternatives.begin(), alternatives.end());
    else
      loosen(rows, loss, common);
    return common;
  }

  /// The ranges also admit combinations that the host never makes.
  void loosen(llvm::ArrayRef<Row> rows, const ir::Loss &loss, PlacedPlan &common) const {
    TermSet leaves;
    for (const Row &row : rows) {
      leaves.insert_range(llvm::make_first_range(row.values));
      for (const Term fact : row.facts)
        for (const Opcode opcode : {Opcode::Parameter, Opcode::Launch})
          leaves.insert_range(terms.find(fact, opcode));
    }
    for (const Term leaf : leaves)
      if (terms.is(leaf, Opcode::Launch))
        addMissing(common.lost, {{queryOf(terms[leaf]), loss}});
      else
        addMissing(common.lost, {{static_cast<ir::ParameterId>(terms[leaf].payload), loss}});
    for (Plan::Extent &extent : common.plan.extents) {
      if (std::exchange(extent.isBinding, false) &&
          kernel.objects[extent.object].space != ir::Space::Shared)
        extent.bytesBefore = 0;
      common.lostExtents.emplace(extent.object, loss);
    }
  }

  Terms &terms;
  const ir::Kernel &kernel;
  const KernelUse &use;
};

} // namespace

std::vector<PlacedPlan> condense(Terms &terms, std::vector<PlacedPlan> plans,
                                 const KernelLaunches &found) {
  return Merger(terms, found).run(std::move(plans));
}

} // namespace gpuproof::host
