// Records what the preprocessor left out: headers that it did not find, and assertions.
#pragma once

#include "frontend/Frontend.h"
#include "frontend/syntax/TokenLog.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

struct MissingIncludes {
  struct Header {
    std::string name;
    Position position;
    /// One of a well-known library, whose macros are not there to configure other code.
    bool isOfLibrary;
    bool isQuoted;
  };

  /// Text that would read otherwise if a missing header defined the macro.
  struct MacroUse {
    enum class Kind : uint8_t { Conditional, SkippedBranch, Expansion };

    Kind kind;
    clang::SourceRange text;
    std::string macro;
    /// How many tokens the parser was given before it.
    size_t token;
    /// Of a skipped branch: its code, unexpanded, and the macros that it defines or undefines.
    TokenLog code = {};
    std::vector<const clang::IdentifierInfo *> macros = {};
  };

  /// A kernel, a launch or an `#include` of device code, in a branch that an undefined macro turns
  /// off.
  struct Skipped {
    enum class Kind : uint8_t { Kernel, Launch, Include };

    Kind kind;
    std::string name;
    Position position;
    std::string macro;
    /// The missing header of the project's own that could have defined the macro, if there is one.
    std::optional<std::string> header;
  };

  std::vector<Header> headers;
  std::vector<Skipped> skipped;
  std::vector<MacroUse> macroUses;
  /// The uses of `assert` under `NDEBUG`.
  std::vector<clang::SourceLocation> assertions;
};

/// Makes the preprocessor go on after a missing header. All locations are in files, not in macros.
void recordMissingIncludes(clang::Preprocessor &preprocessor, const TokenLog &tokens,
                           MissingIncludes &missingIncludes);

} // namespace gpuproof::frontend
