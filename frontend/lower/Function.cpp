#include "frontend/lower/Function.h"

#include "frontend/builtins/Call.h"
#include "frontend/invocation/BuiltinHeaders.h"
#include "frontend/lower/External.h"
#include "frontend/lower/Markers.h"
#include "frontend/lower/Memory.h"
#include "frontend/lower/Operations.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

using llvm::dyn_cast;

/// Calls are inlined until the kernel has this many instructions and jumps, before any is
/// simplified.
constexpr size_t MaxInstructions = 1'000'000;

/// One call of a function that has a body.
class Frame {
public:
  Frame(Context &context, const llvm::Function &function, llvm::ArrayRef<Directive> directives,
        const Frame *caller)
      : context(context), b(context.builder), function(function), directives(directives),
        caller(caller), callSite(b.location) {}

  Scalars run(llvm::ArrayRef<Scalars> arguments) {
    for (const llvm::Argument &parameter : function.args())
      values[&parameter] = receive(parameter, arguments[parameter.getArgNo()]);
    exit = addJoin(function.getReturnType());
    lowerBlock(function.getEntryBlock());
    // The blocks are sorted, so one that no edge has led to by its turn is dead.
    for (const llvm::BasicBlock &block : llvm::drop_begin(function)) {
      if (const auto found = blocks.find(&block); found != blocks.end()) {
        b.enter(found->second);
        lowerBlock(block);
      }
    }
    b.enter(exit.block);
    return exit.phis;
  }

private:
  /// A block where paths meet, each with a value.
  struct Join {
    BlockId block;
    Scalars phis;
  };

  Join addJoin(llvm::Type *type) {
    const BlockId block = b.addBlock();
    return {block, addPhis(block, type)};
  }

  Scalars addPhis(BlockId block, llvm::Type *type) {
    Scalars phis;
    for (const Leaf &leaf : leavesOf(type, context.layout))
      phis.push_back(b.addPhi(block, leaf.width));
    return phis;
  }

  void addIncoming(const Scalars &phis, const Scalars &incoming) {
    for (const auto [phi, value] : llvm::zip_equal(phis, incoming))
      b.addIncoming(phi, value);
  }

  void jumpTo(const Join &join, const Scalars &incoming) {
    addIncoming(join.phis, incoming);
    b.jump(join.block);
  }

  /// A callee gets its own copy of a structure that is passed by value.
  Scalars receive(const llvm::Argument &parameter, const Scalars &argument) {
    if (caller == nullptr || !parameter.hasByValAttr())
      return argument;
    llvm::Type *type = parameter.getParamByValType();
    const ValueId copy = b.address(addVariable(parameter, type));
    copyValue(context, copy, argument[0], type);
    return {copy};
  }

  ObjectId addVariable(const llvm::Value &address, llvm::Type *type) {
    Variable variable = variableAt(address);
    if (variable.name.empty() && context.code.origin == DeviceCode::Origin::Module)
      variable.name = address.getName();
    return context.addPrivate(variable, type, locate(variable.location));
  }

  // Locations.

  /// Code that the user did not write counts as part of the line that calls it.
  ir::LocationId locate(const llvm::DILocation *location) {
    if (location == nullptr || location->getLine() == 0)
      return b.location;
    if (const auto found = locations.find(location); found != locations.end())
      return found->second;
    const llvm::DILocation *inlinedAt = location->getInlinedAt();
    while (inlinedAt != nullptr && inlinedAt->getLine() == 0)
      inlinedAt = inlinedAt->getInlinedAt();
    const Position position{pathOf(*location->getScope()), location->getLine(),
                            std::max(location->getColumn(), 1U)};
    ir::LocationId id;
    if (isBuiltinFile(position.file))
      id = inlinedAt != nullptr ? locate(inlinedAt) : callSite;
    else if (inlinedAt != nullptr)
      id = locateInCall(position, *location->getScope()->getSubprogram(), locate(inlinedAt));
    else
      id = locate(position, location->getDiscriminator());
    return locations[location] = id;
  }

