#include "frontend/module/Parameters.h"

#include "frontend/lower/Types.h"
#include "frontend/module/ArgumentUses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace gpuproof::frontend {
namespace {

/// An entry of `kernel_arg_name` and its like. Empty if there is none.
llvm::StringRef metadataOf(const llvm::Argument &argument, llvm::StringRef kind) {
  const llvm::MDNode *list = argument.getParent()->getMetadata(kind);
  if (list == nullptr || list->getNumOperands() != argument.getParent()->arg_size())
    return {};
  const auto *text = llvm::dyn_cast_or_null<llvm::MDString>(list->getOperand(argument.getArgNo()));
  return text != nullptr ? text->getString() : "";
}

/// For `float4`, or `float __attribute__((ext_vector_type(4)))`. Null if it is no built-in type.
llvm::Type *builtinTypeCalled(llvm::StringRef name, llvm::LLVMContext &context) {
  using llvm::Type;
  const auto [word, attribute] = name.split(" __attribute__((ext_vector_type(");
  const llvm::StringRef scalar = word.rtrim("0123456789");
  Type *type = llvm::StringSwitch<Type *>(scalar)
                   .Cases({"char", "uchar"}, Type::getInt8Ty(context))
                   .Cases({"short", "ushort"}, Type::getInt16Ty(context))
                   .Cases({"int", "uint"}, Type::getInt32Ty(context))
                   .Cases({"long", "ulong"}, Type::getInt64Ty(context))
                   .Case("half", Type::getHalfTy(context))
                   .Case("float", Type::getFloatTy(context))
                   .Case("double", Type::getDoubleTy(context))
                   .Default(nullptr);
  llvm::StringRef count = attribute.empty() ? word.drop_front(scalar.size()) : attribute;
  if (uint8_t lanes = 0; type != nullptr && !count.consumeInteger(10, lanes) && lanes > 1)
    return llvm::FixedVectorType::get(type, lanes);
  return type;
}

/// By their places, those of the function's own parameters that debug information describes. It is
/// of no use if the compiler has dropped, added or split any.
std::vector<const llvm::DILocalVariable *> debugVariablesOf(const llvm::Function &function) {
  std::vector<const llvm::DILocalVariable *> variables(function.arg_size());
  const llvm::DISubprogram &debug = *function.getSubprogram();
  if (debug.getType() == nullptr || debug.getType()->getTypeArray().size() != variables.size() + 1)
    return variables;
  const auto add = [&](const llvm::DILocalVariable *variable) {
    if (variable != nullptr && variable->getScope() == &debug && variable->isParameter() &&
        variable->getArg() <= variables.size())
      variables[variable->getArg() - 1] = variable;
  };
  for (const llvm::DINode *node : debug.getRetainedNodes())
    add(llvm::dyn_cast<llvm::DILocalVariable>(node));
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record :
         llvm::filterDbgVars(instruction.getDbgRecordRange()))
      add(record.getVariable());
  return variables;
}

/// Julia calls a parameter `a::CuDeviceArray`, and LLVM may add `.coerce`.
std::string identifierIn(llvm::StringRef name) {
  name = name.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  return name.empty() || llvm::isDigit(name.front()) ? "" : name.str();
}

/// Returns what had to be guessed, in words.
std::string describeWithoutDebugInfo(const llvm::Argument &argument, ParameterSource &parameter) {
  const llvm::Module &module = *argument.getParent()->getParent();
  const llvm::DataLayout &layout = module.getDataLayout();
  llvm::StringRef declared = metadataOf(argument, "kernel_arg_base_type");
  const bool isPointer = declared.consume_back("*");
  llvm::Type *builtin = builtinTypeCalled(declared, argument.getContext());
  // SPIR-V has no signs, and compilers that have no types for pointers make them up, or take bytes.
  const bool isTrusted = builtin != nullptr && module.getNamedMetadata("spirv.Source") == nullptr;
  if (isTrusted) {
    parameter.isUnsigned = declared.starts_with("u");
    if (isPointer)
      parameter.pointees[0] = builtin;
    return {};
  }
  if (argument.getType()->isIntegerTy()) {
    parameter.isUnsigned = seemsUnsigned(argument);
    return parameter.isUnsigned ? "is unsigned" : "";
  }
  std::vector<std::string> sizes;
  for (const Leaf &leaf : leavesOf(
           argument.hasByValAttr() ? argument.getParamByValType() : argument.getType(), layout)) {
    if (!leaf.type->isPointerTy())
      continue;
    llvm::Type *pointee = isPointer && builtin != nullptr && !builtin->isIntegerTy(8)
                              ? builtin
                              : guessPointee(argument, leaf.offset);
    if (pointee != nullptr)
      parameter.pointees[leaf.offset] = pointee;
    sizes.push_back(llvm::utostr(pointee != nullptr ? layout.getTypeAllocSize(pointee) : 1));
  }
  return sizes.empty() ? "" : "has " + llvm::join(sizes, "- and ") + "-byte elements";
}

} // namespace

void describeParameters(KernelSource &kernel) {
  const llvm::Function &function = *kernel.function;
  llvm::StringSet<> taken;
  std::vector<std::string> guesses;
  for (const auto [argument, variable] :
       llvm::zip_equal(function.args(), debugVariablesOf(function))) {
    ParameterSource &parameter = kernel.parameters.emplace_back();
    for (const llvm::StringRef name : {variable != nullptr ? variable->getName() : "",
                                       metadataOf(argument, "kernel_arg_name"), argument.getName()})
      if (parameter.name.empty() && !taken.contains(identifierIn(name)))
        parameter.name = identifierIn(name);
    if (parameter.name.empty())
      parameter.name = "argument" + std::to_string(argument.getArgNo() + 1);
    while (!taken.insert(parameter.name).second)
      parameter.name += '_';

    parameter.debugType = variable != nullptr ? variable->getType() : nullptr;
    if (parameter.debugType == nullptr)
      if (const std::string guess = describeWithoutDebugInfo(argument, parameter); !guess.empty())
        guesses.push_back("'" + parameter.name + "' " + guess);
  }
  if (!guesses.empty())
    kernel.assumptions.push_back("the types are as their uses suggest: " +
                                 llvm::join(guesses, ", "));
}

} // namespace gpuproof::frontend
