#include "frontend/clang/MissedKernels.h"

#include "frontend/Language.h"
#include "frontend/directives/DirectiveParser.h"
#include "frontend/syntax/DeclaredNames.h"
#include "frontend/syntax/LaunchSites.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::frontend {
namespace {

using clang::FunctionDecl;
using llvm::formatv;

/// Where the user's code names a function in a way that settles which instance is meant.
class ResolvedNames final : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit ResolvedNames(const clang::ASTContext &ast) {
    for (const clang::Decl *decl : ast.getTranslationUnitDecl()->noload_decls())
      if (!ast.getSourceManager().isInSystemHeader(decl->getLocation()))
        TraverseDecl(decl);
  }

  bool contains(clang::SourceLocation name) const { return names.contains(name); }

  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override {
    names.insert(name->getLocation());
    return true;
  }
  /// See `instantiateBrokenCalls`.
  bool VisitUnresolvedLookupExpr(const clang::UnresolvedLookupExpr *name) override {
    if (name->hasExplicitTemplateArgs() && !name->containsErrors())
      names.insert(name->getNameLoc());
    return true;
  }
  /// In a template, a call is resolved with each instance.
  bool VisitCUDAKernelCallExpr(const clang::CUDAKernelCallExpr *call) override {
    if (!call->containsErrors())
      names.insert(call->getCallee()->getExprLoc());
    return true;
  }

private:
  llvm::DenseSet<clang::SourceLocation> names;
};

std::string describe(const MissingIncludes::Skipped &skipped) {
  switch (skipped.kind) {
  case MissingIncludes::Skipped::Kind::Kernel:
    return "kernel '" + skipped.name + "'";
  case MissingIncludes::Skipped::Kind::Launch:
    return "this launch";
  case MissingIncludes::Skipped::Kind::Include:
    return "the header '" + skipped.name + "'";
  }
  llvm_unreachable("invalid kind");
}

class Finder {
public:
  Finder(const ParsedFile &file, Compilation &compilation)
      : file(file), sources(file.ast.getSourceManager()), compilation(compilation) {}

  void addDeclarations() {
    for (const FunctionDecl *kernel : file.findKernels.declarations)
      if (kernel->isUsed() && !kernel->isInvalidDecl())
        addDeclaration(*kernel);
  }

  /// Clang drops a launch that has an error, and with it the only use of an instance.
  void addBrokenLaunches() {
    if (file.errors.empty())
      return;
    const ResolvedNames resolved(file.ast);
    for (const TokenSpan callee : launchedNamesIn(file.tokens)) {
      const clang::Token &name = file.tokens[callee.last];
      if (resolved.contains(name.getLocation()) || sources.isInSystemHeader(name.getLocation()))
        continue;
      const auto hasName = [&](const FunctionDecl *kernel) {
        return kernel->getIdentifier() == name.getIdentifierInfo();
      };
      const auto defined = llvm::find_if(file.findKernels.kernels, hasName);
      const auto declared = llvm::find_if(file.findKernels.declarations, hasName);
      if (defined != file.findKernels.kernels.end())
        addLostInstance(**defined, name);
      else if (declared != file.findKernels.declarations.end())
        addDeclaration(**declared);
      else if (const CompileError *error = errorIn(callee))
        addUndeclared(name, *error);
    }
  }

  /// A header of device code may launch its own kernels, from a function that the file calls. In
  /// OpenCL every header is one.
  void addMissingHeaders() {
    const bool hasKernels = !file.findKernels.kernels.empty();
    const bool isCuda = compilation.language == ir::Language::Cuda;
    if (hasKernels && (file.errors.empty() || !isCuda || !file.options.kernelNames.empty()))
      return;
    for (const MissingIncludes::Header &header : file.missingIncludes.headers)
      if (!header.isOfLibrary && (!isCuda || (header.isQuoted && languageByName(header.name))))
        addError({header.position,
                  formatv("the kernels of '{0}' cannot be checked without it", header.name)});
  }

  /// Portable code declares its kernels as `KERNEL void f()` or `DEFINE_KERNEL(f)`. Where such a
  /// macro is not defined, only its name tells that from any other error.
  void addUndefinedKernelMacros() {
    if (file.errors.empty() || !file.options.kernelNames.empty())
      return;
    for (const TokenSpan clause : outerClausesOf(file.tokens))
      for (size_t at = clause.first; at < clause.last && file.tokens[at].isNot(clang::tok::l_paren);
           ++at) {
        const clang::Token &token = file.tokens[at];
        const llvm::StringRef word =
            token.is(clang::tok::identifier) ? token.getIdentifierInfo()->getName() : "";
        // The use of a macro with arguments reads as a function, whose errors lie anywhere.
        const bool isCall = at == clause.first && file.tokens[at + 1].is(clang::tok::l_paren);
        if ((word.contains("KERNEL") || word.ends_with("GLOBAL")) &&
            errorIn(isCall ? clause : TokenSpan{at, at}) != nullptr)
          addError({positionOf(sources, token.getLocation()),
                    formatv("'{0}' may declare a kernel, and is not defined: pass the folder of "
                            "its header with -I, or the macro with -D",
                            word)});
      }
  }

