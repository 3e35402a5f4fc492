#include "frontend/clang/Compile.h"
#include "frontend/clang/ArchitectureTests.h"
#include "frontend/clang/CodeGen.h"
#include "frontend/clang/CompilerIdentity.h"
#include "frontend/clang/ExpansionLimits.h"
#include "frontend/clang/MacroPragmas.h"
#include "frontend/directives/Injector.h"
#include "frontend/host/Declarations.h"
#include "frontend/host/Import.h"
#include "frontend/invocation/Arguments.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/invocation/Cccl.h"
#include "frontend/invocation/Invocation.h"
#include "frontend/invocation/SourceFiles.h"
#include "frontend/recovery/ErrorLog.h"
#include "frontend/recovery/MissingIncludes.h"
#include "frontend/recovery/Repairs.h"
#include "frontend/syntax/TokenLog.h"
#include "frontend/syntax/Uses.h"

#include "clang/AST/Decl.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

/// Whose view of a file is wanted.
enum class View : uint8_t { Device, CudaHost, CxxHost, CHost };

/// What a run of Clang is asked for.
struct Request {
  const std::string &path;
  ir::Language language;
  const Options &options;
  View view = View::Device;
  std::vector<std::string> dialect = {};
  /// For a host's view, what `findDeviceUses` gave in the device's.
  llvm::StringSet<> deviceUses{};
  std::optional<std::string> cccl = {};
};

/// One run of Clang.
struct Attempt {
  Attempt(Request request, Repairs repairs)
      : request(std::move(request)),
        compilation{{this->request.language, std::make_shared<llvm::LLVMContext>()}},
        log(this->request.path, tokens), repairs(std::move(repairs)) {}

  bool exceedsLimit() const {
    return llvm::any_of(log.errors, [](const CompileError &error) {
      return error.kind == CompileError::Kind::Limit;
    });
  }

  /// An error may be why a template has no instance.
  bool costsKernel() const {
    return !compilation.errors.empty() ||
           llvm::any_of(compilation.kernels,
                        [](const KernelSource &kernel) { return kernel.function == nullptr; });
  }

  Request request;
  Compilation compilation;
  TokenLog tokens;
  MissingIncludes missingIncludes;
  ErrorLog log;
  /// Those that the run was given, and then those that the next one should be.
  Repairs repairs;
  std::vector<clang::SourceLocation> architectureTests;
  /// Whether the host's compiler sees other code, so that the file is to be parsed once more.
  bool needsHostView = false;
};

class KernelConsumer final : public clang::SemaConsumer {
public:
  KernelConsumer(clang::CompilerInstance &compiler, const Options &options, Attempt &attempt)
      : compiler(compiler), options(options), attempt(attempt) {}

  void InitializeSema(clang::Sema &sema) override { attempt.log.sema = &sema; }
  void ForgetSema() override { attempt.log.sema = nullptr; }

  /// The host's standard library launches nothing, and is most of what a file includes.
  bool shouldSkipFunctionBody(clang::Decl *decl) override {
    const clang::FunctionDecl *function = decl->getAsFunction();
    if (function != nullptr && attempt.request.view != View::Device && !runsOnHost(*function))
      return true;
    return function != nullptr && belongsToHost(*function) &&
           function->getEnclosingNamespaceContext()->isStdNamespace() &&
           compiler.getSourceManager().isInSystemHeader(function->getLocation());
  }

