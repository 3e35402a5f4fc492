// Reads the launches of compiled files, as the programs that these form.
#pragma once

#include "engine/Settings.h"
#include "engine/Workers.h"
#include "host/Launches.h"

namespace gpuproof::engine {

struct CompiledFile {
  /// Canonical.
  std::string path;
  const frontend::Options *options;
  frontend::Translation *translation;
};

/// Splits those that have host code into groups which share no program.
std::vector<std::vector<CompiledFile>> groupByPrograms(llvm::ArrayRef<CompiledFile> files);

/// Fills in the `launches` of the translations, in this process.
void readLaunches(llvm::ArrayRef<CompiledFile> files);

/// Likewise in a worker, for one group. If that fails, each kernel is verified for any launch.
/// `finish` is told which further definitions are wanted.
void addReading(Workers &workers, std::vector<CompiledFile> group, const Resources &resources,
                std::function<void(host::Wanted)> finish);

} // namespace gpuproof::engine
