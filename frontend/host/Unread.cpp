// Stands in for host code that has no model or does not compile, by a call that may do anything
// with what that code names.
#include "frontend/host/FunctionImporter.h"
#include "frontend/syntax/Uses.h"
#include "host/Libraries.h"

#include "clang/AST/DeclTemplate.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Register;

namespace {

/// The name of the function to which the token is passed, if it stands in parentheses.
StringRef calleeAround(llvm::ArrayRef<Token> before) {
  for (unsigned open = 0; before.size() > 1; before = before.drop_back()) {
    if (before.back().isOneOf(tok::r_paren, tok::r_brace, tok::r_square))
      ++open;
    else if (before.back().isOneOf(tok::l_paren, tok::l_brace, tok::l_square) && open-- == 0)
      return before.back().is(tok::l_paren) && before.end()[-2].is(tok::identifier)
                 ? before.end()[-2].getIdentifierInfo()->getName()
                 : "";
  }
  return "";
}

/// Whether the words around a scalar variable show that only its value is used there.
bool isOnlyValue(llvm::ArrayRef<Token> tokens, size_t at) {
  if (at == 0 || at + 1 == tokens.size())
    return false;
  const auto isArithmetic = [](const Token &token) {
    return token.isOneOf(tok::plus, tok::minus, tok::star, tok::slash, tok::percent, tok::less,
                         tok::lessequal, tok::greaterequal, tok::equalequal, tok::exclaimequal,
                         tok::ampamp, tok::pipepipe, tok::exclaim, tok::lessless);
  };
  const Token &before = tokens[at - 1];
  const Token &after = tokens[at + 1];
  const bool endsOperand = after.isOneOf(tok::comma, tok::r_paren, tok::r_square, tok::semi);
  if (isArithmetic(after) || after.is(tok::greater))
    return !before.isOneOf(tok::amp, tok::plusplus, tok::minusminus, tok::greatergreater);
  if (!endsOperand || isArithmetic(before) || before.isOneOf(tok::l_square, tok::greater))
    return endsOperand;
  const StringRef callee = calleeAround(tokens.take_front(at));
  return before.isOneOf(tok::comma, tok::l_paren, tok::r_paren) &&
         (host::isOfCInterface(callee) || callee.ends_with("printf"));
}

bool isCallOfUnknownName(llvm::ArrayRef<Token> tokens, size_t at) {
  return tokens[at].is(tok::identifier) && at + 1 < tokens.size() &&
         tokens[at + 1].isOneOf(tok::l_paren, tok::less, tok::identifier, tok::coloncolon) &&
         !host::isOfCInterface(tokens[at].getIdentifierInfo()->getName());
}

void addOperatorsOf(QualType type, Mentions &mentions) {
  const CXXRecordDecl *record =
      classOf(QualType(type.getNonReferenceType()->getPointeeOrArrayElementType(), 0));
  if (record == nullptr || isOfLibrary(*record))
    return;
  for (const Decl *member : record->decls()) {
    const FunctionDecl *method = member->getAsFunction();
    if (method == nullptr || !method->isOverloadedOperator() || !method->isUserProvided())
      continue;
    mentions.functions.insert(method);
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(member))
      mentions.functions.insert_range(generic->specializations());
  }
}

} // namespace

void FunctionImporter::skip(const Stmt &code) {
  const Mentions mentions(&code);
  if (mentions.hasJump)
    throw Unreadable();
  // It may call through a pointer to a function or to a member, whose target has escaped.
  skipMentions(mentions, false);
}

void FunctionImporter::skipMentions(const Mentions &mentions, bool mayRunProgram) {
  std::vector<host::Argument> arguments;
  for (const VarDecl *variable : mentions.variables) {
    if (variable->isTemplated() || (!variables.contains(variable) && !variable->hasGlobalStorage()))
      continue;
    const Register address = addressOf(*variable);
    const QualType type = variable->getType().getNonReferenceType();
    const bool isOnlyRead = widthOf(type) != 0 && !mentions.exposed.contains(variable);
    arguments.push_back(pointerArgument(isOnlyRead ? load(address, type) : address));
    mayRunProgram |= type->isFunctionPointerType() || type->isMemberFunctionPointerType();
  }
  for (const FunctionDecl *named : mentions.functions)
    if (!isOfLibrary(*named) || named->getBody() != nullptr || named->isTemplateInstantiation() ||
        named->getNameAsString().find("Launch") != std::string::npos)
      arguments.push_back(pointerArgument(b.addressOf(module.symbolOf(named))));
  if (self)
    arguments.push_back(pointerArgument(*self));
  if (function == nullptr)
    for (const Register parameter : parameters)
      arguments.push_back(pointerArgument(parameter));
  call(mayRunProgram ? b.lost(ir::PointerWidth)
                     : b.addressOf(module.libraryFunction(host::UnreadCodeName)),
       std::move(arguments));
}

