// The options that the command line and gpuproof.toml have in common.
#pragma once

#include "engine/Settings.h"
#include "engine/Targets.h"
#include "report/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::engine {

/// All that these options set.
struct ResolvedOptions {
  Settings settings;
  /// Those that override the compile commands'. `settings` has the first.
  Targets targets;
  Resources resources = defaultResources();
  report::FailOn failOn = report::FailOn::Unproved;
  std::optional<std::string> baseline;
  std::optional<std::string> compileCommands;
  std::optional<std::string> launches;
};

struct Option {
  enum class Group : uint8_t { Input, Launch, Checks, Run, Hidden };
  enum class Form : uint8_t {
    /// Its value is "true" or "false".
    Switch,
    Value,
    /// One value with commas in it, which gpuproof.toml may give as an array.
    List,
    /// A `List` that the command line may give in parts.
    Set,
    /// Each use adds to those before.
    Repeated,
  };
  /// What is wrong with a value, if anything.
  using ValueError = std::optional<std::string>;

  Group group;
  /// In gpuproof.toml.
  llvm::StringRef key;
  /// On the command line, between commas. Empty if it has no flag.
  llvm::StringRef flags;
  Form form;
  llvm::StringRef valueName;
  llvm::StringRef help;
  ValueError (*apply)(ResolvedOptions &, llvm::StringRef value);
  /// Then a relative one in gpuproof.toml starts from that file's folder.
  bool isPath = false;
};

llvm::ArrayRef<Option> allOptions();

/// Null if there is none.
const Option *findOption(llvm::StringRef key);

/// An option with a value that it accepts.
struct Choice {
  const Option *option;
  std::string value;
};

std::variant<Choice, std::string> choose(const Option &option, std::string value);

/// Of several choices for an option that is not `Repeated`, the last counts.
std::vector<Choice> withoutOverridden(llvm::ArrayRef<Choice> choices);

ResolvedOptions resolve(llvm::ArrayRef<Choice> choices);

} // namespace gpuproof::engine
