#include "verify/conditions/ConditionSearch.h"

#include "verify/conditions/CandidateLaunches.h"
#include "verify/refinement/Decide.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace gpuproof::verify {
namespace {

using Relation = Condition::Relation;

constexpr size_t MaxEasyBounds = 2;
constexpr int64_t LeastEasyBound = 1 << 15;

/// Few bounds, which leave room for every ordinary size.
bool areEasyToMeet(const Conditions &bounds) {
  return !bounds.empty() && bounds.size() <= MaxEasyBounds &&
         llvm::none_of(bounds, [](const Condition &condition) {
           return condition.relation == Relation::AtMost &&
                  condition.bound.front().coefficient < LeastEasyBound;
         });
}

/// `blockDim.x + 16 * gridDim.x - 16` is `16 * gridDim.x` in a full tile. A lower bound only gets
/// stronger in this way.
std::vector<Addend> atLargestBlock(const std::vector<Addend> &sum, const Conditions &block) {
  std::vector<Addend> rest;
  int64_t constant = 0;
  for (const Addend &addend : sum) {
    const auto limit = llvm::find_if(block, [&](const Condition &size) {
      return addend.coefficient > 0 && addend.factors == std::vector{size.subject} &&
             (size.relation == Relation::AtMost || size.relation == Relation::Equal);
    });
    if (limit != block.end())
      constant += addend.coefficient * *limit->constant();
    else if (addend.factors.empty())
      constant += addend.coefficient;
    else
      rest.push_back(addend);
  }
  return constant == 0 && !rest.empty() ? rest : sum;
}

bool mentionsBlock(const Addend &addend) {
  return llvm::any_of(addend.factors, [](const Quantity &factor) {
    const auto *size = std::get_if<ir::LaunchQuery>(&factor);
    return size != nullptr && size->value == ir::LaunchValue::BlockSize;
  });
}

/// The work that a stage may take, from now on.
class Budget {
public:
  explicit Budget(smt::Environment &environment)
      : environment(environment), start(environment.statistics.work()) {}

  bool isSpentFor(const Stage &stage) const {
    return environment.exceeds(*stage.budget, environment.statistics.work() - start);
  }

private:
  smt::Environment &environment;
  size_t start;
};

Decision decideUnder(const Task &task, const Conditions &conditions, const Stage &stage) {
  smt::Solver(task.environment).checkDeadline();
  return decide(assuming(task, conditions), stage);
}

Explanation asExplanation(const Task &task, const OpenInputs &inputs, const Conditions &conditions,
                          Decision proof) {
  Conditions positiveSizes;
  for (const ir::ParameterId id : task.query.kernel->parameters.ids())
    if (inputs.isOpen(id) &&
        task.query.kernel->parameters[id].kind <= ir::SourceType::Kind::Unsigned)
      positiveSizes.push_back({id, Relation::AtLeast, {{1}}});
  return {.verdict = Verdict::Conditional,
          .conditions = conditions,
          .decision = std::move(proof),
          .directives = toDirectives(task, conditions),
          .positiveSizes = std::move(positiveSizes)};
}

std::optional<Explanation> tryLikelyConditions(const Task &task) {
  if (task.query.likelyConditions.empty())
    return std::nullopt;
  const OpenInputs inputs(task);
  ExcuseTests excuses(task);
  const auto isOnOpenInput = [&](const Condition &condition) {
    if (const auto *argument = std::get_if<ir::ParameterId>(&condition.subject))
      return inputs.isOpen(*argument);
    return condition.relation == Relation::DoesNotWrap ||
           inputs.isIndexBuffer(std::get<ir::ObjectId>(condition.subject));
  };
  for (const Conditions &conditions : task.query.likelyConditions)
    if (llvm::all_of(conditions, isOnOpenInput))
      if (Decision proof = decideUnder(task, conditions, stage::LikelyConditions);
          proof.isProved() && excuses.admit(conditions))
        return asExplanation(task, inputs, conditions, std::move(proof));
  return std::nullopt;
}

/// Makes the conditions of a proof as weak as they can be with no more precision than it took.
class Weakener {
public:
  Weakener(const Task &task, CandidateLaunches &candidates, Decision proof, Effort effort)
      : task(task), candidates(candidates), openAxes(candidates.openAxes),
        weakening(stage::weakening(effort, proof.attempts)), budget(task.environment),
        proof(std::move(proof)) {}

