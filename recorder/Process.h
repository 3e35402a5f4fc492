// Runs a program in this one's stead: with its streams, its terminal and its signals.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/ErrorOr.h>

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace gpuproof::recorder {

struct Exited {
  int status;
};

struct Killed {
  int signal;
};

using Termination = std::variant<Exited, Killed>;

/// Changes to this process's environment.
using Environment = std::map<std::string, std::string>;

/// Until the program ends, `work` is called again and again, with a pause whenever it returns
/// false. The signals that this process is sent go to the program. They stay blocked afterwards, so
/// that the caller can finish its work. The error says why the program could not be started.
llvm::ErrorOr<Termination> runProgram(const std::vector<std::string> &command,
                                      const Environment &environment,
                                      llvm::function_ref<bool()> work);

/// Ends this process by the signal that killed the program, or else returns the status to exit
/// with.
int imitate(const Termination &end);

} // namespace gpuproof::recorder
