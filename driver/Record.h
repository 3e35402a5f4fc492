// `gpuproof record`.
#pragma once

#include "recorder/Process.h"

#include <llvm/Support/raw_ostream.h>

namespace gpuproof::driver {

struct Record {
  std::string output;
  bool refusesBinaries = false;
  /// The program and its arguments.
  std::vector<std::string> command;
};

/// Returns how the program ended, or an error's status if it succeeded and the recording failed.
recorder::Termination record(const Record &request, llvm::raw_ostream &errors);

} // namespace gpuproof::driver
