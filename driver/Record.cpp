#include "driver/Record.h"

#include "recorder/Collector.h"
#include "recorder/LayerEnvironment.h"
#include "recording/RecordingFile.h"
#include "recording/Wording.h"
#include "report/Report.h"
#include "support/AtomicFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/WithColor.h>

#include <set>

namespace gpuproof::driver {
namespace {

using llvm::WithColor;
using recorder::Exited;

constexpr Exited RecordingFailed{static_cast<int>(report::ExitStatus::Error)};
// As a shell has them.
constexpr Exited CannotExecute{126};
constexpr Exited NotFound{127};

class RecordingMessages {
public:
  explicit RecordingMessages(llvm::raw_ostream &out) : out(out) {}

  void error(const llvm::Twine &what, llvm::Error cause) const {
    print("error", llvm::HighlightColor::Error, what + ": " + toString(std::move(cause)));
  }

  void warn(const llvm::Twine &what, const recording::Explanation &why) const {
    print("warning", llvm::HighlightColor::Warning, what + ": " + why.cause);
    if (!why.remedy.empty())
      note(why.remedy);
  }

  void note(const llvm::Twine &text) const { print("note", llvm::HighlightColor::Note, text); }

private:
  void print(const char *severity, llvm::HighlightColor color, const llvm::Twine &text) const {
    out << "gpuproof: ";
    WithColor(out, color).get() << severity << ": ";
    out << text << '\n';
  }

  llvm::raw_ostream &out;
};

void warnOfLosses(const recording::Recording &recorded, const RecordingMessages &messages) {
  for (const recording::Gap &gap : recorded.gaps)
    messages.warn("launches may be missing", describe(gap));
  std::map<recording::NoSource, std::set<std::string>> kernels;
  for (const recording::Program &program : recorded.programs)
    for (const recording::Unit &unit : program.units)
      if (const auto *absent = std::get_if<recording::NoSource>(&unit.code))
        for (const recording::Kernel &kernel : program.kernels)
          kernels[*absent].insert("'" + kernel.name + "'");
  for (const auto &[absent, names] : kernels)
    messages.warn("there is no source for " + llvm::join(names, ", "), describe(absent));
}

recording::Explanation whyNothingWasRecorded(bool isLayerLoaded) {
  if (isLayerLoaded)
    return {"the program used OpenCL, but launched no kernel",
            "if it found no device, install a driver such as PoCL; 'clinfo -l' lists the devices"};
  return {"no process loaded gpuproof's layer",
          "the program may not use OpenCL, find no driver, clear its environment, link a driver "
          "directly, or have a loader that knows no layers, such as ocl-icd before 2.3"};
}

} // namespace

recorder::Termination record(const Record &request, llvm::raw_ostream &errors) {
  const RecordingMessages messages(errors);
  const auto fail = [&](const llvm::Twine &what, llvm::Error cause) {
    messages.error(what, std::move(cause));
    return RecordingFailed;
  };
  const std::string cannotWrite = "cannot write '" + request.output + "'";
  // Before the run, which may be long.
  if (llvm::Error error = StagedFile::create(request.output, "").takeError())
    return fail(cannotWrite, std::move(error));
  auto collector = recorder::Collector::create(request.refusesBinaries);
  if (!collector)
    return fail("cannot make a temporary folder", collector.takeError());
  auto environment = recorder::layerEnvironment((*collector)->folder());
  if (!environment)
    return fail("cannot record", environment.takeError());

  const llvm::ErrorOr<recorder::Termination> end = recorder::runProgram(
      request.command, *environment, [&] { return (*collector)->collectSome(); });
  if (!end) {
    fail("cannot run '" + request.command.front() + "'", llvm::errorCodeToError(end.getError()));
    return end.getError() == std::errc::no_such_file_or_directory ? NotFound : CannotExecute;
  }

  const recording::Recording recorded = (*collector)->finish();
  warnOfLosses(recorded, messages);
  if (recorded.programs.empty()) {
    if (recorded.gaps.empty())
      messages.warn("nothing was recorded", whyNothingWasRecorded((*collector)->isLayerLoaded()));
    if (llvm::sys::fs::exists(request.output)) {
      messages.note("'" + request.output + "' is left as it was");
      return *end;
    }
  }
  if (llvm::Error error = writeAtomically(request.output, printRecording(recorded))) {
    fail(cannotWrite, std::move(error));
    if (const auto *exited = std::get_if<Exited>(&*end); exited && exited->status == 0)
      return RecordingFailed;
  }
  return *end;
}

} // namespace gpuproof::driver
