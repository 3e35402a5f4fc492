// That no index overflows at the sizes which are stated, and within which open sizes none does.
#include "verify/needs/Assessment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Interval;
using smt::Term;
using smt::Terms;
namespace tag = prover::tag;

constexpr size_t MaxLimitsInWords = 4;
/// A loop's counter may end so far past a buffer.
constexpr Integer MaxSlack = smt::twoTo(48);
/// What memory may hold without being large.
constexpr Interval ModestData{0, 64};
/// Each use of a counter that is not solved raises a suspicion, and the first few stand for the
/// rest.
constexpr size_t MostExhaustiveReplays = 3;

/// The `n` of the 2^n that the type stays below.
unsigned bitsOf(Interval type) { return smt::bitLength(type.high); }

class OverflowAssessor {
public:
  explicit OverflowAssessor(Assessor &assessor)
      : assessor(assessor), kernel(assessor.kernel), bounds(assessor.bounds),
        inputs(assessor.inputs) {
    // The arithmetic of preconditions, and the host's, is not the kernel's.
    for (const ir::Instruction &each : kernel.values)
      if (llvm::is_contained({ir::Opcode::Require, ir::Opcode::Extent, ir::Opcode::Halo},
                             each.opcode) &&
          each.location != kernel.location)
        directives.insert(lineOf(each.location));
  }

  std::vector<ir::LocationId> findWrapping() {
    std::vector<ir::LocationId> wrapping;
    forEachAssumption([&](const prover::Event &event, const prover::ExactValue &exact) {
      const ir::LocationId location = kernel[event.instruction].location;
      if (llvm::is_contained(wrapping, location))
        return;
      const std::optional<Suspicion> suspicion = suspect(event, exact);
      if (suspicion && suspicion->candidate.answer.isSatisfied() &&
          !assessor.approximationOf(*suspicion))
        wrapping.push_back(location);
    });
    return wrapping;
  }

  void run() {
    forEachAssumption([&](const prover::Event &event, const prover::ExactValue &exact) {
      addLimits(event, exact);
    });
    for (const prover::Event &event : assessor.trace.events)
      if (const auto *exact = event.as<prover::ExactValue>(); exact != nullptr && isKernels(event))
        check(event, *exact);
    listNeeds();
    listUnsignedArguments();
  }

private:
  struct SizeLimit {
    /// Null if it cannot be put into words.
    Term largest;
    unsigned bits;
    std::vector<Position> positions;
  };

  Position lineOf(ir::LocationId location) const {
    const Position &position = kernel.locations[location].position;
    return {position.file, position.line};
  }

  bool isKernels(const prover::Event &event) const {
    const ir::LocationId location = kernel[event.instruction].location;
    return location != kernel.location && !directives.contains(lineOf(location));
  }

  /// The largest magnitudes that the value may have beyond its type. Empty if it fits, and with a
  /// null term for a side that has no bound.
  const Terms &excessesOf(const prover::Event &event, const prover::ExactValue &exact) {
    const auto [entry, isNew] =
        assessor.excesses.try_emplace({exact.value, event.guard, exact.type.high});
    Terms &found = entry->second;
    if (!isNew)
      return found;
    assessor.builder.solver.checkDeadline();
    const auto fits = [&](Term term) {
      const Term known = assessor.factsAt(event.guard);
      return bounds.known(known).isContradictory() ||
             bounds.known(known).rangeOf(term).high <= exact.type.high;
    };
    // An unsigned index below 0 is looked for as one before a buffer's start is.
    for (const Term side : {exact.value, -exact.value - 1}) {
      if ((side != exact.value && exact.type.low == 0) ||
          (side == exact.value ? fits(side)
                               : assessor.withSigns(side, event.guard, [&] { return fits(side); })))
        continue;
      const Term largest = assessor.upperBound(side, event.guard);
      if (!largest ||
          !(fits(largest) || bounds.isAtMost(largest, assessor.pool.constant(exact.type.high),
                                             assessor.factsAt(event.guard))))
        found.push_back(largest);
    }
    return found;
  }

