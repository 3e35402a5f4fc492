#include "frontend/syntax/ScopeTracker.h"

#include "clang/Basic/IdentifierTable.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {

namespace {

namespace tok = clang::tok;

bool isAttribute(const clang::Token &token, llvm::StringRef name) {
  return token.is(tok::identifier) && token.getIdentifierInfo()->getName().trim('_') == name;
}

} // namespace

ScopeTracker::Event ScopeTracker::advance(const clang::Token &token) {
  const Event event = isInBody() ? advanceInBody(token) : advanceInHead(token);
  previous = token.getKind();
  return event;
}

ScopeTracker::Gap ScopeTracker::gap() const {
  if (!isInBody() || bodyBrackets.back() != tok::l_brace)
    return Gap::None;
  if (llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon}, previous))
    return Gap::BetweenStatements;
  if (llvm::is_contained({tok::r_paren, tok::kw_else, tok::kw_do}, previous))
    return Gap::BeforeSubstatement;
  return Gap::None;
}

bool ScopeTracker::mayBeIn(llvm::StringRef scope) const {
  const auto namesIt = [&](const auto &words) { return llvm::is_contained(words, scope); };
  return namesIt(head.words) || llvm::any_of(scopes, namesIt);
}

ScopeTracker::Event ScopeTracker::advanceInHead(const clang::Token &token) {
  // What looked like the body in `Pair() : a{1}, b{2} {}` is followed by more of the same head.
  const bool continues = previous == tok::r_brace && token.isOneOf(tok::comma, tok::l_brace);
  if (std::exchange(head.isOver, false) && !continues)
    head = {};

  if (token.isOneOf(tok::l_paren, tok::l_square)) {
    if (head.depth++ == 0) {
      head.isInAttribute =
          llvm::is_contained({tok::kw___attribute, tok::kw_alignas, tok::kw__Alignas,
                              tok::kw_decltype, tok::kw___declspec},
                             previous);
      if (token.is(tok::l_paren) && !head.isInAttribute)
        head.hasParameters = true;
      head.isNamed |= head.isKernel && !head.isInAttribute && head.angleDepth == 0;
    }
    return Event::None;
  }
  if (head.depth > 0) {
    if (token.isOneOf(tok::r_paren, tok::r_square))
      --head.depth;
    else if (head.isInAttribute && head.depth == 2)
      head.isKernel |= isAttribute(token, "global");
    return Event::None;
  }

  switch (token.getKind()) {
  case tok::kw___kernel:
    head.isKernel = true;
    break;
  case tok::identifier:
    head.words.push_back(token.getIdentifierInfo()->getName());
    if (!head.isNamed && head.angleDepth == 0)
      head.name = token.getIdentifierInfo()->getName();
    break;
  case tok::less:
    head.angleDepth += head.isKernel ? 1 : 0;
    break;
  case tok::greater:
  case tok::greatergreater:
    head.angleDepth = std::max(0, head.angleDepth - (token.is(tok::greater) ? 1 : 2));
    break;
  case tok::semi:
    head.isOver = true;
    return head.isKernel ? Event::KernelDeclared : Event::None;
  case tok::l_brace:
    if (head.hasParameters) {
      bodyBrackets.push_back(tok::l_brace);
      return Event::BodyOpened;
    }
    scopes.push_back(std::exchange(head, {}).words);
    break;
  case tok::r_brace:
    if (!scopes.empty())
      scopes.pop_back();
    head = {};
    break;
  default:
    break;
  }
  return Event::None;
}

ScopeTracker::Event ScopeTracker::advanceInBody(const clang::Token &token) {
  if (token.isOneOf(tok::l_brace, tok::l_paren, tok::l_square))
    bodyBrackets.push_back(token.getKind());
  else if (token.isOneOf(tok::r_brace, tok::r_paren, tok::r_square))
    bodyBrackets.pop_back();
  head.isOver = !isInBody();
  const Event event = advanceInLocal(token);
  return head.isOver ? Event::BodyClosed : event;
}

ScopeTracker::Event ScopeTracker::advanceInLocal(const clang::Token &token) {
  if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
    local = {};
  local.hasStorageClass |= token.isOneOf(tok::kw_static, tok::kw_extern);
  local.isInAttribute |= token.is(tok::kw___attribute);
  if (!local.isInAttribute)
    return Event::None;
  local.isDevice |= isAttribute(token, "device");
  local.isShared |= isAttribute(token, "shared");
  if (token.isNot(tok::r_paren) || !isInBody() || bodyBrackets.back() != tok::l_brace)
    return Event::None;
  local.isInAttribute = false;
  return local.isDevice && local.isShared && !local.hasStorageClass ? Event::DeviceSharedLocal
                                                                    : Event::None;
}

} // namespace gpuproof::frontend
