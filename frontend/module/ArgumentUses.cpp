#include "frontend/module/ArgumentUses.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;

/// Follows a scalar of an argument through copies, variables and calls.
class UseSearch {
public:
  explicit UseSearch(const llvm::DataLayout &layout) : layout(layout) {}

  /// What else uses the scalar at this offset of the argument.
  std::vector<const llvm::Instruction *> find(const llvm::Argument &argument, uint64_t offset) {
    visit(argument, argument.hasByValAttr() ? Holder::Memory : Holder::Value,
          static_cast<int64_t>(offset));
    while (!pending.empty()) {
      const auto [value, holder, at] = pending.pop_back_val();
      for (const llvm::Use &use : value->uses())
        follow(use, holder, at);
    }
    return std::move(users);
  }

private:
  /// A value is the scalar or an aggregate with it, or else points to memory that holds it.
  enum class Holder : uint8_t { Value, Memory };

  void visit(const llvm::Value &value, Holder holder, int64_t offset) {
    if (seen.insert(&value).second)
      pending.emplace_back(&value, holder, offset);
  }

  /// The scalar is put at `offset` from `address`.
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
                  llvm::SelectInst>(user) ||
        (holder == Holder::Value && countsBytes(user) && use.getOperandNo() == 0))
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
    else if (!use->getType()->isAggregateType())
      users.push_back(llvm::cast<llvm::Instruction>(&user));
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

  /// An optimiser counts constant offsets so, whatever the type.
  static bool countsBytes(const llvm::User &user) {
    const auto *address = dyn_cast<llvm::GEPOperator>(&user);
    return address != nullptr && address->getSourceElementType()->isIntegerTy(8);
  }

  int64_t offsetOf(const llvm::ExtractValueInst &member) const {
    llvm::Type *number = llvm::Type::getInt32Ty(member.getContext());
    llvm::SmallVector<llvm::Value *> path{llvm::ConstantInt::get(number, 0)};
    for (const unsigned index : member.indices())
      path.push_back(llvm::ConstantInt::get(number, index));
    return layout.getIndexedOffsetInType(member.getAggregateOperand()->getType(), path);
  }

  const llvm::DataLayout &layout;
  llvm::SmallVector<std::tuple<const llvm::Value *, Holder, int64_t>> pending;
  llvm::SmallPtrSet<const llvm::Value *, 16> seen;
  std::vector<const llvm::Instruction *> users;
};

bool readsAsSigned(const llvm::Instruction *user) {
  using llvm::Instruction;
  const auto *comparison = dyn_cast<llvm::ICmpInst>(user);
  const auto *extreme = dyn_cast<llvm::MinMaxIntrinsic>(user);
  return (comparison != nullptr && comparison->isSigned()) ||
         (extreme != nullptr && extreme->isSigned()) ||
         (llvm::isa<llvm::OverflowingBinaryOperator>(user) && user->hasNoSignedWrap()) ||
         llvm::isa<llvm::SExtInst, llvm::SIToFPInst>(user) ||
         llvm::is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                            user->getOpcode());
}

bool readsAsUnsigned(const llvm::Instruction *user) {
  using llvm::Instruction;
  const auto *comparison = dyn_cast<llvm::ICmpInst>(user);
  return (comparison != nullptr && comparison->isUnsigned()) ||
         llvm::isa<llvm::ZExtInst, llvm::UIToFPInst>(user) ||
         llvm::is_contained({Instruction::UDiv, Instruction::URem}, user->getOpcode());
}

} // namespace

llvm::Type *guessPointee(const llvm::Argument &argument, uint64_t offset) {
  const llvm::DataLayout &layout = argument.getParent()->getDataLayout();
  llvm::Type *indexed = nullptr;
  llvm::Type *accessed = nullptr;
  for (const llvm::Instruction *user : UseSearch(layout).find(argument, offset)) {
    const auto *address = dyn_cast<llvm::GEPOperator>(user);
    llvm::Type *type = address != nullptr ? address->getSourceElementType() : user->getAccessType();
    llvm::Type *&best = address != nullptr ? indexed : accessed;
    if (type != nullptr && type->isSized() && !type->isEmptyTy() &&
        (best == nullptr || layout.getTypeAllocSize(type) < layout.getTypeAllocSize(best)))
      best = type;
  }
  return indexed != nullptr ? indexed : accessed;
}

bool seemsUnsigned(const llvm::Argument &argument) {
  // A signed length of 64 bits is compared as unsigned in a check of bounds, and never extended.
  const unsigned width = argument.getType()->getIntegerBitWidth();
  const auto users = UseSearch(argument.getParent()->getDataLayout()).find(argument, 0);
  return width > 1 && width < 64 && llvm::any_of(users, readsAsUnsigned) &&
         llvm::none_of(users, readsAsSigned);
}

} // namespace gpuproof::frontend
