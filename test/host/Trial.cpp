#include "test/host/Trial.h"

#include "engine/HostPrograms.h"
#include "support/CpuClock.h"
#include "test/differential/Files.h"
#include "test/host/Native.h"
#include "test/host/judge/Judge.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::host_campaign {
namespace {

namespace fs = std::filesystem;

std::vector<frontend::Translation> readProgram(const Program &program, const fs::path &folder) {
  fs::create_directory(folder);
  const llvm::scope_exit removal([&] { fs::remove_all(folder); });
  for (const auto &[file, lines] : program.files)
    differential::writeFile(folder / nameOf(file), print(lines));
  const frontend::Options options;
  std::vector<frontend::Translation> translations;
  translations.reserve(program.files.size());
  std::vector<engine::CompiledFile> compiled;
  for (const File file : llvm::make_first_range(program.files))
    if (file != File::Header) {
      const std::string path = canonicalPath(folder / nameOf(file));
      const auto translate = isCuda(file) ? frontend::translate : frontend::translateHostFile;
      compiled.push_back({path, &options, &translations.emplace_back(translate(path, options))});
    }
  engine::readLaunches(compiled);
  return translations;
}

/// By the names of the kernels.
std::map<std::string, Subject> subjectsOf(llvm::ArrayRef<frontend::Translation> translations) {
  std::map<std::string, Subject> subjects;
  for (const frontend::Translation &translation : translations)
    for (const auto &[kernel, known] : llvm::zip_equal(translation.kernels, translation.launches))
      if (kernel.definition == ir::Definition::Body)
        subjects.emplace(kernel.name, Subject{kernel, known});
  return subjects;
}

bool meets(const Match &match, Demand demand, const Program &program) {
  switch (demand) {
  case Demand::Nothing:
    return match.coverage != Coverage::Missed;
  case Demand::Read:
    return match.coverage == Coverage::Read;
  case Demand::ConstantSizes:
    return match.hasConstantSizes || !program.isConstant;
  case Demand::Extents:
    return match.hasExtents;
  }
  llvm_unreachable("every demand is handled");
}

Counts countsOf(const Match &match) {
  const bool isRead = match.coverage <= Coverage::Excused;
  const auto count = [](bool isSo) { return isSo ? 1.0 : 0.0; };
  return {1,
          count(isRead),
          count(match.coverage == Coverage::Excused),
          count(match.coverage == Coverage::Undecided),
          count(isRead && match.hasConstantSizes),
          count(isRead && match.hasExtents),
          count(isRead && !match.hasLostInputs)};
}

Trial compare(const Program &program, const fs::path &executable, size_t index, Demand demand) {
  const CpuClock::Time start = CpuClock::now();
  const std::vector<frontend::Translation> translations =
      readProgram(program, executable.string() + "." + std::to_string(index));
  // An error in host code is only a warning.
  for (const frontend::Translation &translation : translations)
    for (const Diagnostic &each :
         llvm::concat<const Diagnostic>(translation.errors, translation.warnings))
      return {Failure::Rejected, llvm::formatv("line {0}: {1}", each.position.line, each.message)};
  std::map<std::string, Subject> subjects = subjectsOf(translations);

  const CpuClock::Time read = CpuClock::now();
  Trial trial{.secondsReading = (read - start).count()};
  Judge judge;
  for (const Run &run : program.runs) {
    for (const std::string &argument : run.arguments)
      judge.suggest(std::stoll(argument));
    const std::vector<LoggedLaunch> launches = runNative(executable, index, run);
    for (const LoggedLaunch &launch : launches) {
      if (!subjects.contains(launch.kernel))
        return {Failure::Rejected, "there is no kernel '" + launch.kernel + "'"};
      Subject &subject = subjects.at(launch.kernel);
      subject.hasOneLaunch = program.isConstant && std::ranges::count(launches, launch.kernel,
                                                                      &LoggedLaunch::kernel) == 1;
      const Match match = judge.match(subject, launch);
      trial.counts.add(countsOf(match), 1);
      if (trial.failure == Failure::None && !meets(match, demand, program)) {
        trial.failure = Failure::Missed;
        trial.detail = "with the arguments '" + llvm::join(run.arguments, " ") + "'\n" +
                       judge.explain(subject, launch);
      }
    }
  }
  trial.secondsJudging = (CpuClock::now() - read).count();
  return trial;
}

} // namespace

void Counts::add(const Counts &other, double weight) {
  for (const auto count :
       {&Counts::made, &Counts::read, &Counts::excused, &Counts::undecided,
        &Counts::withConstantSizes, &Counts::withExtents, &Counts::withNothingLost})
    this->*count += other.*count * weight;
}

Trial tryProgram(const Program &program, const fs::path &executable, size_t index, Demand demand) {
  try {
    return compare(program, executable, index, demand);
  } catch (const std::runtime_error &error) {
    return {Failure::Broken, error.what()};
  }
}

} // namespace gpuproof::host_campaign
