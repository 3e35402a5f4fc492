// Reads the directives in a comment.
#pragma once

#include "frontend/syntax/Compilation.h"

#include "clang/Basic/SourceLocation.h"
#include "clang/Lex/Token.h"
#include "llvm/Support/Allocator.h"

namespace clang {
class LangOptions;
class SourceManager;
} // namespace clang

namespace gpuproof::frontend {

/// The place that the user would look at for a location, which may be inside a macro.
Position positionOf(const clang::SourceManager &sources, clang::SourceLocation location);

using Tokens = std::vector<clang::Token>;

struct ParsedDirective {
  Directive directive;
  clang::SourceLocation location;
  /// Raw tokens whose locations are in the comment. The expression of `any` is empty.
  std::vector<Tokens> expressions;
};

class DirectiveParser {
public:
  DirectiveParser(clang::SourceManager &sources, const clang::LangOptions &language,
                  std::vector<Diagnostic> &errors)
      : sources(sources), language(language), errors(errors) {}

  /// Leaves out the directives that it reports as errors.
  std::vector<ParsedDirective> parseComment(clang::SourceRange comment);
  std::vector<ParsedDirective> parseExternal(const KernelDirective &external);
  /// A precondition from the command line.
  std::optional<ParsedDirective> parsePrecondition(llvm::StringRef text);

  /// Raw tokens, placed as if `text` stood at `start`.
  Tokens lex(llvm::StringRef text, clang::SourceLocation start);
  llvm::StringRef spellingOf(const clang::Token &token) const;

private:
  using TokenRange = llvm::ArrayRef<clang::Token>;

  // Each of these returns false after reporting an error.
  bool parseLine(llvm::StringRef text, clang::SourceLocation start,
                 std::vector<ParsedDirective> &found);
  bool parseShapes(TokenRange tokens, std::vector<ParsedDirective> &found);
  bool parseSizes(TokenRange tokens, ParsedDirective &parsed);
  bool parseExpression(TokenRange tokens, ParsedDirective &parsed);
  bool parseExtent(TokenRange tokens, ParsedDirective &parsed);
  bool parseDistinct(TokenRange tokens, ParsedDirective &parsed);
  bool parseValues(TokenRange tokens, ParsedDirective &parsed);
  bool parseBuffers(TokenRange tokens, ParsedDirective &parsed);
  bool parseAllow(llvm::StringRef text, ParsedDirective &parsed);
  bool fail(clang::SourceLocation location, const llvm::Twine &message);

  /// Makes a file in which `text` stands at `origin`, and returns that place.
  clang::SourceLocation place(llvm::StringRef text, const Position &origin);
  ParsedDirective begin(Directive::Kind kind, clang::SourceLocation location) const;
  std::optional<Directive::Kind> shapeKindAt(TokenRange tokens) const;

  clang::SourceManager &sources;
  const clang::LangOptions &language;
  std::vector<Diagnostic> &errors;
  /// Holds the text that tokens point into.
  llvm::BumpPtrAllocator texts;
};

} // namespace gpuproof::frontend
