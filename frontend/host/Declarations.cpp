#include "frontend/host/Declarations.h"

#include "frontend/syntax/Uses.h"
#include "host/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;

class DeclarationFinder final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit DeclarationFinder(Declarations &found) : found(found) {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitNamedDecl(const clang::NamedDecl *decl) override {
    if (decl->isInvalidDecl())
      found.invalid.push_back(decl);
    if (const auto *function = dyn_cast<clang::FunctionDecl>(decl))
      found.functions.insert(representativeOf(function));
    // An `instantiate` directive takes the kernel's address, for no launch.
    if (const auto *variable = dyn_cast<clang::VarDecl>(decl);
        variable != nullptr && variable->hasGlobalStorage() && !variable->isTemplated() &&
        variable->getIdentifier() != nullptr && !variable->getName().starts_with("__gpuproof_"))
      found.variables.insert(variable->getCanonicalDecl());
    return true;
  }

  bool VisitLambdaExpr(const clang::LambdaExpr *lambda) override {
    found.functions.insert(lambda->getCallOperator());
    if (const clang::FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      found.functions.insert_range(generic->specializations());
    return true;
  }

private:
  Declarations &found;
};

void noteMention(const clang::ValueDecl *decl, bool isOnlyRead, Mentions &mentions) {
  if (const auto *function = dyn_cast_or_null<clang::FunctionDecl>(decl)) {
    mentions.functions.insert(representativeOf(function));
  } else if (const auto *variable = dyn_cast_or_null<clang::VarDecl>(decl)) {
    mentions.variables.insert(variable->getCanonicalDecl());
    if (!isOnlyRead)
      mentions.exposed.insert(variable->getCanonicalDecl());
  } else if (const auto *binding = dyn_cast_or_null<clang::BindingDecl>(decl)) {
    noteMention(binding->getDecomposedDecl(), false, mentions);
  }
}

/// What a name in a template may turn out to be.
void noteCandidates(const clang::NamedDecl &candidate, Mentions &mentions) {
  if (isOfLibrary(candidate))
    return;
  if (const auto *pattern = dyn_cast<clang::FunctionTemplateDecl>(&candidate))
    for (const clang::FunctionDecl *instance : pattern->specializations())
      noteMention(instance, false, mentions);
  noteMention(candidate.getAsFunction(), false, mentions);
}

/// The variable of which `code` reads the value, or that of a member or element. The subscripts on
/// the way are added to `pending`.
const clang::DeclRefExpr *variableReadBy(const clang::Stmt &code,
                                         llvm::SmallVectorImpl<const clang::Stmt *> &pending) {
  const auto *cast = dyn_cast<clang::ImplicitCastExpr>(&code);
  if (cast == nullptr || cast->getCastKind() != clang::CK_LValueToRValue)
    return nullptr;
  llvm::SmallVector<const clang::Stmt *> subscripts;
  for (const clang::Expr *place = cast->getSubExpr();;) {
    place = place->IgnoreParenImpCasts();
    if (const auto *member = dyn_cast<clang::MemberExpr>(place);
        member != nullptr && llvm::isa<clang::FieldDecl>(member->getMemberDecl())) {
      place = member->getBase();
    } else if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(place)) {
      subscripts.push_back(element->getIdx());
      place = element->getBase();
    } else {
      const auto *name = dyn_cast<clang::DeclRefExpr>(place);
      if (name != nullptr)
        pending.append(subscripts);
      return name;
    }
  }
}

} // namespace

const clang::FunctionDecl *representativeOf(const clang::FunctionDecl *function) {
  const clang::FunctionDecl *definition = function->getDefinition();
  return definition != nullptr ? definition : function->getCanonicalDecl();
}

bool runsOnHost(const clang::FunctionDecl &function) {
  return !isKernel(function) &&
         (!function.hasAttr<clang::CUDADeviceAttr>() || function.hasAttr<clang::CUDAHostAttr>());
}

bool isOfLibrary(const clang::Decl &decl) {
  const clang::SourceManager &sources = decl.getASTContext().getSourceManager();
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl);
      function != nullptr && !function->isDefined() &&
      (function->getBuiltinID() != 0 || function->isReplaceableGlobalAllocationFunction() ||
       (function->isExternC() && function->getIdentifier() != nullptr &&
        !sources.isInMainFile(sources.getExpansionLoc(function->getLocation())) &&
        host::isOfCInterface(function->getName()))))
    return true;
  return decl.getLocation().isInvalid() ||
         sources.isInSystemHeader(sources.getExpansionLoc(decl.getLocation()));
}

Declarations::Declarations(const clang::ASTContext &ast) {
  DeclarationFinder finder(*this);
  for (const clang::Decl *decl : ast.getTranslationUnitDecl()->noload_decls())
    if (!isOfLibrary(*decl))
      finder.TraverseDecl(decl);
}

void Mentions::add(const clang::Stmt *root) {
  using namespace clang;
  for (llvm::SmallVector<const Stmt *, 32> pending{root}; !pending.empty();) {
    const Stmt *code = pending.pop_back_val();
    if (code == nullptr)
      continue;
    if (const DeclRefExpr *read = variableReadBy(*code, pending)) {
      noteMention(read->getDecl(), true, *this);
      continue;
    }
    if (const auto *lambda = dyn_cast<LambdaExpr>(code)) {
      const NamedDecl *generic = lambda->getDependentCallOperator();
      noteCandidates(generic != nullptr ? *generic : *lambda->getCallOperator(), *this);
      llvm::append_range(pending, lambda->capture_inits());
      continue;
    }
    if (const auto *reference = dyn_cast<DeclRefExpr>(code))
      noteMention(reference->getDecl(), false, *this);
    else if (const auto *overloads = dyn_cast<OverloadExpr>(code))
      for (const NamedDecl *found : overloads->decls())
        noteCandidates(*found->getUnderlyingDecl(), *this);
    else if (const auto *member = dyn_cast<MemberExpr>(code))
      noteMention(member->getMemberDecl(), false, *this);
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(code))
      noteMention(construction->getConstructor(), false, *this);
    else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(code))
      noteMention(inherited->getConstructor(), false, *this);
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(code))
      pending.push_back(argument->getExpr());
    else if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(code))
      pending.push_back(initializer->getExpr());
    else if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(code))
      pending.push_back(copy->getCommonExpr()->getSourceExpr());
    else if (const auto *list = dyn_cast<InitListExpr>(code))
      pending.push_back(list->getArrayFiller());
    // An object that is made here may be destroyed here too.
    if (const auto *expression = dyn_cast<Expr>(code);
        expression != nullptr && expression->isPRValue() && !expression->getType().isNull())
      if (const CXXRecordDecl *record = expression->getType()->getAsCXXRecordDecl();
          record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor())
        noteMention(record->getDestructor(), false, *this);
    if (const auto *assembly = dyn_cast<GCCAsmStmt>(code))
      assemblies.push_back(assembly->getAsmString());
    hasJump |=
        isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, IndirectGotoStmt, LabelStmt, SwitchCase>(
            code);
    llvm::append_range(pending, code->children());
  }
}

} // namespace gpuproof::frontend
