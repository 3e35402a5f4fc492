#include "frontend/syntax/LaunchSites.h"

#include "clang/Basic/IdentifierTable.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

int anglesOpenedBy(const clang::Token &token) {
  if (token.is(tok::less))
    return 1;
  return token.isOneOf(tok::greater, tok::greatergreater, tok::greatergreatergreater)
             ? -static_cast<int>(
                   llvm::StringRef(tok::getPunctuatorSpelling(token.getKind())).size())
             : 0;
}

/// The last name before `end` that is in no list of template arguments.
std::optional<TokenSpan> nameBefore(const TokenLog &tokens, size_t end) {
  const size_t start = tokens.clauseAt(end).first;
  int angles = 0;
  for (size_t last = end; last-- > start;) {
    angles += anglesOpenedBy(tokens[last]);
    if (angles != 0 || tokens[last].isNot(tok::identifier))
      continue;
    size_t first = last;
    while (first >= start + 2 && tokens[first - 1].is(tok::coloncolon) &&
           tokens[first - 2].is(tok::identifier))
      first -= 2;
    return TokenSpan{first, last};
  }
  return std::nullopt;
}

/// Which argument is the kernel, if `token` names a function that launches one.
std::optional<unsigned> kernelArgumentOf(const clang::Token &token) {
  const llvm::StringRef name =
      token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
  if (name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel")
    return 0;
  if (name == "cudaLaunchKernelEx" || name == "cudaLaunchKernelExC")
    return 1;
  return std::nullopt;
}

/// The comma or parenthesis after that argument of the list that opens at `open`.
std::optional<size_t> endOfArgument(const TokenLog &tokens, size_t open, unsigned argument) {
  int depth = 0;
  for (size_t at = open + 1; at < tokens.size() && tokens[at].isNot(tok::semi); ++at) {
    const clang::Token &token = tokens[at];
    if (depth == 0 && token.isOneOf(tok::comma, tok::r_paren) && argument-- == 0)
      return at;
    depth += anglesOpenedBy(token) + token.is(tok::l_paren) - token.is(tok::r_paren);
  }
  return std::nullopt;
}

} // namespace

std::vector<TokenSpan> launchedNamesIn(const TokenLog &tokens) {
  std::vector<TokenSpan> names;
  for (size_t at = 1; at < tokens.size(); ++at) {
    std::optional<size_t> end;
    if (tokens[at].is(tok::lesslessless) && tokens[at - 1].isNot(tok::kw_operator))
      end = at;
    else if (const auto argument =
                 tokens[at].is(tok::l_paren) ? kernelArgumentOf(tokens[at - 1]) : std::nullopt)
      end = endOfArgument(tokens, at, *argument);
    if (const auto name = end ? nameBefore(tokens, *end) : std::nullopt)
      names.push_back(*name);
  }
  return names;
}

} // namespace gpuproof::frontend