  ir::LocationId locate(const Position &position, unsigned rank = 0) {
    if (caller == nullptr)
      return context.locate(position, context.kernel.name, std::nullopt, rank);
    if (const llvm::DISubprogram *debug = function.getSubprogram())
      return locateInCall(position, *debug, callSite, rank);
    return context.locate(position, function.getName(), callSite, rank);
  }

  ir::LocationId locateInCall(const Position &position, const llvm::DISubprogram &callee,
                              ir::LocationId call, unsigned rank = 0) {
    const bool isKernelBody =
        callee.getLinkageName() == (KernelBodyPrefix + context.kernel.symbol).str();
    return context.locate(position, callee.getName(),
                          isKernelBody ? std::nullopt : std::optional(call), rank);
  }

  // Values.

  Scalars valueOf(const llvm::Value &value) {
    if (const auto *constant = dyn_cast<llvm::Constant>(&value))
      return context.lowerConstant(*constant);
    untouched.erase(&value);
    return values.lookup(&value);
  }

  template <typename Uses> llvm::SmallVector<Scalars, 4> valuesOf(const Uses &uses) {
    llvm::SmallVector<Scalars, 4> result;
    for (const llvm::Use &use : uses)
      result.push_back(valueOf(*use));
    return result;
  }

  Scalars unsupported(const llvm::Twine &construct, llvm::Type *type) {
    b.unsupported(construct.str());
    return arbitraryValue(b, context.layout, type);
  }

  // Instructions.

  void lowerBlock(const llvm::BasicBlock &block) {
    for (const llvm::Instruction &instruction : block) {
      if (llvm::isa<llvm::PHINode>(instruction))
        continue;
      b.location = locate(instruction.getDebugLoc().get());
      redeclareVariables(instruction);
      if (instruction.isTerminator()) {
        lowerTerminator(instruction);
      } else if (Scalars result = lowerInstruction(instruction); !result.empty()) {
        values[&instruction] = std::move(result);
      }
    }
  }

  /// A variable that is declared in a loop holds nothing from the previous iteration.
  void redeclareVariables(const llvm::Instruction &instruction) {
    for (const llvm::DbgVariableRecord &record :
         llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (const auto found = untouched.find(record.getAddress()); found != untouched.end()) {
        b.declare(found->second);
        untouched.erase(found);
      }
    }
  }

