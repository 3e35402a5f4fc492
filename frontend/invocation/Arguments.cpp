#include "frontend/invocation/Arguments.h"

#include "frontend/invocation/BuiltinHeaders.h"

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

namespace gpuproof::frontend {
namespace {

using Arguments = std::vector<std::string>;

/// The extensions of GNU C++ only accept more, so the last stands for all.
constexpr std::array<llvm::StringRef, 4> DefaultStandard{"-std=c++17", "--std=c++17",
                                                         "--std=gnu++17", "-std=gnu++17"};

void append(Arguments &arguments, llvm::ArrayRef<std::string> more) {
  llvm::append_range(arguments, more);
}

void appendForCompiler(Arguments &arguments, const Arguments &more) {
  for (const std::string &argument : more)
    append(arguments, {"-Xclang", argument});
}

void appendOpenCl(Arguments &arguments) {
  // The driver adds the base header and Clang's table of built-in functions by itself.
  append(arguments, {"-x", "cl", "--target=spir64", "-nostdlibinc", "-D__IMAGE_SUPPORT__=1"});
  // The version of the device, which does not change with that of the language.
  arguments.emplace_back("-D__OPENCL_VERSION__=300");
  // Drivers give an `inline` function a body, and only warn about these.
  append(arguments, {"-fgnu89-inline", "-Wno-int-conversion", "-Wno-incompatible-pointer-types",
                     "-Wno-implicit-int", "-Wno-return-mismatch"});
  append(arguments, {"-include", builtinPath("gpuproof_opencl.h")});
  appendForCompiler(arguments, {"-cl-ext=+all"});
}

/// Clang knows no targets for a family, such as sm_100f, and lacks NVCC's macros for these and for
/// those of one architecture, such as sm_90a.
void appendTarget(Arguments &arguments, llvm::StringRef target) {
  const bool isOfFamily = target.consume_back("f");
  arguments.push_back(("--cuda-gpu-arch=" + target).str());
  const bool isSpecific = !isOfFamily && target.consume_back("a");
  target.consume_front("sm_");
  if (isSpecific)
    arguments.push_back(("-D__CUDA_ARCH_SPECIFIC__=" + target + "0").str());
  if (isSpecific || isOfFamily)
    arguments.push_back(("-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + target + "0").str());
}

void appendCuda(Arguments &arguments, const Options &options) {
  appendTarget(arguments, options.cudaArch);
  append(arguments, {"-x", "cuda", "--cuda-device-only", "--cuda-feature=+ptx88", "-nocudainc",
                     "-nocudalib", "-fuse-cuid=none", "--cuda-path=" + builtinPath("no-toolkit")});
  append(arguments,
         {"-isystem", builtinPath("cuda"), "-include", builtinPath("cuda/gpuproof_cuda.h")});
  // Given here, so that a compile command without the flag can take it back.
  arguments.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  // NVCC accepts these, and a function that falls off its end returns some value.
  append(arguments, {"-Wno-c++11-narrowing", "-Wno-register", "-Wno-return-mismatch",
                     "-Wno-reserved-user-defined-literal", "-fno-strict-return"});
  arguments.emplace_back("-fdeclspec"); // `threadIdx.x` is a property.
  // The version decides which runtime function `<<<>>>` calls.
  appendForCompiler(arguments, {"-target-sdk-version=12.8"});
}

/// The options that may be given together with the precompiled header.
bool leavesBuiltinHeadersAlone(llvm::ArrayRef<std::string> arguments) {
  for (; !arguments.empty(); arguments = arguments.drop_front()) {
    llvm::StringRef value = arguments.front();
    if (value == "-xcuda" || llvm::is_contained(DefaultStandard, value))
      continue;
    // The built-in headers include only each other, by relative paths.
    const bool isMacro = value.consume_front("-D") || value.consume_front("-U");
    if (!isMacro && llvm::none_of(std::array{"-I", "-isystem", "-iquote", "-idirafter"},
                                  [&](const char *option) { return value.consume_front(option); }))
      return false;
    if (value.empty() && arguments.size() > 1) {
      arguments = arguments.drop_front();
      value = arguments.front();
    }
    if (isMacro && configuresBuiltinHeaders(value))
      return false;
  }
  return true;
}

/// Moves a CUDA toolkit's folder to the end of the search path, where it cannot hide our headers.
void demoteToolkit(Arguments &arguments, const Options &options) {
  for (llvm::StringRef folder : options.compilerArguments) {
    folder.consume_front("-I");
    if (llvm::sys::fs::exists(folder + "/cuda_runtime_api.h"))
      append(arguments, {"-idirafter", folder.str()});
  }
}

/// The folder that Clang's library was loaded from. The library itself may be a link to elsewhere.
std::string clangLibraryFolder() {
  // The address of a function could be that of a stub in this program; a string's cannot.
  Dl_info library{};
  dladdr(clang::tok::getTokenName(clang::tok::eof), &library);
  llvm::SmallString<256> folder = llvm::sys::path::parent_path(library.dli_fname);
  llvm::sys::path::remove_dots(folder, /*remove_dot_dot=*/true);
  return folder.str().str();
}

/// The driver looks for the C++ library beside the place where it believes itself installed.
Arguments driverItself() {
  return {clangResourceFolder() + "../../../bin/clang", "--no-default-config", "-resource-dir",
          clangResourceFolder()};
}

/// The driver passes the path on to the compiler with no `--` before it.
void appendPath(Arguments &arguments, const std::string &path) {
  append(arguments, {"--", path.starts_with('-') ? "./" + path : path});
}

} // namespace

const std::string &clangResourceFolder() {
  // A toolchain keeps the headers beside the library, and so does our own installation.
  static const std::string folder =
      clangLibraryFolder() + "/clang/" + std::to_string(LLVM_VERSION_MAJOR) + "/";
  return folder;
}

std::vector<Arguments> dialectsToTry(ir::Language language, const Options &options) {
  const bool isChosen = llvm::any_of(options.compilerArguments, [](llvm::StringRef argument) {
    return argument.starts_with("-cl-std=") || argument.ltrim('-').starts_with("std=");
  });
  if (language == ir::Language::Cuda) {
    if (isChosen)
      return {Arguments{"-std=gnu++17"}};
    return {Arguments{"-std=gnu++17"}, Arguments{"-std=gnu++20"}};
  }
  if (isChosen)
    return {Arguments{}};
  return {Arguments{"-cl-std=CL1.2"}, Arguments{"-cl-std=CL3.0"}};
}

bool configuresBuiltinHeaders(std::string_view macro) {
  return macro.starts_with('_') || macro.starts_with("GPUPROOF_");
}

bool suitsPrecompiledHeaders(ir::Language language, const Arguments &dialect,
                             const Options &options) {
  const Options defaults;
  return language == ir::Language::Cuda && options.cudaArch == defaults.cudaArch &&
         dialect == dialectsToTry(language, defaults).front() &&
         leavesBuiltinHeadersAlone(options.compilerArguments);
}

Arguments driverArguments(const std::string &path, ir::Language language, const Arguments &dialect,
                          const Options &options) {
  Arguments arguments = driverItself();
  if (language == ir::Language::Cuda)
    appendCuda(arguments, options);
  else
    appendOpenCl(arguments);
  append(arguments, {"-include", builtinPath("gpuproof_annotations.h")});
  append(arguments, dialect);
  for (const std::string &argument : options.compilerArguments)
    arguments.emplace_back(
        llvm::is_contained(DefaultStandard, argument) ? DefaultStandard.back().str() : argument);
  demoteToolkit(arguments, options);

  // Lowering depends on the rest, so it overrides the user's arguments.
  append(arguments,
         {"-O0", "-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking",
          "-fdebug-compilation-dir=.", "-gcolumn-info", "-fstrict-flex-arrays=1"});
  appendForCompiler(arguments, {"-disable-llvm-passes", "-disable-O0-optnone",
                                "-disable-lifetime-markers", "-debug-info-kind=standalone",
                                "-fsanitize=array-bounds", "-fsanitize-trap=array-bounds"});
  appendPath(arguments, path);
  return arguments;
}

Arguments driverArgumentsForC(const std::string &path, const Options &options) {
  Arguments arguments = driverItself();
  append(arguments, {"-x", "c", "-std=gnu17", "-fsyntax-only", "-isystem", builtinPath("cuda")});
  // Older compilers only warn about these.
  append(arguments,
         {"-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion",
          "-Wno-incompatible-pointer-types", "-Wno-return-mismatch"});
  append(arguments, options.compilerArguments);
  demoteToolkit(arguments, options);
  append(arguments, {"-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-fno-spell-checking"});
  appendPath(arguments, path);
  return arguments;
}

} // namespace gpuproof::frontend
