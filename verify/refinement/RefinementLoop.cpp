#include "verify/refinement/RefinementLoop.h"

#include "verify/findings/Suppressions.h"
#include "verify/refinement/Abstractions.h"
#include "verify/refinement/RunChecks.h"
#include "verify/refinement/Triage.h"

#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

struct Attempt {
  llvm::StringRef name;
  Abstraction abstraction;
  /// An attempt with the exhaustive budget is not there for a proof, so it does not count towards
  /// `Stage::maxAttempts`.
  WitnessBudget witnessBudget;
  /// The solver's effort if the goal is a report. Otherwise it is the stage's.
  std::optional<Effort> effortOfReport = {};
};

/// Each attempt is asked only what those before it left open. That is sound because each shows that
/// a fault cannot be the first of a run, whichever abstraction it shows that in.
// clang-format off
constexpr auto Attempts = std::to_array<Attempt>({
    {"closed forms",    Abstraction::ClosedForms,    WitnessBudget::Quick},
    {"explored ranges", Abstraction::ExploredRanges, WitnessBudget::Quick},
    {"invariants",      Abstraction::Invariants,     WitnessBudget::Quick},
    {"unrolling",       Abstraction::Unrolling,      WitnessBudget::Quick},
    {"witness search",  Abstraction::ClosedForms,    WitnessBudget::Exhaustive, Effort::High},
});
// clang-format on

class RefinementLoop {
public:
  RefinementLoop(const Instance &instance, const Stage &stage)
      : task(instance.task()), stage(stage), facts(instance.kernel()), solver(task.environment),
        checkOptions{task.query.checks.onlyWithinBlocks, task.query.checks.strict,
                     task.query.checks.warpSize, barriersWithAllowedExits(facts)},
        abstractions(task, facts, stage.arithmetic, solver, used),
        triage(task, facts, stage.goal, used) {
    solver.effort = stage.effort;
  }

  std::variant<Decision, MustWrap> run() && {
    try {
      for (const Attempt &attempt : Attempts) {
        prover::ObligationBuilder *builder =
            isWorthMaking(attempt) ? abstractions.build(attempt.abstraction) : nullptr;
        if (!abstractions.mustWrap().empty()) {
          task.log() << "  starting again, as more arithmetic must wrap\n";
          return MustWrap{abstractions.mustWrap()};
        }
        if (builder == nullptr)
          continue;
        if (attempts == 0)
          checkThatRunsExist(builder->trace);
        if (isContradictory)
          break;
        make(attempt, *builder);
      }
    } catch (const smt::LimitReached &limit) {
      task.log() << "  " << limit.what() << '\n';
      triage.addLimit(dynamic_cast<const smt::NumberTooLarge *>(&limit) != nullptr
                          ? LimitHit::Cause::NumberTooLarge
                          : LimitHit::Cause::Time);
    }
    Decision decision = std::move(triage).conclude();
    assert((attempts > 0 || !decision.isProved()) && "a proof takes at least one attempt");
    decision.usedAssumptions = std::move(used);
    decision.isContradictory = isContradictory;
    decision.attempts = attempts;
    return decision;
  }

private:
  bool isWorthMaking(const Attempt &attempt) const {
    if (attempts == 0)
      return true;
    if (triage.openObligations() == 0 || triage.hasFaults())
      return false;
    if (attempt.witnessBudget == WitnessBudget::Exhaustive)
      return !stopsAtFirstCandidate(stage.goal);
    // Exploring needs no solver, so it costs less than the search for conditions that would follow.
    const bool isFree =
        attempt.abstraction == Abstraction::ExploredRanges && stage.goal == Goal::FirstCandidate;
    return (attempts < stage.maxAttempts || isFree) && !triage.reachesUnsupported();
  }

  void make(const Attempt &attempt, prover::ObligationBuilder &builder) {

    ++attempts;
    if (stage.goal == Goal::Report && !triage.reachesUnsupported())
      solver.effort = attempt.effortOfReport.value_or(stage.effort);
    triage.beginAttempt(builder, attempt.witnessBudget);
    prover::CheckContext context(facts, builder, checkOptions, triage);
    runChecks(context, task.query.checks, used);
    triage.endAttempt();
    task.log() << llvm::formatv("  {0}: {1} open{2}; work so far {3}\n", attempt.name,
                                triage.openObligations(), triage.hasFaults() ? ", a fault" : "",
                                task.environment.statistics.work());
  }

  /// A proof about no run at all would be vacuous.
  void checkThatRunsExist(prover::Trace &trace) {
    prover::ObligationBuilder builder(trace, solver);
    const smt::Satisfiability launches = builder.hasRun(/*toTheEnd=*/false);
    isContradictory = launches == smt::Satisfiability::Unsatisfiable;
    if (launches != smt::Satisfiability::Satisfiable)
      triage.addLimit(LimitHit::Cause::UndecidedPreconditions);
    else if (builder.hasRun(/*toTheEnd=*/true) == smt::Satisfiability::Unsatisfiable)
      triage.addLimit(LimitHit::Cause::NoCompleteRun);
  }

  const Task &task;
  const Stage &stage;
  const analysis::Facts facts;
  smt::Solver solver;
  const prover::CheckOptions checkOptions;
  UsedAssumptions used;
  Abstractions abstractions;
  Triage triage;
  unsigned attempts = 0;
  bool isContradictory = false;
};

} // namespace

std::variant<Decision, MustWrap> refine(const Instance &instance, const Stage &stage) {
  return RefinementLoop(instance, stage).run();
}

} // namespace gpuproof::verify
