#include "test/differential/Campaign.h"

#include "test/differential/Bench.h"
#include "test/differential/Mutants.h"
#include "test/differential/Tally.h"
#include "test/differential/generate/Edits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <filesystem>

namespace gpuproof::differential {
namespace {

namespace fs = std::filesystem;
using llvm::formatv;
using llvm::outs;

Case caseOf(const Program &program) {
  Case subject{program.language == ir::Language::Cuda ? "generated.cu" : "generated.cl",
               print(program),
               {},
               program.isCorrect,
               program.trials};
  subject.settings.checks.warpSize = program.warpSize;
  subject.settings.checks.strict = program.strict;
  return subject;
}

std::string headline(const std::string &name, const Judgement &judgement) {
  return formatv("{0}: {1}: {2}\n", name,
                 judgement.failure == Failure::None ? nameOf(judgement.answer)
                                                    : nameOf(judgement.failure),
                 judgement.detail);
}

bool areAlike(const Judgement &a, const Judgement &b) {
  return a.failure == b.failure &&
         (a.failure != Failure::None || (a.answer == b.answer && reasonOf(a) == reasonOf(b)));
}

/// Takes the judgements as they arrive.
class Log {
public:
  explicit Log(const Plan &plan) : plan(plan) {}

  /// Returns whether to go on.
  bool add(size_t index, const std::string &name, const Judgement &judgement, bool isCorrect,
           const std::vector<std::string> &sorts) {
    tally.add(judgement, isCorrect, sorts);
    if (plan.isVerbose)
      outs() << formatv("{0}\t{1}\t{2:f3}\t{3}\t{4}\t{5}\t{6}\n", name, nameOf(judgement.answer),
                        judgement.secondsVerifying, judgement.runs, isCorrect ? "correct" : "-",
                        llvm::join(sorts, ","), judgement.detail);
    if (judgement.failure != Failure::None ||
        (plan.showsUnknown && judgement.answer == Answer::Unknown)) {
      outs() << headline(name, judgement);
      failed[index] = judgement;
    }
    outs().flush();
    hasStopped = plan.stopsAtFalseProof && judgement.failure == Failure::FalseProof;
    return !hasStopped;
  }

  /// `show` prints a failure in full.
  bool close(const std::string &what, llvm::function_ref<void(size_t, const Judgement &)> show) {
    for (const auto &[index, judgement] : failed | std::views::take(plan.shown))
      show(index, judgement);
    outs() << formatv("\n{0} {1}\n", tally.cases(), what);
    tally.print(outs());
    const bool isEnough = tally.decided() >= plan.floor;
    if (!isEnough)
      outs() << formatv("  FAILURE: fewer than {0:f1}% are decided\n", plan.floor);
    return isEnough && tally.failures() == 0;
  }

  Tally tally;
  bool hasStopped = false;

private:
  const Plan &plan;
  std::map<size_t, Judgement> failed;
};

void printKernel(const std::string &name, const Judgement &judgement, const std::string &text) {
  // The comment comes last, so that the lines which it names stay where they are.
  outs() << "\n" << text << "// " << headline(name, judgement);
  outs().flush();
}

std::vector<std::string> findSources(llvm::ArrayRef<std::string> inputs) {
  std::set<std::string> paths;
  for (const std::string &input : inputs)
    if (fs::is_regular_file(input))
      paths.insert(fs::absolute(input));
    else
      for (const fs::path &path : fs::recursive_directory_iterator(input))
        if (path.extension() == ".cl" || path.extension() == ".cu")
          paths.insert(fs::absolute(path));
  return {paths.begin(), paths.end()};
}

struct Mutant {
  std::string path;
  Mutation mutation;

  const char *kind() const { return Mutation::KindNames[static_cast<size_t>(mutation.kind)]; }
  std::string name() const {
    return formatv("{0}:{1}: {2} to `{3}`", fs::proximate(path).string(), mutation.line, kind(),
                   mutation.edits.back().text);
  }
  Case make() const {
    Case subject = *readCase(path);
    subject.text = mutation.applyTo(subject.text);
    return subject;
  }
};

/// The kinds take turns, for as long as each lasts.
std::vector<Mutant> findMutants(const Plan &plan, const Bench &bench) {
  const std::vector<std::string> paths = findSources(plan.originals);
  const std::vector<std::set<unsigned>> lines = bench.survey(paths);
  outs() << formatv("{0} of {1} files hold one kernel that is quickly proved\n",
                    llvm::count_if(lines, [](const auto &each) { return !each.empty(); }),
                    paths.size());
  Random random(plan.seed);
  std::vector<Mutant> found;
  for (auto [path, live] : llvm::zip_equal(paths, lines))
    if (!live.empty())
      for (Mutation &mutation : findMutations(readCase(path)->text, live, random))
        found.push_back({path, std::move(mutation)});
  random.shuffle(found);

  std::map<Mutation::Kind, size_t> counts;
  std::multimap<size_t, Mutant> byTurn;
  for (const Mutant &mutant : found)
    byTurn.emplace(counts[mutant.mutation.kind]++, mutant);
  const auto mutants = std::views::values(byTurn);
  return {mutants.begin(), mutants.end()};
}

} // namespace

bool judgeGeneratedKernels(const Plan &plan) {
  const Effort effort{.runs = 12,
                      .steps = plan.recipe.isCooperative ? 400'000U : 100'000U,
                      .comparisons = plan.usesOclgrind ? 2U : 0U};
  const Bench bench(plan.jobs, plan.seconds);
  const auto kernelAt = [&](size_t index) { return generate(plan.seed + index, plan.recipe); };
  const auto nameAt = [&](size_t index) { return "seed " + std::to_string(plan.seed + index); };
  Log log(plan);
  bench.judgeAll(
      plan.count, [&](size_t index) { return caseOf(kernelAt(index).program); }, effort,
      [&](size_t index, const Judgement &judgement) {
        const Generated kernel = kernelAt(index);
        return log.add(index, nameAt(index), judgement, kernel.program.isCorrect, kernel.phases);
      });

  return log.close("generated kernels", [&](size_t index, Judgement last) {
    Program program = kernelAt(index).program;
    // A cut would spoil the construction on which these two rest.
    if (last.failure != Failure::FalseBug && last.failure != Failure::BrokenConstruction)
      program = shrink(program, [&](const Program &candidate) {
        const Judgement judgement = bench.judgeOne(caseOf(candidate), effort);
        const bool fails = areAlike(judgement, last);
        if (fails)
          last = judgement;
        return fails;
      });
    printKernel(nameAt(index), last, print(program));
  });
}

bool judgeMutants(const Plan &plan) {
  const Effort effort{.runs = 4, .steps = 400'000};
  const Bench bench(plan.jobs, plan.seconds);
  const std::vector<Mutant> mutants = findMutants(plan, bench);
  Log log(plan);
  // Further rounds make up for those that do not compile.
  for (size_t first = 0;
       first < mutants.size() && log.tally.cases() < plan.count && !log.hasStopped;) {
    const size_t count = std::min<size_t>(plan.count - log.tally.cases(), mutants.size() - first);
    bench.judgeAll(
        count, [&](size_t index) { return mutants[first + index].make(); }, effort,
        [&](size_t index, const Judgement &judgement) {
          const Mutant &mutant = mutants[first + index];
          return log.add(first + index, mutant.name(), judgement, false, {mutant.kind()});
        });
    first += count;
  }
  return log.close("mutants", [&](size_t index, const Judgement &judgement) {
    printKernel(mutants[index].name(), judgement, mutants[index].make().text);
  });
}

} // namespace gpuproof::differential
