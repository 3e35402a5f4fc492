// Decides what the errors and omissions of a file cost each of its kernels.
#include "frontend/compile/Salvage.h"

#include "frontend/compile/DirectiveParser.h"
#include "frontend/compile/Doubts.h"
#include "frontend/compile/Gaps.h"
#include "frontend/compile/ToolkitNames.h"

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

Salvage::Salvage(const clang::ASTContext &ast, const TokenLog &tokens,
                 llvm::ArrayRef<CompileError> errors, const Omissions &omissions, Uses &uses)
    : ast(ast), errors(errors), omissions(omissions), uses(uses), damage(ast, tokens, errors),
      doubts(spreadDoubts(ast, tokens, omissions.doubts)), gaps(errorsFromGaps(tokens, errors)) {}

bool Salvage::assess(const clang::Decl &kernel, KernelSource &source) {
  const std::vector<const clang::Decl *> used =
      kernel.isTemplated() ? std::vector{&kernel} : uses.closureOf(kernel);
  Damage::Errors causes;
  for (const clang::Decl *decl : used)
    causes.merge(damage.errorsOf(*decl));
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
  if (omissions.headers.empty() || lacksOwnHeader()) {
    costly.merge(causes);
    return false;
  }
  source.obstacle = "code that does not compile without " + missingHeaders() + " (" +
                    errors[*causes.begin()].diagnostic.message + ")";
  obstructing.insert(*causes.begin());
  return true;
}

/// After a gap Clang may stumble in any way, but a name that it cannot find is the user's to give.
bool Salvage::blameGaps(const Damage::Errors &causes, KernelSource &source) {
  if (!gaps.contains(*causes.begin()) || llvm::any_of(causes, [&](size_t index) {
        return !gaps.contains(index) && !errors[index].undeclared.empty();
      }))
    return false;
  const auto gap = llvm::find_if(causes, [&](size_t index) { return errors[index].isGap; });
  const size_t shown = gap != causes.end() ? *gap : *causes.begin();
  // If the whole namespace is missing, the header says more than the error.
  const bool lacksLibrary =
      !omissions.headers.empty() && isToolkitLibrary(errors[shown].undeclared);
  source.obstacle = "a use of " + (lacksLibrary ? missingHeaders() : "the CUDA toolkit") + " (" +
                    errors[shown].diagnostic.message + ")";
  obstructing.insert(shown);
  explained.insert(causes.begin(), causes.end());
  return true;
}

std::vector<KernelSource> Salvage::recoverLostKernels() {
  std::vector<KernelSource> kernels;
  for (const auto &[name, causes] : damage.lostKernels()) {
    if (name == nullptr)
      continue;
    KernelSource source{name->getIdentifierInfo()->getName().str(),
                        positionOf(ast.getSourceManager(), name->getLocation()), nullptr};
    if (blameGaps(causes, source))
      kernels.push_back(std::move(source));
  }
  return kernels;
}

void Salvage::addCaveats(llvm::ArrayRef<const clang::Decl *> used, KernelSource &source) const {
  if (llvm::any_of(omissions.assertions,
                   [&](clang::SourceLocation place) { return isInAny(place, used); }))
    source.assumptions.emplace_back("NDEBUG is defined, so assertions are not checked");
  if (omissions.headers.empty())
    return;
  llvm::SmallSetVector<llvm::StringRef, 4> macros;
  for (const Omissions::Doubt &doubt : omissions.doubts)
    if (!macros.contains(doubt.macro) && isInAny(doubt.text, used))
      macros.insert(doubt.macro);
  if (!omissions.doubts.empty())
    for (const clang::Decl *decl : used)
      for (const size_t index : doubts.causesOf(*decl))
        macros.insert(omissions.doubts[index].macro);
  if (!macros.empty() && lacksOwnHeader()) {
    source.obstacle = "code that depends on whether the missing " + missingHeaders() + " defines " +
                      listNames(macros.getArrayRef(), "or") + " (pass its folder with -I)";
    return;
  }
  source.assumptions.push_back(
      "nothing in the missing " + missingHeaders() + " changes the kernel" +
      (macros.empty() ? "" : ", as a macro " + listNames(macros.getArrayRef(), "or") + " would"));
}

bool Salvage::isInAny(clang::SourceRange text, llvm::ArrayRef<const clang::Decl *> decls) const {
  const clang::SourceManager &sources = ast.getSourceManager();
  return llvm::any_of(decls, [&](const clang::Decl *decl) {
    if (decl->isFromASTFile() || decl->getSourceRange().isInvalid())
      return false;
    const auto range = sources.getExpansionRange(patternOf(*decl).getSourceRange());
    return !sources.isBeforeInTranslationUnit(range.getEnd(), text.getBegin()) &&
           !sources.isBeforeInTranslationUnit(text.getEnd(), range.getBegin());
  });
}

bool Salvage::lacksOwnHeader() const {
  return !llvm::all_of(omissions.headers, std::mem_fn(&Omissions::Header::isOfLibrary));
}

std::string Salvage::missingHeaders() const {
  constexpr size_t MostNamed = 3;
  llvm::SmallVector<llvm::StringRef> names;
  for (const bool ofLibrary : {false, true})
    for (const Omissions::Header &header : omissions.headers)
      if (header.isOfLibrary == ofLibrary)
        names.push_back(header.name);
  if (names.size() <= MostNamed)
    return listNames(names, "or");
  return "'" + names.front().str() + "' or " + std::to_string(names.size() - 1) + " other headers";
}

void Salvage::report(const Options &options, Compilation &compilation) {
  const bool isWholeFile = options.kernelNames.empty();
  if (isWholeFile)
    costly.merge(llvm::set_difference(damage.errorsOfLostKernels(), explained));
  if (isWholeFile && omissions.headers.empty())
    costly.merge(llvm::set_difference(damage.straySyntaxErrors(), gaps));
  // OpenCL has no host code, and its drivers reject a program as a whole.
  const bool allCount = (compilation.kernels.empty() && costly.empty()) ||
                        (isWholeFile && compilation.language == ir::Language::OpenCL);
  const bool fails =
      !costly.empty() || (allCount && !errors.empty()) || compilation.kernels.empty();

  for (const Omissions::Header &header : omissions.headers) {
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
