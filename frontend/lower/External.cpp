#include "frontend/lower/External.h"

#include "frontend/builtins/Builtins.h"
#include "frontend/lower/Operations.h"
#include "frontend/ptx/Ptx.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

using Family = Lowered (*)(const Call &);

/// The parameter types of one of OpenCL's built-in functions, none of which has a comma inside.
void describeParameters(llvm::StringRef symbol, Call &call) {
  const std::string signature = llvm::demangle(symbol);
  llvm::StringRef rest = llvm::StringRef(signature).split('(').second.rsplit(')').first;
  for (Argument &argument : call.arguments) {
    llvm::StringRef type;
    std::tie(type, rest) = rest.split(", ");
    argument.type = type;
    argument.isUnsigned = type.contains("unsigned");
  }
}

Call describeCall(Context &context, const llvm::CallInst &instruction, llvm::StringRef name,
                  llvm::ArrayRef<Scalars> arguments) {
  Call call{context.builder, name};
  for (const auto [value, scalars] : llvm::zip(instruction.args(), arguments)) {
    const llvm::Type &type = *value->getType();
    call.arguments.push_back(
        {.scalars = scalars,
         .isFloat = type.isFPOrFPVectorTy(),
         .isLocalPointer =
             type.isPointerTy() && spaceOf(type.getPointerAddressSpace()) == ir::Space::Shared,
         .text = textAt(*value)});
  }
  for (const Leaf &leaf : leavesOf(instruction.getType(), context.layout))
    call.resultWidths.push_back(leaf.width);
  return call;
}

llvm::ArrayRef<Family> familiesOf(const llvm::Function &callee, const DeviceCode &code) {
  static constexpr std::array Intrinsics{lowerIntrinsic, lowerPtxIntrinsic, lowerFloatFunction};
  static constexpr std::array OpenCl{
      lowerOpenClEffect,  lowerOpenClAtomic, lowerVectorFunction,     lowerIntegerFunction,
      lowerFloatFunction, lowerConversion,   lowerOpenClGroupFunction};
  static constexpr std::array CLibrary{lowerPrimitive, lowerFloatFunction};
  static constexpr std::array Primitives{lowerPrimitive, lowerSyncPrimitive};
  if (callee.isIntrinsic())
    return Intrinsics;
  // OpenCL's functions are all overloaded and so mangled, and those of C never are. Our headers
  // declare C's `const`, which tells them from a function of the user's that has the same name.
  const bool isMangled = callee.getName().starts_with("_Z");
  if (code.language == ir::Language::OpenCL && isMangled)
    return OpenCl;
  if (code.language == ir::Language::Cuda &&
      (isMangled ? code.libraryOverloads.contains(&callee) : callee.doesNotAccessMemory()))
    return CLibrary;
  return Primitives;
}

/// Whether the result depends on the arguments alone. Touching no memory is not enough: it may
/// still depend on the calling thread or on other threads.
bool isPure(const llvm::CallInst &call, const llvm::Function &callee, llvm::StringRef name) {
  if (!call.doesNotAccessMemory() || call.hasByValArgument() || call.doesNotReturn())
    return false;
  if (callee.isIntrinsic())
    return !callee.isConvergent() && call.arg_size() > 0;
  return !name.starts_with("get_") && !name.contains("sub_group") && !name.contains("work_group");
}

bool hasModelledTypes(const llvm::CallInst &call) {
  return isComputable(*call.getType()) && llvm::all_of(call.args(), [](const llvm::Use &use) {
           return isComputable(*use->getType());
         });
}

/// GPUVerify's `__enabled()` is true in the thread that evaluates it. In the other thread of a pair
/// it may be false, so it is a constant only where no annotation can ask about that thread.
bool isAlwaysTrue(const llvm::Function &callee) {
  return callee.getName() == "__enabled" &&
         llvm::none_of(*callee.getParent(), [](const llvm::Function &function) {
           return function.getName().starts_with("__other_");
         });
}

