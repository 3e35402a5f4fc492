#include "frontend/recovery/Taint.h"

#include "frontend/syntax/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using clang::Decl;
using clang::FunctionDecl;
using llvm::dyn_cast;
using Role = DeclaredName::Role;

/// What a template or a `friend` declares.
const Decl &unwrapped(const Decl *decl) {
  const Decl *inner = nullptr;
  if (const auto *friendship = dyn_cast<clang::FriendDecl>(decl))
    inner = friendship->getFriendDecl();
  else if (const auto *pattern = dyn_cast<clang::TemplateDecl>(decl))
    inner = pattern->getTemplatedDecl();
  return inner != nullptr ? unwrapped(inner) : *decl;
}

/// Whether a name in the text of `decl` stands for something of its own.
bool declares(const Decl &decl, clang::DeclarationName name) {
  const auto isIt = [&](const Decl *each) {
    const auto *named = dyn_cast<clang::NamedDecl>(each);
    return named != nullptr && named->getDeclName() == name;
  };
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  const auto *scope = dyn_cast<clang::DeclContext>(&decl);
  const clang::TemplateParameterList *parameters = decl.getDescribedTemplateParams();
  return isIt(&decl) || (scope != nullptr && llvm::any_of(scope->decls(), isIt)) ||
         (function != nullptr && llvm::any_of(function->parameters(), isIt)) ||
         (parameters != nullptr && llvm::any_of(*parameters, isIt));
}

void addDeclarations(const clang::DeclContext &scope, std::vector<const clang::NamedDecl *> &all) {
  for (const Decl *each : scope.noload_decls()) {
    const Decl &decl = unwrapped(each);
    if (decl.isImplicit())
      continue;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      addDeclarations(*llvm::cast<clang::DeclContext>(&decl), all);
    } else if (const auto *named = dyn_cast<clang::NamedDecl>(&decl)) {
      all.push_back(named);
      if (const auto *tag = dyn_cast<clang::TagDecl>(named))
        addDeclarations(*tag, all);
    }
  }
}

/// Whether the token is part of a qualified name or of a list of template arguments.
bool isWithinType(const TokenLog &tokens, size_t at) {
  const clang::Token &next = tokens[at + 1];
  return (at > 0 && tokens[at - 1].isOneOf(tok::less, tok::comma, tok::coloncolon)) ||
         next.is(tok::less) || (next.is(tok::coloncolon) && !next.hasLeadingSpace());
}

void addAll(Taint::Causes &to, const Taint::Causes &more) { to.insert(more.begin(), more.end()); }

} // namespace

std::vector<const clang::NamedDecl *> declarationsOf(const clang::ASTContext &ast) {
  std::vector<const clang::NamedDecl *> all;
  addDeclarations(*ast.getTranslationUnitDecl(), all);
  return all;
}

bool bodyShapesTypes(const FunctionDecl &function) {
  return function.isConstexpr() ||
         function.getDeclaredReturnType()->getContainedDeducedType() != nullptr;
}

/// A member's name is too common to spoil, and is reached only through its class.
void Taint::spoil(const clang::NamedDecl &decl, const Causes &causes) {
  if (causes.empty())
    return;
  if (const auto *owner = dyn_cast<clang::RecordDecl>(decl.getDeclContext())) {
    addAll(causesByDecl[owner], causes);
    spoil(*owner, causes);
  } else if (!decl.getDeclName().isEmpty()) {
    addAll(spoiltNames[decl.getDeclName()], causes);
  }
}

void Taint::lose(size_t token, DeclaredName name, size_t cause) {
  lossesByToken.emplace(token, std::pair(name, cause));
}

Taint::Names &Taint::namesFor(Role role) {
  if (role == Role::Declared)
    return spoiltNames;
  return role == Role::Specialised ? specialisedNames : operandNames;
}