  void addSkipped() {
    for (const MissingIncludes::Skipped &skipped : file.missingIncludes.skipped) {
      const bool isKernel = skipped.kind == MissingIncludes::Skipped::Kind::Kernel;
      if (isKernel ? !file.options.chooses(skipped.name) : !file.options.kernelNames.empty())
        continue;
      if (skipped.header)
        addError({skipped.position,
                  formatv("{0} is left out unless the missing '{1}' defines '{2}': pass its "
                          "folder with -I, or use -p",
                          describe(skipped), *skipped.header, skipped.macro)});
      else if (isKernel && !definesKernel(skipped.name))
        compilation.skippedKernels.push_back(
            {skipped.position, formatv("{0} is not checked, as '{1}' is not defined",
                                       describe(skipped), skipped.macro)});
    }
  }

private:
  bool definesKernel(const std::string &name) const {
    return llvm::any_of(file.findKernels.kernels, [&](const FunctionDecl *kernel) {
      return kernel->getNameAsString() == name;
    });
  }

  const CompileError *errorIn(TokenSpan span) const {
    const auto *found = llvm::find_if(file.errors, [&](const CompileError &error) {
      const std::optional<size_t> token = file.tokens.find(error.location);
      return token && span.contains(*token);
    });
    return found != file.errors.end() ? found : nullptr;
  }

  void addDeclaration(const FunctionDecl &kernel) {
    KernelSource source = describeKernel(kernel);
    source.definition = ir::Definition::Declaration;
    source.obstacle = "a launch of a kernel that is defined elsewhere (verify that file in the "
                      "same run, with --any-launch if it launches the kernel too)";
    addKernel(std::move(source));
  }

  bool hasInstantiateDirective(const clang::Token &name) const {
    const auto isName = [&](const clang::Token &token) {
      return token.is(clang::tok::identifier) &&
             token.getIdentifierInfo() == name.getIdentifierInfo();
    };
    for (size_t at = 0; at < file.tokens.size(); ++at)
      if (const clang::Token &token = file.tokens[at];
          token.is(clang::tok::identifier) &&
          token.getIdentifierInfo()->getName().starts_with("__gpuproof_instance") &&
          llvm::any_of(file.tokens[file.tokens.clauseAt(at)], isName))
        return true;
    return false;
  }

  void addLostInstance(const FunctionDecl &kernel, const clang::Token &name) {
    // Even with no instance here, the template may be cleared by another file's instances.
    const bool isTemplate = kernel.getPrimaryTemplate() != nullptr || kernel.isTemplated();
    if (!isTemplate || hasInstantiateDirective(name))
      return;
    addKernel({kernel.getQualifiedNameAsString(), positionOf(sources, name.getLocation()), nullptr,
               formatv("the instance of a launch that does not compile (mend the launch, or put "
                       "'// gpuproof: instantiate {0}<...>' above the kernel)",
                       kernel.getName())});
  }

  void addUndeclared(const clang::Token &token, const CompileError &error) {
    const std::string name = token.getIdentifierInfo()->getName().str();
    // Its own errors may have cost a kernel its declaration, and have been reported.
    if (llvm::is_contained(llvm::map_range(compilation.kernels, std::mem_fn(&KernelSource::name)),
                           name))
      return;
    const Position position = positionOf(sources, token.getLocation());
    const std::vector<MissingIncludes::Header> &headers = file.missingIncludes.headers;
    const auto own = llvm::find_if_not(headers, std::mem_fn(&MissingIncludes::Header::isOfLibrary));
    if (!headers.empty() && own == headers.end())
      return addKernel({name, position, nullptr,
                        formatv("a kernel that is not declared without '{0}'", headers[0].name)});
    if (!file.options.chooses(name) || !added.insert(name).second)
      return;
    addError({position, formatv("kernel '{0}' is launched here, and cannot be checked: {1}", name,
                                error.diagnostic.message)});
    if (own != headers.end())
      compilation.errors.back().notes.push_back(
          {own->position, "it may be in this header, which was not found"});
  }

  void addKernel(KernelSource source) {
    if (!file.options.chooses(source.name) ||
        !added.insert(source.name + "(" + source.signature + ")").second)
      return;
    compilation.kernels.push_back(std::move(source));
    compilation.hasSeenKernel = true;
  }

  void addError(Diagnostic error) {
    compilation.errors.push_back(std::move(error));
    compilation.hasSeenKernel = true;
  }

  const ParsedFile &file;
  const clang::SourceManager &sources;
  Compilation &compilation;
  llvm::StringSet<> added;
};

} // namespace

void addMissedKernels(const ParsedFile &file, Compilation &compilation) {
  Finder finder(file, compilation);
  if (compilation.language == ir::Language::Cuda) {
    finder.addDeclarations();
    finder.addBrokenLaunches();
  }
  finder.addMissingHeaders();
  finder.addUndefinedKernelMacros();
  finder.addSkipped();
}

} // namespace gpuproof::frontend
