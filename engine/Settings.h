// What is asked of one source file, and the means that a run may use.
#pragma once

#include "engine/RecordedRun.h"
#include "frontend/Frontend.h"
#include "verify/Verify.h"

namespace gpuproof::engine {

/// All that a verdict depends on, besides the source.
struct Settings {
  frontend::Options frontend;
  query::Checks checks;
  verify::Options verify;
  std::optional<RecordedBuild> recorded = {};
};

struct Job {
  /// How far a file that includes this one speaks for it.
  enum class Role : uint8_t {
    /// It is compiled by itself, so not at all.
    Source,
    /// It may be only a part of another, which then has its macros and launches.
    PossiblePart,
    /// It is verified by itself only if no source includes it.
    Header,
    /// It holds no kernel, and is read for what it does on the way to other files' launches.
    Host,
  };

  /// What is said of a file that does not compile, and does not seem to hold a kernel.
  enum class IfNoKernel : uint8_t {
    /// Its errors, since somebody asked for this very file.
    Errors,
    /// One warning, since a search found it.
    Warning,
    /// Nothing, since a hook or an editor passes whatever file has changed.
    Nothing,
  };

  std::string path;
  Settings settings = {};
  IfNoKernel ifNoKernel = IfNoKernel::Errors;
  Role role = Role::Source;
};

struct Resources {
  unsigned workers = 1;
  /// The limit of each worker.
  uint64_t memoryBytes = uint64_t{4} << 30;
  /// Where verdicts are stored, if they are.
  std::optional<std::string> cacheFolder = {};
};

/// All cores, and the user's cache.
Resources defaultResources();

} // namespace gpuproof::engine
