// The command line of the differential tests.
#include "engine/Settings.h"
#include "test/differential/Campaign.h"
#include "test/differential/judge/Oclgrind.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Program.h>

namespace gpuproof::differential {
namespace {

namespace cl = llvm::cl;

constexpr int UsageError = 2;

int complain(const llvm::Twine &message) {
  llvm::errs() << "gpuproof-differential: " << message << '\n';
  return UsageError;
}

int run(int argc, char **argv) {
  Plan plan{.jobs = engine::defaultResources().workers};
  bool prints = false;
  cl::OptionCategory ours("Options");
  const auto option = [&]<typename T>(T &place, llvm::StringRef name, llvm::StringRef help) {
    return std::make_unique<cl::opt<T, true>>(name, cl::location(place), cl::desc(help),
                                              cl::cat(ours));
  };
  const std::tuple options = {
      option(plan.seed, "seed", "The first kernel's seed, or the seed for choosing mutants"),
      option(plan.count, "count", "How many kernels or mutants"),
      option(plan.jobs, "jobs", "How many workers"),
      option(plan.seconds, "timeout", "The verifier's processor seconds for each kernel"),
      option(plan.floor, "floor", "The percentage that must be decided"),
      option(plan.shown, "show", "How many failures to shrink and print"),
      option(plan.showsUnknown, "unknown", "Shrink and print unknown kernels too"),
      option(plan.isVerbose, "verbose", "Print a line for each kernel"),
      option(plan.stopsAtFalseProof, "stop", "Stop at the first false proof"),
      option(plan.recipe.phase, "phase", "Generate kernels of this phase alone"),
      option(plan.recipe.isCooperative, "cooperative",
             "Generate kernels with warps, groups, fences, CUDA's copies or mbarriers"),
      option(plan.usesOclgrind, "oclgrind", "Generate OpenCL, and repeat runs in Oclgrind"),
      option(prints, "print", "Print the kernel of the seed, and judge nothing"),
  };
  cl::list<std::string> originals(cl::Positional, cl::desc("[files and folders to mutate]"),
                                  cl::cat(ours));
  cl::HideUnrelatedOptions(ours);
  if (!cl::ParseCommandLineOptions(argc, argv, "Looks for wrong verdicts.\n", &llvm::errs()))
    return UsageError;
  plan.originals = {originals.begin(), originals.end()};

  if (plan.jobs == 0)
    return complain("--jobs must be at least 1");
  if (!plan.recipe.phase.empty() && !llvm::is_contained(phaseNames(), plan.recipe.phase))
    return complain("the phases are " + llvm::join(phaseNames(), ", "));
  if (plan.usesOclgrind) {
    if (plan.recipe.isCooperative)
      return complain("Oclgrind cannot run the kernels of --cooperative");
    if (!llvm::sys::findProgramByName(OclgrindProgram))
      return complain(llvm::Twine(OclgrindProgram) + " is not on the PATH");
    plan.recipe.language = ir::Language::OpenCL;
  }
  if (prints) {
    llvm::outs() << print(generate(plan.seed, plan.recipe).program);
    return EXIT_SUCCESS;
  }
  const bool hasPassed = originals.empty() ? judgeGeneratedKernels(plan) : judgeMutants(plan);
  return hasPassed ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace gpuproof::differential

int main(int argc, char **argv) {
  try {
    return gpuproof::differential::run(argc, argv);
  } catch (const std::exception &error) {
    return gpuproof::differential::complain(error.what());
  }
}
