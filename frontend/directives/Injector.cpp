// Turns directives into calls by adding tokens to the stream that Clang parses.
//
// An expression in a directive thus means just what it would in the kernel, and Clang's complaints
// about it point into the comment.
#include "frontend/directives/Injector.h"

#include "frontend/directives/DirectiveParser.h"
#include "frontend/syntax/AssemblySyntax.h"
#include "frontend/syntax/ScopeTracker.h"
#include "frontend/syntax/TokenLog.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using clang::SourceLocation;

class Injector final : public clang::CommentHandler {
public:
  Injector(clang::Preprocessor &preprocessor, const Options &options, TokenLog &log,
           Compilation &compilation)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), options(options),
        compilation(compilation), parser(sources, preprocessor.getLangOpts(), compilation.errors) {
    preprocessor.addCommentHandler(this);
    preprocessor.setTokenWatcher([this, &log](const clang::Token &token) {
      // This is the token that the parser gets.
      assembly.adapt(const_cast<clang::Token &>(token));
      log.add(token);
      watch(token);
    });
  }

  bool HandleComment(clang::Preprocessor & /*preprocessor*/, clang::SourceRange comment) override {
    if (sources.isInSystemHeader(comment.getBegin()))
      return false;
    Tokens tokens;
    for (ParsedDirective &parsed : parser.parseComment(comment)) {
      if (!isInItsPlace(parsed, scopes.isInBody()))
        continue;
      if (parsed.directive.kind == Directive::Kind::Allow)
        addSuppression(parsed.directive, comment.getBegin());
      else if (scopes.isInBody())
        appendStatement(tokens, parsed, comment.getEnd());
      else
        waiting.push_back(std::move(parsed));
    }
    if (tokens.empty())
      return false;
    expectedNext.push_back(tokens.front().getLocation());
    enter(std::move(tokens));
    return true;
  }

