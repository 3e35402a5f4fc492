// What comes before an investigation: the ways in which arguments may alias, and what wraps.
#include "prover/encode/Encode.h"
#include "verify/refinement/RefinementLoop.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <numeric>

namespace gpuproof::verify {
namespace {

constexpr size_t MaxAliasPairs = 6;

/// The kernel in which `from` is the same pointer as `into`.
void mergeObjects(ir::Kernel &kernel, ir::ObjectId from, ir::ObjectId into) {
  auto isExtentOf = [&](ir::ObjectId object) {
    return [&kernel, object](ir::ValueId id) {
      return kernel[id].opcode == ir::Opcode::Extent &&
             kernel[id].as<ir::ExtentOf>().object == object;
    };
  };
  auto hasExtent = [&](ir::ObjectId object) {
    return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
      return llvm::any_of(block.instructions, isExtentOf(object));
    });
  };
  // A buffer is as large as either directive says, and of unknown size if one says nothing.
  if (!hasExtent(from) || !hasExtent(into))
    for (ir::Block &block : kernel.blocks)
      for (ir::ObjectId object : {from, into})
        llvm::erase_if(block.instructions, isExtentOf(object));
  for (ir::Instruction &instruction : kernel.values) {
    if (auto *object = std::get_if<ir::ObjectId>(&instruction.detail);
        object != nullptr && *object == from)
      *object = into;
    if (auto *extent = std::get_if<ir::ExtentOf>(&instruction.detail);
        extent != nullptr && extent->object == from)
      extent->object = into;
  }
  for (auto &[first, second] : kernel.aliases)
    for (ir::ObjectId *object : {&first, &second})
      *object = *object == from ? into : *object;
  // `covers` speaks of the stores through one argument, which the case without aliasing checks.
  kernel.objects[from].covers = kernel.objects[into].covers = std::nullopt;
}

Decision decideOne(const Task &task, ir::Kernel kernel) {
  prover::Domain domain = task.domain;
  try {
    domain = narrowDomain(analysis::Facts(kernel), domain, smt::Solver(task.environment));
  } catch (const smt::LimitReached &) { // NOLINT(bugprone-empty-catch)
    // The wider domain is as sound, and the investigation reports the limit if it meets it too.
  }
  for (ir::ValueId id : overflowsInSmallestLaunch(kernel, domain))
    kernel.values[id].detail = std::monostate();
  return refine(kernel, {task.kernel, domain, task.options, task.environment, task.goal,
                         task.ignoresWrapping, task.maxAttempts, task.effort});
}

} // namespace

Decision decide(const Task &task) {
  const ir::Kernel &kernel = task.kernel;
  Decision total = decideOne(task, kernel);
  if (kernel.aliases.size() > MaxAliasPairs && total.verdict == Verdict::Proved) {
    total.verdict = Verdict::Unknown;
    total.findings.push_back({Shortfall::Limit, Severity::Warning,
                              "more than 6 pairs of arguments may alias",
                              remarkAt(kernel, kernel.location, "")});
  }
  // Fewer pairs go first, so that a finding names only those that it needs.
  std::vector<unsigned> subsets(total.verdict == Verdict::Proved ? (1U << kernel.aliases.size()) - 1
                                                                 : 0);
  std::iota(subsets.begin(), subsets.end(), 1);
  std::ranges::stable_sort(subsets, {}, [](unsigned subset) { return std::popcount(subset); });
  for (unsigned chosen : subsets) {
    if (total.verdict != Verdict::Proved)
      break;
    ir::Kernel merged = kernel;
    std::string when;
    for (size_t pair = 0; pair < kernel.aliases.size(); ++pair) {
      auto [into, from] = merged.aliases[pair];
      if ((chosen >> pair & 1) == 0 || from == into)
        continue;
      mergeObjects(merged, from, into);
      when += (when.empty() ? " when '" : " and '") + kernel.objects[from].name + "' is '" +
              kernel.objects[into].name + "'";
    }
    Decision decision = decideOne(task, std::move(merged));
    if (decision.isContradictory)
      continue;
    total.verdict = decision.verdict;
    total.witnesses = decision.witnesses;
    total.openChecks = decision.openChecks;
    total.attempts = std::max(total.attempts, decision.attempts);
    total.solverGaveUp = decision.solverGaveUp;
    total.usedAssumptions.add(decision.usedAssumptions);
    for (Finding &finding : decision.findings)
      if (finding.severity != Severity::Note) {
        finding.message.after += when;
        total.findings.push_back(std::move(finding));
      }
  }
  return total;
}

} // namespace gpuproof::verify