  /// An overflow that needs no open size to be large, unless `--large-inputs` promises to take
  /// such.
  std::optional<Suspicion> suspect(const prover::Event &event, const prover::ExactValue &exact) {
    const Terms &largest = excessesOf(event, exact);
    if (largest.empty())
      return std::nullopt;
    const bool isBounded = !llvm::is_contained(largest, Term());
    // A grid may be as large as it likes if a guard bounds the index by what is stated.
    Terms bounding = largest;
    llvm::copy_if(conjunctsOf(event.guard), std::back_inserter(bounding),
                  [&](Term test) { return inputs.isClosed(test); });
    llvm::copy_if(inputs.inputsOf(exact.value), std::back_inserter(bounding),
                  [&](Term input) { return inputs.isArgument(input); });
    const Terms sizes = isBounded ? inputs.inputsOf(bounding) : inputs.all();
    const bool isLarge = assessor.query.checks.largeInputs && bitsOf(exact.type) <= 32;
    Term ordinary = isLarge ? inputs.areLarge(sizes) : inputs.areModest(sizes);
    // Data is open.
    smt::Subterms(tag::Data).visit(exact.value, [&](Term part) {
      if (part.is(smt::Kind::Apply))
        ordinary = ordinary & within(part, ModestData);
    });
    // So is the length of a loop that nothing in sight bounds.
    for (const prover::RolledLoop *loop = event.loop; !isBounded && loop != nullptr;
         loop = loop->parent)
      ordinary = ordinary & within(loop->iteration, ModestData);
    const Term known = assessor.factsAt(ordinary);
    if (isBounded && llvm::all_of(largest, [&](Term each) {
          return bounds.known(known).rangeOf(each).high <= exact.type.high;
        }))
      return std::nullopt;
    const Interval allowed{exact.type.low == 0 ? -smt::Infinity : exact.type.low, exact.type.high};
    return assessor.suspect(ir::Check::Overflow, event,
                            known & negate(within(exact.value, allowed)));
  }

  void forEachAssumption(
      llvm::function_ref<void(const prover::Event &, const prover::ExactValue &)> visit) const {
    for (const prover::AssumedFit &fit : assessor.trace.assumedNotToWrap) {
      const prover::Event event{fit.instruction, fit.guard, fit.loop, fit.sequence, 0, fit.exact};
      if (isKernels(event))
        visit(event, fit.exact);
    }
  }

  void check(const prover::Event &event, const prover::ExactValue &exact) {
    if (!exact.value)
      return addLimit({{}, bitsOf(exact.type), {kernel.positionOf(event.instruction)}},
                      event.guard);
    if (exact.type.low == 0 && !assessor.checkNotNegative(exact.value, event, ir::Check::Overflow))
      addLimit({{}, bitsOf(exact.type), {kernel.positionOf(event.instruction)}}, event.guard);
    const std::optional<Suspicion> suspicion =
        assessor.hasFault(ir::Check::Overflow) ? std::nullopt : suspect(event, exact);
    if (suspicion && assessor.isAllowed(*suspicion))
      return;
    // A value that is not followed may be anything, so that only a run can tell.
    if (suspicion && !replayed.contains(kernel[event.instruction].location)) {
      replayed.insert(kernel[event.instruction].location);
      const bool isFromData = assessor.isFromData(exact.value, event);
      const bool isApproximate = (isFromData && exact.value.has(tag::Unsolved)) ||
                                 assessor.approximationOf(*suspicion).has_value();
      // Whether modest sizes keep within the limit is then for the caller to see, who reads it.
      const bool isLeftToNeed = !suspicion->candidate.answer.isSatisfied() &&
                                !assessor.query.checks.largeInputs &&
                                llvm::any_of(inputs.inputsOf(exact.value), [&](Term input) {
                                  return inputs.isArgument(input) && inputs.isOpen(input);
                                });
      const WitnessBudget budget = isApproximate && replayed.size() > MostExhaustiveReplays
                                       ? WitnessBudget::Quick
                                       : WitnessBudget::Exhaustive;
      if ((!isApproximate || !isFromData) && !isLeftToNeed)
        if (Finding finding = assessor.replay(*suspicion, budget);
            finding.severity == Severity::Error ||
            (!isApproximate && !isFromData &&
             !llvm::is_contained(excessesOf(event, exact), Term())))
          return assessor.report(std::move(finding));
    }
    addLimits(event, exact);
  }

  void addLimits(const prover::Event &event, const prover::ExactValue &exact) {
    const unsigned bits = bitsOf(exact.type);
    for (Term largest : excessesOf(event, exact)) {
      // No buffer has 2^62 bytes.
      if (largest && bits > 32 && llvm::any_of(assessor.extents, [&](Term bytes) {
            return bounds.isAtMost(largest, bytes + MaxSlack, assessor.factsAt(event.guard));
          }))
        continue;
      // `n * m < 2^31` reads better than `n * m - 1 < 2^31`, and a 64-bit limit is never near.
      if (largest)
        largest = largest - std::min<Integer>(smt::Polynomial(largest).constant, 0);
      // A limit that no caller can meet says that the arithmetic is not reached.
      const bool isInWords =
          largest && bits <= 32 &&
          !bounds.known(assessor.factsAt(atMost(largest, exact.type.high))).isContradictory();
      if (isInWords || (largest && bits > 32) ||
          !assessor.builder.refutesAt(event,
                                      assessor.factsAt(negate(within(exact.value, exact.type)))))
        addLimit({isInWords ? largest : Term(), bits, {kernel.positionOf(event.instruction)}},
                 event.guard);
    }
  }

