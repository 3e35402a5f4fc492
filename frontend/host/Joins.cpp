// Brings states together where paths meet and where loops come round.
#include "frontend/host/Memory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::frontend::host {
namespace {

constexpr size_t MaxTargets = 8;

/// Whether the region has contents even in a state that does not list it.
bool isAlwaysThere(const Region &region) {
  return !region.isConstant &&
         (region.kind == Region::Kind::Global || region.kind == Region::Kind::Foreign);
}

llvm::SetVector<RegionId> regionsOfEither(const State &a, const State &b) {
  llvm::SetVector<RegionId> ids;
  for (const State *state : {&a, &b})
    for (const auto &[id, contents] : state->regions)
      if (a.regions.lookup(id) != b.regions.lookup(id))
        ids.insert(id);
  return ids;
}

/// The number of pointers among which `pointer` chooses.
size_t countTargets(const Terms &terms, Term pointer) {
  const Node &node = terms[pointer];
  if (!node.holdsAddress || node.opcode == Opcode::Address)
    return 1;
  if (node.opcode == Opcode::Offset)
    return countTargets(terms, node.operands[0]);
  return countTargets(terms, node.operands[1]) + countTargets(terms, node.operands[2]);
}

} // namespace

/// Returns a condition that holds on the present paths and on none of the others.
Term Memory::joinGuards(const std::vector<Term> &other) {
  std::vector<Term> &guard = state.guard;
  const auto [ownStart, otherStart] = std::ranges::mismatch(guard, other);
  const std::vector<Term> own(ownStart, guard.end());
  const std::vector<Term> others(otherStart, other.end());
  guard.erase(ownStart, guard.end());
  const Term ownPaths = terms.all(own);
  const Term otherPaths = terms.all(others);
  assume(terms.binary(Opcode::Or, ownPaths, otherPaths));
  for (const Term condition : own)
    if (llvm::is_contained(others, terms.negation(condition)))
      return condition;
  if (own.empty() || others.empty())
    return terms.unknown(1);
  return terms[ownPaths].size <= terms[otherPaths].size ? ownPaths : terms.negation(otherPaths);
}

void Memory::join(State other) {
  if (!other.isReachable)
    return;
  if (!state.isReachable) {
    state = std::move(other);
    return;
  }
  const Term isOwn = joinGuards(other.guard);
  const auto mergeRuns = [&](Term) { return terms.unknown(64); };
  const auto mergeScalars = [&](Term a, Term b, const Cell &) {
    if (countTargets(terms, a) + countTargets(terms, b) <= MaxTargets)
      return terms.select(isOwn, a, b);
    lose(a);
    lose(b);
    return terms.unknown(terms.widthOf(a));
  };
  for (const RegionId id : regionsOfEither(state, other)) {
    if (isAlwaysThere(regions[id]) || (state.regions.contains(id) && other.regions.contains(id))) {
      Contents both =
          merge(*contentsIn(state, id), *contentsIn(other, id), mergeRuns, mergeScalars);
      state.regions[id] = std::make_shared<Contents>(std::move(both));
    } else {
      // It does not exist on the other paths.
      state.regions.try_emplace(id, other.regions.lookup(id));
    }
  }
  for (const auto filler : {&State::globals, &State::foreign})
    if (state.*filler != other.*filler)
      state.*filler = terms.unknown(64);
  escapeLost();
}