/// Without arguments or a result, a function is there for what else it reads or does.
bool mapsNumbersToNumbers(const llvm::CallInst &call) {
  const auto isNumber = [](const llvm::Type *type) {
    return type->isIntOrIntVectorTy() || type->isFPOrFPVectorTy();
  };
  return hasModelledTypes(call) && isNumber(call.getType()) && call.arg_size() > 0 &&
         llvm::all_of(call.args(), [&](const llvm::Use &use) { return isNumber(use->getType()); });
}

void emitOpaqueCall(const Call &call, ir::OpaqueCall detail) {
  Scalars operands;
  for (const Argument &argument : call.arguments)
    llvm::append_range(operands, argument.scalars);
  call.builder.emit(Opcode::Unsupported, 0, operands, std::move(detail));
}

Scalars unsupported(const Call &call, const llvm::Twine &construct) {
  emitOpaqueCall(call, {construct.str()});
  return freshResult(call, Opcode::Uncomputed);
}

Scalars lowerInlineAssembly(Context &context, const llvm::CallInst &instruction,
                            llvm::ArrayRef<Scalars> arguments) {
  const auto &assembly = llvm::cast<llvm::InlineAsm>(*instruction.getCalledOperand());
  const Call call = describeCall(context, instruction, assembly.getAsmString(), arguments);
  llvm::SmallVector<std::optional<unsigned>> tiedInputs;
  bool hasMemoryOperand = false;
  for (const llvm::InlineAsm::ConstraintInfo &constraint : assembly.ParseConstraints()) {
    hasMemoryOperand |= constraint.isIndirect;
    if (constraint.Type == llvm::InlineAsm::isOutput)
      tiedInputs.push_back(constraint.hasMatchingInput()
                               ? std::optional(constraint.MatchingInput - call.resultWidths.size())
                               : std::nullopt);
  }
  if (hasMemoryOperand || tiedInputs.size() != call.resultWidths.size() ||
      llvm::any_of(arguments, [](const Scalars &argument) { return argument.size() != 1; }))
    return unsupported(call,
                       "inline assembly with an operand that is no register of up to 64 bits");
  return lowerAssembly(call, tiedInputs);
}

} // namespace

llvm::StringRef textAt(const llvm::Value &pointer) {
  const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(pointer.stripPointerCasts());
  if (global == nullptr || !global->hasInitializer())
    return {};
  const auto *text = llvm::dyn_cast<llvm::ConstantDataArray>(global->getInitializer());
  return text != nullptr && text->isCString() ? text->getAsCString() : llvm::StringRef();
}

Scalars lowerExternalCall(Context &context, const llvm::CallInst &instruction,
                          const llvm::Function *callee, llvm::ArrayRef<Scalars> arguments) {
  if (callee == nullptr)
    return lowerInlineAssembly(context, instruction, arguments);
  if (isAlwaysTrue(*callee))
    return {context.builder.constant(1, 1)};
  const std::string name = callee->getIntrinsicID() != llvm::Intrinsic::not_intrinsic
                               ? llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).str()
                               : sourceNameOf(callee->getName());
  Call call = describeCall(context, instruction, name, arguments);
  if (context.kernel.target.language == ir::Language::OpenCL)
    describeParameters(callee->getName(), call);
  if (hasModelledTypes(instruction))
    for (const Family lower : familiesOf(*callee, context.code))
      if (Lowered result = lower(call)) {
        // The tables are for a `size_t` of 64 bits.
        for (const auto [value, width] : llvm::zip(*result, call.resultWidths))
          value = context.builder.resize(value, width);
        return *result;
      }
  if (isPure(instruction, *callee, name))
    return opaqueResult(call, llvm::demangle(callee->getName()));
  const bool isMissing = context.code.missingDefinitions.contains(callee);
  const std::string construct = "a call to '" +
                                (callee->isIntrinsic() ? name : scopedNameOf(callee->getName())) +
                                (isMissing ? "', whose definition is missing," : "'");
  if (!isMissing || !mapsNumbersToNumbers(instruction))
    return unsupported(call, construct);
  emitOpaqueCall(call, {construct, name});
  return opaqueResult(call, llvm::demangle(callee->getName()));
}

} // namespace gpuproof::frontend