  /// Empty if no condition is left, or if they are an excuse.
  std::optional<Explanation> run(const CandidateLaunch &launch, Conditions arguments) && {
    const Conditions block = candidates.blockOf(launch);
    Conditions widened = block;
    bool isKept = candidates.excuses.admit(block + arguments);
    // What is proved stands even if there is no time to weaken it.
    try {
      dropNeedless(block, arguments);
      lowerStrides(block, arguments);
      if (launch.shape)
        widened = generalise(*launch.shape, launch.hasSubGroupRows, arguments);
      reword(widened, arguments);
      isKept = isKept || candidates.excuses.admit(widened + arguments);
    } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
    }
    const Conditions conditions = widened + arguments;
    if (conditions.empty() || !isKept)
      return std::nullopt;
    return asExplanation(task, candidates.inputs, conditions, std::move(proof));
  }

private:
  bool proves(const Conditions &conditions) {
    if (budget.isSpentFor(weakening))
      return false;
    Decision decision = decideUnder(task, conditions, weakening);
    if (!decision.isProved())
      return false;
    proof = std::move(decision);
    return true;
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

  /// The least strides were read off for any block, where an index such as a lane's may run
  /// further.
  void lowerStrides(const Conditions &block, Conditions &arguments) {
    // A bound in terms of the block is as low as it can be for each.
    const auto isStride = [](const Condition &condition) {
      return condition.relation == Relation::AtLeast && condition.constant() != 1 &&
             std::holds_alternative<ir::ParameterId>(condition.subject) &&
             llvm::none_of(condition.bound, mentionsBlock);
    };
    if (block.empty() || llvm::none_of(arguments, isStride))
      return;
    Conditions known = candidates.proposed.shapes;
    std::erase_if(known, [](const Condition &each) { return each.constant() != 1; });
    llvm::copy_if(arguments, std::back_inserter(known),
                  [](const Condition &each) { return each.isOn(ir::LaunchValue::BlockSize); });
    Conditions lower = arguments;
    for (const Condition &least : proposeStridesUnder(task, block + known))
      for (Condition &condition : lower)
        if (isStride(condition) &&
            std::tie(condition.subject, condition.relation, condition.when, condition.cofactors) ==
                std::tie(least.subject, least.relation, least.when, least.cofactors))
          condition = least;
    if (lower != arguments && proves(block + lower))
      arguments = lower;
  }

  /// Puts each condition as a person would, where that proves as much.
  void reword(const Conditions &block, Conditions &arguments) {
    for (Condition &condition : arguments) {
      if (condition.relation != Relation::AtLeast || !condition.cofactors.empty() ||
          !std::holds_alternative<ir::ParameterId>(condition.subject))
        continue;
      if (const std::optional<Condition> plainer = plainerThan(condition)) {
        const Condition before = std::exchange(condition, *plainer);
        if (!proves(block + arguments))
          condition = before;
      }
      condition.bound = atLargestBlock(condition.bound, block);
    }
  }

  std::optional<Condition> plainerThan(const Condition &bound) const {
    const auto argument = std::get<ir::ParameterId>(bound.subject);
    if (bound.constant() == 1 && task.domain.arguments[argument].low < 0)
      return Condition{argument, Relation::AtLeast, {{0}}};
    // A size that spans all the tiles which the host covers it with is made of whole tiles.
    if (const auto &[tile, factors] = bound.bound.front();
        bound.bound.size() == 1 && tile > 1 && factors.size() == 1)
      if (const auto *size = std::get_if<ir::LaunchQuery>(&factors.front());
          size != nullptr && size->value == ir::LaunchValue::GridSize &&
          isFromCaller(task.query.launch.gridOrigin) && !candidates.inputs.isOpen(*size))
        return Condition{argument, Relation::MultipleOf, {{tile}}, bound.when};
    return std::nullopt;
  }

  /// Widens each axis in turn from a shape that is proved.
  Conditions generalise(const BlockShape &shape, bool hasSubGroupRows,
                        const Conditions &arguments) {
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
      widen(axis, shape[axis], axis == 0 && hasSubGroupRows, adopt);
    }

    return joined();
  }

  /// Offers `adopt` families of sizes that hold `size`, the widest first, then pushes the bound
  /// out.
  void widen(size_t axis, int64_t size, bool isSubGroup,
             llvm::function_ref<bool(const Conditions &)> adopt) const {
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
        const int64_t lanes = axis == 0 ? candidates.cooperatingLanes().value_or(1) : 1;
        const auto canOccur = [&](int64_t each) {
          if (isSubGroup)
            return smt::isPowerOfTwo(each);
          return family.empty() ? each % lanes == 0 : isMember(family[0], each);
        };
        std::vector<int64_t> farther;
        for (int64_t each = size; each != beyond;)
          if (each += isUpper ? 1 : -1; canOccur(each))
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
  CandidateLaunches &candidates;
  const std::vector<size_t> &openAxes;
  const Stage weakening;
  const Budget budget;
  /// The last that succeeded, which is that of the conditions as they are reported.
  Decision proof;
};

class ConditionSearch {
public:
  ConditionSearch(const Task &task, const Decision &decision)
      : task(task), explained(decision), witnesses(decision.witnesses),
        isReplayed(!witnesses.empty()), candidates(task, decision.failures),
        proposed(candidates.proposed) {}

