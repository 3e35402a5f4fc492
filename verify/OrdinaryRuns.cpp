#include "verify/OrdinaryRuns.h"

#include "prover/encode/Encode.h"
#include "verify/conditions/CandidateLaunches.h"
#include "verify/findings/Advice.h"
#include "verify/findings/FindingSet.h"
#include "verify/findings/Suppressions.h"
#include "verify/refinement/Instance.h"
#include "verify/witness/OpaqueCalls.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Term;

/// Once a fault has shown at so many block shapes, a run of a larger one that is too long no longer
/// counts as its going away.
constexpr size_t ConvincingBlocks = 2;

/// How to choose the open arguments and data.
struct Inputs {
  /// The first integer is so many halves of the block's width, and `extra` more. Each further one
  /// is `step` larger.
  Integer halves;
  Integer extra;
  Integer step;
  interpreter::Fill fill;
};
/// Sizes that fill two blocks or one, and sizes that leave the second block ragged.
constexpr std::array LikelyInputs = {
    Inputs{4, 0, 0, interpreter::Fill::Ascending}, Inputs{2, 0, 0, interpreter::Fill::Ones},
    Inputs{3, 1, 0, interpreter::Fill::Small}, Inputs{2, 3, 2, interpreter::Fill::Zeros}};
constexpr uint64_t MaxBlocksRunWhole = 4;

/// What came of running a kernel at one candidate launch.
struct Trial {
  enum class Outcome : uint8_t {
    Faulty,
    /// No fault showed, or no run could be made that might have shown one.
    Clean,
    /// The run was too long.
    Unfinished,
    /// The launch contradicts the preconditions.
    Impossible,
  };
  Outcome outcome;
  std::vector<Finding> findings = {};
  std::vector<Failure> failures = {};
};

int64_t threadsOf(const CandidateLaunch &candidate) {
  const BlockShape shape = candidate.shape.value_or(BlockShape{1, 1, 1});
  return shape[0] * shape[1] * shape[2];
}

/// Runs one kernel, whose preconditions include those of a candidate launch.
class Runner {
public:
  explicit Runner(Task task) : instance(std::move(task)) {}

  Trial run(const interpreter::Scenario &scenario) const {
    smt::Solver(task.environment).checkDeadline();
    const analysis::Facts facts(kernel);
    interpreter::Options options{.warpSize = task.query.checks.warpSize,
                                 .strict = task.query.checks.strict,
                                 .forgivingBarriers = barriersWithAllowedExits(facts),
                                 .steps = task.environment.limits[Limit::OrdinaryRunSteps],
                                 .deadline = task.environment.deadline};
    interpreter::Outcome outcome = interpreter::run(kernel, scenario, options);
    if (const OpaqueCalls calls(kernel); calls.exist())
      llvm::append_range(
          outcome.faults,
          calls.certainAmong(interpreter::run(calls.skipped(), scenario, options).faults));
    FindingSet findings(facts, task);
    for (interpreter::Fault &fault : outcome.faults)
      if (isReported(fault, task.query.checks) && findSuppression(facts, fault) == nullptr)
        findings.addFault({std::move(fault), scenario});
    std::vector<Finding> faults = findings.close({});
    std::erase_if(faults, isInDoubt);
    if (!faults.empty())
      return {Trial::Outcome::Faulty, std::move(faults), findings.failures()};
    if (!outcome.ranOutOfSteps())
      return {Trial::Outcome::Clean};
    task.environment.record(Limit::OrdinaryRunSteps);
    return {Trial::Outcome::Unfinished};
  }

