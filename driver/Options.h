// What one run of gpuproof is asked to do.
#pragma once

#include "engine/Configuration.h"

namespace gpuproof::driver {

enum class Format : uint8_t { Text, Json, Sarif, Html };

/// Part `number`, counting from 1, of `count`.
struct Shard {
  unsigned number = 1;
  unsigned count = 1;
};

/// Stands for standard input among the files.
constexpr llvm::StringLiteral StandardInput = "-";

struct Options {
  /// Files, and folders to search. If there are none, the files of the compile commands.
  std::vector<std::string> inputs;
  /// These override the configuration.
  std::vector<engine::Choice> choices;
  engine::ConfigurationSource configuration;
  std::vector<std::string> kernelNames;
  Shard shard;
  bool forceExclude = false;
  bool allowEmpty = false;
  bool noCache = false;
  bool fix = false;
  std::optional<bool> showFixes;
  std::optional<std::string> baselineToWrite;
  Format format = Format::Text;
  bool showConfig = false;
  bool statistics = false;
  bool dumpIr = false;
  bool dumpTrace = false;
  bool dumpSmt = false;
  bool log = false;

  /// Whether the workers write to standard error, and so must be one and not be spared by the
  /// cache.
  bool workersPrint() const { return dumpTrace || dumpSmt || log; }
};

} // namespace gpuproof::driver