  /// Tries so many candidate launches for a proof, the most general first.
  std::optional<Explanation> sweep(const Stage &stage, size_t count) {
    assert(stage.goal == Goal::Proof && "purity is not known, so no witness may rest on it");
    candidates.assumePurity();
    const Budget budget(task.environment);
    const std::vector<CandidateLaunch> launches = candidates.all();
    for (const CandidateLaunch &launch : llvm::ArrayRef(launches).take_front(count)) {
      if (budget.isSpentFor(stage))
        break;
      if (showsFault(launch) || (stage.maxAttempts > 1 && replaysFault(launch)))
        continue;
      if (Outcome outcome = tryOut(launch, stage); outcome.decision.isProved())
        if (std::optional<Explanation> weakest = weaken(launch, std::move(outcome), stage))
          return weakest;
    }
    return std::nullopt;
  }

  Explanation run(Verdict verdict) {
    Explanation best{verdict};
    const Budget budget(task.environment);
    bool hasShape = false;
    bool hasRoomyShape = false;
    for (const CandidateLaunch &launch : candidates.all()) {
      const Stage &stage =
          best.verdict == Verdict::Bug ? stage::ExplainingFault : stage::ExplainingCandidate;
      // A fault that a condition might have explained must not pass for a bug.
      if (budget.isSpentFor(stage)) {
        best.verdict = Verdict::Unknown;
        break;
      }
      const std::optional<Explanation> explanation = explain(launch, stage);
      if (!explanation)
        continue;
      if (explanation->verdict == Verdict::Conditional)
        return *explanation;
      // A fault at the likeliest shape is the one to show, unless some shape leaves it undecided.
      const bool isRoomy = best.verdict == Verdict::Bug && !hasRoomyShape && launch.shape &&
                           showsFaultOfItsOwn(*explanation);
      if ((!launch.shape && !launch.hasSubGroupRows) ||
          (best.verdict == Verdict::Bug &&
           (explanation->verdict == Verdict::Unknown || !hasShape || isRoomy)))
        best = *explanation;
      hasRoomyShape |= isRoomy;
      hasShape |= launch.shape.has_value();
    }
    return best;
  }

  std::vector<interpreter::Scenario> takeWitnesses() { return std::move(witnesses); }

private:
  struct Outcome {
    Decision decision;
    /// The conditions under which it was reached, but for those on the block.
    Conditions arguments;
  };

  /// Whether the fault that is to be explained shows in such a block, with sensible arguments.
  bool showsFault(const CandidateLaunch &launch) const {
    return isReplayed && areMet(task,
                                candidates.blockOf(launch) + candidates.argumentsOf(launch) +
                                    proposed.bounds + proposed.noWrap,
                                witnesses.front());
  }

  /// Where the quick sweep has not shown a block to be too small to fill a global counter, it is
  /// not worth a long run to show that it is large enough.
  bool isForAnyBlock(const CandidateLaunch &launch) const {
    return explained.fillsGlobalCounter &&
           areMet(task, candidates.argumentsOf(launch) + proposed.bounds + proposed.noWrap,
                  witnesses.front());
  }

  /// Whether some fault shows again at this launch, which is found much sooner than that a refined
  /// proof fails.
  bool replaysFault(const CandidateLaunch &launch) {
    if (!isReplayed)
      return false;
    if (isForAnyBlock(launch))
      return true;
    const Decision decision =
        decideUnder(task,
                    candidates.blockOf(launch) + candidates.argumentsOf(launch) + proposed.bounds +
                        proposed.noWrap,
                    stage::Screening);
    return decision.verdict == Verdict::Bug && !candidates.learnFrom(decision.failures);
  }

  /// Whether the fault is not just that the block overruns an array, or leaves some of it
  /// unwritten.
  bool showsFaultOfItsOwn(const Explanation &explanation) const {
    return explanation.verdict == Verdict::Bug &&
           explanation.decision.failures.front().check != ir::Check::Uninitialised &&
           candidates.excuses.haveRoomForBlock(explanation.conditions);
  }

  /// Decides at this launch, and again for as long as what fails calls for further conditions.
  Outcome tryOut(const CandidateLaunch &launch, const Stage &stage) {
    for (unsigned round = 1;; ++round) {
      Outcome outcome = decideAt(launch, stage);
      if (outcome.decision.isProved() || task.environment.exceeds(Limit::DerivationRounds, round) ||
          !candidates.learnFrom(outcome.decision.failures))
        return outcome;
    }
  }

