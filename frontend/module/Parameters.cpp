#include "frontend/module/Parameters.h"

#include "frontend/lower/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;

/// The smallest type by which a buffer is indexed or accessed.
class PointeeSearch {
public:
  explicit PointeeSearch(const llvm::DataLayout &layout) : layout(layout) {}

  /// Of the pointer at this offset of the argument.
  llvm::Type *find(const llvm::Argument &argument, uint64_t offset) {
    visit(argument, argument.hasByValAttr() ? Holder::Memory : Holder::Value,
          static_cast<int64_t>(offset));
    while (!pending.empty()) {
      const auto [value, holder, at] = pending.pop_back_val();
      for (const llvm::Use &use : value->uses())
        follow(use, holder, at);
    }
    return indexed != nullptr ? indexed : accessed;
  }

private:
  /// A value is the pointer or an aggregate with it, or else points to memory that holds it.
  enum class Holder : uint8_t { Value, Memory };

  void visit(const llvm::Value &value, Holder holder, int64_t offset) {
    if (seen.insert(&value).second)
      pending.emplace_back(&value, holder, offset);
  }

  /// The pointer is put at `offset` from `address`.
  void visitMemory(const llvm::Value &address, int64_t offset) {
    llvm::APInt inside(layout.getIndexTypeSizeInBits(address.getType()), 0);
    const llvm::Value *base = address.stripAndAccumulateConstantOffsets(layout, inside, true);
    if (llvm::isa<llvm::AllocaInst>(base))
      visit(*base, Holder::Memory, offset + inside.getSExtValue());
  }

  void follow(const llvm::Use &use, Holder holder, int64_t offset) {
    const llvm::User &user = *use.getUser();
    const auto *call = dyn_cast<llvm::CallInst>(&user);
    const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (llvm::isa<llvm::AddrSpaceCastInst, llvm::BitCastInst, llvm::FreezeInst, llvm::PHINode,
                  llvm::SelectInst>(user))
      visit(user, holder, offset);
    else if (callee != nullptr && !callee->isDeclaration() &&
             use.getOperandNo() < callee->arg_size())
      visit(*callee->getArg(use.getOperandNo()), holder, offset);
    else if (holder == Holder::Memory)
      followMemory(use, offset);
    else if (const auto *store = dyn_cast<llvm::StoreInst>(&user);
             store != nullptr && use.getOperandNo() == 0)
      visitMemory(*store->getPointerOperand(), offset);
    else if (const auto *member = dyn_cast<llvm::ExtractValueInst>(&user))
      visitPart(*member, offset - offsetOf(*member));
    else if (use->getType()->isPointerTy())
      followPointer(user);
  }

  void followMemory(const llvm::Use &use, int64_t offset) {
    const llvm::User &user = *use.getUser();
    if (llvm::isa<llvm::LoadInst>(user)) {
      visitPart(user, offset);
    } else if (const auto *copy = dyn_cast<llvm::MemTransferInst>(&user)) {
      if (use.getOperandNo() == 1 && offset >= 0)
        visitMemory(*copy->getRawDest(), offset);
    } else if (const auto *address = dyn_cast<llvm::GEPOperator>(&user)) {
      if (llvm::APInt step(layout.getIndexTypeSizeInBits(address->getType()), 0);
          address->accumulateConstantOffset(layout, step))
        visit(user, Holder::Memory, offset - step.getSExtValue());
    }
  }

  void visitPart(const llvm::Value &part, int64_t offset) {
    if (offset >= 0 &&
        std::cmp_less(offset, layout.getTypeAllocSize(part.getType()).getFixedValue()))
      visit(part, Holder::Value, offset);
  }

  void followPointer(const llvm::User &user) {
    if (const auto *address = dyn_cast<llvm::GEPOperator>(&user)) {
      // An optimiser counts constant offsets in bytes, whatever the type.
      if (address->getSourceElementType()->isIntegerTy(8))
        visit(user, Holder::Value, 0);
      else
        prefer(indexed, address->getSourceElementType());
    } else if (const auto *access = dyn_cast<llvm::Instruction>(&user)) {
      prefer(accessed, access->getAccessType());
    }
  }

  int64_t offsetOf(const llvm::ExtractValueInst &member) const {
    llvm::Type *number = llvm::Type::getInt32Ty(member.getContext());
    llvm::SmallVector<llvm::Value *> path{llvm::ConstantInt::get(number, 0)};
    for (const unsigned index : member.indices())
      path.push_back(llvm::ConstantInt::get(number, index));
    return layout.getIndexedOffsetInType(member.getAggregateOperand()->getType(), path);
  }

  void prefer(llvm::Type *&best, llvm::Type *type) const {
    if (type != nullptr && type->isSized() && !type->isEmptyTy() &&
        (best == nullptr || layout.getTypeAllocSize(type) < layout.getTypeAllocSize(best)))
      best = type;
  }

  const llvm::DataLayout &layout;
  llvm::SmallVector<std::tuple<const llvm::Value *, Holder, int64_t>> pending;
  llvm::SmallPtrSet<const llvm::Value *, 16> seen;
  llvm::Type *indexed = nullptr;
  llvm::Type *accessed = nullptr;
};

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
    add(dyn_cast<llvm::DILocalVariable>(node));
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

/// Returns whether a type had to be guessed.
bool describeWithoutDebugInfo(const llvm::Argument &argument, ParameterSource &parameter) {
  const llvm::DataLayout &layout = argument.getParent()->getDataLayout();
  llvm::StringRef declared = metadataOf(argument, "kernel_arg_base_type");
  const bool isPointer = declared.consume_back("*");
  llvm::Type *builtin = builtinTypeCalled(declared, argument.getContext());
  parameter.isUnsigned = builtin != nullptr && declared.starts_with("u");
  if (isPointer && builtin != nullptr && argument.getType()->isPointerTy() &&
      !argument.hasByValAttr()) {
    parameter.pointees[0] = builtin;
    return false;
  }
  bool isGuessed = false;
  for (const Leaf &leaf : leavesOf(
           argument.hasByValAttr() ? argument.getParamByValType() : argument.getType(), layout))
    if (llvm::Type *pointee = leaf.type->isPointerTy()
                                  ? PointeeSearch(layout).find(argument, leaf.offset)
                                  : nullptr) {
      parameter.pointees[leaf.offset] = pointee;
      isGuessed = true;
    }
  return isGuessed;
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
    if (parameter.debugType != nullptr || !describeWithoutDebugInfo(argument, parameter))
      continue;
    std::vector<std::string> sizes;
    for (llvm::Type *pointee : llvm::make_second_range(parameter.pointees))
      sizes.push_back(llvm::utostr(function.getDataLayout().getTypeAllocSize(pointee)));
    guesses.push_back(llvm::join(sizes, " and ") + " in '" + parameter.name + "'");
  }
  if (!guesses.empty())
    kernel.assumptions.push_back("an element has the bytes that its uses suggest: " +
                                 llvm::join(guesses, ", "));
}

} // namespace gpuproof::frontend