  Scalars lowerInstruction(const llvm::Instruction &instruction) {
    if (const auto *local = dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (!local->isStaticAlloca() || local->isArrayAllocation())
        return unsupported("an array whose length is not a constant", local->getType());
      const ObjectId object = untouched[local] = addVariable(*local, local->getAllocatedType());
      return {b.address(object)};
    }
    const auto *call = dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && !llvm::isa<llvm::MemIntrinsic>(call))
      return lowerCall(*call);
    const auto operands =
        call != nullptr ? valuesOf(call->args()) : valuesOf(instruction.operands());
    const auto result =
        instruction.mayReadOrWriteMemory()
            ? lowerAccess(context, instruction, operands)
            : lowerOperation(b, context.layout, llvm::cast<llvm::Operator>(instruction), operands);
    if (result)
      return *result;
    std::string type;
    llvm::raw_string_ostream(type) << *instruction.getType();
    return unsupported(llvm::Twine("the operation '") + instruction.getOpcodeName() + "' giving " +
                           type,
                       instruction.getType());
  }

  // Control flow.

  /// Where an optimiser has put a variable in a register, `undef` is what it holds until it is
  /// written. With `freeze` the code says that any value will do.
  Scalars incomingOf(const llvm::PHINode &phi, const llvm::BasicBlock &from) {
    const llvm::Value &value = *phi.getIncomingValueForBlock(&from);
    const Leaves leaves = leavesOf(phi.getType(), context.layout);
    if (context.code.origin != DeviceCode::Origin::Module ||
        value.getValueID() != llvm::Value::UndefValueVal || leaves.size() != 1 ||
        llvm::any_of(phi.users(), llvm::IsaPred<llvm::FreezeInst>))
      return valueOf(value);
    return {b.emit(Opcode::Undefined, leaves.front().width, {},
                   ir::Text{phi.hasName() ? phi.getName().split('.').first.str() : "temporary"})};
  }

  /// The block at the end of a new edge, whose phis get their operands for that edge.
  BlockId edge(const llvm::BasicBlock &from, const llvm::BasicBlock &to) {
    const auto [entry, isNew] = blocks.try_emplace(&to);
    if (isNew)
      entry->second = b.addBlock();
    for (const llvm::PHINode &phi : to.phis()) {
      if (isNew)
        values[&phi] = addPhis(entry->second, phi.getType());
      const Scalars incoming = incomingOf(phi, from);
      addIncoming(values[&phi], incoming);
    }
    return entry->second;
  }

  void lowerTerminator(const llvm::Instruction &terminator) {
    if (const auto *branch = dyn_cast<llvm::BranchInst>(&terminator))
      return lowerBranch(*branch);
    if (llvm::isa<llvm::ReturnInst>(terminator))
      return jumpTo(exit, terminator.getNumOperands() == 0 ? Scalars{}
                                                           : valueOf(*terminator.getOperand(0)));
    if (!llvm::isa<llvm::UnreachableInst>(terminator))
      b.unsupported("a computed 'goto' or an exception");
    jumpTo(exit, arbitraryValue(b, context.layout, function.getReturnType()));
  }

  void lowerBranch(const llvm::BranchInst &branch) {
    const auto edgeTo = [&](unsigned index) {
      return edge(*branch.getParent(), *branch.getSuccessor(index));
    };
    if (branch.isUnconditional() || branch.getSuccessor(0) == branch.getSuccessor(1)) {
      b.jump(edgeTo(0));
    } else if (const ValueId condition = valueOf(*branch.getCondition())[0];
               const auto bit = b.constantOf(condition)) {
      b.jump(edgeTo(1 - *bit));
    } else {
      const BlockId ifTrue = edgeTo(0);
      b.branch(condition, ifTrue, edgeTo(1));
    }
    // Each back edge is marked with the start and the end of its loop.
    const llvm::MDNode *loop = branch.getMetadata(llvm::LLVMContext::MD_loop);
    const auto header = blocks.find(branch.getSuccessor(0));
    if (loop == nullptr || loop->getNumOperands() < 3 || header == blocks.end())
      return;
    const auto *start = dyn_cast<llvm::DILocation>(loop->getOperand(1));
    const auto *end = dyn_cast<llvm::DILocation>(loop->getOperand(2));
    if (start != nullptr && end != nullptr)
      b.loopStatements.try_emplace(header->second, ir::LoopStatement{locate(start), locate(end)});
  }

  // Calls.

  Scalars lowerCall(const llvm::CallInst &call) {
    const auto arguments = valuesOf(call.args());
    if (call.isInlineAsm())
      return lowerExternalCall(context, call, nullptr, arguments);
    const auto *callee =
        dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    if (callee == nullptr)
      return lowerIndirectCall(call, arguments);
    if (const auto marker = markerNamed(callee->getName())) {
      lowerMarker(*marker, call, arguments);
      return {};
    }
    return callFunction(call, *callee, arguments);
  }

  Scalars callFunction(const llvm::CallInst &call, const llvm::Function &callee,
                       llvm::ArrayRef<Scalars> arguments) {
    if (callee.isDeclaration())
      return lowerExternalCall(context, call, &callee, arguments);
    const auto refuse = [&](const llvm::Twine &what) {
      return unsupported(what + " '" + scopedNameOf(callee.getName()) + "'", call.getType());
    };
    if (callee.getFunctionType() != call.getFunctionType())
      return refuse("a call with the wrong types to");
    for (const Frame *frame = this; frame != nullptr; frame = frame->caller)
      if (&frame->function == &callee)
        return refuse("a recursive call to");
    if (llvm::SaturatingAdd<uint64_t>(context.kernel.values.size(), context.kernel.blocks.size(),
                                      context.inlinedSizeOf(callee)) > MaxInstructions)
      return refuse("a call that takes the kernel beyond " + llvm::Twine(MaxInstructions) +
                    " instructions, to");
    const ir::LocationId here = b.location;
    Scalars result = Frame(context, callee, directives, this).run(arguments);
    b.location = here;
    return result;
  }

  /// Tests the pointer against each function that it could point to.
  Scalars lowerIndirectCall(const llvm::CallInst &call, llvm::ArrayRef<Scalars> arguments) {
    const ValueId pointer = valueOf(*call.getCalledOperand())[0];
    const Join join = addJoin(call.getType());
    for (const llvm::Function &candidate : *function.getParent()) {
      if (candidate.getFunctionType() != call.getFunctionType() || !candidate.hasAddressTaken() ||
          candidate.hasKernelCallingConv())
        continue;
      const BlockId matches = b.addBlock();
      const BlockId differs = b.addBlock();
      b.branch(b.equal(pointer, context.addressOf(candidate)), matches, differs);
      b.enter(matches);
      jumpTo(join, callFunction(call, candidate, arguments));
      b.enter(differs);
    }
    jumpTo(join, unsupported("a call through a pointer to an unknown function", call.getType()));
    b.enter(join.block);
    return join.phis;
  }

  /// The blocks of an expression are consecutive, so a flag can span those between two markers.
  void lowerMarker(Marker marker, const llvm::CallInst &call, llvm::ArrayRef<Scalars> arguments) {
    Scalars scalars;
    for (const Scalars &argument : arguments)
      llvm::append_range(scalars, argument);
    const bool isKernel = caller == nullptr;
    switch (marker) {
    case Marker::BeginDirectives:
      wasAtLaunch = std::exchange(b.atLaunch, true);
      isInDirectives = true;
      break;
    case Marker::EndDirectives:
      b.atLaunch = wasAtLaunch;
      isInDirectives = false;
      break;
    case Marker::Directive:
      // Those above a kernel describe its launches, not the calls that other kernels make to it.
      if (isKernel || !isInDirectives)
        lowerDirective(scalars);
      break;
    case Marker::BeginRequires:
      b.atLaunch |= isKernel;
      break;
    case Marker::Requires:
      if (const std::string text = textAt(*call.getArgOperand(1)).str(); isKernel)
        b.emit(Opcode::Require, 0, {scalars[0]}, ir::Precondition{text});
      else
        b.emit(Opcode::Assert, 0, {scalars[0]}, ir::Text{text});
      b.atLaunch &= !isKernel;
      break;
    case Marker::CheckIndex:
      b.checkIndex(scalars);
      break;
    case Marker::CheckAlignment:
      b.emit(Opcode::CheckAlignment, 0, {scalars[0], scalars[1]});
      break;
    case Marker::Unreachable:
      b.emit(Opcode::Assert, 0, {b.constant(1, 0)}, ir::Text{"this point is unreachable"});
      break;
    case Marker::ComponentStore:
      b.listAssumption("a store to some components of a vector leaves the others untouched");
      break;
    }
  }

  void lowerDirective(llvm::ArrayRef<ValueId> arguments) {
    const auto index = b.constantOf(arguments[0]);
    if (!index || *index >= directives.size())
      return b.unsupported("a call to '" + nameOf(Marker::Directive).str() + "'");
    b.location = locate(directives[*index].position, b.ranks.lookup(b.location));
    applyDirective(context, directives[*index], arguments.drop_front());
  }

  Context &context;
  Builder &b;
  const llvm::Function &function;
  llvm::ArrayRef<Directive> directives;
  const Frame *caller;
  ir::LocationId callSite;
  Join exit;
  bool isInDirectives = false;
  bool wasAtLaunch = false;

  llvm::DenseMap<const llvm::Value *, Scalars> values;
  llvm::DenseMap<const llvm::BasicBlock *, BlockId> blocks;
  llvm::DenseMap<const llvm::DILocation *, ir::LocationId> locations;
  /// The local variables that nothing has used yet.
  llvm::DenseMap<const llvm::Value *, ObjectId> untouched;
};

} // namespace

void lowerBody(Context &context, const llvm::Function &kernel, llvm::ArrayRef<Directive> directives,
               llvm::ArrayRef<Scalars> arguments) {
  Frame(context, kernel, directives, nullptr).run(arguments);
}

} // namespace gpuproof::frontend