/// Goes in source order, so that a name that is declared in terms of a spoilt one is spoilt too.
void Taint::spread() {
  std::multimap<size_t, const clang::NamedDecl *> declarations;
  for (const clang::NamedDecl *decl : declarationsOf(ast))
    if (const auto name = tokens.find(decl->getLocation()))
      declarations.emplace(*name, decl);
  // Null stands for a clause of which the tree shows nothing.
  for (const TokenSpan clause : outerClausesOf(tokens))
    if (declarations.lower_bound(clause.first) == declarations.upper_bound(clause.last))
      declarations.emplace(clause.first, nullptr);

  auto loss = lossesByToken.begin();
  const auto spoilLossesUpTo = [&](size_t token) {
    for (; loss != lossesByToken.end() && loss->first <= token; ++loss) {
      const auto &[lost, cause] = loss->second;
      namesFor(lost.role)[lost.name].insert(cause);
    }
  };
  for (const auto [token, decl] : declarations) {
    spoilLossesUpTo(token);
    if (decl == nullptr)
      spreadToDropped(tokens.clauseAt(token));
    else if (const auto *function = dyn_cast<FunctionDecl>(decl))
      spreadTo(*function, tokens.clauseAt(token));
    else if (!belongsToHost(*decl))
      spreadTo(*decl);
  }
  spoilLossesUpTo(SIZE_MAX);
}

/// Clang drops a declaration that names an invalid one, and gives no error for it.
void Taint::spreadToDropped(TokenSpan clause) {
  if (const Causes causes = causesIn(clause, nullptr); !causes.empty())
    for (const DeclaredName &each : namesDeclaredBy(tokens[clause], Sought::Overloads, ast))
      addAll(namesFor(each.role)[each.name], causes);
}

void Taint::spreadTo(const clang::NamedDecl &decl) {
  Causes causes = causesIn(ownSpansOf(decl), &decl);
  if (causes.empty() && decl.isInvalidDecl())
    causes = {lastCauseUpTo(spanOf(decl).value_or(TokenSpan{}).last)};
  spoil(decl, causes);
}

/// Most bodies matter only to their callers, which keep their calls.
void Taint::spreadTo(const FunctionDecl &function, TokenSpan head) {
  Causes causes = causesOfHead(function, head);
  if (!causes.empty() && !function.getDeclContext()->isRecord())
    for (const DeclaredName &each : namesDeclaredBy(tokens[head], Sought::Overloads, ast))
      if (each.role != Role::Declared)
        addAll(namesFor(each.role)[each.name], causes);
  if (isKernel(function))
    return;
  if (bodyShapesTypes(function))
    for (const FunctionDecl *each : function.redecls())
      addAll(causes, causesIn(ownSpansOf(*each), each));
  spoil(function, causes);
}

/// A function of the host is no rival to those that a kernel calls, if it surely is one.
Taint::Causes Taint::causesOfHead(const FunctionDecl &function, TokenSpan head) const {
  if (belongsToHost(function))
    return causesOfSpace(function);
  const Causes causes = causesIn(head, &function);
  return causes.empty() && function.isInvalidDecl() && !isKernel(function)
             ? Causes{lastCauseUpTo(spanOf(function).value_or(head).last)}
             : causes;
}

Taint::Causes Taint::causesOfSpace(const FunctionDecl &function) const {
  const auto name = tokens.find(function.getLocation());
  if (!name)
    return {};
  const TokenSpan head = tokens.clauseAt(*name);
  if (causesWithin(head).empty())
    return {};
  Causes found;
  int depth = 0;
  for (size_t at = head.first; at < head.last; ++at) {
    if (at > *name && tokens[at].isOneOf(tok::l_paren, tok::r_paren))
      depth += tokens[at].is(tok::l_paren) ? 1 : -1;
    if (at > *name && depth == 0 && tokens[at].isOneOf(tok::colon, tok::arrow))
      break;
    if (at != *name && depth == 0 && !isWithinType(tokens, at))
      addAll(found, causesWithin({at, at}));
  }
  return found;
}

