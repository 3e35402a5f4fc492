#include "verify/conditions/ConditionSearch.h"

#include "verify/conditions/CandidateLaunches.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace gpuproof::verify {
namespace {

using Relation = Condition::Relation;
using Effort = smt::Solver::Effort;

/// Of the settings that fail at first sight, so many get the more precise attempts too.
constexpr size_t MaxRefinedSettings = 5;
constexpr size_t MaxEasyBounds = 2;
constexpr int64_t LeastEasyBound = 1 << 15;
// In the units of `Statistics::work`.
constexpr size_t WorkOnWeakening = 2000;
constexpr size_t WorkOnSweep = 2500;
constexpr size_t WorkOnDoubts = 1500;
constexpr size_t WorkOnFault = 8000;

/// Few bounds, which leave room for every ordinary size.
bool areEasyToMeet(const Conditions &bounds) {
  return !bounds.empty() && bounds.size() <= MaxEasyBounds &&
         llvm::none_of(bounds, [](const Condition &condition) {
           return condition.relation == Relation::AtMost &&
                  condition.bound.front().coefficient < LeastEasyBound;
         });
}

class Search {
public:
  Search(const Task &task, const Decision &decision)
      : task(task), witnesses(decision.witnesses), isReplayed(!witnesses.empty()),
        solver(task.environment), candidates(task), proposed(candidates.proposed),
        openAxes(candidates.openAxes) {}

  /// Tries each setting for a quick proof, the most general first.
  std::optional<Explanation> sweep() {
    const std::vector<CandidateLaunch> settings = candidates.settings();
    effortNeeded = Effort::Minimal;
    for (auto [attempts, count] :
         {std::pair(1U, settings.size()), {UINT_MAX, MaxRefinedSettings}}) {
      const size_t end = work() + WorkOnSweep;
      attemptsNeeded = attempts;
      for (const CandidateLaunch &setting : llvm::ArrayRef(settings).take_front(count)) {
        if (work() > end)
          break;
        if (isFaultIn(setting))
          continue;
        const auto [decision, arguments] = tryOut(setting, Goal::Proof);
        if (decision.verdict == Verdict::Proved && !decision.isContradictory)
          if (std::optional<Explanation> weakest = weaken(setting.shape, arguments, decision))
            return weakest;
      }
    }
    return std::nullopt;
  }

  Explanation run(Verdict verdict) {
    Explanation best{verdict};
    const size_t start = work();
    bool hasShape = false;
    for (const CandidateLaunch &setting : candidates.settings()) {
      // A fault that a condition might have explained must not pass for a bug.
      if (work() - start > (best.verdict == Verdict::Bug ? WorkOnFault : WorkOnDoubts)) {
        best.verdict = Verdict::Unknown;
        break;
      }
      const std::optional<Explanation> explanation = explain(setting);
      if (!explanation)
        continue;
      if (explanation->verdict == Verdict::Conditional)
        return *explanation;
      // A fault at the likeliest shape is the one to show, unless some shape leaves it in doubt.
      if ((!setting.shape && !setting.hasSubGroupRows) ||
          (best.verdict == Verdict::Bug && (explanation->verdict == Verdict::Unknown || !hasShape)))
        best = *explanation;
      hasShape |= setting.shape.has_value();
    }
    return best;
  }

  std::vector<interpreter::Scenario> takeWitnesses() { return std::move(witnesses); }

private:
  size_t work() const { return task.environment.statistics.work(); }

  Decision attempt(const Conditions &conditions, Goal goal, bool ignoresWrapping) const {
    solver.checkDeadline();
    ir::Kernel kernel = withConditions(task.kernel, conditions);
    return decide({kernel, task.domain, task.options, task.environment, goal, ignoresWrapping,
                   attemptsNeeded, effortNeeded});
  }
  /// The proof that is kept is the last, which is that of the conditions as they are reported.
  bool proves(const Conditions &conditions) {
    if (work() > lastWork)
      return false;
    Decision decision = attempt(conditions, Goal::Proof, /*ignoresWrapping=*/false);
    const bool isProved = decision.verdict == Verdict::Proved;
    if (isProved)
      lastProof = std::move(decision);
    return isProved;
  }

  /// Whether the fault that is to be explained shows in such a block, with sensible arguments.
  bool isFaultIn(const CandidateLaunch &setting) const {
    return isReplayed && areMet(task.kernel,
                                candidates.blockOf(setting) + candidates.argumentsOf(setting) +
                                    proposed.bounds + proposed.noWrap,
                                witnesses.front());
  }

