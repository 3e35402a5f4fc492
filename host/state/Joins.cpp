// Brings states together where paths meet and where loops come round.
#include "host/state/Memory.h"

namespace gpuproof::host {
namespace {

constexpr size_t MaxTargets = 16;

/// Whether a state that does not list the region lacks it, or has not begun to use it.
bool mayBeAbsent(const Region &region) {
  return region.kind == Region::Kind::Local || region.kind == Region::Kind::Allocation;
}

/// The number of pointers among which `pointer` chooses, or a few more than are followed.
size_t countTargets(const Terms &terms, Term pointer) {
  size_t count = 0;
  for (llvm::SmallVector<Term> pending{pointer}; !pending.empty() && count <= MaxTargets;) {
    const Node &node = terms[pending.pop_back_val()];
    if (!node.holdsAddress || node.opcode == Opcode::Address)
      ++count;
    else if (node.opcode == Opcode::Offset)
      pending.push_back(node.operands[0]);
    else
      llvm::append_range(pending, llvm::drop_begin(node.operands));
  }
  return count;
}

/// A filler that stands for either of two.
Term either(Terms &terms, Term a, Term b, ir::Loss::Cause cause) {
  const auto isOpen = [&](Term run) {
    return terms.is(run, Opcode::Havoc) && terms.about(run).origin == Unknown::Origin::Open;
  };
  if (isOpen(a) && isOpen(b))
    return terms.unknown(64, Unknown::Origin::Open);
  const auto [older, newer] = std::minmax(a, b);
  for (const Term run : {newer, older})
    if (const auto unknown = terms.lostIn(run);
        unknown && terms.about(*unknown).site.cause != ir::Loss::Cause::Uninitialised)
      return terms.lost(64, terms.about(*unknown).site);
  return terms.lost(64, cause);
}

} // namespace

/// Each callback gives the new value, or nothing to keep that of `first`.
Contents Memory::merge(const Contents &first, const Contents &second, MergeRuns mergeRuns,
                       MergeScalars mergeScalars) {
  Contents result = first;
  result.exposure = std::max(first.exposure, second.exposure);
  result.isFrozen &= second.isFrozen;
  for (const auto &[begin, cell] : second.cells)
    for (const auto &[ownBegin, own] : cellsWithin(first, begin, cell.end))
      if (cell.origin && own.origin && (cell.value != own.value || cell.origin != own.origin))
        if (const auto run = mergeRuns(own.value, cell.value))
          put(result, std::max(begin, ownBegin), {std::min(cell.end, own.end), *run, 0});
  for (const Contents *side : {&first, &second})
    for (const auto &[begin, cell] : side->cells) {
      const auto &[ownBegin, own] = *cellsWithin(first, begin, cell.end).begin();
      const unsigned width = terms.widthOf(cell.value);
      const bool isDone =
          side == &second && !own.origin && ownBegin == begin && terms.widthOf(own.value) == width;
      if (cell.origin || isDone)
        continue;
      const Term a = read(first, begin, width);
      if (const Term b = read(second, begin, width); a != b)
        if (const auto value = mergeScalars(a, b, begin))
          put(result, begin, {cell.end, *value});
    }
  if (result.exposure != first.exposure || result.exposure != second.exposure)
    loseCells(result, -FarOffset, FarOffset, result.exposure);
  return result;
}

void Memory::join(const State &other) {
  if (!other.isReachable)
    return;
  if (!state.isReachable) {
    state = other;
    return;
  }
  const State own = state;
  const Term isOwn = state.path.join(terms, world.steps, other.path, openLoops);
  state.hasRunUnknownCode |= other.hasRunUnknownCode;
  const auto mergeRuns = [&](Term a, Term b) {
    return either(terms, a, b, ir::Loss::Cause::Complexity);
  };
  for (const auto [epoch, theirs] : llvm::zip(state.epochs, other.epochs))
    if (epoch != theirs)
      epoch = mergeRuns(epoch, theirs);

  const auto mergeScalars = [&](Term a, Term b, int64_t /*offset*/) {
    if (countTargets(terms, a) + countTargets(terms, b) <= MaxTargets)
      return terms.select(isOwn, a, b);
    lose(a);
    lose(b);
    return terms.lost(terms.widthOf(a), ir::Loss::Cause::Complexity);
  };
  for (const RegionId id : own.regions.differencesFrom(other.regions)) {
    const bool isOwnOnly = !other.regions.lookup(id);
    if (regions[id].isDead)
      state.regions.erase(id);
    else if (mayBeAbsent(regions[id]) && (isOwnOnly || !own.regions.lookup(id)))
      setContents(id, *contentsIn(isOwnOnly ? own : other, id));
    else
      setContents(id, merge(*contentsIn(own, id), *contentsIn(other, id), mergeRuns, mergeScalars));
  }
  exposeLost();
}

bool Memory::widen(const State &next, Widening &widening) {
  if (!next.isReachable)
    return false;
  // The head holds nothing else that arose in the loop. What is newer comes from a read across
  // its cells.
  Term newer = terms.mark();
  const auto isGeneral = [&](Term term) {
    return terms.is(term, Opcode::Havoc) && terms.about(term).whole >= widening.firstTerm &&
           terms.about(term).whole < newer;
  };
  bool hasChanged = next.hasRunUnknownCode && !std::exchange(state.hasRunUnknownCode, true);
  const auto mergeRuns = [&](Term a, Term b) -> std::optional<Term> {
    if (isGeneral(a))
      return std::nullopt;
    hasChanged = true;
    return either(terms, a, b, ir::Loss::Cause::Loop);
  };
  for (const auto [epoch, theirs] : llvm::zip(state.epochs, next.epochs))
    if (epoch != theirs)
      epoch = mergeRuns(epoch, theirs).value_or(epoch);
  newer = terms.mark();

  // Pointers are followed through `next`, which has the regions that the loop created.
  Memory after(world, next);
  const auto generalise = [&](RegionId region, Term a, Term b, int64_t at) -> std::optional<Term> {
    const Term address = terms.offset(terms.address(region), at);
    if (widening.solved.contains(address))
      return std::nullopt;
    const auto [base, bytes] = terms.splitPointer(a);
    const bool staysInRegion = terms[a].holdsAddress && terms.splitPointer(b).first == base;
    if (!staysInRegion) {
      after.lose(a);
      after.lose(b);
    }
    if (isGeneral(staysInRegion ? bytes : a))
      return std::nullopt;
    hasChanged = true;
    Term value = terms.lost(terms.widthOf(a), ir::Loss::Cause::Loop);
    if (terms.is(b, Opcode::Havoc) && terms.about(b).origin == Unknown::Origin::Lost)
      terms.about(value).site = terms.about(b).site;
    terms.about(value).isOfLoop = true;
    terms.about(value).name = regions[region].name;
    if (staysInRegion)
      value = terms.binary(Opcode::Offset, base, value);
    widening.variables.push_back({address, value});
    return value;
  };
  const auto isCarried = [&](RegionId id) {
    return !regions[id].isDead && (id < widening.firstRegion || !mayBeAbsent(regions[id]));
  };
  for (const RegionId id : state.regions.differencesFrom(next.regions))
    if (isCarried(id) && regions[id].kind != Region::Kind::Foreign) {
      const std::shared_ptr<Contents> before = contentsIn(state, id);
      Contents merged =
          merge(*before, *contentsIn(next, id), mergeRuns, std::bind_front(generalise, id));
      hasChanged |= merged.exposure != before->exposure;
      merged.isFrozen = before->isFrozen;
      setContents(id, std::move(merged));
    }
  llvm::append_range(after.lost, lost);
  exposeLost();
  after.exposeLost();
  llvm::append_range(exposedFunctions, after.exposedFunctions);
  for (const RegionId id : after.state.regions.differencesFrom(next.regions))
    if (const Exposure exposure = contentsIn(after.state, id)->exposure;
        isCarried(id) && contentsIn(state, id)->exposure < exposure) {
      hasChanged = true;
      escape(terms.address(id), exposure);
    }
  return hasChanged;
}

} // namespace gpuproof::host
