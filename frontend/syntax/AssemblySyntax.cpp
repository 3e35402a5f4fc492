#include "frontend/syntax/AssemblySyntax.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend {

namespace tok = clang::tok;

void AssemblySyntax::adapt(clang::Token &token) {
  if (token.is(tok::kw_asm) && preprocessor.getLangOpts().CUDA) {
    place = Place::Qualifiers;
    depth = 0;
  }
  if (place == Place::Outside)
    return;
  if (std::exchange(followsOperand, false) && token.is(tok::string_literal)) {
    operand = token;
    preprocessor.EnterTokenStream(operand, /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    token.setKind(tok::comma);
    token.setIdentifierInfo(nullptr); // It shares its place with the text of a literal.
  } else if (token.is(tok::l_paren)) {
    place = depth++ == 0 ? Place::Text : place;
  } else if (token.is(tok::semi) || (token.is(tok::r_paren) && depth-- <= 1)) {
    place = Place::Outside;
  } else if (token.is(tok::r_paren)) {
    followsOperand = depth == 1 && place == Place::Operands;
  } else if (token.isOneOf(tok::colon, tok::coloncolon)) {
    place = Place::Operands;
  } else if (token.is(tok::string_literal) && place == Place::Text) {
    escapeRegisters(token);
  }
}

void AssemblySyntax::escapeRegisters(clang::Token &text) {
  const std::string written = preprocessor.getSpelling(text);
  std::string escaped;
  bool isAfterPercent = false;
  for (const char c : written) {
    if (isAfterPercent && llvm::isAlpha(c))
      escaped += '%';
    isAfterPercent = c == '%' && !isAfterPercent;
    escaped += c;
  }
  if (escaped == written)
    return;
  text.clearFlag(clang::Token::NeedsCleaning);
  preprocessor.CreateString(escaped, text, text.getLocation(), text.getLocation());
}

} // namespace gpuproof::frontend
