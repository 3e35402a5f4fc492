#include "frontend/module/Load.h"

#include "frontend/lower/Context.h"
#include "frontend/module/DirectiveStub.h"
#include "frontend/module/Normalize.h"
#include "frontend/module/Parameters.h"
#include "frontend/module/Read.h"
#include "frontend/module/Spirv.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

/// Sets the name and the signature, from a symbol that may be mangled.
void nameKernel(KernelSource &kernel) {
  kernel.name = kernel.symbol;
  llvm::ItaniumPartialDemangler demangler;
  if (!kernel.symbol.starts_with("_Z") || demangler.partialDemangle(kernel.symbol.c_str()))
    return;
  const auto take = [](char *text) {
    return std::string(std::unique_ptr<char, decltype(&std::free)>(text, &std::free).get());
  };
  if (demangler.isFunction()) {
    kernel.name = take(demangler.getFunctionName(nullptr, nullptr));
    const std::string parameters = take(demangler.getFunctionParameters(nullptr, nullptr));
    kernel.signature = parameters.substr(1, parameters.size() - 2);
  } else if (const std::string whole = llvm::demangle(kernel.symbol);
             kernel.symbol.starts_with("_ZTS")) {
    // SYCL calls a kernel after a type.
    kernel.name = whole.substr(llvm::StringRef("typeinfo name for ").size());
  }
}

std::vector<KernelSource> findChosenKernels(llvm::Module &module, const Options &options) {
  std::vector<KernelSource> kernels;
  for (llvm::Function &function : module) {
    if (!isKernel(function))
      continue;
    const llvm::DISubprogram &debug = *function.getSubprogram();
    KernelSource kernel{.position = {pathOf(debug), debug.getLine(), 1},
                        .function = &function,
                        .symbol = function.getName().str()};
    nameKernel(kernel);
    if (!options.chooses(kernel.name) && !llvm::is_contained(options.kernelNames, kernel.symbol))
      continue;
    // The driver compiles the module for whatever device it has.
    function.addFnAttr("target-cpu", options.cudaArch);
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

} // namespace

bool isBinaryModule(llvm::StringRef bytes) {
  return isSpirv(bytes) || llvm::identify_magic(bytes) == llvm::file_magic::bitcode;
}

Compilation loadModule(const std::string &path, llvm::StringRef bytes, const Options &options) {
  Compilation compilation{};
  compilation.origin = DeviceCode::Origin::Module;
  compilation.hasSeenKernel = true;
  Caveats caveats;
  if (!readModule(path, bytes, options, compilation, caveats))
    return compilation;
  llvm::Module &module = *compilation.module;
  compilation.hasSeenKernel = llvm::any_of(module, isKernel);
  normalize(module, caveats);
  for (const llvm::Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic())
      compilation.missingDefinitions.insert(&function);

  compilation.kernels = findChosenKernels(module, options);
  for (KernelSource &kernel : compilation.kernels) {
    caveats.applyTo(kernel);
    describeParameters(kernel);
    addDirectiveStub(compilation, kernel, options, compilation.errors);
  }
  // A verdict that ignored a faulty directive would be about another question than the user's.
  if (!compilation.errors.empty())
    compilation.kernels.clear();
  return compilation;
}

} // namespace gpuproof::frontend