/// What holds of a variable that starts as `first` and goes from `value` to `next` in every round.
std::optional<Term> Memory::invariantOf(Term value, Term first, Term next) {
  const Node &step = terms[next];
  if (step.operands.size() != 2 || step.operands[0] != value)
    return std::nullopt;
  const int64_t amount = terms.signedOf(step.operands[1]).value_or(0);
  if (amount <= 0)
    return std::nullopt;
  const auto hasOneBitAtMost = [&](Term term) {
    const Term below = terms.binary(Opcode::Sub, term, terms.constantLike(term, 1));
    return terms.equal(terms.binary(Opcode::And, term, below), terms.constantLike(term, 0));
  };
  const auto implies = [&](Term a, Term b) {
    return terms.binary(Opcode::Or, terms.negation(a), b);
  };
  const Term keepsOneBit = implies(hasOneBitAtMost(first), hasOneBitAtMost(value));
  const Term isNatural = terms.atMost(terms.constantLike(first, 0), first, true);
  const Term shrinks = terms.atMost(value, first, false);
  // Halving an even number makes no power of two of what was none.
  const auto isKnownZero = [&](Opcode opcode, uint64_t operand) {
    const Term rest = terms.binary(opcode, value, terms.constantLike(value, operand));
    return llvm::is_contained(state.guard, terms.equal(rest, terms.constantLike(value, 0)));
  };
  if (((step.opcode == Opcode::LShr && amount == 1) ||
       (step.opcode == Opcode::UDiv && amount == 2)) &&
      (isKnownZero(Opcode::And, 1) || isKnownZero(Opcode::URem, 2)))
    return terms.all({keepsOneBit, implies(hasOneBitAtMost(value), hasOneBitAtMost(first))});
  switch (step.opcode) {
  case Opcode::Add:
    return step.payload == NoSignedWrap ? std::optional(terms.atMost(first, value, true))
                                        : std::nullopt;
  case Opcode::Sub:
    return step.payload == NoSignedWrap ? std::optional(terms.atMost(value, first, true))
                                        : std::nullopt;
  case Opcode::Mul:
    return llvm::isPowerOf2_64(amount) ? std::optional(keepsOneBit) : std::nullopt;
  case Opcode::Shl:
    return keepsOneBit;
  case Opcode::UDiv:
    return llvm::isPowerOf2_64(amount) ? terms.all({shrinks, keepsOneBit}) : shrinks;
  case Opcode::LShr:
    return terms.all({shrinks, keepsOneBit});
  case Opcode::SDiv:
    return implies(isNatural,
                   llvm::isPowerOf2_64(amount) ? terms.all({shrinks, keepsOneBit}) : shrinks);
  case Opcode::AShr:
    return implies(isNatural, terms.all({shrinks, keepsOneBit}));
  default:
    return std::nullopt;
  }
}

bool Memory::widen(State &head, LoopUnknowns &unknowns) {
  for (const auto &entry : unknowns)
    terms.about(entry.first).invariant.reset();
  if (!state.isReachable)
    return false;
  bool hasChanged = false;
  const auto generalise = [&](Term first) {
    hasChanged = true;
    const Term general = terms.unknown(terms.widthOf(first));
    unknowns.insert({general, first});
    return general;
  };
  const auto mergeRuns = [&](Term run) {
    return unknowns.contains(run) ? std::nullopt : std::optional(generalise(run));
  };
  std::vector<Term> forgotten;
  const auto mergeScalars = [&](Term a, Term b, const Cell &cell) -> std::optional<Term> {
    forgotten.insert(forgotten.end(), {a, b});
    if (unknowns.contains(a)) {
      terms.about(a).invariant = invariantOf(a, unknowns[a], b);
      terms.about(a).premises = head.guard;
    }
    if (unknowns.contains(a) || (cell.origin && unknowns.contains(cell.value)))
      return std::nullopt;
    return generalise(a);
  };
  for (const auto filler : {&State::globals, &State::foreign})
    if (head.*filler != state.*filler)
      head.*filler = mergeRuns(head.*filler).value_or(head.*filler);
  for (const RegionId id : regionsOfEither(head, state)) {
    const Region &region = regions[id];
    // What the loop itself creates is reached in the next round only through unknown pointers.
    if (!head.regions.contains(id) &&
        (!isAlwaysThere(region) || region.kind == Region::Kind::Foreign ||
         unknowns.contains(head.globals)))
      continue;
    const auto before = contentsIn(head, id);
    head.regions[id] =
        std::make_shared<Contents>(merge(*before, *contentsIn(state, id), mergeRuns, mergeScalars));
    hasChanged |= head.regions[id]->hasEscaped != before->hasEscaped;
  }

  // Pointers are followed through the present state, which has the regions that the loop created.
  for (const Term value : forgotten)
    lose(value);
  escapeLost();
  std::swap(head, state);
  for (const auto &[id, contents] : head.regions)
    if (contents->hasEscaped && state.regions.contains(id) && !state.regions[id]->hasEscaped) {
      hasChanged = true;
      escape(terms.address(id));
    }
  std::swap(head, state);
  return hasChanged;
}

} // namespace gpuproof::frontend::host
