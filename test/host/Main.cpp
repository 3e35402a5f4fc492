// The command line of the campaign on host code.
#include "engine/Settings.h"
#include "test/host/Campaign.h"
#include "test/host/generate/Generator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>

namespace gpuproof::host_campaign {
namespace {

namespace cl = llvm::cl;

constexpr int UsageError = 2;

int complain(const llvm::Twine &message) {
  llvm::errs() << "gpuproof-host-campaign: " << message << '\n';
  return UsageError;
}

int run(int argc, char **argv) {
  Plan plan{.jobs = engine::defaultResources().workers};
  bool prints = false;
  cl::OptionCategory ours("Options");
  const auto option = [&]<typename T>(T &place, llvm::StringRef name, llvm::StringRef help,
                                      const auto &...more) {
    return std::make_unique<cl::opt<T, true>>(name, cl::location(place), cl::desc(help),
                                              cl::cat(ours), more...);
  };
  const std::tuple options = {
      option(plan.seed, "seed", "The first program's seed"),
      option(plan.count, "count", "How many programs"),
      option(plan.jobs, "jobs", "How many workers"),
      option(plan.seconds, "timeout", "The processor seconds for each program"),
      option(plan.feature, "feature", "Generate programs with this feature alone"),
      option(plan.floor, "floor", "The percentage of launches that must be read with extents"),
      option(plan.shown, "show", "How many failures to print"),
      option(plan.shrinks, "shrink", "Whether to shrink them first"),
      option(plan.isVerbose, "verbose", "Print a line for each program"),
      option(plan.demand, "demand", "Fail unless each launch",
             cl::values(clEnumValN(Demand::Read, "read", "is read, with no excuse"),
                        clEnumValN(Demand::ConstantSizes, "sizes",
                                   "has constant sizes, if its program has only constants"),
                        clEnumValN(Demand::Extents, "extents", "has extents for its buffers"))),
      option(prints, "print", "Print the program of the seed, and judge nothing"),
  };
  cl::HideUnrelatedOptions(ours);
  if (!cl::ParseCommandLineOptions(argc, argv, "Looks for launches that are missed or misread.\n",
                                   &llvm::errs()))
    return UsageError;

  if (plan.jobs == 0 || plan.count == 0)
    return complain("--jobs and --count must be at least 1");
  if (!plan.feature.empty() && !llvm::is_contained(featureNames(), plan.feature))
    return complain("the features are " + llvm::join(featureNames(), ", "));
  if (prints) {
    llvm::outs() << print(generate(plan.seed, plan.feature));
    return EXIT_SUCCESS;
  }
  return runCampaign(plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace
} // namespace gpuproof::host_campaign

int main(int argc, char **argv) {
  try {
    return gpuproof::host_campaign::run(argc, argv);
  } catch (const std::exception &error) {
    return gpuproof::host_campaign::complain(error.what());
  }
}