  /// With two blocks along each axis and these inputs, as far as the preconditions allow.
  Trial run(const Inputs &inputs) const {
    const analysis::Facts facts(kernel);
    smt::TermPool pool;
    smt::Solver own(task.environment);
    own.effort = smt::Solver::Effort::Low;
    const std::unique_ptr<prover::Trace> trace = encodePreconditions(pool, facts, task.domain, own);
    const prover::Launch &launch = trace->launch;
    const Term allowed = launch.isValid & trace->precondition;
    const smt::Answer answer = own.check(allowed);
    if (!answer.isSatisfied())
      return {answer.isRefuted() ? Trial::Outcome::Impossible : Trial::Outcome::Clean};
    smt::ModelSteering steering{own, allowed, answer.model};
    const auto aimAt = [&](Term size, Integer value) {
      return steering.prefer(within(size, smt::Interval::point(value))) ||
             steering.prefer(within(size, {value, value * WarpSize})) ||
             steering.prefer(within(size, {1, value}));
    };
    aimAt(launch.subGroupSize, WarpSize);
    for (size_t axis = 0; axis < 3; ++axis) {
      aimAt(launch.blockSize[axis], axis == 0 ? 2 * WarpSize : 2);
      aimAt(launch.gridSize[axis], 2);
    }
    Integer value =
        steering.model->evaluate(launch.blockSize[0]) * inputs.halves / 2 + inputs.extra;
    for (ir::ParameterId id : kernel.parameters.ids())
      if (kernel.parameters[id].kind != ir::SourceType::Kind::Float)
        aimAt(launch.arguments[id], std::exchange(value, value + inputs.step));

    interpreter::Scenario scenario = scenarioOf(kernel, *trace, *steering.model, std::nullopt);
    fillIn(kernel, inputs.fill, /*floatArgument=*/2, scenario);
    scenario.focus = {interpreter::ThreadName()};
    for (size_t axis = 0; axis < 3; ++axis)
      if (scenario.gridSize[axis] > 1)
        scenario.focus.emplace_back().block[axis] = 1;
    // Only a run of the whole launch shows that nobody writes an element.
    if (const auto &[x, y, z] = scenario.gridSize; x * y * z <= MaxBlocksRunWhole)
      scenario.focus.clear();
    return run(scenario);
  }

private:
  const Instance instance;
  const Task &task = instance.task();
  const ir::Kernel &kernel = instance.kernel();
};

class OrdinarySearch {
public:
  OrdinarySearch(const Task &task, const Decision &decision)
      : task(task), witnesses(decision.witnesses), launches(task, decision.failures) {}

  /// The findings of the run that has the fewest, as the others may also have faults that a
  /// condition excuses.
  std::vector<Finding> findFaults() {
    std::vector<Finding> fewest;
    size_t faultyBlocks = 0;
    for (const CandidateLaunch &candidate : candidatesBySize()) {
      Trial trial = tryOut(candidate);
      for (unsigned round = 1; !task.environment.exceeds(Limit::DerivationRounds, round) &&
                               launches.learnFrom(trial.failures);
           ++round)
        trial = tryOut(candidate);
      switch (trial.outcome) {
      case Trial::Outcome::Faulty:
        if (faultyBlocks++ == 0 || trial.findings.size() < fewest.size())
          fewest = std::move(trial.findings);
        break;
      case Trial::Outcome::Clean:
        if (conditionsOf(candidate).empty() ||
            (!launches.isTooSmall(candidate) && launches.excuses.admit(conditionsOf(candidate))))
          return {};
        break;
      case Trial::Outcome::Unfinished:
        if (faultyBlocks < ConvincingBlocks || candidate.isSuggested)
          return {};
        break;
      case Trial::Outcome::Impossible:
        break;
      }
    }
    return fewest;
  }

private:
  std::vector<CandidateLaunch> candidatesBySize() {
    std::vector<CandidateLaunch> sorted = launches.all();
    std::erase_if(sorted, [&](const CandidateLaunch &candidate) {
      return !candidate.shape && !(candidate.hasSubGroupRows && launches.openAxes.empty());
    });
    if (llvm::none_of(sorted, [](const CandidateLaunch &each) { return each.shape.has_value(); }))
      sorted.emplace_back();
    std::ranges::stable_sort(sorted, {}, threadsOf);
    return sorted;
  }

  Conditions conditionsOf(const CandidateLaunch &candidate) const {
    return launches.blockOf(candidate) + launches.argumentsOf(candidate) + launches.proposed.noWrap;
  }