std::optional<TokenSpan> Taint::spanOf(const Decl &decl) const {
  const auto name = tokens.find(decl.getLocation());
  if (!name)
    return std::nullopt;
  TokenSpan span = tokens.declarationAt(*name, /*endsAtBrace=*/llvm::isa<FunctionDecl>(decl) ||
                                                   llvm::isa<clang::TagDecl>(decl));
  span.last = std::max(span.last, tokens.find(decl.getEndLoc()).value_or(0));
  return span;
}

std::vector<TokenSpan> Taint::ownSpansOf(const Decl &decl) const {
  const auto whole = spanOf(decl);
  if (!whole)
    return {};
  std::vector<TokenSpan> spans{*whole};
  if (const auto *record = dyn_cast<clang::RecordDecl>(&decl))
    for (const Decl *each : record->decls()) {
      const Decl &member = unwrapped(each);
      const auto span = llvm::isa<FunctionDecl, clang::RecordDecl>(member) && !member.isImplicit()
                            ? spanOf(member)
                            : std::nullopt;
      if (span && span->first > spans.back().first && span->last < whole->last) {
        spans.back().last = span->first - 1;
        spans.push_back({span->last + 1, whole->last});
      } else if (span && span->first == spans.back().first && span->last < whole->last) {
        spans.back().first = span->last + 1;
      }
    }
  return spans;
}

Taint::Causes Taint::causesWithin(TokenSpan span) const {
  Causes found;
  for (const size_t cause : llvm::make_second_range(llvm::make_range(
           causesByToken.lower_bound(span.first), causesByToken.upper_bound(span.last))))
    found.insert(cause);
  return found;
}

Taint::Causes Taint::causesIn(llvm::ArrayRef<TokenSpan> spans, const Decl *decl) const {
  Causes found;
  for (const TokenSpan span : spans) {
    addAll(found, causesWithin(span));
    for (size_t at = span.first; at <= span.last && !spoiltNames.empty(); ++at) {
      if (tokens[at].isNot(tok::identifier) ||
          (at > 0 && tokens[at - 1].isOneOf(tok::period, tok::arrow)))
        continue;
      if (const auto spoilt = spoiltNames.find(tokens[at].getIdentifierInfo());
          spoilt != spoiltNames.end() && (decl == nullptr || !declares(*decl, spoilt->first)))
        addAll(found, spoilt->second);
    }
  }
  return found;
}

size_t Taint::lastCauseUpTo(size_t token) const {
  const auto after = causesByToken.upper_bound(token);
  return after == causesByToken.begin() ? 0 : std::prev(after)->second;
}

/// Of the declarations that might have been chosen over `decl`, with no name at the place of use.
Taint::Causes Taint::causesOfRivals(const Decl &decl) const {
  // A built-in operator stands in for a lost one by converting its operands.
  if (const auto *conversion = dyn_cast<clang::CXXConversionDecl>(&decl))
    return operandNames.lookup(conversion->getParent()->getDeclName());
  if (const auto *enumeration = dyn_cast<clang::EnumDecl>(&decl))
    return operandNames.lookup(enumeration->getDeclName());
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  if (function == nullptr)
    return {};
  if (isKernel(decl))
    return function->isTemplateInstantiation() ? specialisedNames.lookup(function->getDeclName())
                                               : Causes();
  return function->isOverloadedOperator() || !decl.getDeclContext()->isRecord()
             ? spoiltNames.lookup(function->getDeclName())
             : Causes();
}

Taint::Causes Taint::causesOf(const Decl &decl) const {
  const Decl &pattern = patternOf(decl);
  Causes found = causesByDecl.lookup(&decl);
  addAll(found, causesByDecl.lookup(&pattern));
  // What Clang declares by itself borrows the place of something else.
  if (!decl.isImplicit())
    addAll(found, causesIn(ownSpansOf(pattern), &pattern));
  addAll(found, causesOfRivals(decl));
  if (found.empty() && (decl.isInvalidDecl() || pattern.isInvalidDecl()))
    found = {lastCauseUpTo(spanOf(pattern).value_or(TokenSpan{}).last)};
  return found;
}

} // namespace gpuproof::frontend
