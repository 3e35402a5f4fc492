// Records what the preprocessor left out: headers that it did not find, and assertions.
#pragma once

#include "frontend/Frontend.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

struct Omissions {
  struct Header {
    std::string name;
    ir::Position position;
    /// One of a well-known library, whose macros are not there to configure other code.
    bool isOfLibrary;
  };

  /// Text that would read otherwise if a missing header defined the macro.
  struct Doubt {
    clang::SourceRange text;
    std::string macro;
  };

  std::vector<Header> headers;
  std::vector<Doubt> doubts;
  /// The uses of `assert` under `NDEBUG`.
  std::vector<clang::SourceLocation> assertions;
};

/// Makes the preprocessor go on after a missing header. All locations are in files, not in macros.
void recordOmissions(clang::Preprocessor &preprocessor, Omissions &omissions);

} // namespace gpuproof::frontend