  /// The prover's witnesses have the arguments and data that their faults need.
  std::vector<interpreter::Scenario> witnessesIn(const CandidateLaunch &candidate) const {
    std::vector<interpreter::Scenario> fitting;
    std::vector<interpreter::Scenario> resized;
    for (interpreter::Scenario witness : witnesses) {
      const bool fits = areMet(task, launches.blockOf(candidate), witness);
      for (size_t axis = 0; axis < 3 && !fits; ++axis)
        if (llvm::is_contained(launches.openAxes, axis)) {
          witness.blockSize[axis] = (*candidate.shape)[axis];
          for (interpreter::ThreadName &name : witness.focus)
            name.thread[axis] = std::min(name.thread[axis], witness.blockSize[axis] - 1);
        }
      if (areMet(task, conditionsOf(candidate) + launches.proposed.bounds, witness))
        (fits ? fitting : resized).push_back(std::move(witness));
    }
    llvm::append_range(fitting, resized);
    return task.environment.atMost(Limit::ReusedWitnesses, std::move(fitting));
  }

  Trial tryOut(const CandidateLaunch &candidate) try {
    const Runner runner(assuming(task, conditionsOf(candidate)));
    for (const interpreter::Scenario &witness : witnessesIn(candidate))
      if (Trial trial = runner.run(witness); trial.outcome == Trial::Outcome::Faulty)
        return trial;
    // The inputs that last showed the fault go first. If their run is too long here, a clean run of
    // other inputs would not show that the fault is gone.
    if (showing != nullptr)
      if (Trial trial = runner.run(*showing); trial.outcome != Trial::Outcome::Clean)
        return trial;
    Trial::Outcome outcome = Trial::Outcome::Unfinished;
    for (const Inputs &inputs : LikelyInputs) {
      Trial trial = &inputs == showing ? Trial{Trial::Outcome::Clean} : runner.run(inputs);
      if (trial.outcome == Trial::Outcome::Faulty)
        showing = &inputs;
      if (trial.outcome == Trial::Outcome::Faulty || trial.outcome == Trial::Outcome::Impossible)
        return trial;
      if (trial.outcome == Trial::Outcome::Clean)
        outcome = trial.outcome;
    }
    return {outcome};
  } catch (const smt::LimitReached &) {
    return {Trial::Outcome::Unfinished};
  }

  const Task &task;
  llvm::ArrayRef<interpreter::Scenario> witnesses;
  CandidateLaunches launches;
  /// Those that last showed a fault.
  const Inputs *showing = nullptr;
};

bool touchSameCode(const Finding &a, const Finding &b) {
  return a.kind == b.kind && llvm::any_of(a.origins, [&](const Origin &mine) {
           return llvm::any_of(b.origins, [&](const Origin &other) {
             return std::ranges::find_first_of(mine.positions, other.positions) !=
                    mine.positions.end();
           });
         });
}

} // namespace

void addOrdinaryFaults(const Task &task, Decision &decision) {
  smt::Environment environment(CpuClock::now() + OrdinaryRunTime, task.options.limits);
  std::vector<Finding> faults;
  try {
    const Task own{task.query, task.domain, task.options, environment};
    faults = OrdinarySearch(own, decision).findFaults();
  } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
  }
  task.environment.statistics.limitsReached.merge(environment.statistics.limitsReached);
  task.log() << task.query.kernel->name << ": ordinary runs: " << faults.size() << " faults\n";
  if (faults.empty())
    return;
  std::vector<Finding> &findings = decision.findings;
  std::erase_if(findings, [&](const Finding &warning) {
    return warning.severity == Severity::Warning &&
           (warning.witness ||
            llvm::is_contained(llvm::map_range(faults, std::mem_fn(&Finding::kind)), warning.kind));
  });
  const auto isError = [](const Finding &finding) { return finding.severity == Severity::Error; };
  std::erase_if(faults, [&](const Finding &fault) {
    return llvm::any_of(findings, [&](const Finding &known) {
      return isError(known) && touchSameCode(known, fault) &&
             (!task.options.listsEveryFault ||
              known.origins.front().positions == fault.origins.front().positions);
    });
  });
  findings.insert(llvm::find_if_not(findings, isError), faults.begin(), faults.end());
  decision.verdict = Verdict::Bug;
}

} // namespace gpuproof::verify
