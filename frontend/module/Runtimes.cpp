#include "frontend/module/Normalize.h"

#include "frontend/lower/Context.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

namespace gpuproof::frontend {
namespace {

bool isNumber(const llvm::Type *type) { return type->isIntegerTy() || type->isFloatingPointTy(); }

/// A function that touches no memory counts as pure, so that must be said of just those that are.
void classifyDeclaration(llvm::Function &function) {
  const llvm::StringRef name = function.getName();
  // NVIDIA's libdevice.
  if (name.starts_with("__nv_") && isNumber(function.getReturnType()) &&
      llvm::all_of(function.getFunctionType()->params(), isNumber))
    function.setDoesNotAccessMemory();
  // These may depend on the thread that calls them.
  const bool isOfThread = function.isIntrinsic()
                              ? function.isTargetIntrinsic() && !name.starts_with("llvm.nvvm.")
                              : function.arg_empty() || name.contains("__spirv_");
  if (!isOfThread)
    return;
  function.removeFnAttr(llvm::Attribute::Memory);
  for (llvm::User *user : function.users())
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(user))
      call->removeFnAttr(llvm::Attribute::Memory);
}

/// Julia's GPUCompiler turns `throw` into calls that leave a message for the host, which then fails
/// the launch. All threads that throw write that message to one place.
void trapAtExceptions(llvm::Module &module, Caveats &caveats) {
  llvm::SetVector<llvm::Function *> throwers;
  for (const char *name : {"gpu_report_exception", "gpu_report_exception_name", "gpu_report_oom",
                           "gpu_signal_exception"})
    if (llvm::Function *function = module.getFunction(name))
      throwers.insert(function);
  for (size_t next = 0; next < throwers.size(); ++next)
    for (llvm::User *user : throwers[next]->users())
      if (auto *call = llvm::dyn_cast<llvm::CallInst>(user)) {
        llvm::IRBuilder<>(call).CreateIntrinsic(llvm::Intrinsic::trap, {});
        caveats.assume(call->getFunction(), "an exception ends the launch, and is no fault");
        if (call->getFunction()->doesNotReturn())
          throwers.insert(call->getFunction());
      }
}

/// Of SPIR-V, by its `OpSource`. SYCL and OpenCL C++ have no functions of OpenCL C 1.
bool mayCallLegacyAtomics(const llvm::Module &module) {
  constexpr uint64_t OpenClCpp = 4;
  constexpr uint64_t Sycl = 7;
  const llvm::NamedMDNode *source = module.getNamedMetadata("spirv.Source");
  if (source == nullptr || source->getNumOperands() == 0 ||
      source->getOperand(0)->getNumOperands() == 0)
    return false;
  const auto *language =
      llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(source->getOperand(0)->getOperand(0));
  return language != nullptr && !language->equalsInt(OpenClCpp) && !language->equalsInt(Sycl);
}

/// Compilers write `atomic_add` and its kin as relaxed, with the scope of a work-group, on a
/// pointer that is not generic. Devices give those their own scope, as we do in source.
void widenLegacyAtomics(llvm::Function &callee, Caveats &caveats) {
  using namespace llvm::PatternMatch;
  // By the numbers of Clang's header.
  enum : uint8_t { Relaxed = 0, WorkGroup = 1, Device = 2, GlobalAddressSpace = 1 };
  const std::string name = sourceNameOf(callee.getName());
  if (!name.starts_with("atomic_") || !name.ends_with("_explicit") || callee.arg_size() < 4 ||
      callee.getReturnType()->isVoidTy())
    return;
  for (llvm::User *user : callee.users()) {
    auto *call = llvm::dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getCalledFunction() != &callee)
      continue;
    // The translator makes the pointer generic, and gives its cast that name.
    const auto *cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(call->getArgOperand(0));
    llvm::Use &scope = *std::prev(call->arg_end());
    if (cast != nullptr && cast->getName().contains(".as") &&
        cast->getSrcAddressSpace() == GlobalAddressSpace &&
        match(call->getArgOperand(call->arg_size() - 2), m_SpecificInt(Relaxed)) &&
        match(scope.get(), m_SpecificInt(WorkGroup))) {
      scope = llvm::ConstantInt::get(scope->getType(), Device);
      caveats.assume(call->getFunction(), "a relaxed atomic on global memory with the scope of a "
                                          "work-group is one of OpenCL C 1, and has the device's");
    }
  }
}

} // namespace

void modelRuntimeCalls(llvm::Module &module, Caveats &caveats) {
  for (llvm::Function &function : module)
    if (function.isDeclaration()) {
      classifyDeclaration(function);
      if (mayCallLegacyAtomics(module))
        widenLegacyAtomics(function, caveats);
    }
  trapAtExceptions(module, caveats);
}

} // namespace gpuproof::frontend
