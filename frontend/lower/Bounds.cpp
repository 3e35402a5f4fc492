// Turns the branches of Clang's array-bounds sanitizer into checks of each subscript.
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/lower/Context.h"
#include "frontend/lower/Prepare.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace gpuproof::frontend {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::GEPOperator;
using llvm::isa;

bool isSanitizerTrap(const BasicBlock &block) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&block.front());
  return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::ubsantrap;
}

/// The sanitizer checks `array + n` too. That is no subscript, and kernels do form pointers that
/// they never follow; an access through one is still checked against its object.
bool isPointerArithmetic(const GEPOperator &address) { return address.getNumIndices() == 1; }

bool isConstantArithmeticOnArray(const GEPOperator &address) {
  return isPointerArithmetic(address) && address.hasAllConstantIndices() &&
         !isa<llvm::LoadInst>(address.getPointerOperand());
}

uint64_t lengthOf(const GEPOperator &subscript) {
  return subscript.getSourceElementType()->getArrayNumElements();
}

/// Null unless `address` is a subscript with a constant index.
const llvm::ConstantInt *constantIndexOf(const GEPOperator &address) {
  if (!address.getSourceElementType()->isArrayTy() || address.getNumIndices() != 2)
    return nullptr;
  return dyn_cast<llvm::ConstantInt>(address.getOperand(2));
}

bool isSubscriptOutOfRange(const GEPOperator &address) {
  const llvm::ConstantInt *index = constantIndexOf(address);
  return index != nullptr && lengthOf(address) > 0 && index->uge(lengthOf(address));
}

/// Whether the result is in the same element as the operand: a cast, a member or a subscript.
bool staysInElement(const llvm::Value &value) {
  const auto *address = dyn_cast<GEPOperator>(&value);
  return address != nullptr ? !isPointerArithmetic(*address)
                            : isa<llvm::AddrSpaceCastOperator>(value);
}

/// A constant subscript that is out of range, on the way to `pointer`.
GEPOperator *constantPastEndIn(llvm::Value *pointer) {
  for (; staysInElement(*pointer); pointer = llvm::cast<llvm::User>(pointer)->getOperand(0))
    // An array of one element may be the old way to write a flexible member.
    if (auto *subscript = dyn_cast<GEPOperator>(pointer);
        subscript != nullptr && isSubscriptOutOfRange(*subscript) && lengthOf(*subscript) > 1)
      return subscript;
  return nullptr;
}

/// The built-in functions that are a load, a store or both, and whose callers must write `&`.
bool isAccessFunction(const llvm::Function &function) {
  static constexpr std::array Prefixes{"atom", "vload", "vstore", "__ld", "__st"};
  const llvm::DISubprogram *debug = function.getSubprogram();
  const std::string name = sourceNameOf(function.getName());
  return (debug == nullptr || isBuiltinFile(debug->getFilename())) &&
         llvm::any_of(Prefixes, [&](const char *prefix) { return name.starts_with(prefix); });
}

bool holdsReference(const llvm::Value &slot) {
  const llvm::DIType *type = isa<llvm::AllocaInst>(slot) ? variableAt(slot).type : nullptr;
  return type != nullptr && type->getTag() == llvm::dwarf::DW_TAG_reference_type;
}

/// Whether this use of a pointer needs an element to be there.
bool isAccess(const llvm::Use &use) {
  const llvm::User *user = use.getUser();
  if (const auto *store = dyn_cast<llvm::StoreInst>(user))
    return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex() ||
           holdsReference(*store->getPointerOperand());
  if (const auto *exit = dyn_cast<llvm::ReturnInst>(user))
    return exit->getFunction()->hasRetAttribute(llvm::Attribute::Dereferenceable);
  if (isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user))
    return use.getOperandNo() == 0;
  if (const auto *block = dyn_cast<llvm::MemIntrinsic>(user))
    return isa<llvm::ConstantInt>(block->getLength());
  const auto *call = dyn_cast<llvm::CallInst>(user);
  if (call == nullptr || !call->isArgOperand(&use))
    return false;
  // References and `this` are dereferenceable.
  return call->getParamDereferenceableBytes(use.getOperandNo()) > 0 ||
         call->isByValArgument(use.getOperandNo()) ||
         (call->getCalledFunction() != nullptr && isAccessFunction(*call->getCalledFunction()));
}

bool isAccessed(const llvm::Value &pointer) {
  return llvm::any_of(pointer.uses(), [](const llvm::Use &use) {
    // Before any optimisation a phi is a `?:`, and so is in no cycle.
    const llvm::User &user = *use.getUser();
    return staysInElement(user) || isa<llvm::PHINode>(user) ? isAccessed(user) : isAccess(use);
  });
}

class BoundsMarker {
public:
  explicit BoundsMarker(llvm::Function &function)
      : function(function), builder(function.getContext()) {}

