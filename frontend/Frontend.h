// Turns an OpenCL C or CUDA source file, or a module of SPIR-V or LLVM IR, into kernel IR.
#pragma once

#include "frontend/Structure.h"
#include "host/Module.h"
#include "query/QuerySet.h"
#include "support/Diagnostic.h"
#include "support/Paths.h"

#include "llvm/Support/ErrorOr.h"

#include <map>

namespace gpuproof::frontend {

/// A directive that is given outside the source, and read as if it stood above the kernel. A
/// `block` or `grid` overrides those of the source, and those that come before it in the list.
struct KernelDirective {
  /// As an entry of `Options::kernelNames`.
  std::string kernel;
  /// Without the comment's prefix.
  std::string text;
  /// Where the text starts.
  Position origin;
};

struct Options {
  struct LinkedUnit {
    std::string path;
    std::vector<std::string> compilerArguments = {};
  };

  /// For the compiler: `-D`, `-I` and whatever followed `--`.
  std::vector<std::string> compilerArguments;
  std::string cudaArch = "sm_90";
  /// Expressions to add as a `requires` directive to every chosen kernel.
  std::vector<std::string> preconditions;
  /// The kernels to translate, each with or without its namespace and template arguments. All of
  /// them if empty.
  std::vector<std::string> kernelNames;
  std::vector<KernelDirective> directives;
  /// Bytes to read in place of what is on disk, by the path of a source file, header or module.
  std::map<std::string, std::string> unsavedFiles;
  /// For SPIR-V: the bits of each value, by its `SpecId`.
  std::map<uint32_t, uint64_t> specializationConstants;
  /// If not, the launches of a CUDA kernel are read from the host code.
  bool ignoresHostCode = false;
  /// These override the sizes of the source and of the host code.
  query::LaunchSizes launch;
  /// Whether to fill in `Translation::functions`.
  bool describesFunctions = false;
  /// For OpenCL C: the other units of the program, which may define what this one calls.
  std::vector<LinkedUnit> linkedUnits;
  /// Whether code is made for every function that another unit can call.
  bool isLibrary = false;

  bool chooses(const std::string &kernel) const;
};

struct Translation {
  /// In source order. A kernel that cannot be translated holds an `Unsupported` instruction.
  std::vector<ir::Kernel> kernels;
  std::vector<Diagnostic> errors;
  /// What was passed over without harm to the kernels, such as an error in host code.
  std::vector<Diagnostic> warnings;
  /// False only if the file was read and shows no trace of a kernel: no word that declares one, no
  /// launch and no unread header that may hold one. Its errors then cost no kernel its verdict.
  bool mentionsKernel = true;
  /// The user's functions that run only on the device.
  std::vector<FunctionStructure> functions = {};
  /// Null if it was not read.
  std::shared_ptr<host::Module> hostCode = {};
  /// For each of `kernels`, how it is launched. That is filled in once the programs are linked.
  std::vector<query::KnownLaunches> launches = {};
  /// A warning at the name of each kernel that an undefined macro turns off.
  std::vector<Diagnostic> skippedKernels = {};
  /// All that was included, however indirectly and whatever its name.
  std::vector<std::string> includedFiles = {};
  /// The paths at which the compiler looked for a file or folder in vain.
  std::vector<std::string> absentFiles = {};
};

/// The text that `translate` would see.
llvm::ErrorOr<std::string> readSource(const std::string &path, const Options &options);

/// With the limit on size that a file has.
llvm::ErrorOr<std::string> readStandardInput();

/// Whether `choice`, one of `Options::kernelNames`, stands for the kernel called `name`.
bool namesKernel(std::string choice, std::string name);

/// The language is that of `languageOf`, unless it is a module. Safe to call from several threads
/// at once.
Translation translate(const std::string &path, const Options &options);

/// Of a file in C or C++ that holds no kernel. It has errors only if it has no host code.
Translation translateHostFile(const std::string &path, const Options &options);

} // namespace gpuproof::frontend
