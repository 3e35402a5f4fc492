#include "frontend/clang/KernelFinder.h"

#include "frontend/clang/FunctionStructure.h"
#include "frontend/directives/DirectiveParser.h"
#include "frontend/host/Import.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/syntax/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend {
namespace {

using clang::FunctionDecl;
using llvm::dyn_cast_or_null;

class KernelCollector {
public:
  KernelCollector(const clang::ASTContext &ast, const Options &options, Compilation &compilation)
      : sources(ast.getSourceManager()), options(options), compilation(compilation) {
    visit(*ast.getTranslationUnitDecl());
  }

  FoundKernels take() {
    for (const FunctionDecl *pattern : patterns)
      if (llvm::none_of(kernels,
                        [&](const FunctionDecl *kernel) { return &patternOf(*kernel) == pattern; }))
        kernels.insert(pattern);
    FoundKernels result{kernels.takeVector(), declarations.takeVector(), std::move(axioms)};
    llvm::stable_sort(result.kernels, [&](const FunctionDecl *a, const FunctionDecl *b) {
      return sources.isBeforeInTranslationUnit(patternOf(*a).getLocation(),
                                               patternOf(*b).getLocation());
    });
    return result;
  }

private:
  /// Leaves the declarations of the precompiled header unloaded.
  void visit(const clang::DeclContext &scope) {
    for (const clang::Decl *decl : scope.noload_decls()) {
      if (const auto *friendship = dyn_cast_or_null<clang::FriendDecl>(decl))
        decl = friendship->getFriendDecl();
      if (decl == nullptr)
        continue;
      addInstances(*decl);
      if (const auto *pattern = dyn_cast_or_null<clang::TemplateDecl>(decl))
        decl = pattern->getTemplatedDecl();
      if (decl == nullptr)
        continue;
      const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
      if (function != nullptr)
        addIfKernel(*function);
      if (!sources.isInSystemHeader(decl->getLocation()))
        describe(*decl);
      else if (!llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl))
        continue;
      if (const auto *inner = dyn_cast_or_null<clang::DeclContext>(decl))
        visit(*inner);
    }
  }

  void addInstances(const clang::Decl &decl) {
    if (const auto *function = dyn_cast_or_null<clang::FunctionTemplateDecl>(&decl);
        function != nullptr && isKernel(*function->getTemplatedDecl()))
      for (const FunctionDecl *instance : function->specializations())
        addIfKernel(*instance);
    if (const auto *record = dyn_cast_or_null<clang::ClassTemplateDecl>(&decl);
        record != nullptr && !sources.isInSystemHeader(decl.getLocation()) &&
        // A class template may befriend itself.
        visitedTemplates.insert(record->getCanonicalDecl()).second)
      for (const clang::CXXRecordDecl *instance : record->specializations())
        for (const clang::Decl *member : instance->decls()) {
          if (const auto *friendship = dyn_cast_or_null<clang::FriendDecl>(member))
            member = friendship->getFriendDecl();
          if (const auto *method = dyn_cast_or_null<FunctionDecl>(member))
            addIfKernel(*method);
          else if (member != nullptr)
            addInstances(*member);
        }
  }

  void addIfKernel(const FunctionDecl &function) {
    if (function.getIdentifier() != nullptr && function.getName().starts_with("__gpuproof_axiom"))
      axioms.push_back(&function);
    // Those behind the algorithms of CUB and Thrust are not the user's to mend.
    if (!isKernel(function) || isBuiltinFile(positionOf(sources, function.getLocation()).file))
      return;
    // An instance whose body could not be made is left with none.
    const bool isDefined = function.doesThisDeclarationHaveABody() ||
                           (function.isInvalidDecl() && function.isTemplateInstantiation());
    if (isDefined && !function.isTemplated())
      kernels.insert(&function);
    else if (isDefined && !sources.isInSystemHeader(function.getLocation()))
      patterns.push_back(&function);
    else if (!function.isTemplated() && !function.isDefined() &&
             !sources.isInSystemHeader(function.getLocation()))
      declarations.insert(function.getCanonicalDecl());
  }

  void describe(const clang::Decl &decl) {
    if (const auto *variable = dyn_cast_or_null<clang::VarDecl>(&decl))
      compilation.variables.emplace(variable->getNameAsString(),
                                    positionOf(sources, variable->getLocation()));
    if (const auto *function = dyn_cast_or_null<FunctionDecl>(&decl);
        function != nullptr && options.describesFunctions)
      if (auto structure = describeFunction(*function))
        compilation.functions.push_back(std::move(*structure));
  }

  const clang::SourceManager &sources;
  const Options &options;
  Compilation &compilation;
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> kernels;
  std::vector<const FunctionDecl *> patterns;
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>> declarations;
  std::vector<const FunctionDecl *> axioms;
  llvm::DenseSet<const clang::Decl *> visitedTemplates;
};

} // namespace

FoundKernels findKernels(const clang::ASTContext &ast, const Options &options,
                         Compilation &compilation) {
  return KernelCollector(ast, options, compilation).take();
}

KernelSource describeKernel(const FunctionDecl &kernel) {
  const clang::ASTContext &ast = kernel.getASTContext();
  clang::PrintingPolicy policy = ast.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  kernel.printQualifiedName(out, policy);
  if (const auto *arguments = kernel.getTemplateSpecializationArgs())
    clang::printTemplateArgumentList(out, arguments->asArray(), policy,
                                     kernel.getPrimaryTemplate()->getTemplateParameters());
  KernelSource source{name, positionOf(ast.getSourceManager(), patternOf(kernel).getLocation()),
                      nullptr};
  const auto typeOf = [&](const clang::ParmVarDecl *parameter) {
    const clang::QualType type = parameter->getType();
    return (type->isDependentType() ? type : type.getCanonicalType())
        .getUnqualifiedType()
        .getAsString(policy);
  };
  source.signature = llvm::join(llvm::map_range(kernel.parameters(), typeOf), ", ");
  if (ast.getLangOpts().CUDA)
    source.symbol = linkNameOf(kernel);
  if (kernel.isTemplated())
    source.definition = ir::Definition::UninstantiatedTemplate;
  if (const auto *dims = kernel.getAttr<clang::CUDAClusterDimsAttr>();
      dims && !kernel.isTemplated()) {
    const auto size = [&](const clang::Expr *given) {
      return given != nullptr ? given->EvaluateKnownConstInt(ast).getZExtValue() : 1;
    };
    source.cluster = ir::Shape{size(dims->getX()), size(dims->getY()), size(dims->getZ())};
  }
  return source;
}

} // namespace gpuproof::frontend