  void addLimit(SizeLimit added, Term guard) {
    const auto covers = [&](const SizeLimit &stronger, const SizeLimit &weaker, Term where) {
      if (!stronger.largest || !weaker.largest)
        return !stronger.largest && !weaker.largest &&
               llvm::alignTo(stronger.bits, 8) == llvm::alignTo(weaker.bits, 8);
      return stronger.bits <= weaker.bits &&
             bounds.isAtMost(weaker.largest, stronger.largest, assessor.factsAt(where));
    };
    for (auto &[limit, where] : limits)
      if (covers(limit, added, guard)) {
        llvm::append_range(limit.positions, added.positions);
        where = commonPartOf(where, guard);
        return;
      }
    llvm::erase_if(limits, [&](const auto &entry) {
      const bool isCovered = covers(added, entry.first, entry.second);
      if (isCovered) {
        guard = commonPartOf(guard, entry.second);
        llvm::append_range(added.positions, entry.first.positions);
      }
      return isCovered;
    });
    limits.emplace_back(std::move(added), guard);
  }

  void listNeeds() {
    if (limits.size() > MaxLimitsInWords)
      for (auto &[limit, guard] : std::exchange(limits, {}))
        addLimit({{}, limit.bits, limit.positions}, guard);
    for (const SizeLimit &limit : llvm::make_first_range(limits)) {
      Need need{IndexLimit{limit.largest ? inputs.spell(limit.largest) : "", limit.bits,
                           limit.positions}};
      if (limit.largest && inputs.isVisibleInKernel(limit.largest))
        need.directive = "requires " + inputs.spellBound(limit.largest, smt::twoTo(limit.bits));
      assessor.result.needs.push_back(std::move(need));
    }
  }

  /// `query::markUnsignedIndices` takes them to fit the signed type of their width.
  void listUnsignedArguments() {
    std::map<unsigned, std::vector<std::string>> byBits;
    for (const ir::Instruction &each : kernel.values) {
      if (!each.has<ir::Precondition>() ||
          each.as<ir::Precondition>().origin != ir::Origin::Default)
        continue;
      // The sign of a size of the grid is a need of its own.
      const ir::Instruction &test = kernel[each.operands[0]];
      if (test.operands.empty() || !kernel[test.operands[0]].has<ir::ParameterId>())
        continue;
      const auto id = kernel[test.operands[0]].as<ir::ParameterId>();
      const Term argument = assessor.trace.launch.arguments[id];
      const unsigned bits = kernel.parameters[id].width - 1;
      const bool isImplied =
          argument->range.high < smt::twoTo(bits) - 1 ||
          llvm::any_of(
              limits,
              [&](const auto &entry) {
                const auto &[limit, guard] = entry;
                return limit.largest
                           ? limit.bits <= bits &&
                                 bounds.isAtMost(argument, limit.largest,
                                                 assessor.factsAt(assessor.pool.truth(true)))
                           : bits > 32 && limit.bits > 32;
              });
      if (!isImplied)
        byBits[bits].push_back(kernel.parameters[id].name);
    }
    for (auto &[bits, names] : byBits) {
      llvm::sort(names);
      const std::string bound = " <= " + smt::toString(smt::twoTo(bits) - 1);
      assessor.result.needs.push_back(
          {IndexLimit{names.size() == 1 ? names.front() : "max(" + llvm::join(names, ", ") + ")",
                      bits,
                      {}},
           ("requires " + llvm::join(names, bound + " && ")).append(bound)});
    }
  }

  Assessor &assessor;
  const ir::Kernel &kernel;
  SymbolicBounds &bounds;
  CallerInputs &inputs;
  std::set<Position> directives;
  std::set<ir::LocationId> replayed;
  /// Each with what holds wherever the arithmetic that it stands for is done.
  std::vector<std::pair<SizeLimit, Term>> limits;
};

} // namespace

std::vector<ir::LocationId> findWrapping(Assessor &assessor) {
  return OverflowAssessor(assessor).findWrapping();
}

void assessOverflow(Assessor &assessor) { OverflowAssessor(assessor).run(); }

} // namespace gpuproof::verify