void FunctionImporter::addWords(TokenSpan span, Mentions &mentions) {
  const llvm::ArrayRef<Token> tokens = module.unparsed.tokens[span];
  llvm::StringMap<bool> isChanged;
  for (const auto [at, token] : llvm::enumerate(tokens))
    if (token.is(tok::identifier))
      isChanged[token.getIdentifierInfo()->getName()] |= !isOnlyValue(tokens, at);
  const auto addVariable = [&](const VarDecl &variable, bool mayChange) {
    mentions.variables.insert(&variable);
    if (mayChange)
      mentions.exposed.insert(&variable);
    addOperatorsOf(variable.getType(), mentions);
  };
  for (const Token &token : tokens)
    if (token.is(tok::identifier))
      for (const NamedDecl *decl : module.declarationsNamed(token.getIdentifierInfo()->getName())) {
        if (const auto *variable = dyn_cast<VarDecl>(decl))
          addVariable(*variable, isChanged.lookup(variable->getName()));
        else if (function == nullptr || decl->getDeclName() != function->getDeclName() ||
                 &token != &tokens.front())
          mentions.functions.insert(cast<FunctionDecl>(decl));
      }
  for (const Decl *decl : llvm::make_first_range(variables))
    if (const auto *variable = dyn_cast<VarDecl>(decl))
      if (variable->getIdentifier() == nullptr ? isa<DecompositionDecl>(variable)
                                               : isChanged.contains(variable->getName()))
        addVariable(*variable,
                    variable->getIdentifier() == nullptr || isChanged.lookup(variable->getName()));
  // An operator is called by no name, but only on a class of the program.
  if (llvm::any_of(mentions.variables, [](const VarDecl *variable) {
        const CXXRecordDecl *record = classOf(variable->getType().getNonReferenceType());
        return record != nullptr && !isOfLibrary(*record);
      }))
    for (const NamedDecl *each : module.operators())
      if (!isa<CXXMethodDecl>(each))
        mentions.functions.insert(cast<FunctionDecl>(each));
}

void FunctionImporter::skipTokens(TokenSpan span, bool mayJump) {
  if (span.first > span.last)
    return;
  const llvm::ArrayRef<Token> tokens = module.unparsed.tokens[span];
  const auto holds = [&](tok::TokenKind kind) { return module.unparsed.tokens.holds(span, kind); };
  if (llvm::none_of(tokens,
                    [](const Token &token) { return token.getIdentifierInfo() != nullptr; }))
    return;
  if (holds(tok::kw_goto) || holds(tok::kw_case))
    throw Unreadable();
  const auto *first =
      llvm::find_if(tokens, [](const Token &token) { return token.getIdentifierInfo(); });
  b.position = module.positionOf(first->getLocation());
  Mentions mentions;
  addWords(span, mentions);
  const bool mayRunProgram =
      module.lacksOwnHeader && llvm::any_of(llvm::seq(tokens.size()), [&](size_t at) {
        return isCallOfUnknownName(tokens, at) &&
               module.unparsed.touch({span.first + at, span.first + at});
      });
  module.module.hasUnknownCalls |= mayRunProgram;
  // The models learn from these names what becomes of launches.
  for (const Token &token : tokens)
    if (token.is(tok::identifier))
      if (const StringRef word = token.getIdentifierInfo()->getName();
          word.contains("NodeGetParams") || word.starts_with("cudaGraphAdd") ||
          word.ends_with("Capture"))
        callLibrary(("unread " + word).str(), {});
  skipMentions(mentions, mayRunProgram || holds(tok::lesslessless));

  const auto mayJumpTo = [&](tok::TokenKind keyword, const std::optional<JumpTarget> &target) {
    if (!mayJump || !holds(keyword) || !target)
      return;
    const host::Label stay = b.makeLabel();
    b.branch(b.lost(1), stay);
    if (keyword == tok::kw_return && !function->getReturnType()->isVoidType())
      b.emit(host::op::Forget{b.emit(host::op::ResultAddress(), ir::PointerWidth),
                              sizeOf(ast, function->getReturnType())});
    jumpTo(target);
    b.place(stay);
  };
  mayJumpTo(tok::kw_return, onReturn);
  mayJumpTo(tok::kw_break, onBreak);
  mayJumpTo(tok::kw_continue, onContinue);
}

