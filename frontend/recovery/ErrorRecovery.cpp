#include "frontend/recovery/ErrorRecovery.h"

#include "frontend/directives/DirectiveParser.h"
#include "frontend/recovery/HeaderGaps.h"
#include "frontend/recovery/MacroTaint.h"
#include "frontend/syntax/ToolkitNames.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend {
namespace {

/// Such as "'a', 'b' or 'c'".
std::string listNames(llvm::ArrayRef<llvm::StringRef> names, llvm::StringRef conjunction) {
  std::string text = "'" + llvm::join(names.drop_back(names.size() > 1 ? 1 : 0), "', '") + "'";
  return names.size() > 1 ? (text + " " + conjunction + " '" + names.back() + "'").str() : text;
}

} // namespace

bool spoilsFile(const CompileError &error, const clang::SourceManager &sources) {
  return error.kind == CompileError::Kind::Limit || error.kind == CompileError::Kind::Fatal ||
         (error.kind == CompileError::Kind::Preprocessing &&
          !sources.isInSystemHeader(error.location));
}

ErrorRecovery::ErrorRecovery(const clang::ASTContext &ast, const TokenLog &tokens,
                             llvm::ArrayRef<CompileError> errors,
                             const MissingIncludes &missingIncludes, Uses &uses)
    : ast(ast), errors(errors), missingIncludes(missingIncludes), uses(uses),
      errorTaint(ast, tokens, errors),
      macroUses(taintOfMacroUses(ast, tokens, missingIncludes.macroUses)),
      gaps(errorsFromGaps(tokens, errors)) {}

bool ErrorRecovery::assess(const clang::Decl &kernel, KernelSource &source) {
  const std::vector<const clang::Decl *> used =
      kernel.isTemplated() ? std::vector{&kernel} : uses.closureOf(kernel);
  ErrorTaint::Errors causes;
  for (const clang::Decl *decl : used)
    causes.merge(errorTaint.errorsOf(*decl));
  if (causes.empty() && !errors.empty() && !kernel.isTemplated() &&
      llvm::any_of(used, [&](const clang::Decl *decl) { return uses.holdsErrors(*decl); }))
    causes = {0};
  if (causes.empty()) {
    addCaveats(used, source);
    return true;
  }
  if (blameGaps(causes, source))
    return true;
  // Where only a library is missing, the code may well be right, and no option would help.
  if (missingIncludes.headers.empty() || lacksOwnHeader()) {
    costly.merge(causes);
    return false;
  }
  source.obstacle = "code that does not compile without " + missingHeaders() + " (" +
                    errors[*causes.begin()].diagnostic.message + ")";
  obstructing.insert(*causes.begin());
  return true;
}

/// After a gap Clang may stumble in any way, but a name that it cannot find is the user's to give.
bool ErrorRecovery::blameGaps(const ErrorTaint::Errors &causes, KernelSource &source) {
  if (!gaps.contains(*causes.begin()) || llvm::any_of(causes, [&](size_t index) {
        return !gaps.contains(index) && !errors[index].undeclared.empty();
      }))
    return false;
  const auto gap = llvm::find_if(causes, [&](size_t index) { return errors[index].isGap; });
  const size_t shown = gap != causes.end() ? *gap : *causes.begin();
  // If the whole namespace is missing, the header says more than the error.
  const bool lacksLibrary =
      !missingIncludes.headers.empty() && isToolkitLibrary(errors[shown].undeclared);
  source.obstacle = "a use of " + (lacksLibrary ? missingHeaders() : "a built-in library") + " (" +
                    errors[shown].diagnostic.message + ")";
  obstructing.insert(shown);
  explained.insert(causes.begin(), causes.end());
  return true;
}

std::vector<KernelSource> ErrorRecovery::recoverLostKernels() {
  std::vector<KernelSource> kernels;
  for (const auto &[name, causes] : errorTaint.lostKernels()) {
    if (name == nullptr)
      continue;
    KernelSource source{name->getIdentifierInfo()->getName().str(),
                        positionOf(ast.getSourceManager(), name->getLocation()), nullptr};
    if (blameGaps(causes, source))
      kernels.push_back(std::move(source));
  }
  return kernels;
}

