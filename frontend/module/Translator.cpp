#include "frontend/module/Translator.h"

#include "frontend/module/TranslatorInterface.h"

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

#include <sstream>

namespace gpuproof::frontend {

llvm::Expected<std::unique_ptr<llvm::Module>>
translateSpirv(const std::string &bytes, const std::map<uint32_t, uint64_t> &constants,
               llvm::LLVMContext &context) {
  // There is no recovering from an exit.
  SPIRV::SPIRVDbgError = SPIRV::SPIRVDbgErrorHandlingKinds::Abort;
  SPIRV::SPIRVDbgErrorMsgIncludesSourceInfo = false;
  SPIRV::TranslatorOpts options;
  options.enableAllExtensions();
  options.specializations.insert(constants.begin(), constants.end());
  std::istringstream stream(bytes);
  std::string error;
  if (llvm::Module *module = nullptr; llvm::readSpirv(context, options, stream, module, error))
    return std::unique_ptr<llvm::Module>(module);
  return llvm::createStringError("the SPIR-V module is broken: " + error);
}

llvm::Error translateSpirvBuiltins(llvm::Module &module) {
  llvm::legacy::PassManager passes;
  passes.add(llvm::createSPIRVToOCL20Legacy());
  passes.run(module);
  return llvm::Error::success();
}

} // namespace gpuproof::frontend