  void HandleTranslationUnit(clang::ASTContext &ast) override {
    instantiateBrokenCalls(compiler.getSema(), attempt.log.errors);
    const Repairs given = attempt.repairs;
    addRepairs(attempt.log.errors, attempt.tokens, ast.getSourceManager(), attempt.repairs);
    Compilation &compilation = attempt.compilation;
    const clang::SourceManager &sources = ast.getSourceManager();
    for (const auto &[file, contents] :
         llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
      if (file != sources.getFileEntryRefForID(sources.getMainFileID()) &&
          !isBuiltinFile(file.getName())) {
        compilation.includedFiles.push_back(file.getName().str());
        // Clang would skip the null bytes, and read each letter as a word.
        if (const auto problem = whyNotText(contents->getBufferDataIfLoaded().value_or(""))) {
          compilation.errors.push_back({{file.getName().str()}, *problem});
          compilation.hasSeenKernel = true;
        }
      }
    // A run that calls for repairs is followed by another.
    if (compilation.language == ir::Language::Cuda && !options.ignoresHostCode &&
        attempt.repairs == given)
      readHostCode(ast);
    if (attempt.request.view != View::Device)
      return;
    compilation.mayNeedCccl = mayNeedCccl(sources);
    const bool hasFaultyDirective = !compilation.errors.empty();
    generate(compiler, options, attempt.tokens, attempt.missingIncludes, attempt.log, compilation);
    // A verdict that ignored a faulty directive would be about another question than the user's.
    if (hasFaultyDirective)
      compilation.kernels.clear();
  }

private:
  bool mayNeedCccl(const clang::SourceManager &sources) const {
    const auto isOfCccl = [](const auto &entry) {
      llvm::StringRef name = entry.first.getName();
      return name.consume_front(builtinPath("cuda/")) && isCcclHeader(name);
    };
    return llvm::any_of(attempt.missingIncludes.headers,
                        [](const MissingIncludes::Header &header) {
                          return header.isOfLibrary && isCcclHeader(header.name);
                        }) ||
           (llvm::any_of(attempt.log.errors, std::mem_fn(&CompileError::isGap)) &&
            std::any_of(sources.fileinfo_begin(), sources.fileinfo_end(), isOfCccl));
  }

  /// It comes before the search for kernels, as it may instantiate some.
  void readHostCode(clang::ASTContext &ast) {
    const std::vector<CompileError> &errors = attempt.log.errors;
    // After such an error, Clang drops statements in silence.
    if (llvm::any_of(errors, [](const CompileError &error) {
          return error.kind == CompileError::Kind::Fatal || error.kind == CompileError::Kind::Limit;
        }))
      return;
    if (attempt.request.view == View::Device) {
      attempt.request.deviceUses = findDeviceUses(ast, attempt.tokens, errors);
      attempt.needsHostView = bearOnHost(ast, attempt.architectureTests);
    }
    const bool lacksOwnHeader = !llvm::all_of(attempt.missingIncludes.headers,
                                              std::mem_fn(&MissingIncludes::Header::isOfLibrary));
    auto module = std::make_shared<host::Module>(importHostCode(
        compiler.getSema(), attempt.tokens, errors, attempt.request.deviceUses, lacksOwnHeader));
    for (const BodySuppression &each : attempt.compilation.suppressions)
      if (each.suppression.check == ir::Check::Launch)
        module->allowedLaunches.push_back(each.suppression);
    attempt.compilation.hostCode = std::move(module);
  }

  clang::CompilerInstance &compiler;
  const Options &options;
  Attempt &attempt;
};

class CompileAction final : public clang::ASTFrontendAction {
public:
  CompileAction(const Options &options, Attempt &attempt) : options(options), attempt(attempt) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef /*file*/) override {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    injector = injectDirectives(preprocessor, options, attempt.tokens, attempt.compilation);
    limitMacroExpansion(preprocessor);
    presentCompiler(preprocessor);
    dropUnrollPragmasOfMacros(preprocessor);
    recordMissingIncludes(preprocessor, attempt.tokens, attempt.missingIncludes);
    recordArchitectureTests(preprocessor, attempt.architectureTests);
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(limitInstantiation());
    consumers.push_back(std::make_unique<KernelConsumer>(compiler, options, attempt));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

private:
  const Options &options;
  Attempt &attempt;
  std::unique_ptr<clang::CommentHandler> injector;
};

void includeViewHeader(clang::PreprocessorOptions &options, View view) {
  if (view == View::CudaHost || view == View::CxxHost)
    options.Includes.insert(
        llvm::find_if_not(options.Includes,
                          [](const std::string &each) { return isBuiltinFile(each); }),
        builtinPath(view == View::CudaHost ? "cuda/gpuproof/HostView.h"
                                           : "cuda/gpuproof/CxxView.h"));
}

std::unique_ptr<Attempt> runClang(const Request &request, const Repairs &repairs) {
  const auto &[path, language, options, view, dialect, deviceUses, cccl] = request;
  auto attempt = std::make_unique<Attempt>(request, repairs);
  std::map<std::string, std::string> files;
  for (const auto *texts : {&repairs.files, &options.unsavedFiles})
    for (const auto &[file, text] : *texts)
      files.try_emplace(canonicalPath(file), text);
  const bool isPrecompiled = view != View::CHost && !cccl && repairs.takenNames.empty() &&
                             !repairs.hasNestedLaunch &&
                             suitsPrecompiledHeaders(language, dialect, options);
  const auto compiler =
      makeCompiler(view == View::CHost ? driverArgumentsForC(path, options)
                                       : driverArguments(path, language, dialect, options),
                   attempt->log, isPrecompiled ? precompiledCudaHeaders() : "", files,
                   repairs.takenNames, &attempt->compilation.absentFiles, cccl);
  Compilation &compilation = attempt->compilation;
  if (compiler) {
    compiler->getFrontendOpts().SkipFunctionBodies = language == ir::Language::Cuda;
    compiler->getLangOpts().GPURelocatableDeviceCode |= repairs.hasNestedLaunch;
    includeViewHeader(compiler->getPreprocessorOpts(), view);
    if (repairs.needsImpliedHeaders && view != View::CHost)
      compiler->getPreprocessorOpts().Includes.push_back(builtinPath("cuda/gpuproof/Implied.h"));
    CompileAction action(options, *attempt);
    compiler->ExecuteAction(action);
  }
  if (view == View::Device ? !compilation.module && compilation.errors.empty()
                           : !compilation.hostCode) {
    for (const CompileError &error : attempt->log.errors)
      compilation.errors.push_back(error.diagnostic);
    if (compilation.errors.empty())
      compilation.errors.push_back({{path}, "the compiler arguments ask for no compilation"});
  }
  return attempt;
}

/// One repair may bring the need for another to light. There are only so many to make.
std::unique_ptr<Attempt> runWithRepairs(const Request &request, Repairs repairs = {}) {
  while (true) {
    auto attempt = runClang(request, repairs);
    if (attempt->repairs == repairs || attempt->exceedsLimit())
      return attempt;
    repairs = attempt->repairs;
  }
}

} // namespace