  /// The decision in this setting with sensible arguments, and the conditions on those. Bounds on
  /// sizes would also hide a fault that merely needs a large size, so they come in only once the
  /// kernel is proved as if nothing wrapped.
  std::pair<Decision, Conditions> tryOut(const CandidateLaunch &setting, Goal goal) const {
    auto under = [&](const Conditions &againstWrapping, bool ignoresWrapping) {
      const Conditions arguments = candidates.argumentsOf(setting) + againstWrapping;
      return std::pair(attempt(candidates.blockOf(setting) + arguments, goal, ignoresWrapping),
                       arguments);
    };
    auto isProof = [](const Decision &decision) {
      return decision.verdict == Verdict::Proved && !decision.isContradictory;
    };
    const bool mayWrap = !proposed.bounds.empty() || !proposed.noWrap.empty();
    // The interpreter cannot ignore wrapping, but `nowrap` makes it reject a run that overflows.
    auto outcome = under(goal == Goal::Proof ? Conditions() : proposed.noWrap, mayWrap);
    if (!mayWrap || !isProof(outcome.first))
      return outcome;
    const bool boundsComeFirst = proposed.noWrap.empty() || areEasyToMeet(proposed.bounds);
    if (boundsComeFirst)
      if (outcome = under(proposed.bounds, false);
          isProof(outcome.first) || proposed.noWrap.empty())
        return outcome;
    // `nowrap` also covers hashes and arithmetic on data, which overflow at any size.
    const Conditions modest = candidates.argumentsOf(setting) + proposed.modest;
    if (Decision fault = attempt(candidates.blockOf(setting) + modest, Goal::Verdict, false);
        fault.verdict == Verdict::Bug)
      return {std::move(fault), modest};
    outcome = under(proposed.noWrap, false);
    if (!isProof(outcome.first) && !boundsComeFirst && !proposed.bounds.empty())
      if (auto bounded = under(proposed.bounds, false); isProof(bounded.first))
        return bounded;
    return outcome;
  }

  /// Empty if the conditions do not count.
  std::optional<Explanation> explain(const CandidateLaunch &setting) {
    const Conditions block = candidates.blockOf(setting);
    if (isFaultIn(setting))
      return Explanation{
          Verdict::Bug, {}, block + candidates.argumentsOf(setting) + proposed.noWrap};
    attemptsNeeded = UINT_MAX;
    const auto [decision, arguments] = tryOut(setting, Goal::Verdict);
    llvm::append_range(witnesses, decision.witnesses);
    if (decision.isContradictory)
      return std::nullopt;
    if (decision.verdict == Verdict::Proved)
      return weaken(setting.shape, arguments, decision);
    bool counts =
        decision.verdict == Verdict::Bug || candidates.keepsEveryAccess(block + arguments);
    return counts ? std::optional(Explanation{decision.verdict, {}, block + arguments})
                  : std::nullopt;
  }

  /// Makes a proof as general as it can be with no more precision than it needed.
  std::optional<Explanation> weaken(std::optional<BlockShape> shape, Conditions arguments,
                                    const Decision &proof) {
    attemptsNeeded = proof.attempts;
    lastProof = proof;
    lastWork = work() + WorkOnWeakening;
    const Conditions block = shape ? candidates.exactly(*shape) : Conditions();
    Conditions widened = block;
    bool isKept = candidates.keepsEveryAccess(block + arguments);
    // What is proved stands even if there is no time to weaken it.
    try {
      dropNeedless(block, arguments);
      if (shape)
        widened = generalise(*shape, arguments);
      isKept = isKept || candidates.keepsEveryAccess(widened + arguments);
    } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
    }
    Conditions conditions = widened + arguments;
    if (conditions.empty() || !isKept)
      return std::nullopt;
    // `block=` would also set the axes that the host code fixes.
    const bool fixesBlock =
        widened == block && llvm::all_of(llvm::seq<size_t>(3), [&](size_t axis) {
          return llvm::is_contained(openAxes, axis) || task.domain.blockSize[axis].high == 1;
        });
    return Explanation{Verdict::Conditional, toDirectives(task.kernel, conditions, fixesBlock),
                       conditions, lastProof.usedAssumptions, lastProof.findings};
  }

