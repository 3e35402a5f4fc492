#include "frontend/Frontend.h"

#include "frontend/Language.h"
#include "frontend/SourceScan.h"
#include "frontend/clang/Compile.h"
#include "frontend/clang/Link.h"
#include "frontend/invocation/Cccl.h"
#include "frontend/invocation/SourceFiles.h"
#include "frontend/lower/Lower.h"
#include "frontend/lower/Prepare.h"
#include "frontend/module/Load.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace gpuproof::frontend {
namespace {

/// Later errors mostly follow from the first.
constexpr size_t MaxDiagnostics = 20;

/// Each instance of a template would report the same fault in a directive.
std::vector<Diagnostic> withoutRepeats(std::vector<Diagnostic> diagnostics) {
  std::set<std::pair<Position, std::string>> seen;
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

Translation lower(Compilation compilation) {
  std::vector<ir::Kernel> kernels;
  std::vector<Diagnostic> errors = std::move(compilation.errors);
  if (!compilation.kernels.empty())
    prepare(compilation);
  kernels.reserve(compilation.kernels.size());
  std::vector<Diagnostic> directiveErrors;
  for (const KernelSource &source : compilation.kernels)
    kernels.push_back(lowerKernel(compilation, source, directiveErrors));
  // A verdict that ignored a faulty directive would be about another question than the user's.
  if (!directiveErrors.empty())
    kernels.clear();
  llvm::append_range(errors, directiveErrors);
  Translation translation{std::move(kernels), withoutRepeats(std::move(errors)),
                          std::move(compilation.warnings), compilation.hasSeenKernel,
                          std::move(compilation.functions)};
  translation.skippedKernels = withoutRepeats(std::move(compilation.skippedKernels));
  translation.includedFiles = compilation.includedFiles;
  translation.absentFiles = compilation.absentFiles;
  translation.launches.resize(translation.kernels.size());
  translation.hostCode = std::move(compilation.hostCode);
  translation.warnings = withoutRepeats(std::move(translation.warnings));
  return translation;
}

/// A translation with the built-in CUB, Thrust and libcu++, or with their own source.
struct Reading {
  Translation translation = {};
  /// The names and symbols of the kernels that have code in it.
  std::set<std::pair<std::string, std::string>> read = {};
  bool mayNeedCccl;

  bool isComplete() const {
    return translation.errors.empty() && llvm::all_of(translation.kernels, [&](const auto &kernel) {
             return read.contains({kernel.name, kernel.symbol});
           });
  }
};

/// The built-in headers say what a collective computes, which its source does not show to the
/// prover. So a kernel that they suffice for keeps them.
Translation combine(Reading builtIn, Reading real) {
  if (!real.translation.errors.empty() || real.read.size() <= builtIn.read.size())
    return std::move(builtIn.translation);
  for (ir::Kernel &summarised : builtIn.translation.kernels)
    for (ir::Kernel &kernel : real.translation.kernels)
      if (kernel.name == summarised.name && kernel.symbol == summarised.symbol &&
          builtIn.read.contains({kernel.name, kernel.symbol})) {
        kernel = std::move(summarised);
        break;
      }
  return std::move(real.translation);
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

bool Options::chooses(const std::string &kernel) const {
  return kernelNames.empty() || llvm::any_of(kernelNames, [&](const std::string &choice) {
           return namesKernel(choice, kernel);
         });
}

Translation translate(const std::string &path, const Options &options) {
  const auto text = readSource(path, options);
  if (!text)
    return failure(path, "cannot read the file: " + text.getError().message());
  if (isModuleByName(path) || isBinaryModule(*text))
    return lower(loadModule(path, *text, options));
  if (const std::optional<std::string> problem = whyNotText(*text))
    return failure(path, *problem);
  const LanguageArguments arguments(options.compilerArguments);
  const auto language = languageOf(path, options.compilerArguments);
  if (!language && arguments.language)
    return failure(path, "the language '" + *arguments.language + "' is not one of cuda, cl");
  if (!language)
    return {.errors = {{{path},
                        "cannot tell the language from the file's name: pass -x cuda or -x cl, or "
                        "set 'language' in gpuproof.toml"}},
            .mentionsKernel = !scanSource(*text).kernels.empty()};

  Options forClang = options;
  forClang.compilerArguments = arguments.others;
  const auto read = [&](const std::optional<std::string> &cccl) {
    Compilation compilation = compile(path, *language, forClang, cccl);
    linkUnits(compilation, options);
    compilation.hasSeenKernel = compilation.hasSeenKernel || scanSource(*text).mentionsKernel;
    Reading reading{.mayNeedCccl = compilation.mayNeedCccl};
    for (const KernelSource &source : compilation.kernels)
      if (source.obstacle.empty() && source.function != nullptr)
        reading.read.emplace(source.name, source.symbol);
    reading.translation = lower(std::move(compilation));
    return reading;
  };
  if (llvm::is_contained(forClang.compilerArguments, "-DGPUPROOF_READ_CCCL=0"))
    return read(std::nullopt).translation;
  if (llvm::is_contained(forClang.compilerArguments, "-DGPUPROOF_READ_CCCL=1")) {
    const std::optional<std::string> cccl = findCccl(forClang);
    return cccl ? read(cccl).translation
                : failure(path, "GPUPROOF_READ_CCCL needs CCCL: pass its folder with -I");
  }
  Reading builtIn = read(std::nullopt);
  const std::optional<std::string> cccl =
      builtIn.mayNeedCccl && !builtIn.isComplete() ? findCccl(forClang) : std::nullopt;
  return cccl ? combine(std::move(builtIn), read(cccl)) : std::move(builtIn.translation);
}

Translation translateHostFile(const std::string &path, const Options &options) {
  const auto text = readSource(path, options);
  if (!text)
    return failure(path, "cannot read the file: " + text.getError().message());
  if (const std::optional<std::string> problem = whyNotText(*text))
    return failure(path, *problem);
  Options forClang = options;
  forClang.directives.clear();
  forClang.preconditions.clear();
  Compilation compilation = compileHostFile(path, forClang);
  return {.errors =
              compilation.hostCode ? std::vector<Diagnostic>() : std::move(compilation.errors),
          .mentionsKernel = false,
          .hostCode = std::move(compilation.hostCode),
          .includedFiles = std::move(compilation.includedFiles),
          .absentFiles = std::move(compilation.absentFiles)};
}

} // namespace gpuproof::frontend
