// Passes over host code that is not understood, taking it to do anything that it could.
#include "frontend/host/Evaluator.h"

namespace gpuproof::frontend::host {

using namespace clang;

Term Evaluator::skip(const Stmt &code) {
  const Mentions mentions = CallGraph::mentionsOf(code);
  if (mentions.hasJump)
    throw GiveUp();
  SmallVector<const VarDecl *> exposed;
  for (const VarDecl *variable : mentions.variables)
    if (mentions.exposed.contains(variable))
      exposed.push_back(variable);
    else
      memory.escapeContents(addressOf(*variable));
  surrender(exposed, mentions.functions.getArrayRef());
  return terms.unknown(64);
}

void Evaluator::surrender(llvm::ArrayRef<const VarDecl *> variables,
                          llvm::ArrayRef<Function> functions) {
  for (const VarDecl *variable : variables)
    memory.escape(addressOf(*variable));
  for (Function function : functions)
    memory.escape(addressOf(*function));
  if (frame().self)
    memory.escape(*frame().self);
  memory.clobber();
  mayThrow();
}

void Evaluator::skipTokens(TokenSpan span) {
  const llvm::StringSet<> words = callGraph.unparsed.wordsIn(span);
  if (words.empty() || !memory.state.isReachable)
    return;
  if (words.contains("goto"))
    throw GiveUp();
  editsLaunches |=
      llvm::any_of(words.keys(), [](StringRef word) { return word.contains("NodeGetParams"); });
  SmallVector<const VarDecl *> variables;
  for (const Decl *decl : llvm::make_first_range(frame().variables))
    if (const auto *variable = dyn_cast<VarDecl>(decl);
        variable != nullptr &&
        (variable->getIdentifier() == nullptr || words.contains(variable->getName())))
      variables.push_back(variable);
  surrender(variables, callGraph.functionsNamed(words));
  if (words.contains("return"))
    branch(
        terms.unknown(1),
        [&] {
          memory.forget(frame().result);
          jumpTo(frame().returned);
        },
        [] {});
  if (words.contains("break"))
    branch(terms.unknown(1), [&] { jumpTo(frame().broken); }, [] {});
  if (words.contains("continue"))
    branch(terms.unknown(1), [&] { jumpTo(frame().continued); }, [] {});
}

/// Runs a block of a function that has errors, whose tree may lack whole statements.
void Evaluator::executeUnparsed(const CompoundStmt &block) {
  const UnparsedCode &unparsed = callGraph.unparsed;
  const auto whole = unparsed.spanOf(block.getSourceRange());
  if (!whole)
    throw GiveUp();
  size_t next = whole->first;
  for (const Stmt *statement : block.body()) {
    const auto first = unparsed.tokens.find(statement->getBeginLoc());
    // What has no place of its own is left to the gap before the next statement.
    if (!first || *first < next)
      continue;
    skipTokens({next, *first - 1});
    next = *first;
    // Labels are no part of what is broken.
    const Stmt *inner = statement;
    while (isa<LabelStmt, SwitchCase>(inner))
      inner = passLabel(*inner);
    const auto span = unparsed.spanOf(inner->getSourceRange());
    const auto *expression = dyn_cast<Expr>(inner);
    if (span && !isa<NullStmt>(inner) && (expression == nullptr || !expression->containsErrors()) &&
        (isa<CompoundStmt>(inner) || !unparsed.touchOwnTokens(*inner, *span)) &&
        isFollowedByNoPart(*span)) {
      execute(inner);
      next = span->last + 1;
    } else if (const auto *declarations = dyn_cast<DeclStmt>(inner)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
          frame().variables[variable] = terms.unknown(64);
    }
  }
  if (next <= whole->last)
    skipTokens({next, whole->last});
}

/// Whether a statement really ends where its tree does, so that its last part was not dropped.
bool Evaluator::isFollowedByNoPart(TokenSpan span) const {
  const TokenLog &tokens = callGraph.unparsed.tokens;
  size_t after = span.last + 1;
  if (!tokens[span.last].isOneOf(tok::semi, tok::r_brace) && tokens[after++].isNot(tok::semi))
    return false;
  return after == tokens.size() || tokens[after].isNot(tok::kw_else);
}

} // namespace gpuproof::frontend::host