void FunctionImporter::skipFunction() {
  const auto &pattern = cast<FunctionDecl>(patternOf(*function));
  declareParameters();
  Mentions mentions(function->getBody() != nullptr ? function->getBody() : pattern.getBody());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      mentions.add(initializer->getInit());
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(function))
    for (const FieldDecl *field : destructor->getParent()->fields())
      if (!field->getType()->isDependentType() && needsDestructor(field->getType()))
        mentions.functions.insert(classOf(field->getType())->getDestructor());
  if (const auto *method = dyn_cast<CXXMethodDecl>(function);
      isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    for (const CXXMethodDecl *each : method->getParent()->methods())
      if (each->isVirtual() && !each->isPureVirtual())
        mentions.functions.insert(each);
  for (const ParmVarDecl *parameter : function->parameters()) {
    mentions.variables.insert(parameter);
    if (parameter->getType()->isReferenceType())
      mentions.exposed.insert(parameter);
  }
  const bool isBroken = !module.unparsed.isEmpty() && !isOfLibrary(*function);
  if (const auto span = isBroken || function->isTemplated() || function->getBody() == nullptr
                            ? module.unparsed.spanOf({pattern.getLocation(), pattern.getEndLoc()})
                            : std::nullopt)
    addWords(*span, mentions);
  module.module.hasUnknownCalls |= isBroken && module.lacksOwnHeader;
  skipMentions(mentions, isBroken && module.lacksOwnHeader);
  if (!function->getReturnType()->isVoidType())
    b.emit(host::op::Forget{b.emit(host::op::ResultAddress(), ir::PointerWidth),
                            sizeOf(ast, function->getReturnType())});
}

/// The tokens between the parentheses of an `if` or a `while`, if one of them has an error.
std::optional<TokenSpan> FunctionImporter::brokenConditionOf(const Stmt &statement) const {
  SourceRange range;
  if (const auto *choice = dyn_cast<IfStmt>(&statement);
      choice != nullptr && !choice->hasInitStorage() && !choice->hasVarStorage())
    range = {choice->getLParenLoc(), choice->getRParenLoc()};
  else if (const auto *loop = dyn_cast<WhileStmt>(&statement); loop && !loop->hasVarStorage())
    range = {loop->getLParenLoc(), loop->getRParenLoc()};
  const auto span =
      hasUnparsedCode && range.isValid() ? module.unparsed.spanOf(range) : std::nullopt;
  return span && module.unparsed.touch(*span) ? span : std::nullopt;
}

/// Imports a block of a function that has errors, whose tree may lack whole statements.
void FunctionImporter::executeUnparsed(const CompoundStmt &block,
                                       llvm::ArrayRef<const Stmt *> statements) {
  const UnparsedCode &unparsed = module.unparsed;
  const auto whole = unparsed.spanOf(block.getSourceRange());
  if (!whole)
    throw Unreadable();
  size_t next = whole->first;
  for (const Stmt *statement : statements) {
    const auto first = unparsed.tokens.find(statement->getBeginLoc());
    // What has no place of its own is left to the gap before the next statement.
    if (!first || *first < next)
      continue;
    skipTokens({next, *first - 1});
    next = *first;
    // Labels are no part of what is broken.
    const Stmt *inner = statement;
    while (isa<LabelStmt, SwitchCase>(inner)) {
      const SourceLocation colon =
          isa<SwitchCase>(inner) ? cast<SwitchCase>(inner)->getColonLoc() : SourceLocation();
      inner = passLabel(*inner);
      if (const auto token = colon.isValid() ? unparsed.tokens.find(colon) : std::nullopt)
        next = *token + 1;
    }
    const auto span = unparsed.spanOf(inner->getSourceRange());
    const auto *expression = dyn_cast<Expr>(inner);
    if (span && !isa<NullStmt>(inner) && (expression == nullptr || !expression->containsErrors()) &&
        (isa<CompoundStmt>(inner) ||
         !unparsed.touchOwnTokens(*inner, *span,
                                  [&](const Stmt &part) { return brokenConditionOf(part); })) &&
        unparsed.endsThere(*span)) {
      execute(inner);
      next = span->last + 1;
    } else if (const auto *declarations = dyn_cast<DeclStmt>(inner)) {
      for (const Decl *decl : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
          variables[variable] = {b.addSlot(variable->getNameAsString(), 0),
                                 variable->getType()->isReferenceType()};
    }
  }
  skipTokens({next, whole->last});
}

} // namespace gpuproof::frontend
