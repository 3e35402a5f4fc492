// Tells which declarations may not mean what their author wrote, because of errors.
#include "frontend/compile/Damage.h"

#include "frontend/compile/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using clang::Decl;
using clang::FunctionDecl;
using llvm::dyn_cast;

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

void addAll(Damage::Errors &to, const Damage::Errors &more) { to.insert(more.begin(), more.end()); }

} // namespace

bool isKernel(const Decl &decl) {
  return decl.hasAttr<clang::CUDAGlobalAttr>() || decl.hasAttr<clang::DeviceKernelAttr>();
}

Damage::Damage(const clang::ASTContext &ast, const TokenLog &tokens,
               llvm::ArrayRef<CompileError> errors)
    : tokens(tokens), errors(errors) {
  if (errors.empty())
    return;
  for (const auto [index, error] : llvm::enumerate(errors)) {
    // An error about a missing token lies between two, and is raised as the second is read.
    const size_t latest = std::max<size_t>(error.tokensRead, 1) - 1;
    if (const auto token = tokens.find(error.location))
      errorsByToken.emplace(*token, index);
    else if (error.contexts.empty() && latest < tokens.size())
      errorsByToken.emplace(latest - (error.kind == CompileError::Kind::Syntax && latest > 0),
                            index);
    for (const Decl *context : error.contexts) {
      errorsByContext[context].insert(index);
      // Clang instantiates each of these once, and is silent at later uses.
      const auto *function = dyn_cast<FunctionDecl>(context);
      if (const auto *named = dyn_cast<clang::NamedDecl>(context);
          named != nullptr && named->isInvalidDecl() && !belongsToHost(*named) &&
          (function == nullptr || function->getReturnType()->getContainedDeducedType() != nullptr))
        spoil(*named, {index});
    }
  }
  survey(*ast.getTranslationUnitDecl());
  spoilLostNames();
}

/// Goes in source order, so that a name that is declared in terms of a spoilt one is spoilt too.
void Damage::survey(const clang::DeclContext &scope) {
  for (const Decl *each : scope.noload_decls()) {
    const Decl &decl = unwrapped(each);
    if (decl.isImplicit())
      continue;
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      survey(*llvm::cast<clang::DeclContext>(&decl));
    } else if (const auto *named = dyn_cast<clang::NamedDecl>(&decl)) {
      surveyDeclaration(*named);
      if (const auto *tag = dyn_cast<clang::TagDecl>(named))
        survey(*tag);
    }
  }
}

void Damage::surveyDeclaration(const clang::NamedDecl &decl) {
  const auto name = tokens.find(decl.getLocation());
  if (!name)
    return;
  std::vector<TokenSpan> spans;
  if (llvm::isa<FunctionDecl>(decl)) {
    // Its body matters only to its callers, which keep their calls.
    spans = {tokens.clauseAt(*name)};
    functionClauses.insert(spans.front().first);
    if (isKernel(decl))
      kernelClauses.insert(spans.front().first);
  } else {
    spans = ownSpansOf(decl);
  }
  if (belongsToHost(decl) || isKernel(decl))
    return;
  Errors causes;
  for (const TokenSpan span : spans) {
    addAll(causes, errorsWithin(span));
    addAll(causes, errorsNamedIn(span, decl));
  }
  if (causes.empty() && decl.isInvalidDecl())
    causes = {lastErrorUpTo(spanOf(decl)->last)};
  if (!causes.empty())
    spoil(decl, causes);
}

/// A member's name is too common to spoil, and is reached only through its class.
void Damage::spoil(const clang::NamedDecl &decl, const Errors &causes) {
  if (const auto *owner = dyn_cast<clang::RecordDecl>(decl.getDeclContext())) {
    addAll(errorsByContext[owner], causes);
    spoil(*owner, causes);
  } else if (!decl.getDeclName().isEmpty()) {
    addAll(spoiltNames[decl.getDeclName()], causes);
  }
}

/// A clause with an error may have been meant for an overload or a specialisation.
void Damage::spoilLostNames() {
  for (const auto [token, index] : errorsByToken) {
    const TokenSpan clause = tokens.clauseAt(token);
    if (errors[index].isInInstance || !errors[index].contexts.empty() ||
        functionClauses.contains(clause.first))
      continue;
    const bool isTemplate = tokens.holds(clause, tok::kw_template);
    const bool isUsing = tokens.holds(clause, tok::kw_using);
    int depth = 0;
    for (size_t at = clause.first; at < clause.last; ++at) {
      const clang::Token &next = tokens[at + 1];
      if (tokens[at].isOneOf(tok::l_paren, tok::r_paren))
        depth += tokens[at].is(tok::l_paren) ? 1 : -1;
      else if (depth == 0 && tokens[at].is(tok::equal) && !isTemplate)
        break;
      else if (depth == 0 && tokens[at].is(tok::identifier) &&
               (next.is(tok::l_paren) || (isTemplate && next.is(tok::less)) ||
                (isUsing && next.is(tok::semi))))
        spoiltNames[tokens[at].getIdentifierInfo()].insert(index);
    }
  }
}