void ErrorRecovery::addCaveats(llvm::ArrayRef<const clang::Decl *> used,
                               KernelSource &source) const {
  if (llvm::any_of(missingIncludes.assertions,
                   [&](clang::SourceLocation place) { return isInAny(place, used); }))
    source.assumptions.emplace_back("NDEBUG is defined, so assertions are not checked");
  if (missingIncludes.headers.empty())
    return;
  llvm::SmallSetVector<llvm::StringRef, 4> macros;
  for (const MissingIncludes::MacroUse &macroUse : missingIncludes.macroUses)
    if (!macros.contains(macroUse.macro) && isInAny(macroUse.text, used))
      macros.insert(macroUse.macro);
  if (!missingIncludes.macroUses.empty())
    for (const clang::Decl *decl : used)
      for (const size_t index : macroUses.causesOf(*decl))
        macros.insert(missingIncludes.macroUses[index].macro);
  if (!macros.empty() && lacksOwnHeader()) {
    source.obstacle = "code that depends on whether the missing " + missingHeaders() + " defines " +
                      listNames(macros.getArrayRef(), "or") + " (pass its folder with -I)";
    return;
  }
  source.assumptions.push_back(
      "nothing in the missing " + missingHeaders() + " changes the kernel" +
      (macros.empty() ? "" : ", as a macro " + listNames(macros.getArrayRef(), "or") + " would"));
}

bool ErrorRecovery::isInAny(clang::SourceRange text,
                            llvm::ArrayRef<const clang::Decl *> decls) const {
  const clang::SourceManager &sources = ast.getSourceManager();
  return llvm::any_of(decls, [&](const clang::Decl *decl) {
    if (decl->isFromASTFile() || decl->getSourceRange().isInvalid())
      return false;
    const auto range = sources.getExpansionRange(patternOf(*decl).getSourceRange());
    return !sources.isBeforeInTranslationUnit(range.getEnd(), text.getBegin()) &&
           !sources.isBeforeInTranslationUnit(text.getEnd(), range.getBegin());
  });
}

bool ErrorRecovery::lacksOwnHeader() const {
  return !llvm::all_of(missingIncludes.headers, std::mem_fn(&MissingIncludes::Header::isOfLibrary));
}

std::string ErrorRecovery::missingHeaders() const {
  constexpr size_t MostNamed = 3;
  llvm::SmallVector<llvm::StringRef> names;
  for (const bool ofLibrary : {false, true})
    for (const MissingIncludes::Header &header : missingIncludes.headers)
      if (header.isOfLibrary == ofLibrary)
        names.push_back(header.name);
  if (names.size() <= MostNamed)
    return listNames(names, "or");
  return "'" + names.front().str() + "' or " + std::to_string(names.size() - 1) + " other headers";
}

void ErrorRecovery::report(const Options &options, Compilation &compilation) {
  const bool isWholeFile = options.kernelNames.empty();
  if (isWholeFile)
    costly.merge(llvm::set_difference(errorTaint.errorsOfLostKernels(), explained));
  if (isWholeFile && missingIncludes.headers.empty())
    costly.merge(llvm::set_difference(errorTaint.straySyntaxErrors(), gaps));
  // OpenCL has no host code, and its drivers reject a program as a whole.
  const bool allCount = (compilation.kernels.empty() && costly.empty()) ||
                        (isWholeFile && compilation.language == ir::Language::OpenCL);
  const bool fails =
      !costly.empty() || (allCount && !errors.empty()) || compilation.kernels.empty();

  for (const MissingIncludes::Header &header : missingIncludes.headers) {
    // Clang has said why it could not open the file.
    if (llvm::any_of(errors, [&](const CompileError &error) {
          return error.diagnostic.position == header.position;
        }))
      continue;
    const bool isError = fails && (!header.isOfLibrary || costly.empty());
    (isError ? compilation.errors : compilation.warnings)
        .push_back({header.position,
                    "'" + header.name + "' file not found" +
                        (header.isOfLibrary ? "" : ": pass its folder with -I, or use -p")});
  }
  std::vector<const CompileError *> harmless;
  for (const auto [index, error] : llvm::enumerate(errors)) {
    if (allCount || costly.contains(index))
      compilation.errors.push_back(error.diagnostic);
    else if (obstructing.contains(index))
      compilation.warnings.push_back(error.diagnostic);
    else if (!explained.contains(index))
      harmless.push_back(&error);
  }
  if (harmless.empty())
    return;
  Diagnostic &first = compilation.warnings.emplace_back(harmless.front()->diagnostic);
  if (harmless.size() > 1)
    first.message += " (the first of " + std::to_string(harmless.size()) + " errors passed over)";
}

} // namespace gpuproof::frontend
