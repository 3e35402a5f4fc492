#include "verify/LostValues.h"

#include "prover/encode/Encode.h"
#include "query/Print.h"
#include "query/Specialize.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

/// Each list has the likeliest first.
constexpr std::array<smt::Integer, 9> RoundSizes = {256, 1024, 4096, 65536, 1 << 20, 64, 16, 4, 1};
constexpr std::array<smt::Integer, 7> RoundBlocks = {256, 128, 64, 32, 16, 8, 1};
/// Few blocks would explain a race between blocks away.
constexpr std::array<smt::Integer, 3> RoundGrids = {1024, 64, 2};
constexpr std::chrono::seconds LeastTime{2};

struct LostSize {
  query::Input input;
  ir::Loss loss;
};

/// The host's own values come first, since the others follow from them, and the grid comes last.
std::vector<LostSize> lostSizesOf(const query::Query &query, const ir::Kernel &kernel) {
  const llvm::DenseSet<ir::ParameterId> stated = query::argumentsConstrainedByUser(kernel);
  std::vector<LostSize> sizes;
  for (const auto &[input, loss] : query.launch.lost)
    if (const auto *id = std::get_if<ir::ParameterId>(&input);
        id != nullptr && kernel.parameters[*id].kind <= ir::SourceType::Kind::Unsigned &&
        kernel.parameters[*id].width > 1 && !stated.contains(*id))
      sizes.push_back({*id, loss});
    else if (const auto *size = std::get_if<ir::LaunchQuery>(&input))
      sizes.push_back({*size, loss});
  std::ranges::stable_sort(sizes, {}, [&](const LostSize &each) {
    if (const auto *id = std::get_if<ir::ParameterId>(&each.input))
      return kernel.parameters[*id].isOfHost ? 0 : 1;
    return std::get<ir::LaunchQuery>(each.input).value == ir::LaunchValue::BlockSize ? 2 : 3;
  });
  return sizes;
}

struct RoundLaunch {
  std::vector<query::Assumption> values;
  std::optional<result::NeedsLostValue> advice;
};

RoundLaunch chooseRoundLaunch(const Task &task) {
  const ir::Kernel kernel = specialize(task.query);
  const analysis::Facts facts(kernel);
  smt::TermPool pool;
  smt::Solver solver(task.environment);
  solver.effort = smt::Solver::Effort::Low;
  const std::unique_ptr<prover::Trace> trace =
      encodePreconditions(pool, facts, task.domain, solver);
  const prover::Launch &launch = trace->launch;
  smt::ModelSteering steering{solver, launch.isValid & trace->precondition, std::nullopt};

  RoundLaunch chosen;
  for (const auto &[input, loss] : lostSizesOf(task.query, kernel)) {
    smt::Term variable;
    query::Expression leaf;
    llvm::ArrayRef<smt::Integer> candidates = RoundSizes;
    if (const auto *id = std::get_if<ir::ParameterId>(&input)) {
      variable = launch.arguments[*id];
      leaf = {ir::Opcode::Parameter, kernel.parameters[*id].width, {}, *id};
    } else {
      const auto size = std::get<ir::LaunchQuery>(input);
      const bool isBlock = size.value == ir::LaunchValue::BlockSize;
      variable = (isBlock ? launch.blockSize : launch.gridSize)[size.axis];
      leaf = {ir::Opcode::Launch, 32, {}, size};
      candidates = isBlock ? llvm::ArrayRef(RoundBlocks) : llvm::ArrayRef(RoundGrids);
    }
    const auto *value = llvm::find_if(candidates, [&](smt::Integer each) {
      return !variable.constant() && steering.prefer(equal(variable, each));
    });
    if (value == candidates.end())
      continue;
    if (!chosen.advice)
      chosen.advice = {query::print(kernel, leaf, query::Casts::OfUnsigned), loss};
    chosen.values.push_back(
        {ir::Origin::Inferred, query::Holds{query::binary(ir::Opcode::Equal, leaf,
                                                          query::constant(leaf.width, *value))}});
  }
  return chosen;
}

bool isError(const Finding &finding) { return finding.severity == Severity::Error; }

void demote(Decision &decision, const result::Advice &advice,
            llvm::function_ref<bool(const Finding &)> isInDoubt) {
  for (Finding &fault : decision.findings)
    if (isError(fault) && isInDoubt(fault)) {
      fault.severity = Severity::Warning;
      fault.advice = {advice};
    }
  std::ranges::stable_sort(decision.findings, {}, &Finding::severity);
  if (llvm::none_of(decision.findings, isError))
    decision.verdict = Verdict::Unknown;
}

/// Empty unless the program may make none of the calls.
std::optional<ir::Loss> lostChoiceOf(llvm::ArrayRef<query::LaunchCall> calls) {
  const auto isInDoubt = [](const query::LaunchCall &call) { return call.lostChoice.has_value(); };
  return !calls.empty() && llvm::all_of(calls, isInDoubt) ? calls.front().lostChoice : std::nullopt;
}

} // namespace

void doubtFaultsOfLostValues(const Task &task, Decision &decision,
                             llvm::function_ref<Decision(const Task &)> decide) {
  if (decision.verdict != Verdict::Bug)
    return;
  if (const std::optional<ir::Loss> choice = lostChoiceOf(task.query.launch.calls))
    return demote(decision, result::NeedsLostLaunch{*choice}, [](const Finding &) { return true; });
  if (task.query.launch.lost.empty())
    return;
  const llvm::SaveAndRestore grace(
      task.environment.deadline, std::max(task.environment.deadline, CpuClock::now() + LeastTime));
  RoundLaunch round;
  try {
    round = chooseRoundLaunch(task);
  } catch (const smt::LimitReached &) {
    return;
  }
  if (!round.advice)
    return;
  task.log() << task.query.kernel->name << ": again, with round numbers for the lost values\n";
  Task pinned = task;
  pinned.query.assumptions.insert(pinned.query.assumptions.begin(), round.values.begin(),
                                  round.values.end());
  std::vector<Finding> shown = decide(pinned).findings;
  std::erase_if(shown, std::not_fn(isError));

  demote(decision, *round.advice, [&](const Finding &fault) {
    return llvm::none_of(shown, [&](const Finding &other) {
      return other.kind == fault.kind && other.primary.position == fault.primary.position;
    });
  });
}

} // namespace gpuproof::verify
