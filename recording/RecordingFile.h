// A recording on disk. Users commit these files, so every later release must read them.
#pragma once

#include "recording/Recording.h"

#include <llvm/Support/Error.h>

namespace gpuproof::recording {

/// JSON, which depends on nothing but the recording.
std::string printRecording(const Recording &recording);

/// What it returns keeps all that Recording.h promises. An error does not name the file.
llvm::Expected<Recording> parseRecording(llvm::StringRef text);
llvm::Expected<Recording> readRecording(const std::string &path);

} // namespace gpuproof::recording
