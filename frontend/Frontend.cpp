// Turns an OpenCL C or CUDA source file into kernel IR.
#include "frontend/Frontend.h"

#include "frontend/compile/Compilation.h"
#include "frontend/launch/Apply.h"
#include "frontend/lower/Lower.h"
#include "frontend/lower/Prepare.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

#include <set>

namespace gpuproof::frontend {
namespace {

/// Later errors mostly follow from the first.
constexpr size_t MaxDiagnostics = 20;

std::optional<ir::Language> languageOf(const std::string &path, const Options &options) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".cl")
    return ir::Language::OpenCL;
  if (extension == ".cu" || extension == ".cuh" ||
      llvm::is_contained(options.compilerArguments, "-xcuda"))
    return ir::Language::Cuda;
  return std::nullopt;
}

/// Each instance of a template would report the same fault in a directive.
std::vector<Diagnostic> withoutRepeats(std::vector<Diagnostic> diagnostics) {
  std::set<std::pair<ir::Position, std::string>> seen;
  std::vector<Diagnostic> kept;
  for (Diagnostic &diagnostic : diagnostics)
    if (kept.size() < MaxDiagnostics &&
        seen.emplace(diagnostic.position, diagnostic.message).second)
      kept.push_back(std::move(diagnostic));
  return kept;
}

Translation failure(const std::string &path, std::string message) {
  return {.errors = {{{path}, std::move(message)}}};
}

} // namespace

bool namesKernel(std::string choice, std::string name) {
  std::erase(choice, ' ');
  std::erase(name, ' ');
  auto [wanted, wantedArguments] = llvm::StringRef(choice).split('<');
  const bool isGlobal = wanted.consume_front("::");
  auto [qualified, arguments] = llvm::StringRef(name).split('<');
  return qualified.consume_back(wanted) &&
         (qualified.empty() || (!isGlobal && qualified.ends_with("::"))) &&
         (wantedArguments.empty() || wantedArguments == arguments);
}

Translation translate(const std::string &path, const Options &options) {
  const auto text = readSource(path, options);
  if (!text)
    return failure(path, "cannot read the file: " + text.getError().message());
  if (llvm::hasUTF16ByteOrderMark({text->data(), text->size()}))
    return failure(path, "the file is in UTF-16 or UTF-32: save it as UTF-8");
  if (llvm::StringRef(*text).rtrim('\0').contains('\0'))
    return failure(path, "the file holds null bytes: it is binary, or in UTF-16 and not UTF-8");
  const auto language = languageOf(path, options);
  if (!language)
    return {.errors = {{{path},
                        "cannot tell the language: expected a name that ends in .cl, .cu or .cuh"}},
            .mentionsKernel = holdsKernelKeyword(*text)};

  Compilation compilation = compile(path, *language, options);
  std::vector<ir::Kernel> kernels;
  std::vector<Diagnostic> errors = std::move(compilation.errors);
  if (!compilation.kernels.empty())
    prepare(*compilation.module);
  kernels.reserve(compilation.kernels.size());
  std::vector<Diagnostic> directiveErrors;
  for (const KernelSource &source : compilation.kernels)
    kernels.push_back(lowerKernel(compilation, source, directiveErrors));
  // A verdict that ignored a faulty directive would be about another question than the user's.
  if (!directiveErrors.empty())
    kernels.clear();
  llvm::append_range(errors, directiveErrors);
  Translation translation{
      std::move(kernels), withoutRepeats(std::move(errors)), std::move(compilation.warnings),
      compilation.hasSeenKernel || holdsKernelKeyword(*text), std::move(compilation.functions)};
  for (const std::string &file : compilation.includedFiles)
    if (languageOf(file, {}))
      translation.includedSources.push_back(canonicalPath(file));
  translation.includedFiles = compilation.includedFiles;
  translation.absentFiles = compilation.absentFiles;
  if (compilation.hostCode)
    launch::applyLaunches(*compilation.hostCode, options, translation);
  translation.warnings = withoutRepeats(std::move(translation.warnings));
  return translation;
}

} // namespace gpuproof::frontend