private:
  /// Reports an error if not.
  bool isInItsPlace(const ParsedDirective &parsed, bool isInBody) {
    const Directive::Kind kind = parsed.directive.kind;
    const bool belongsInBody = kind == Directive::Kind::Assert || kind == Directive::Kind::Assume ||
                               kind == Directive::Kind::Allow;
    if (belongsInBody != isInBody)
      fail(parsed.location, belongsInBody ? "this directive belongs inside a function's body"
                                          : "this directive belongs above the kernel");
    else if (kind == Directive::Kind::Instantiate && compilation.language != ir::Language::Cuda)
      fail(parsed.location, "OpenCL C has no templates to instantiate");
    else
      return true;
    return false;
  }

  /// Whether `choice` may stand for the kernel being parsed. Lowering knows its full name.
  bool mayNameKernel(llvm::StringRef choice) const {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::SplitString(choice.split('<').first, parts, ": ");
    return !parts.empty() && parts.back() == scopes.name() &&
           llvm::all_of(llvm::drop_end(parts),
                        [&](llvm::StringRef scope) { return scopes.mayBeIn(scope); });
  }

  void watch(const clang::Token &token) {
    if (token.isAnnotation())
      return;
    const SourceLocation location = token.getLocation();
    for (const SourceLocation expected : std::exchange(expectedNext, {}))
      if (expected != location)
        fail(expected, "this directive cannot stand in a macro's definition or arguments");
    for (const size_t index : std::exchange(suppressionsForNextLine, {}))
      compilation.suppressions[index].suppression.line = lineOf(location);

    switch (scopes.advance(token)) {
    case ScopeTracker::Event::KernelDeclared:
      llvm::append_range(declared[scopes.name()], takeWaiting(location));
      break;
    case ScopeTracker::Event::BodyOpened:
      bodyStart = location;
      firstSuppressionOfBody = compilation.suppressions.size();
      if (scopes.isKernel())
        openKernel(location);
      break;
    case ScopeTracker::Event::BodyClosed:
      for (BodySuppression &entry :
           llvm::drop_begin(compilation.suppressions, firstSuppressionOfBody))
        entry.lastLine = lineOf(location);
      enter(std::exchange(instantiations, {}));
      break;
    case ScopeTracker::Event::DeviceSharedLocal: {
      // NVCC takes `static` as implied here, and Clang wants it said.
      Tokens keyword;
      append(keyword, "static", location);
      enter(std::move(keyword));
      break;
    }
    case ScopeTracker::Event::None:
      if (token.is(tok::eof))
        reportLeftovers();
      break;
    }
  }

  /// The directives that wait for a kernel in the file of `location`.
  std::vector<ParsedDirective> takeWaiting(SourceLocation location) {
    const clang::FileID file = sources.getFileID(sources.getExpansionLoc(location));
    std::vector<ParsedDirective> taken;
    for (ParsedDirective &parsed : std::exchange(waiting, {}))
      (sources.getFileID(parsed.location) == file ? taken : waiting).push_back(std::move(parsed));
    return taken;
  }

  void openKernel(SourceLocation brace) {
    std::vector<ParsedDirective> directives = std::exchange(declared[scopes.name()], {});
    llvm::append_range(directives, takeWaiting(brace));
    compilation.hasSeenKernel = true;
    for (const KernelDirective &external : options.directives)
      if (mayNameKernel(external.kernel))
        llvm::append_range(directives, parser.parseExternal(external));
    const auto namesThis = [&](llvm::StringRef choice) { return mayNameKernel(choice); };
    if (options.kernelNames.empty() || llvm::any_of(options.kernelNames, namesThis))
      for (const std::string &text : options.preconditions)
        if (auto parsed = parser.parsePrecondition(text))
          directives.push_back(std::move(*parsed));
    if (directives.empty())
      return;

    Tokens tokens;
    append(tokens, "__gpuproof_begin_directives();", brace);
    for (const ParsedDirective &parsed : directives) {
      if (!isInItsPlace(parsed, /*isInBody=*/false))
        continue;
      if (parsed.directive.kind == Directive::Kind::Instantiate) {
        appendInstantiation(parsed);
      } else {
        appendCall(tokens, parsed);
        append(tokens, ";", parsed.location);
      }
    }
    append(tokens, "__gpuproof_end_directives();", brace);
    enter(std::move(tokens));
  }

  void reportLeftovers() {
    for (auto &entry : declared)
      for (const ParsedDirective &parsed : std::exchange(entry.second, {}))
        fail(parsed.location, "the kernel of this directive is not defined after it");
    for (const ParsedDirective &parsed : std::exchange(waiting, {}))
      fail(parsed.location, "no kernel follows this directive");
  }

  void addSuppression(const Directive &directive, SourceLocation comment) {
    const unsigned column = sources.getSpellingColumnNumber(comment);
    const llvm::StringRef before(sources.getCharacterData(comment) - (column - 1), column - 1);
    if (before.trim().empty())
      suppressionsForNextLine.push_back(compilation.suppressions.size());
    const unsigned line = directive.position.line;
    compilation.suppressions.push_back(
        {{directive.check, line, directive.position, directive.text}, lineOf(bodyStart), line});
  }

  void appendStatement(Tokens &tokens, const ParsedDirective &parsed, SourceLocation commentEnd) {
    const ScopeTracker::Gap gap = scopes.gap();
    if (gap == ScopeTracker::Gap::None || isFollowedByElse(commentEnd)) {
      fail(parsed.location, "this directive must stand where a statement could");
    } else if (gap == ScopeTracker::Gap::BetweenStatements) {
      appendCall(tokens, parsed);
      append(tokens, ";", parsed.location);
    } else {
      // Forms one statement with the one that follows, and leaves no `else` dangling.
      append(tokens, "if (", parsed.location);
      appendCall(tokens, parsed);
      append(tokens, ", false) {} else", parsed.location);
    }
  }

  bool isFollowedByElse(SourceLocation location) const {
    const auto [file, offset] = sources.getDecomposedLoc(location);
    const llvm::StringRef text = sources.getBufferData(file);
    clang::Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), text.begin(),
                       text.begin() + offset, text.end());
    clang::Token next;
    lexer.LexFromRawLexer(next);
    return next.is(tok::raw_identifier) && next.getRawIdentifier() == "else";
  }

  void appendCall(Tokens &tokens, const ParsedDirective &parsed) {
    const Directive::Kind kind = parsed.directive.kind;
    const bool isCondition = kind == Directive::Kind::Requires || kind == Directive::Kind::Assert ||
                             kind == Directive::Kind::Assume;
    append(tokens, "__gpuproof_directive(" + std::to_string(compilation.directives.size()),
           parsed.location);
    compilation.directives.push_back(parsed.directive);
    for (size_t i = 0; i < 3; ++i) {
      if (i < parsed.expressions.size() && !parsed.expressions[i].empty()) {
        append(tokens, isCondition ? ", (bool)" : ",", parsed.location);
        appendExpression(tokens, parsed.expressions[i]);
        if (!isCondition) // Makes Clang reject a float or a pointer, and not convert it.
          append(tokens, "| 0", parsed.expressions[i].front().getLocation());
      } else {
        append(tokens, ", 1", parsed.location);
      }
    }
    append(tokens, ")", parsed.location);
  }

  /// Taking the address of a kernel instantiates it, and Clang emits every instance of a kernel.
  void appendInstantiation(const ParsedDirective &parsed) {
    append(instantiations,
           "static const auto __gpuproof_instance" + std::to_string(instanceCount++) + " =",
           parsed.location);
    appendExpression(instantiations, parsed.expressions[0]);
    append(instantiations, ";", parsed.location);
  }

  void appendExpression(Tokens &tokens, const Tokens &expression) {
    append(tokens, "(", expression.front().getLocation());
    llvm::append_range(tokens, expression);
    append(tokens, ")", expression.back().getLocation());
  }

  /// Appends code that counts as the expansion of a macro at `location`.
  void append(Tokens &tokens, llvm::StringRef code, SourceLocation location) {
    const SourceLocation anywhere = sources.getLocForStartOfFile(sources.getMainFileID());
    for (clang::Token token : parser.lex(code, anywhere)) {
      preprocessor.CreateString(parser.spellingOf(token), token, location, location);
      tokens.push_back(token);
    }
  }

  void enter(Tokens tokens) {
    if (tokens.empty())
      return;
    for (clang::Token &token : tokens)
      if (token.is(tok::raw_identifier))
        preprocessor.LookUpIdentifierInfo(token);
    preprocessor.EnterTokenStream(streams.emplace_back(std::move(tokens)),
                                  /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  }

  unsigned lineOf(SourceLocation location) const {
    return sources.getPresumedLineNumber(sources.getExpansionLoc(location));
  }

  void fail(SourceLocation location, std::string message) {
    compilation.errors.push_back({positionOf(sources, location), std::move(message)});
  }

  clang::Preprocessor &preprocessor;
  clang::SourceManager &sources;
  const Options &options;
  Compilation &compilation;
  DirectiveParser parser;
  ScopeTracker scopes;
  AssemblySyntax assembly{preprocessor};

  /// Directives that wait for the next kernel, and those that stood above a kernel's prototype.
  std::vector<ParsedDirective> waiting;
  llvm::StringMap<std::vector<ParsedDirective>> declared;
  /// To follow the kernel's closing brace.
  Tokens instantiations;
  unsigned instanceCount = 0;
  SourceLocation bodyStart;
  size_t firstSuppressionOfBody = 0;
  std::vector<size_t> suppressionsForNextLine;
  /// The start of a statement just injected. The parser sees it next unless a macro took it.
  std::vector<SourceLocation> expectedNext;
  /// The preprocessor does not own the tokens that it is given.
  std::deque<Tokens> streams;
};

} // namespace

std::unique_ptr<clang::CommentHandler> injectDirectives(clang::Preprocessor &preprocessor,
                                                        const Options &options, TokenLog &log,
                                                        Compilation &compilation) {
  return std::make_unique<Injector>(preprocessor, options, log, compilation);
}

} // namespace gpuproof::frontend
