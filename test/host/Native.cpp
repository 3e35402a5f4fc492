#include "test/host/Native.h"

#include "test/differential/Files.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include <set>

namespace gpuproof::host_campaign {
namespace {

using llvm::StringRef;

/// Only a program that shrinking has spoilt runs for so long.
constexpr unsigned SecondsToRun = 3;

} // namespace

void compileNative(llvm::ArrayRef<Program> programs, const std::filesystem::path &executable) {
  const std::string source = executable.string() + ".cpp";
  const std::string messages = executable.string() + ".txt";
  differential::writeFile(source, printNative(programs));
  std::vector<StringRef> command{NATIVE_COMPILER};
  llvm::append_range(command, llvm::split(NATIVE_FLAGS, ' '));
  llvm::append_range(command,
                     std::initializer_list<StringRef>{"-include-pch", NATIVE_HEADER, source,
                                                      NATIVE_RUNTIME, "-o", executable.native()});
  std::filesystem::remove(messages);
  if (llvm::sys::ExecuteAndWait(NATIVE_COMPILER, command, std::nullopt, {"", "", messages}) != 0)
    throw std::runtime_error("it does not compile natively:\n" + differential::readFile(messages));
}

std::vector<LoggedLaunch> runNative(const std::filesystem::path &executable, size_t index,
                                    const Run &run) {
  const std::string program = std::to_string(index);
  const std::string seed = std::to_string(run.seed);
  const std::string path = executable.string() + "." + program + ".log";
  std::vector<StringRef> command{executable.native(), program, seed, path};
  llvm::append_range(command, run.arguments);
  std::string error;
  if (llvm::sys::ExecuteAndWait(executable.native(), command, std::nullopt, {"", "", ""},
                                SecondsToRun, 0, &error) < 0)
    throw std::runtime_error("its run failed: " + error);

  std::set<LoggedLaunch> launches;
  for (std::ifstream log(path, std::ios::binary); log.peek() != EOF;) {
    LoggedLaunch launch;
    cereal::BinaryInputArchive{log}(launch);
    launches.insert(std::move(launch));
  }
  std::filesystem::remove(path);
  return {launches.begin(), launches.end()};
}

} // namespace gpuproof::host_campaign