Compilation compile(const std::string &path, ir::Language language, const Options &options,
                    const std::optional<std::string> &cccl) {
  std::unique_ptr<Attempt> best;
  for (const auto &dialect : dialectsToTry(language, options)) {
    auto next = runWithRepairs({path, language, options, View::Device, dialect, {}, cccl});
    if (!best || next->log.errors.size() < best->log.errors.size())
      best = std::move(next);
    if (best->log.errors.empty() || !best->costsKernel() || best->exceedsLimit())
      break;
  }
  if (best->needsHostView) {
    best->request.view = View::CudaHost;
    Compilation host = std::move(runWithRepairs(best->request, best->repairs)->compilation);
    best->compilation.hostCode = std::move(host.hostCode);
    for (std::string &file : host.includedFiles)
      if (!llvm::is_contained(best->compilation.includedFiles, file))
        best->compilation.includedFiles.push_back(std::move(file));
  }
  return std::move(best->compilation);
}

Compilation compileHostFile(const std::string &path, const Options &options) {
  const View view = path.ends_with(".c") ? View::CHost : View::CxxHost;
  return std::move(runWithRepairs({path, ir::Language::Cuda, options, view,
                                   dialectsToTry(ir::Language::Cuda, options).front()})
                       ->compilation);
}

} // namespace gpuproof::frontend