std::optional<TokenSpan> Damage::spanOf(const Decl &decl) const {
  const auto name = tokens.find(decl.getLocation());
  if (!name)
    return std::nullopt;
  TokenSpan span = tokens.declarationAt(*name, /*endsAtBrace=*/llvm::isa<FunctionDecl>(decl) ||
                                                   llvm::isa<clang::TagDecl>(decl));
  span.last = std::max(span.last, tokens.find(decl.getEndLoc()).value_or(0));
  return span;
}

std::vector<TokenSpan> Damage::ownSpansOf(const Decl &decl) const {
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

Damage::Errors Damage::errorsWithin(TokenSpan span) const {
  Errors found;
  for (const size_t index : llvm::make_second_range(llvm::make_range(
           errorsByToken.lower_bound(span.first), errorsByToken.upper_bound(span.last))))
    found.insert(index);
  return found;
}

Damage::Errors Damage::errorsNamedIn(TokenSpan span, const Decl &decl) const {
  Errors found;
  for (size_t at = span.first; at <= span.last && !spoiltNames.empty(); ++at) {
    if (tokens[at].isNot(tok::identifier) ||
        (at > 0 && tokens[at - 1].isOneOf(tok::period, tok::arrow)))
      continue;
    if (const auto spoilt = spoiltNames.find(tokens[at].getIdentifierInfo());
        spoilt != spoiltNames.end() && !declares(decl, spoilt->first))
      addAll(found, spoilt->second);
  }
  return found;
}

size_t Damage::lastErrorUpTo(size_t token) const {
  const auto after = errorsByToken.upper_bound(token);
  return after == errorsByToken.begin() ? 0 : std::prev(after)->second;
}

Damage::Errors Damage::errorsOf(const Decl &decl) const {
  if (errors.empty())
    return {};
  const Decl &pattern = patternOf(decl);
  Errors found = errorsByContext.lookup(&decl);
  addAll(found, errorsByContext.lookup(&pattern));
  // What Clang declares by itself borrows the place of something else.
  if (!decl.isImplicit())
    for (const TokenSpan span : ownSpansOf(pattern)) {
      addAll(found, errorsWithin(span));
      addAll(found, errorsNamedIn(span, pattern));
    }
  // An operator is called with no name, and a spoilt overload might have been the better one.
  if (const auto *function = dyn_cast<FunctionDecl>(&decl);
      function != nullptr && !isKernel(decl) && !decl.getDeclContext()->isRecord())
    addAll(found, spoiltNames.lookup(function->getDeclName()));
  if (found.empty() && (decl.isInvalidDecl() || pattern.isInvalidDecl()))
    found = {lastErrorUpTo(spanOf(pattern).value_or(TokenSpan{}).last)};
  return found;
}

Damage::Errors Damage::errorsOfLostKernels() const {
  Errors found;
  for (size_t at = 0; at < tokens.size() && !errors.empty();) {
    const TokenSpan clause = tokens.clauseAt(at);
    at = clause.last + 1;
    if (tokens[clause.last].is(tok::l_brace) && !kernelClauses.contains(clause.first) &&
        (tokens.holds(clause, tok::kw___kernel) ||
         tokens.findAttribute(clause, "global") != nullptr)) {
      const Errors own = errorsWithin(clause);
      addAll(found, own.empty() ? Errors{lastErrorUpTo(clause.last)} : own);
    }
    if (llvm::any_of(tokens[clause], [](const clang::Token &token) {
          return token.is(tok::identifier) &&
                 token.getIdentifierInfo()->getName().starts_with("__gpuproof_instance");
        }))
      addAll(found, errorsWithin(clause));
  }
  return found;
}

Damage::Errors Damage::straySyntaxErrors() const {
  Errors found;
  for (const auto [token, index] : errorsByToken)
    if (errors[index].contexts.empty() &&
        llvm::all_of(errorsWithin(tokens.clauseAt(token)), [&](size_t other) {
          return errors[other].kind == CompileError::Kind::Syntax;
        }))
      found.insert(index);
  return found;
}

} // namespace gpuproof::frontend
