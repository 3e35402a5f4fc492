// An optimiser infers flags and attributes from the absence of faults, which is what is in
// question. Without them LLVM's analyses, which the other rewrites ask, know only what the code
// computes.
#include "frontend/module/Normalize.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

template <typename FunctionOrCall> void dropValueAttributes(FunctionOrCall &holder) {
  llvm::AttributeMask promises = llvm::AttributeFuncs::getUBImplyingAttributes();
  promises.addAttribute(llvm::Attribute::Range).addAttribute(llvm::Attribute::NonNull);
  holder.removeRetAttrs(promises);
  for (unsigned index = 0; index < holder.arg_size(); ++index)
    holder.removeParamAttrs(index, promises);
}

bool isHint(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr &&
         llvm::is_contained({llvm::Intrinsic::assume, llvm::Intrinsic::donothing,
                             llvm::Intrinsic::experimental_noalias_scope_decl,
                             llvm::Intrinsic::fake_use, llvm::Intrinsic::sideeffect},
                            call->getIntrinsicID());
}

/// On NVPTX an invariant load of global memory goes through the cache that is not coherent.
bool isNonCoherentLoad(const llvm::Instruction &instruction) {
  constexpr unsigned GlobalAddressSpace = 1;
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load != nullptr && load->getModule()->getTargetTriple().isNVPTX() &&
         load->getPointerAddressSpace() == GlobalAddressSpace;
}

} // namespace

void dropPromises(llvm::Function &function) {
  dropValueAttributes(function);
  function.removeFnAttr(llvm::Attribute::MustProgress);
  function.removeFnAttr(llvm::Attribute::WillReturn);
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (isHint(instruction)) {
      instruction.eraseFromParent();
      continue;
    }
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      dropValueAttributes(*call);
    const bool isSigned =
        llvm::isa<llvm::OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap();
    instruction.dropPoisonGeneratingFlags();
    if (isSigned)
      instruction.setHasNoSignedWrap();
    llvm::SmallVector<unsigned, 2> kept{llvm::LLVMContext::MD_loop};
    if (isNonCoherentLoad(instruction))
      kept.push_back(llvm::LLVMContext::MD_invariant_load);
    instruction.dropUnknownNonDebugMetadata(kept);
  }
}

} // namespace gpuproof::frontend