  void dropNeedless(const Conditions &block, Conditions &arguments) {
    auto drop = [&](auto &&isDropped) {
      Conditions fewer = arguments;
      llvm::erase_if(fewer, isDropped);
      if (fewer.size() < arguments.size() && proves(block + fewer))
        arguments = fewer;
    };
    // Guards and the other conditions mostly imply that sizes are positive.
    drop([](const Condition &condition) { return condition.bound == std::vector<Addend>{{1}}; });
    for (const Condition &condition : llvm::to_vector(llvm::reverse(arguments)))
      drop([&](const Condition &other) { return other == condition; });
  }

  /// Widens each axis in turn from a shape that is proved.
  Conditions generalise(const BlockShape &shape, const Conditions &arguments) {
    llvm::SmallVector<Conditions, 3> perAxis;
    for (size_t axis : openAxes)
      perAxis.push_back({onBlock(axis, Relation::Equal, shape[axis])});
    auto joined = [&] {
      Conditions all;
      for (const Conditions &own : perAxis)
        llvm::append_range(all, own);
      return all;
    };
    for (auto [axis, own] : llvm::zip(openAxes, perAxis)) {
      auto adopt = [&, &current = own](const Conditions &wider) {
        Conditions before = std::exchange(current, wider);
        if (proves(joined() + arguments))
          return true;
        current = before;
        return false;
      };
      widen(axis, shape[axis], adopt);
    }

    return joined();
  }

  /// Offers `adopt` families of sizes that hold `size`, the widest first, then pushes the bound
  /// out.
  void widen(size_t axis, int64_t size, llvm::function_ref<bool(const Conditions &)> adopt) const {
    std::vector<Conditions> families{{}};
    if (size % WarpSize == 0)
      families.push_back({onBlock(axis, Relation::MultipleOf, WarpSize)});
    if (smt::isPowerOfTwo(size))
      families.push_back({onBlock(axis, Relation::PowerOfTwo)});
    if (llvm::any_of(families, adopt))
      return;
    for (const Conditions &family : families) {
      for (Relation relation : {Relation::AtMost, Relation::AtLeast}) {
        auto boundedBy = [&](int64_t bound) {
          return family + Conditions{onBlock(axis, relation, bound)};
        };
        bool isUpper = relation == Relation::AtMost;
        auto beyond = static_cast<int64_t>(isUpper ? task.domain.blockSize[axis].high : 1);
        // A family that the bound leaves one member of is better said as that value.
        int64_t nearest =
            family.empty() || family[0].relation == Relation::PowerOfTwo ? 1 : WarpSize;
        if (size == beyond || size == (isUpper ? nearest : task.domain.blockSize[axis].high) ||
            !adopt(boundedBy(size)))
          continue;
        std::vector<int64_t> farther;
        for (int64_t each = size; each != beyond;)
          if (each += isUpper ? 1 : -1; family.empty() || isMember(family[0], each))
            farther.push_back(each);
        // The size that was guessed is often the limit, so its neighbour goes first.
        for (size_t good = 0, bad = farther.size(), trial = 0; good < bad; trial = (good + bad) / 2)
          if (adopt(boundedBy(farther[trial])))
            good = trial + 1;
          else
            bad = trial;
        return;
      }
    }
  }

  static bool isMember(const Condition &family, int64_t size) {
    return family.relation == Relation::PowerOfTwo ? smt::isPowerOfTwo(size) : size % WarpSize == 0;
  }

  const Task &task;
  /// That of the fault which is to be explained, if it was replayed, and then those of the search.
  std::vector<interpreter::Scenario> witnesses;
  bool isReplayed;
  smt::Solver solver;
  CandidateLaunches candidates;
  const ArgumentConditions &proposed;
  const std::vector<size_t> &openAxes;
  Decision lastProof;
  size_t lastWork = 0;
  unsigned attemptsNeeded = UINT_MAX;
  Effort effortNeeded = Effort::Normal;
};

} // namespace

std::optional<Explanation> sweepForConditions(const Task &task, const Decision &decision) {
  try {
    return Search(task, decision).sweep();
  } catch (const smt::LimitReached &) {
    return std::nullopt;
  }
}

Explanation searchForConditions(const Task &task, const Decision &decision) {
  std::optional<Search> search;
  Explanation explanation{Verdict::Unknown};
  try {
    explanation = search.emplace(task, decision).run(decision.verdict);
  } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
  }
  if (search)
    explanation.witnesses = search->takeWitnesses();
  return explanation;
}

} // namespace gpuproof::verify