  void run() {
    // Backwards, so that an earlier check can see past the later ones.
    llvm::SmallVector<llvm::BranchInst *> checks;
    for (BasicBlock &block : llvm::reverse(function))
      if (auto *branch = dyn_cast<llvm::BranchInst>(block.getTerminator()))
        if (branch->isConditional() && isSanitizerTrap(*branch->getSuccessor(1)))
          checks.push_back(branch);
    for (llvm::BranchInst *branch : checks)
      replace(*branch);
    markConstantsPastEnd();
  }

private:
  void replace(llvm::BranchInst &branch) {
    BasicBlock &next = *branch.getSuccessor(0);
    builder.SetInsertPoint(&branch);
    const auto *constant = dyn_cast<llvm::ConstantInt>(branch.getCondition());
    if (const auto *comparison = dyn_cast<llvm::ICmpInst>(branch.getCondition()))
      markCheck(*comparison, next);
    else if (constant == nullptr)
      return; // Lowering reports the trap as unsupported.
    else if (constant->isZero())
      markFailedCheck(next);
    builder.CreateBr(&next);
    branch.eraseFromParent();
    if (constant != nullptr)
      llvm::MergeBlockIntoPredecessor(&next);
  }

  void markCheck(const llvm::ICmpInst &comparison, BasicBlock &next) {
    // Only the widening of the index stands between a check and its subscript.
    auto *subscript = dyn_cast<GEPOperator>(
        &*llvm::find_if_not(next, llvm::IsaPred<llvm::SExtInst, llvm::ZExtInst>));
    if (subscript != nullptr && isPointerArithmetic(*subscript))
      return;
    llvm::SmallVector<llvm::Value *, 3> operands{comparison.getOperand(0),
                                                 comparison.getOperand(1)};
    // `&a[N]` is allowed. Clang is as lenient with `a[N]++`, `a[N].x` and references.
    if (comparison.getPredicate() == llvm::CmpInst::ICMP_ULE && subscript != nullptr &&
        !isAccessed(*subscript))
      operands[1] =
          builder.CreateAdd(operands[1], llvm::ConstantInt::get(operands[1]->getType(), 1));
    if (subscript != nullptr && subscript->getSourceElementType()->isArrayTy())
      operands.push_back(subscript->getPointerOperand());
    callMarker(builder, Marker::CheckIndex, operands);
  }

  /// Clang has folded this check to `false`, so its operands must be recovered from the subscript.
  void markFailedCheck(BasicBlock &next) {
    for (BasicBlock *block = &next; block != nullptr && block->hasNPredecessors(1);
         block = block->getSingleSuccessor())
      for (llvm::Instruction &instruction : *block)
        if (GEPOperator *address = findSuspect(instruction)) {
          if (!isPointerArithmetic(*address)) {
            const auto *array = dyn_cast<llvm::Instruction>(address->getPointerOperand());
            markSubscript(*address, array == nullptr || array->getParent() != block);
          }
          return;
        }
    callMarker(builder, Marker::CheckIndex, {builder.getInt64(0), builder.getInt64(0)});
  }

  /// What a failed check may be about, in `value` or in the constants that it uses.
  static GEPOperator *findSuspect(llvm::User &value) {
    for (llvm::Value *operand : value.operands())
      if (auto *constant = dyn_cast<llvm::ConstantExpr>(operand))
        if (GEPOperator *found = findSuspect(*constant))
          return found;
    auto *address = dyn_cast<GEPOperator>(&value);
    return address != nullptr &&
                   (isSubscriptOutOfRange(*address) || isConstantArithmeticOnArray(*address))
               ? address
               : nullptr;
  }

  /// The lenient check of a constant `a[N]` was folded to `true`, so the access must tell.
  void markConstantsPastEnd() {
    // Those whose check has failed on every path to this point.
    llvm::SmallPtrSet<const GEPOperator *, 4> failed;
    for (BasicBlock &block : function) {
      if (block.getSinglePredecessor() != block.getPrevNode())
        failed.clear();
      for (llvm::Instruction &instruction : block) {
        if (const GEPOperator *subscript = marked.lookup(&instruction))
          failed.insert(subscript);
        for (const llvm::Use &use : instruction.operands()) {
          GEPOperator *subscript = constantPastEndIn(use.get());
          if (subscript != nullptr && isAccess(use) && failed.insert(subscript).second) {
            builder.SetInsertPoint(&instruction);
            markSubscript(*subscript, /*namesArray=*/true);
          }
        }
      }
    }
  }

  void markSubscript(GEPOperator &subscript, bool namesArray) {
    llvm::SmallVector<llvm::Value *, 3> operands{
        builder.CreateSExt(subscript.getOperand(2), builder.getInt64Ty()),
        builder.getInt64(lengthOf(subscript))};
    if (namesArray)
      operands.push_back(subscript.getPointerOperand());
    callMarker(builder, Marker::CheckIndex, operands);
    marked[builder.GetInsertPoint()->getPrevNode()] = &subscript;
  }

  llvm::Function &function;
  llvm::IRBuilder<> builder;
  /// The constant subscript that each failing check is about.
  llvm::DenseMap<const llvm::Instruction *, const GEPOperator *> marked;
};

} // namespace

void markBoundsChecks(llvm::Function &function) { BoundsMarker(function).run(); }

} // namespace gpuproof::frontend
