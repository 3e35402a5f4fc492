// Reads from the state at a launch what bears on the kernel.
#include "host/specify/Cases.h"
#include "ir/Element.h"

namespace gpuproof::host {
namespace {

constexpr uint64_t MaxKnownBytes = 1 << 16;
constexpr size_t MaxKnownScalars = 16;
constexpr uint64_t MaxScannedBytes = 256;
constexpr size_t MaxConditions = 96;
constexpr size_t MaxConditionsOfUnknown = 32;

std::optional<Term> allocatedFor(World &world, Memory &memory, Term pointer) {
  Terms &terms = world.terms;
  const Node &base = terms[terms.splitPointer(pointer).first];
  if (const auto region = static_cast<RegionId>(base.payload); base.opcode == Opcode::Address)
    return memory.isReleased(region) ? terms.constant(64, 0) : world.regions[region].bytes;
  if (!base.holdsAddress)
    return std::nullopt;
  const auto sizeOf = [&](Term arm) {
    const std::optional<Term> bytes = allocatedFor(world, memory, arm);
    return bytes ? *bytes : terms.lostFrom(64, ir::Loss::Cause::Access, arm);
  };
  const Term ifTrue = sizeOf(base.operands[1]);
  return terms.select(base.operands[0], ifTrue, sizeOf(base.operands[2]));
}

Case::Held readContents(World &world, Memory &memory, const ir::Kernel &kernel,
                        const Launch::Buffer &buffer) {
  Terms &terms = world.terms;
  Case::Held held{buffer.object};
  std::optional<uint64_t> bytes = kernel.objects[buffer.object].bytes;
  if (const std::optional<Term> allocated = allocatedFor(world, memory, buffer.pointer);
      !bytes && allocated)
    bytes = terms.constantOf(*allocated);
  if (const std::optional<uint8_t> fill = memory.loadFill(buffer.pointer, bytes))
    held.bytes = {*fill};
  else if (bytes && *bytes > 1 && *bytes <= MaxKnownBytes)
    held.bytes = memory.loadBytes(buffer.pointer, *bytes).value_or(std::vector<uint8_t>());
  if (!held.bytes.empty())
    return held;

  held.loss = memory.lossIn(buffer.pointer, bytes);
  const uint64_t end = std::min(bytes.value_or(0), MaxScannedBytes);
  for (uint64_t at = 0; at < end && held.scalars.size() < MaxKnownScalars;) {
    const ir::SourceType *scalar = ir::scalarAt(kernel, buffer.object, static_cast<int64_t>(at));
    if (scalar != nullptr && scalar->kind <= ir::SourceType::Kind::Unsigned && scalar->bytes <= 8 &&
        at + scalar->bytes <= end) {
      const Term value =
          memory.load(terms.offset(buffer.pointer, static_cast<int64_t>(at)), 8 * scalar->bytes);
      // An element that the host has only copied from input says nothing.
      const bool isTelling = !terms.is(value, Opcode::Havoc) || terms.about(value).whole == value;
      if (isTelling && terms.isIntegerArithmetic(value))
        held.scalars.emplace_back(at, value);
    }
    at += scalar != nullptr ? std::max<uint64_t>(scalar->bytes, 1) : 1;
  }
  return held;
}

/// The invariants of the unknowns, and the facts of the path that bear on them, however indirectly.
void gatherConditions(Terms &terms, const PathCondition &path, Case &whole) {
  TermSet unknowns;
  for (const Term *value : valuesOf(whole))
    unknowns.insert_range(terms.unknownsOf(*value));
  const size_t own = unknowns.size();
  std::vector<Term> &conditions = whole.conditions;
  const auto add = [&](Term fact) {
    whole.hasMoreConditions |= conditions.size() >= MaxConditions;
    if (whole.hasMoreConditions)
      return false;
    terms.appendConjuncts(fact, conditions);
    unknowns.insert_range(terms.unknownsOf(fact));
    return true;
  };
  for (size_t next = 0; next < unknowns.size(); ++next) {
    const Term unknown = unknowns[next];
    if (const std::optional<Term> invariant = terms.about(unknown).invariant)
      add(*invariant);
    if (next >= own && terms.about(unknown).origin == Unknown::Origin::Lost)
      continue;
    size_t count = 0;
    path.forEachAbout(unknown, [&](Term fact) {
      whole.hasMoreConditions |= count++ == MaxConditionsOfUnknown;
      // An equation leaves the earlier tests nothing to say.
      return add(fact) && !(terms.is(fact, Opcode::Equal) && terms[fact].operands[0] == unknown &&
                            terms.constantOf(terms[fact].operands[1]));
    });
  }
  // Within a loop, that the round before has passed the same test adds nothing.
  Substitution idle;
  for (const Term unknown : unknowns)
    for (const auto &[test, earlier] : terms.about(unknown).tests)
      if (llvm::is_contained(conditions, test))
        idle[earlier] = terms.truth(true);
  for (const Term condition : std::exchange(conditions, {}))
    terms.appendConjuncts(terms.rewrite(condition, idle), conditions);
  // The oldest come first, as in the source.
  llvm::sort(conditions);
}

} // namespace

llvm::SmallVector<Term *> valuesOf(Case &launch) {
  llvm::SmallVector<Term *> values;
  for (Sizes *sizes : {&launch.shape.block, &launch.shape.grid, &launch.shape.cluster})
    llvm::append_range(values, llvm::make_pointer_range(*sizes));
  values.push_back(&launch.shape.sharedBytes);
  llvm::append_range(values, llvm::make_pointer_range(launch.parameters));
  for (Case::Buffer &buffer : launch.buffers)
    values.push_back(&buffer.pointer);
  for (Case::Buffer &buffer : launch.buffers)
    if (buffer.allocated)
      values.push_back(&*buffer.allocated);
  for (Case::Held &held : launch.contents)
    for (auto &scalar : held.scalars)
      values.push_back(&scalar.second);
  return values;
}

Case wholeCase(World &world, const Launch &launch, const KernelLaunches &found) {
  Terms &terms = world.terms;
  const ir::Kernel &kernel = *found.kernel;
  const KernelUse &use = *found.use;
  terms.here = launch.position;
  Memory memory(world, launch.state);
  Case whole{launch.shape, launch.parameters};
  // A number that is only computed with has no bearing, and would make cases for nothing.
  for (const ir::ParameterId id : kernel.parameters.ids())
    if (Term &value = whole.parameters[id];
        !use.steeringParameters.contains(id) && !terms.constantOf(value) &&
        (kernel.parameters[id].kind == ir::SourceType::Kind::Float ||
         terms.is(value, Opcode::Select)))
      value = terms.unknown(terms.widthOf(value), Unknown::Origin::Open);

  for (const Launch::Buffer &buffer : launch.buffers) {
    const ir::Object &object = kernel.objects[buffer.object];
    if (object.isArgument)
      whole.buffers.push_back(
          {buffer.object, buffer.pointer, allocatedFor(world, memory, buffer.pointer)});
    else if (!object.place && object.space == ir::Space::Global &&
             use.accessed.contains(buffer.object))
      whole.variables.push_back(buffer);
    const bool isSoleUser = llvm::none_of(launch.buffers, [&](const Launch::Buffer &other) {
      return &other != &buffer &&
             llvm::is_contained(memory.targetsOf(other.pointer), memory.regionOf(buffer.pointer));
    });
    const bool isOfTensor = llvm::any_of(memory.targetsOf(buffer.pointer), [&](RegionId target) {
      return world.regions[target].isOfTensor;
    });
    const bool isByValue = object.place && !object.isArgument;
    if (use.steeringContents.contains(buffer.object) && !use.described.contains(buffer.object) &&
        object.initializer.empty() && object.space != ir::Space::Private &&
        (isByValue || (isSoleUser && !isOfTensor && terms.is(buffer.pointer, Opcode::Address)))) {
      Case::Held &held = whole.contents.emplace_back(readContents(world, memory, kernel, buffer));
      const Region &region = world.regions[memory.regionOf(buffer.pointer).value_or(RegionId())];
      if (launch.mayBeRepeated && !isByValue && !(region.initial && region.initial->isFrozen))
        held = {buffer.object,
                {},
                {},
                LossSite{ir::Loss::Cause::LibraryCall, terms.here, "cudaGraphLaunch"}};
    }
  }
  gatherConditions(terms, launch.state.path, whole);
  return whole;
}

} // namespace gpuproof::host
