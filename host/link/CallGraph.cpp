#include "host/link/CallGraph.h"

#include "host/Libraries.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::host {
namespace {

bool launchesOrFindsKernels(llvm::StringRef function) {
  return function.starts_with("cudaLaunch") || function.starts_with("cuLaunch") ||
         findsKernels(function);
}

} // namespace

CallGraph::CallGraph(const Program &program) : program(program) {
  std::vector<Entity> all;
  for (const Unit *unit : program.units())
    for (const SymbolId id : unit->module.symbols.ids())
      nodes[all.emplace_back(unit, id)] = makeNode({unit, id});

  std::vector<Entity> kernels;
  std::vector<Entity> launchers;
  for (const Entity entity : all) {
    const Node &node = nodeOf(entity);
    for (const Entity used : node.uses)
      if (used != entity)
        nodes.find(used)->second.users.push_back(entity);
    changed.insert_range(node.changes);
    if (entity->linkage == Symbol::Linkage::ByName && program.resolve(entity) != entity)
      named.push_back(program.resolve(entity));
    if (entity->is(Function::Kind::Kernel))
      kernels.push_back(entity);
    if (entity->is(Function::Kind::Kernel) ||
        (entity->library() != nullptr && launchesOrFindsKernels(entity->identifier)))
      launchers.push_back(entity);
    if (entity->variable() != nullptr && entity->isExposedToDevice)
      writtenByDevice.insert(program.resolve(entity));
  }
  reaching = withUsers(std::move(kernels));
  launching = withUsers(launchers);
  const auto isPointerToLauncher = [&](Entity target) {
    return mayLaunch(target) && !target->is(Function::Kind::Kernel);
  };
  if (llvm::any_of(all, [&](Entity each) {
        return llvm::any_of(nodeOf(each).pointedTo, isPointerToLauncher);
      })) {
    llvm::copy_if(all, std::back_inserter(launchers),
                  [&](Entity each) { return nodeOf(each).callsThroughPointer; });
    launching = withUsers(std::move(launchers));
  }
  for (const Entity entity : all)
    if (const Variable *variable = entity->variable(); variable != nullptr && mayLaunch(entity))
      launchingTables.push_back(entity);
    else if (variable != nullptr && variable->isConstant && variable->initializer &&
             !reachesKernel({entity.unit, *variable->initializer}))
      computedConstants.push_back(entity);
}

CallGraph::Node CallGraph::makeNode(Entity entity) const {
  Node node;
  const auto use = [&](SymbolId id) {
    const Entity used = program.resolve({entity.unit, id});
    node.uses.insert(used);
    return used;
  };
  if (const LibraryFunction *library = entity->library()) {
    llvm::for_each(library->callbacks, use);
    const ElementType &element = library->element;
    for (const auto &each :
         {element.construct, element.copy, element.destroy, element.forward, element.invoke})
      if (each)
        use(*each);
    llvm::append_range(node.pointedTo, node.uses);
  }
  if (const Code *code = entity->code())
    addCode(*entity.unit, *code, node);
  if (const Variable *variable = entity->variable(); variable != nullptr && variable->image)
    for (const Image::Pointer &pointer : variable->image->pointers)
      node.expose(use(pointer.target));
  if (const Variable *variable = entity->variable();
      variable != nullptr && variable->namedKernel &&
      program.resolve({entity.unit, *variable->namedKernel})->isDefined)
    use(*variable->namedKernel);
  return node;
}

void CallGraph::addCode(const Unit &unit, const Code &code, Node &node) const {
  // The symbols that registers point into.
  llvm::DenseMap<Register, Entity> roots;
  const auto expose = [&](Register value) {
    if (const auto root = roots.find(value); root != roots.end())
      node.expose(root->second);
  };
  for (const auto [index, instruction] : llvm::enumerate(code.instructions)) {
    const auto result = static_cast<Register>(index);
    const auto derive = [&](Register pointer) {
      if (const auto root = roots.find(pointer); root != roots.end())
        roots.insert({result, Entity(root->second)});
    };
    std::visit(llvm::makeVisitor(
                   [&](const op::SymbolAddress &address) {
                     node.uses.insert(roots[result] = program.resolve({&unit, address.symbol}));
                   },
                   [&](const op::Compute &compute) {
                     if (compute.opcode == ir::Opcode::Offset)
                       derive(compute.operands[0]);
                     else
                       llvm::for_each(compute.operands, expose);
                   },
                   [&](const op::Subscript &subscript) { derive(subscript.array); },
                   [&](const op::Store &store) {
                     expose(store.address);
                     expose(store.value);
                   },
                   [&](const op::Copy &copy) { expose(copy.destination); },
                   [&](const op::Zero &zero) { expose(zero.address); },
                   [&](const op::Forget &forget) { expose(forget.address); },
                   [&](const op::Call &call) {
                     const auto callee = roots.find(call.callee);
                     node.callsThroughPointer |= callee == roots.end();
                     // Only the runtime writes what it is given as a constant, namely a symbol.
                     const bool respectsConstants = callee != roots.end() &&
                                                    callee->second->library() != nullptr &&
                                                    !callee->second->identifier.starts_with("cuda");
                     for (const Argument &argument : call.arguments)
                       if (!respectsConstants ||
                           argument.passing != Argument::Passing::ConstReference)
                         expose(argument.value);
                     if (call.resultAddress)
                       expose(*call.resultAddress);
                   },
                   [](const auto &) {}),
               instruction.operation);
  }
}

llvm::DenseSet<Entity> CallGraph::withUsers(std::vector<Entity> found) const {
  llvm::DenseSet<Entity> closure;
  while (!found.empty()) {
    const Entity entity = found.back();
    found.pop_back();
    if (closure.insert(entity).second)
      llvm::append_range(found, usersOf(entity));
  }
  return closure;
}

std::vector<Entity> CallGraph::constantsUsedBy(Entity function) {
  if (computedConstants.empty())
    return {};
  llvm::SetVector<Entity> used = effectsOf(function).read;
  std::vector<Entity> constants;
  // One constant is made from those before it.
  for (const Entity each : llvm::reverse(computedConstants))
    if (used.contains(each)) {
      constants.push_back(each);
      used.insert_range(
          effectsOf({each.unit, each->variable()->initializer.value_or(SymbolId())}).read);
    }
  std::ranges::reverse(constants);
  return constants;
}

uint64_t CallGraph::sizeOf(Entity function) {
  constexpr uint64_t Modest = 10'000;
  if (const auto [known, isNew] = sizes.try_emplace(function); !isNew || !function->code())
    return known->second;
  const uint64_t own = function->code()->instructions.size();
  uint64_t size = own;
  for (const Entity used : usesOf(function))
    size += sizeOf(used);
  return sizes[function] = std::min(size, own + Modest);
}

const CallGraph::Effects &CallGraph::effectsOf(Entity function) {
  std::unique_ptr<Effects> &known = effects[function];
  if (known)
    return *known;
  known = std::make_unique<Effects>();
  llvm::SetVector<Entity> reached;
  reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Entity entity = reached[next];
    const Node &node = nodeOf(entity);
    reached.insert_range(node.uses);
    for (const Entity variable : node.changes)
      if (!variable->variable()->isConstant || variable->variable()->isOnDevice)
        known->changed.insert(variable);
    if (entity->variable() != nullptr)
      known->read.insert(entity);
    known->callsUnknownCode |=
        node.callsThroughPointer || entity->is(Function::Kind::Kernel) ||
        (entity->function() != nullptr && entity->library() == nullptr && !entity->code());
  }
  return *known;
}

} // namespace gpuproof::host
