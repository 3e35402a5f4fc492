// Turns the program's arguments into options.
#pragma once

#include "driver/Options.h"
#include "driver/Record.h"

#include <llvm/ADT/ArrayRef.h>

namespace gpuproof::driver {

/// The answer to `--help` or `--version`.
struct Information {
  std::string text;
};

struct UsageError {
  std::string message;
  /// The format that the arguments ask for, wrong as the rest of them may be.
  Format format;
};

/// `gpuproof explain`.
struct Explain {
  std::optional<std::string> topic;
};

/// `gpuproof lsp`.
struct Serve {};

using Request = std::variant<Options, Explain, Record, Serve, Information, UsageError>;

/// The arguments are those after the program's name.
Request parseCommandLine(llvm::ArrayRef<std::string> arguments);

} // namespace gpuproof::driver