  /// Decides at this launch with sensible arguments. Bounds on sizes would also hide a fault that
  /// merely needs a large size, so they come in only once the kernel is proved as if nothing
  /// wrapped.
  Outcome decideAt(const CandidateLaunch &launch, const Stage &stage) const {
    const auto under = [&](const Conditions &againstWrapping, const Stage &variant) {
      const Conditions arguments = candidates.argumentsOf(launch) + againstWrapping;
      return Outcome{decideUnder(task, candidates.blockOf(launch) + arguments, variant), arguments};
    };
    if (proposed.bounds.empty() && proposed.noWrap.empty())
      return under({}, stage);
    Stage unbounded = stage;
    unbounded.arithmetic = Arithmetic::Unbounded;
    // The interpreter cannot ignore wrapping, but `nowrap` makes it reject a run that overflows.
    Outcome outcome = under(stage.goal == Goal::Proof ? Conditions() : proposed.noWrap, unbounded);
    if (!outcome.decision.isProved())
      return outcome;
    const bool boundsComeFirst = proposed.noWrap.empty() || areEasyToMeet(proposed.bounds);
    if (boundsComeFirst)
      if (outcome = under(proposed.bounds, stage);
          outcome.decision.isProved() || proposed.noWrap.empty())
        return outcome;
    // `nowrap` also covers hashes and arithmetic on data, which overflow at any size.
    Stage replaying = stage;
    replaying.goal = Goal::Verdict;
    if (outcome = under(proposed.smallSizes, replaying); outcome.decision.verdict == Verdict::Bug)
      return outcome;
    outcome = under(proposed.noWrap, stage);
    if (!outcome.decision.isProved() && !boundsComeFirst && !proposed.bounds.empty())
      if (Outcome bounded = under(proposed.bounds, stage); bounded.decision.isProved())
        return bounded;
    return outcome;
  }

  /// Empty if the launch does not count, being impossible or an excuse.
  std::optional<Explanation> explain(const CandidateLaunch &launch, const Stage &stage) {
    const Conditions block = candidates.blockOf(launch);
    if (showsFault(launch) || isForAnyBlock(launch))
      return Explanation{Verdict::Bug, block + candidates.argumentsOf(launch) + proposed.noWrap,
                         explained};
    Outcome outcome = tryOut(launch, stage);
    const Decision &decision = outcome.decision;
    llvm::append_range(witnesses, decision.witnesses);
    if (decision.isContradictory)
      return std::nullopt;
    if (decision.isProved())
      return weaken(launch, std::move(outcome), stage);
    const Conditions conditions = block + outcome.arguments;
    if (decision.verdict != Verdict::Bug &&
        (candidates.isTooSmall(launch) || !candidates.excuses.admit(conditions)))
      return std::nullopt;
    return Explanation{decision.verdict, conditions, decision};
  }

  std::optional<Explanation> weaken(const CandidateLaunch &launch, Outcome proved,
                                    const Stage &stage) {
    if (candidates.isTooSmall(launch))
      return std::nullopt;
    return Weakener(task, candidates, std::move(proved.decision), stage.effort)
        .run(launch, std::move(proved.arguments));
  }

  const Task &task;
  const Decision &explained;
  /// That of the fault which is to be explained, if it was replayed, and then those of the search.
  std::vector<interpreter::Scenario> witnesses;
  bool isReplayed;
  CandidateLaunches candidates;
  const ArgumentConditions &proposed;
};

} // namespace

std::optional<Explanation> sweepForConditions(const Task &task, const Decision &decision) {
  try {
    if (std::optional<Explanation> explanation = tryLikelyConditions(task))
      return explanation;
    ConditionSearch search(task, decision);
    if (std::optional<Explanation> explanation = search.sweep(stage::QuickSweep, SIZE_MAX))
      return explanation;
    return search.sweep(stage::RefinedSweep, task.environment.limits[Limit::RefinedLaunches]);
  } catch (const smt::LimitReached &) {
    return std::nullopt;
  }
}

bool suitsOtherInstances(const Condition &condition) {
  switch (condition.relation) {
  case Relation::AtLeast:
  case Relation::MultipleOf:
    return std::holds_alternative<ir::ParameterId>(condition.subject);
  case Relation::AtMost:
    return std::holds_alternative<ir::ParameterId>(condition.subject) &&
           condition.constant() >= LeastEasyBound;
  case Relation::ElementsBelow:
    return !condition.constant();
  case Relation::DoesNotWrap:
  case Relation::Distinct:
  case Relation::Sorted:
    return true;
  case Relation::Equal:
  case Relation::OneOf:
  case Relation::PowerOfTwo:
  case Relation::Pure:
    return false;
  }
  llvm_unreachable("every relation is handled");
}

Explanation searchForConditions(const Task &task, const Decision &decision) {
  std::optional<ConditionSearch> search;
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
