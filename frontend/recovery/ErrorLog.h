// Keeps Clang's errors, each with what Clang was working on.
#pragma once

#include "frontend/Frontend.h"

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace gpuproof::frontend {

class TokenLog;

struct CompileError {
  enum class Kind : uint8_t {
    /// One of ours, from `Limits.h`.
    Limit,
    /// Clang reported nothing after it.
    Fatal,
    /// Such as `#error`, which may speak of any of the code.
    Preprocessing,
    Syntax,
    /// A `__shared__` variable has an initialiser or a constructor that does something.
    SharedInitializer,
    /// A type or variable has the `name` of something in the built-in headers.
    NameTaken,
    /// A kernel launches another.
    NestedLaunch,
    /// Something is not found that a standard header may declare.
    LibraryName,
    Other,
  };

  Diagnostic diagnostic;
  Kind kind;
  std::string name = {};
  /// The name that Clang looked for, if the error is that there is none.
  std::string undeclared = {};
  /// Whether NVCC may well accept the code, with what the toolkit has and our headers lack.
  bool isGap = false;
  /// For an error in an instance of a template, the code that asked for the instance.
  clang::SourceLocation location = {};
  /// Where the error itself points.
  clang::SourceLocation spelling = {};
  size_t tokensRead = 0;
  bool isInInstance = false;
  /// The functions being parsed, and all that was being instantiated.
  std::vector<const clang::Decl *> contexts = {};
};

class ErrorLog final : public clang::DiagnosticConsumer {
public:
  ErrorLog(const std::string &path, const TokenLog &tokens) : path(path), tokens(tokens) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override;

  std::vector<CompileError> errors;
  /// Set while there is one.
  const clang::Sema *sema = nullptr;

private:
  void addError(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info,
                Diagnostic diagnostic);
  void addNote(const clang::Diagnostic &info, Diagnostic::Note note);
  void addContexts(CompileError &error) const;

  const std::string &path;
  const TokenLog &tokens;
  bool takesNotes = false;
  bool isRedefinition = false;
  /// The first name that the latest error quotes, if it is about a call or a template-id.
  std::string callee;
};

} // namespace gpuproof::frontend
