#include "frontend/clang/CodeGen.h"

#include "frontend/clang/CastAlignment.h"
#include "frontend/clang/KernelFinder.h"
#include "frontend/clang/MissedKernels.h"
#include "frontend/directives/DirectiveParser.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/lower/Context.h"
#include "frontend/recovery/ErrorRecovery.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTDiagnostic.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/Builtins.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

using clang::Decl;
using clang::FunctionDecl;

/// Such as `float fabs(float)`. The names of C's library are reserved in the global namespace, so
/// one who declares this means the overload that C++ adds.
bool overloadsCLibrary(const llvm::Function &function) {
  const llvm::Type *result = function.getReturnType();
  return result->isFloatTy() &&
         llvm::all_of(function.getFunctionType()->params(),
                      [&](const llvm::Type *parameter) { return parameter == result; }) &&
         clang::Builtin::Context::isBuiltinFunc(scopedNameOf(function.getName()));
}

/// Clang's code generator stops at the first error that its diagnostics have seen. So it has its
/// own, and is shown only declarations that are whole.
class Generator {
public:
  Generator(clang::CompilerInstance &compiler, ErrorLog &log, llvm::LLVMContext &context)
      : ast(compiler.getASTContext()),
        diagnostics(clang::DiagnosticIDs::create(), compiler.getDiagnosticOpts(), &log,
                    /*ShouldOwnClient=*/false),
        generator(
            clang::CreateLLVMCodeGen(diagnostics, "kernels", compiler.getVirtualFileSystemPtr(),
                                     compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                     compiler.getCodeGenOpts(), context)) {
    diagnostics.setSourceManager(&compiler.getSourceManager());
    diagnostics.setIgnoreAllWarnings(true);
    diagnostics.SetArgToStringFn(&clang::FormatASTNodeDiagnosticArgument, &ast);
    generator->Initialize(ast);
  }

  /// Returns whether there were no errors.
  bool emit(llvm::ArrayRef<const Decl *> decls) {
    for (const Decl *decl : decls) {
      restoreShared(const_cast<Decl &>(*decl));
      if (clang::Stmt *body = decl->getBody())
        hideVariablesFromCasts(ast, *body);
    }
    for (const Decl *decl : decls)
      hand(const_cast<Decl &>(*decl));
    generator->HandleTranslationUnit(ast);
    return !diagnostics.hasErrorOccurred();
  }

  llvm::Function *functionOf(const FunctionDecl &kernel) const {
    return generator->GetModule()->getFunction(
        generator->GetMangledName({&kernel, clang::KernelReferenceKind::Kernel}));
  }

  void release(Compilation &compilation) {
    for (const llvm::Function &function : *generator->GetModule()) {
      const Decl *decl = generator->GetDeclForMangledName(function.getName());
      if (decl == nullptr || !function.isDeclaration())
        continue;
      if (overloadsCLibrary(function))
        compilation.libraryOverloads.insert(&function);
      decl = decl->getCanonicalDecl();
      if (!decl->isImplicit() &&
          !isBuiltinFile(positionOf(ast.getSourceManager(), decl->getLocation()).file))
        compilation.missingDefinitions.insert(&function);
    }
    compilation.module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
  }

private:
  /// Undoes the disguise of `Repairs.h`. Like NVCC, Clang runs no constructor on shared memory.
  void restoreShared(Decl &decl) const {
    if (const auto *mark = decl.getAttr<clang::AnnotateAttr>();
        mark == nullptr || mark->getAnnotation() != "gpuproof.shared")
      return;
    decl.dropAttrs<clang::AnnotateAttr, clang::CUDADeviceAttr, clang::CUDAConstantAttr>();
    decl.addAttr(clang::CUDASharedAttr::CreateImplicit(ast));
  }

  void hand(Decl &decl) {
    auto *variable = llvm::dyn_cast<clang::VarDecl>(&decl);
    if (variable != nullptr && variable->getActingDefinition() == variable)
      generator->CompleteTentativeDefinition(variable);
    else if (variable != nullptr ? variable->isFileVarDecl() : llvm::isa<FunctionDecl>(decl))
      generator->HandleTopLevelDecl(clang::DeclGroupRef(&decl));
  }

  clang::ASTContext &ast;
  clang::DiagnosticsEngine diagnostics;
  std::unique_ptr<clang::CodeGenerator> generator;
};

bool isExportedDefinition(const Decl &decl) {
  const auto *function = llvm::dyn_cast<FunctionDecl>(&decl);
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(&decl);
  return !isBuiltinFile(
             positionOf(decl.getASTContext().getSourceManager(), decl.getLocation()).file) &&
         ((function != nullptr && function->doesThisDeclarationHaveABody() &&
           function->isExternallyVisible()) ||
          (variable != nullptr && variable->hasInit() && variable->isExternallyVisible()));
}

} // namespace

void generate(clang::CompilerInstance &compiler, const Options &options, const TokenLog &tokens,
              const MissingIncludes &missingIncludes, ErrorLog &log, Compilation &compilation) {
  const clang::ASTContext &ast = compiler.getASTContext();
  const bool isSpoilt = llvm::any_of(log.errors, [&](const CompileError &error) {
    return spoilsFile(error, ast.getSourceManager());
  });
  const FoundKernels found = isSpoilt ? FoundKernels() : findKernels(ast, options, compilation);
  Uses uses;
  // The generator may find errors of its own, which rule out more kernels in the next round.
  for (size_t lastCount = SIZE_MAX;;) {
    const std::vector<CompileError> errors = log.errors;
    ErrorRecovery recovery(ast, tokens, errors, missingIncludes, uses);
    compilation.kernels.clear();
    std::vector<std::pair<size_t, const FunctionDecl *>> whole;
    llvm::SetVector<const Decl *> needed(llvm::from_range, found.axioms);
    for (const FunctionDecl *kernel : found.kernels) {
      KernelSource source = describeKernel(*kernel);
      if (!options.chooses(source.name) || !recovery.assess(*kernel, source))
        continue;
      if (source.obstacle.empty() && !kernel->isTemplated()) {
        whole.emplace_back(compilation.kernels.size(), kernel);
        needed.insert_range(uses.closureOf(*kernel));
      }
      compilation.kernels.push_back(std::move(source));
    }
    if (options.isLibrary && errors.empty())
      for (const Decl *decl : ast.getTranslationUnitDecl()->decls())
        if (isExportedDefinition(*decl))
          needed.insert_range(uses.closureOf(*decl));
    for (KernelSource &source : recovery.recoverLostKernels())
      if (options.chooses(source.name))
        compilation.kernels.push_back(std::move(source));

    if (std::exchange(lastCount, whole.size()) == whole.size()) {
      compilation.kernels.clear();
      compilation.errors.push_back(errors.back().diagnostic);
      return;
    }
    Generator generator(compiler, log, *compilation.context);
    if (!generator.emit(needed.getArrayRef()))
      continue;
    for (const auto &[index, kernel] : whole)
      compilation.kernels[index].function = generator.functionOf(*kernel);
    generator.release(compilation);
    if (!isSpoilt)
      addMissedKernels({ast, tokens, errors, missingIncludes, found, options}, compilation);
    compilation.hasSeenKernel |= llvm::any_of(errors, [](const CompileError &error) {
      return error.kind == CompileError::Kind::Fatal || error.kind == CompileError::Kind::Limit;
    });
    recovery.report(options, compilation);
    return;
  }
}

} // namespace gpuproof::frontend
