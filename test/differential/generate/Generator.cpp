// Composes phases into a kernel, and lets about half of the kernels slip.
#include "test/differential/generate/Generator.h"

#include "test/differential/generate/Edits.h"
#include "test/differential/generate/Phases.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::differential {
namespace {

/// Ordinary phases keep thread numbers in bytes.
constexpr int MaxOrdinaryThreads = 64;

std::vector<Phase> concatenate(std::initializer_list<std::span<const Phase>> tables) {
  std::vector<Phase> phases;
  for (const std::span<const Phase> table : tables)
    llvm::append_range(phases, table);
  return phases;
}

std::vector<Phase> ordinaryPhases() {
  return concatenate({sharingPhases(), steeringPhases(), indexingPhases(), atomicPhases(),
                      copyPhases(), skeletonPhases(), probePhases(), definednessPhases(),
                      callerPhases()});
}

std::vector<Phase> cooperativePhases() {
  return concatenate({warpPhases(), groupPhases(), transferPhases(), handOverPhases(),
                      cooperativeSkeletonPhases(), cooperativeDefinednessPhases()});
}

/// Those that the language and the launch allow.
std::vector<Phase> phasesFor(const Writer &w, const Recipe &recipe, std::vector<Phase> phases) {
  const int lacking = (w.isCuda() ? Phase::NeedsOpenCl : Phase::NeedsCuda) |
                      (w.isFixedRow && w.capacity <= 16 ? 0 : Phase::NeedsShortRow) |
                      (w.program.block && w.capacity >= 64 ? 0 : Phase::NeedsTwoWarps);
  llvm::erase_if(phases, [&](const Phase &phase) {
    return (phase.traits & lacking) != 0 || (!recipe.phase.empty() && recipe.phase != phase.name);
  });
  return phases;
}

/// Writes the phase, at times under a branch or in a loop that the block agrees on.
void place(Writer &w, const Phase &phase) {
  const int sort = (phase.traits & Phase::RunsOnce) != 0 ? 100 : w.random.below(100);
  if (sort < 8)
    w.when(uniformCondition(w), [&] { phase.write(w); });
  else if (sort < 18)
    repeat(w, uniformCount(w, 3), [&](const Expr &) {
      phase.write(w);
      // What follows an early return is not reached by all.
      if ((phase.traits & Phase::ComesLast) != 0)
        w.add(Statement::Kind::Break);
      else
        w.evaluate(barrier(FenceBoth));
    });
  else
    phase.write(w);
}

} // namespace

std::vector<std::string> phaseNames() {
  std::vector<std::string> names;
  llvm::transform(concatenate({ordinaryPhases(), cooperativePhases()}), std::back_inserter(names),
                  std::mem_fn(&Phase::name));
  return names;
}

Generated generate(uint64_t seed, const Recipe &recipe) {
  Random random(seed);
  const bool isCooperative = recipe.phase.empty()
                                 ? recipe.isCooperative
                                 : llvm::any_of(cooperativePhases(), [&](const Phase &phase) {
                                     return recipe.phase == phase.name;
                                   });
  while (true) {
    const ir::Language language =
        random.chance(isCooperative ? 12 : 50) ? ir::Language::OpenCL : ir::Language::Cuda;
    // Some slips do no harm.
    const bool slips = random.chance(62);
    Writer w(random, recipe.language.value_or(language), slips, isCooperative);
    std::vector<Phase> phases =
        phasesFor(w, recipe, isCooperative ? cooperativePhases() : ordinaryPhases());
    if (phases.empty())
      continue;

    std::vector<std::string> names;
    const bool wasCorrect = w.program.isCorrect;
    for (int count = random.pick({1, 1, 1, 1, 1, 2, 2, 3}); count > 0; --count) {
      const Phase &phase = random.pickByWeight(phases);
      names.emplace_back(phase.name);
      place(w, phase);
      if ((phase.traits & Phase::ComesLast) != 0)
        break;
      if (isCooperative && names.size() == 1 && w.capacity <= MaxOrdinaryThreads)
        llvm::append_range(phases, phasesFor(w, recipe, ordinaryPhases()));
    }
    // A second fault would keep a prover that misses the first from a false proof.
    if (slips && !w.hasSlipped() && w.program.isCorrect == wasCorrect)
      slip(w.program, random);
    return {std::move(w.program), std::move(names)};
  }
}

} // namespace gpuproof::differential
