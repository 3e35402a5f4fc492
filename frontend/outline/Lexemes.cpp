#include "frontend/outline/Lexemes.h"

#include "frontend/RawTokens.h"

#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using llvm::StringRef;

bool opensGroup(tok::TokenKind kind) {
  return llvm::is_contained({tok::l_brace, tok::l_paren, tok::l_square}, kind);
}
bool closesGroup(tok::TokenKind kind) {
  return llvm::is_contained({tok::r_brace, tok::r_paren, tok::r_square}, kind);
}

class DirectiveFilter {
public:
  LexedText read(const std::string &text) {
    clang::Lexer lexer = rawLexerOf(text);
    std::vector<Lexeme> directive;
    for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
      if (token.isAtStartOfLine() && !directive.empty())
        obey(std::exchange(directive, {}));
      if (!directive.empty() || (token.is(tok::hash) && token.isAtStartOfLine()))
        directive.push_back(lexemeOf(token));
      else if (!isDead())
        code.push_back(lexemeOf(token));
    }
    obey(directive);
    matchBrackets();
    return {std::move(code), std::move(macros)};
  }

private:
  struct Conditional {
    /// Where the code of the present branch starts.
    size_t start;
    /// The macro that it tests, until the next directive shows whether it guards a header.
    StringRef guard;
    /// Both also say so of the conditionals around it.
    bool isDead;
    bool isOptional = true;
    bool hadLiveBranch = false;
  };

  Lexeme lexemeOf(const clang::Token &token) const {
    static const clang::IdentifierTable keywords(rawLanguage());
    const bool isConditional = !open.empty() && open.back().isOptional;
    if (token.is(tok::numeric_constant))
      return {token.getKind(), {token.getLiteralData(), token.getLength()}, isConditional};
    if (token.is(tok::string_literal))
      return {.kind = token.getKind(),
              .isConditional = isConditional,
              .text = StringRef(token.getLiteralData(), token.getLength()).trim('"')};
    if (token.isNot(tok::raw_identifier))
      return {token.getKind(), {}, isConditional};
    const auto keyword = keywords.find(token.getRawIdentifier());
    return {keyword != keywords.end() ? keyword->second->getTokenID() : tok::identifier,
            token.getRawIdentifier(), isConditional};
  }

  bool isDead() const { return !open.empty() && open.back().isDead; }
  const Conditional *outer() const { return open.size() > 1 ? &open[open.size() - 2] : nullptr; }

  void obey(Lexemes directive) {
    if (directive.size() < 2)
      return;
    const StringRef name = directive[1].word;
    const StringRef operand = directive.size() > 2 ? directive[2].word : "";
    const StringRef guard = open.empty() ? "" : std::exchange(open.back().guard, {});
    if (name == "define" && !operand.empty() && !isDead()) {
      if (operand == guard)
        open.back().isOptional = outer() != nullptr && outer()->isOptional;
      macros.push_back(directive.drop_front(2));
    } else if (name.starts_with("if")) {
      open.push_back({code.size(), name == "ifndef" ? operand : "",
                      isDead() || (directive.size() == 3 && operand == "0")});
    } else if (!open.empty() && (name.starts_with("el") || name == "endif")) {
      endBranch();
      if (name == "endif")
        open.pop_back();
    }
  }

  /// Where branches each open or close the same bracket, only the first may keep it.
  void endBranch() {
    Conditional &conditional = open.back();
    if (conditional.hadLiveBranch)
      dropUnmatched(conditional.start);
    conditional = {.start = code.size(),
                   .isDead = outer() != nullptr && outer()->isDead,
                   .hadLiveBranch = conditional.hadLiveBranch || !conditional.isDead};
  }

  void dropUnmatched(size_t start) {
    std::vector<Lexeme *> openers;
    for (Lexeme &lexeme : llvm::drop_begin(code, start))
      if (opensGroup(lexeme.kind))
        openers.push_back(&lexeme);
      else if (closesGroup(lexeme.kind) && !openers.empty())
        openers.pop_back();
      else if (closesGroup(lexeme.kind))
        lexeme.kind = tok::unknown;
    for (Lexeme *opener : openers)
      opener->kind = tok::unknown;
  }

  /// A brace outweighs the other brackets, and one that is never closed reaches to the end.
  void matchBrackets() {
    std::vector<size_t> openers;
    const auto isInBrace = [&] { return code[openers.back()].kind == tok::l_brace; };
    for (const auto [at, lexeme] : llvm::enumerate(code)) {
      lexeme.last = lexeme.kind == tok::l_brace ? code.size() - 1 : at;
      if (opensGroup(lexeme.kind))
        openers.push_back(at);
      while (lexeme.kind == tok::r_brace && !openers.empty() && !isInBrace())
        openers.pop_back();
      if (closesGroup(lexeme.kind) && !openers.empty() &&
          isInBrace() == (lexeme.kind == tok::r_brace)) {
        code[openers.back()].last = at;
        openers.pop_back();
      }
    }
  }

  std::vector<Lexeme> code;
  std::vector<std::vector<Lexeme>> macros;
  std::vector<Conditional> open;
};

} // namespace

LexedText lexText(const std::string &text) { return DirectiveFilter().read(text); }

} // namespace gpuproof::frontend
