// Translates LLVM IR to SPIR-V as `llvm-spirv` does, which has no package for our LLVM.
#include "frontend/module/TranslatorInterface.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <fstream>
#include <iostream>

int main(int count, char **arguments) {
  if (count != 3) {
    std::cerr << "usage: write-spirv INPUT OUTPUT\n";
    return 2;
  }
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const std::unique_ptr<llvm::Module> module = llvm::parseIRFile(arguments[1], diagnostic, context);
  std::string error = diagnostic.getMessage().str();
  // The debug information of optimised code has those.
  const SPIRV::TranslatorOpts options{.allowsExtraExpressions = true};
  if (std::ofstream out(arguments[2], std::ios::binary);
      module && llvm::writeSpirv(module.get(), options, out, error))
    return 0;
  std::cerr << error << '\n';
  return 1;
}
