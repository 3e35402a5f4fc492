// Notes a launch, and what the kernel does to the host's memory.
#include "host/interpret/Interpreter.h"

namespace gpuproof::host {

LaunchLog::LaunchLog(llvm::ArrayRef<Unit> units) {
  for (const Unit &unit : units) {
    for (const SymbolId id : unit.module.symbols.ids())
      if (const Symbol &symbol = unit.module.symbols[id]; !symbol.linkName.empty())
        symbols.try_emplace({&unit, symbol.linkName}, id);
    for (const ir::Kernel &kernel : unit.kernels)
      if (const std::optional<Entity> entity = find(unit, kernel.symbol);
          entity && kernel.definition == ir::Definition::Body)
        (*this)[*entity].kernel = &kernel;
  }
}

std::optional<Entity> LaunchLog::find(const Unit &unit, llvm::StringRef linkName) const {
  const auto found = symbols.find({&unit, linkName});
  return found != symbols.end() ? std::optional(Entity{&unit, found->second}) : std::nullopt;
}

Launch Interpreter::readLaunch(Entity kernel, const LaunchShape &shape, Term table) {
  const ir::Kernel &code = *context.log[kernel].kernel;
  const auto addressAt = [&](const ir::ArgumentPlace &place) {
    const Term argument = memory.load(terms.offset(table, int64_t{8} * place.index), 64);
    return terms.offset(argument, static_cast<int64_t>(place.offset));
  };
  Launch made{.position = terms.here, .unit = frame().function.unit, .shape = shape};
  // A helper that launches any kernel is less telling than the call that names this one.
  const auto namer = llvm::find_if(llvm::reverse(frames), [&](const Frame *open) {
    return context.graph.refersTo(open->function, kernel);
  });
  if (namer != frames.rend())
    std::tie(made.position, made.unit) = std::pair((*namer)->position, (*namer)->function.unit);
  for (const Frame *open : frames)
    made.callers.push_back(open->function);

  for (const ir::Parameter &parameter : code.parameters) {
    Term value = parameter.place ? memory.load(addressAt(*parameter.place), parameter.width)
                                 : terms.lost(parameter.width, ir::Loss::Cause::UnreadCode);
    if (terms[value].holdsAddress)
      memory.escape(std::exchange(value, terms.lost(parameter.width, ir::Loss::Cause::Access)));
    made.parameters.add(value);
  }
  for (const ir::ObjectId id : code.objects.ids()) {
    const ir::Object &object = code.objects[id];
    if (object.place)
      made.buffers.push_back({id, object.isArgument ? memory.load(addressAt(*object.place), 64)
                                                    : addressAt(*object.place)});
    else if (const std::optional<Entity> variable = context.log.find(*kernel.unit, object.symbol);
             variable && !shape.isOfLoadedModule)
      made.buffers.push_back({id, addressOf(*variable)});
  }
  made.state = memory.state;
  made.mayBeRepeated = hasGraphs;
  return made;
}

void Interpreter::applyWrites(const KernelUse &use, const Launch &made, const LossSite &site) {
  bool mayWriteAnything = false;
  for (const auto &[object, pointer] : made.buffers) {
    const auto targets = memory.targetsOf(pointer);
    const bool isWritten = use.written.contains(object);
    for (const RegionId target : targets)
      if (regions[target].kind == Region::Kind::Allocation || isWritten || use.mayWriteAnything)
        regions[target].isOnHeap = true;
    // The kernel may store the pointer where another finds it.
    if (targets.empty() || regions[targets.front()].kind != Region::Kind::Global || isWritten)
      memory.escape(pointer);
    else
      memory.escapeContents(pointer);
    if (isWritten && !targets.empty())
      memory.forgetRegion(pointer, site);
    else if (isWritten)
      mayWriteAnything |= terms.constantOf(pointer) != 0U;
  }
  if (mayWriteAnything)
    memory.clobber(Reach::Heap, site);
}

void Interpreter::launch(Term kernel, const LaunchShape &shape, Term table) {
  // A kernel that is launched through an unknown pointer has escaped before.
  ++valuesHandedOut;
  forEachTarget(kernel, 1, [&](std::optional<Entity> target) {
    const LossSite site{ir::Loss::Cause::Kernel, terms.here,
                        target ? llvm::StringRef((*target)->identifier) : "a kernel"};
    KernelLaunches *known = target ? &context.log[*target] : nullptr;
    if (known != nullptr && known->kernel != nullptr) {
      if (!known->use)
        known->use.emplace(*known->kernel);
      launches.emplace_back(*target, readLaunch(*target, shape, table));
      applyWrites(*known->use, launches.back().second, site);
    }
    // One that was not translated has no objects, and may write all that it is given.
    if (known == nullptr || !known->use || known->use->mayWriteAnything) {
      memory.escapeContents(table);
      memory.clobber(Reach::Heap, site);
    }
    return terms.truth(false);
  });
}

} // namespace gpuproof::host
