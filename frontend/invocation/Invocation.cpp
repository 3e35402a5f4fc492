#include "frontend/invocation/Invocation.h"

#include "frontend/invocation/Arguments.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/invocation/Cccl.h"
#include "frontend/invocation/SourceFiles.h"
#include "frontend/invocation/TorchHeaders.h"

#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"

namespace gpuproof::frontend {
namespace {

using llvm::MemoryBuffer;
using llvm::vfs::InMemoryFileSystem;

/// Errors in host code are set aside, so there may be many. More mean that this is no source code.
constexpr unsigned MaxErrors = 10'000;

/// Lets the user's macros take effect after the built-in headers, which `-DT=float` would break.
void deferMacros(clang::PreprocessorOptions &options, InMemoryFileSystem &files,
                 const std::set<std::string> &takenNames) {
  std::string text = "#line 1 \"<command line>\"\n";
  for (const std::string &name : takenNames)
    text += "#undef " + name + "\n";
  for (auto &[macro, isUndefined] : std::exchange(options.Macros, {})) {
    const auto [name, body] = llvm::StringRef(macro).split('=');
    if (configuresBuiltinHeaders(name))
      options.Macros.emplace_back(macro, isUndefined);
    else if (isUndefined)
      text += ("#undef " + name + "\n").str();
    else
      text += ("#define " + name + " " + (name == macro ? "1" : body) + "\n").str();
  }
  for (const std::string &name : takenNames)
    options.addMacroDef((name + "=__gpuproof_own_").append(name));
  // So NDEBUG need not come before the precompiled header.
  text += "#if defined NDEBUG && defined assert\n#undef assert\n"
          "#define assert(...) ((void)0)\n#endif\n";
  const std::string path = builtinPath("command-line.h");
  files.addFile(path, 0, MemoryBuffer::getMemBufferCopy(text));
  options.Includes.insert(llvm::find_if_not(options.Includes,
                                            [](const std::string &header) {
                                              return header == "opencl-c-base.h" ||
                                                     isBuiltinFile(header);
                                            }),
                          path);
}

} // namespace

std::unique_ptr<clang::CompilerInstance>
makeCompiler(llvm::ArrayRef<std::string> arguments, clang::DiagnosticConsumer &diagnostics,
             llvm::StringRef precompiled, const std::map<std::string, std::string> &unsavedFiles,
             const std::set<std::string> &takenNames, std::vector<std::string> *absentFiles,
             const std::optional<std::string> &cccl) {
  const auto builtins = llvm::makeIntrusiveRefCnt<InMemoryFileSystem>();
  for (const auto &[path, text] : builtinHeaders())
    builtins->addFile(builtinPath(path), 0, MemoryBuffer::getMemBuffer(text));
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      makeSourceFiles(unsavedFiles, absentFiles));
  files->pushOverlay(withAllTorchHeaders(cccl ? withCccl(builtins, *cccl) : builtins));

  std::vector<const char *> pointers;
  for (const std::string &argument : arguments)
    pointers.push_back(argument.c_str());
  clang::DiagnosticOptions driverOptions;
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      pointers,
      {.Diags = clang::CompilerInstance::createDiagnostics(*files, driverOptions, &diagnostics,
                                                           /*ShouldOwnClient=*/false),
       .VFS = files});
  if (!invocation || diagnostics.getNumErrors() > 0)
    return nullptr;
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDiagnosticOpts().ErrorLimit = MaxErrors;
  // NVCC folds more initialisers than Clang. One that is left leaves the contents unknown.
  invocation->getLangOpts().GPUAllowDeviceInit = invocation->getLangOpts().CUDA;
  // A compile command may ask for a dependency file, which is not ours to overwrite.
  invocation->getDependencyOutputOpts() = {};

  clang::PreprocessorOptions &preprocessor = invocation->getPreprocessorOpts();
  if (!takenNames.empty() || llvm::any_of(preprocessor.Macros, [](const auto &macro) {
        return !configuresBuiltinHeaders(macro.first);
      }))
    deferMacros(preprocessor, *builtins, takenNames);
  if (cccl)
    preprocessor.addMacroDef("__GPUPROOF_READS_CCCL");
  if (!precompiled.empty()) {
    preprocessor.ImplicitPCHInclude = builtinPath("precompiled.pch");
    builtins->addFile(preprocessor.ImplicitPCHInclude, 0, MemoryBuffer::getMemBuffer(precompiled));
  }

  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
  compiler->setVirtualFileSystem(files);
  compiler->createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  return compiler;
}

} // namespace gpuproof::frontend
