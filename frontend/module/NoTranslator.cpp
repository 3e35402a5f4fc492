#include "frontend/module/Translator.h"

#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

llvm::Error lackOfTranslator() {
  return llvm::createStringError("this module needs the SPIR-V translator, and gpuproof was built "
                                 "without it (GPUPROOF_SPIRV=OFF)");
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::Module>>
translateSpirv(const std::string & /*bytes*/, const std::map<uint32_t, uint64_t> & /*constants*/,
               llvm::LLVMContext & /*context*/) {
  return lackOfTranslator();
}

llvm::Error translateSpirvBuiltins(llvm::Module & /*module*/) { return lackOfTranslator(); }

} // namespace gpuproof::frontend
