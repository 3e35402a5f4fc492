#include "frontend/clang/Link.h"

#include "frontend/clang/Compile.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace gpuproof::frontend {
namespace {

/// Modules are linked only within one context.
std::unique_ptr<llvm::Module> copyInto(llvm::LLVMContext &context, const llvm::Module &module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return cantFail(llvm::parseBitcodeFile({bitcode, module.getName()}, context));
}

} // namespace

void linkUnits(Compilation &compilation, const Options &options) {
  if (options.linkedUnits.empty() || !compilation.module)
    return;
  // Linking replaces a declaration by its definition.
  std::vector<std::string> missing;
  const auto noteMissing = [&](const Compilation &each) {
    for (const llvm::Function *function : each.missingDefinitions)
      missing.push_back(function->getName().str());
  };
  noteMissing(compilation);

  std::vector<Compilation> libraries;
  for (const auto &[path, arguments] : options.linkedUnits) {
    Compilation library = compile(
        path, ir::Language::OpenCL,
        {.compilerArguments = arguments, .unsavedFiles = options.unsavedFiles, .isLibrary = true});
    // Directives are numbered within their own unit.
    if (!library.module || !library.errors.empty() || !library.directives.empty()) {
      compilation.warnings.push_back(
          {{path},
           "this unit is not linked, as it is no OpenCL C that compiles without directives"});
      continue;
    }
    noteMissing(library);
    llvm::append_range(compilation.suppressions, library.suppressions);
    compilation.variables.merge(library.variables);
    libraries.push_back(std::move(library));
  }
  // One library may need another that comes before it.
  for (size_t round = 0; round < libraries.size(); ++round)
    for (const Compilation &library : libraries)
      llvm::Linker::linkModules(*compilation.module,
                                copyInto(*compilation.context, *library.module),
                                llvm::Linker::LinkOnlyNeeded);

  compilation.missingDefinitions.clear();
  for (const std::string &name : missing)
    if (const llvm::Function *function = compilation.module->getFunction(name);
        function != nullptr && function->isDeclaration())
      compilation.missingDefinitions.insert(function);
}

} // namespace gpuproof::frontend
