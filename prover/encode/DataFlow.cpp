// Records how values that may be undefined flow. Whether any is undefined is left to the check.
#include "ir/Definedness.h"
#include "ir/Element.h"
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace gpuproof::prover {
namespace {

using ir::Opcode;

bool storesOnlyPadding(const ir::Kernel &kernel, const Access &access, flow::AccessPart part) {
  const Polynomial offset(access.offset + part.start);
  const Integer period = periodOf(kernel, access.object);
  return offset.content() % period == 0 && part.bytes <= period &&
         llvm::none_of(llvm::seq(static_cast<int64_t>(part.bytes)), [&](int64_t byte) {
           const auto within = static_cast<int64_t>(floorModulo(offset.constant + byte, period));
           return useOfByte(kernel, access.object, within) == ir::ByteUse::Value;
         });
}

} // namespace

flow::Origin Encoder::mergeFlows(llvm::ArrayRef<std::pair<flow::Origin, Term>> inputs) {
  flow::Merged merged;
  for (const auto &[origin, condition] : inputs)
    if (origin && !condition.isFalse())
      merged.inputs.push_back({*origin, condition});
  if (merged.inputs.empty() || isSummarising)
    return std::nullopt;
  if (merged.inputs.size() == 1 && merged.inputs.front().condition.isTrue())
    return merged.inputs.front().from;
  return trace->dataFlow.add(std::move(merged));
}

flow::Origin Encoder::flowAlong(ir::ValueId phi, llvm::ArrayRef<Edge> edges) {
  llvm::SmallVector<std::pair<flow::Origin, Term>, 2> inputs;
  for (const Edge &edge : edges)
    inputs.emplace_back(origins[operandAlong(phi, edge)], edge.taken);
  const bool isNoChoice = !inputs.empty() && llvm::all_equal(llvm::make_first_range(inputs));
  return isNoChoice ? inputs.front().first : mergeFlows(inputs);
}

void Encoder::recordPhis(llvm::ArrayRef<Edge> edges) {
  if (isSummarising)
    return;
  const llvm::ArrayRef<ir::ValueId> phis = analysis::phisOf(kernel, edges.front().to);
  const Origins merged(
      llvm::map_range(phis, [&](ir::ValueId phi) { return flowAlong(phi, edges); }));
  for (const auto [phi, origin] : llvm::zip(phis, merged))
    origins[phi] = origin;
}

void Encoder::recordUse(flow::Origin used, ir::LocationId location, Term happens) {
  if (used && !isSummarising)
    trace->dataFlow.add(flow::Used{*used, location, {happens, currentLoop, clock}});
}

Encoder::Origins Encoder::recordLoopEntry(const RolledLoop &loop) {
  Origins variables;
  if (isSummarising)
    return variables;
  const ir::Loop &blocks = kernel.loops[loop.id];
  for (const ir::ValueId phi : analysis::phisOf(kernel, blocks.header))
    variables.push_back(origins[phi] = trace->dataFlow.add(flow::Carried{&loop, origins[phi]}));
  for (const ir::ValueId value : facts.flow.liveOut(loop.id))
    if (facts.flow.blockOf(value) != blocks.header)
      origins[value] = {};
  return variables;
}

void Encoder::recordLoopExit(const RolledLoop &loop, const Origins &variables, const Pass &pass) {
  if (isSummarising)
    return;
  for (const auto [phi, variable] :
       llvm::zip_equal(analysis::phisOf(kernel, kernel.loops[loop.id].header), variables)) {
    const flow::Origin next = flowAlong(phi, pass.backEdges);
    std::get<flow::Carried>(trace->dataFlow[*variable]).next = next;
  }
  for (const ir::ValueId value : facts.flow.liveOut(loop.id))
    if (flow::Origin &origin = origins[value])
      origin = trace->dataFlow.add(flow::Final{&loop, *origin});
}

flow::Origin Encoder::flowOfComputation(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  flow::Computed computed{id, {}};
  for (const ir::ValueId operand : instruction.operands)
    computed.operands.push_back(origins[operand]);
  if (llvm::none_of(computed.operands, std::mem_fn(&flow::Origin::has_value)))
    return std::nullopt;

  const auto countsIf = [&](size_t operand, Term condition) {
    computed.operands[operand] = mergeFlows({{computed.operands[operand], condition}});
  };
  const auto termOf = [&](size_t operand) { return values[instruction.operands[operand]].term; };
  if (instruction.opcode == Opcode::Select) {
    countsIf(1, termOf(0));
    countsIf(2, negate(termOf(0)));
  } else if (instruction.width == 1 &&
             llvm::is_contained({Opcode::And, Opcode::Or}, instruction.opcode)) {
    for (const size_t side : {0, 1})
      countsIf(side,
               instruction.opcode == Opcode::And ? termOf(1 - side) : negate(termOf(1 - side)));
  } else if (llvm::is_contained({Opcode::And, Opcode::Mul}, instruction.opcode)) {
    // A mask or a factor that a test chooses may be 0.
    for (const size_t side : {0, 1})
      if (const Value &other = values[instruction.operands[1 - side]];
          !other.object && !other.term.isFormula() && !other.term.has(tag::Data))
        countsIf(side, negate(equal(other.term, 0)));
  }
  return trace->dataFlow.add(std::move(computed));
}

flow::Origin Encoder::flowOfCollective(ir::ValueId id) {
  const ir::op::Collective call(kernel[id]);
  const ir::CollectiveKind kind = kernel[id].as<ir::Collective>().kind;
  if (kernel[id].width == 0 || !call.value() || guard.isFalse())
    return std::nullopt;
  const size_t event = trace->events.size() - 1;
  const flow::Origin offered = origins[*call.value()];
  if (!isShuffle(kind))
    return offered ? trace->dataFlow.add(flow::Exchanged{event, offered, Term()}) : flow::Origin();

  const Term source = sourceOf(id, std::get<Collective>(trace->events[event].action).participants);
  const flow::NodeId given = trace->dataFlow.add(flow::Exchanged{event, offered, source});
  const flow::Origin lane = origins[*call.sourceLane()];
  const flow::Origin width = origins[*call.segmentWidth()];
  return lane || width
             ? trace->dataFlow.add(flow::Computed{id, {flow::Origin(), given, lane, width}})
             : given;
}

flow::Origin Encoder::flowThroughMemory(ir::ValueId id, llvm::ArrayRef<flow::AccessPart> parts) {
  using enum ir::AtomicOperation;
  const ir::Instruction &instruction = kernel[id];
  const auto *atomic = std::get_if<ir::AtomicAccess>(&instruction.detail);
  llvm::SmallVector<std::pair<flow::Origin, Term>, 3> inputs;
  for (const flow::AccessPart &part : parts)
    if (const Access &access = accessOf(trace->events[part.event]);
        startsUndefined(kernel.objects[access.object]) && access.as<MbarrierAccess>() == nullptr &&
        (atomic != nullptr || !access.writes))
      inputs.emplace_back(trace->dataFlow.add(flow::Read{part, lifetimes[access.object]}),
                          parts.size() == 1 ? pool.truth(true) : trace->events[part.event].guard);
  const flow::Origin loaded = mergeFlows(inputs);
  // What becomes of a matrix is not followed.
  if (instruction.is(ir::AccessMode::ByWarp))
    recordUse(loaded, instruction.location, guard);

  if (atomic != nullptr && (atomic->operation == Store || atomic->operation == Exchange))
    inputs.clear();
  for (const ir::ValueId operand : operandsWith(instruction, {ir::Role::Data}))
    inputs.emplace_back(origins[operand], pool.truth(true));
  for (const flow::AccessPart &part : parts) {
    const Event &event = trace->events[part.event];
    const Access &access = accessOf(event);
    if (!access.writes || access.as<MbarrierAccess>() != nullptr)
      continue;
    const flow::Origin stored = mergeFlows(inputs);
    if (stored && startsUndefined(kernel.objects[access.object]))
      trace->dataFlow.add(flow::Written{part, *stored});
    else if (stored && !storesOnlyPadding(kernel, access, part))
      recordUse(stored, instruction.location, event.guard);
  }
  return loaded;
}

void Encoder::recordFlow(ir::ValueId id) {
  const auto parts = std::exchange(accessed, {});
  if (isSummarising)
    return;
  const ir::Instruction &instruction = kernel[id];
  for (const ir::ValueId operand : steeringOperands(instruction))
    recordUse(origins[operand], instruction.location, guard);

  flow::Origin result;
  switch (instruction.opcode) {
  case Opcode::Undefined:
    result = trace->dataFlow.add(flow::Undefined{id, {guard, currentLoop, clock}});
    break;
  case Opcode::LifetimeStart:
    lifetimes[kernel[instruction.operands[0]].as<ir::ObjectId>()] = {trace->events.size(),
                                                                     currentLoop};
    break;
  case Opcode::Collective:
    result = flowOfCollective(id);
    break;
  case Opcode::Uncomputed:
    // It may be made from what any thread gives, which is not followed.
    for (const ir::ValueId operand : instruction.operands)
      recordUse(origins[operand], instruction.location, guard);
    break;
  case Opcode::PixelStore:
    recordUse(origins[ir::op::PixelStore(instruction).value()], instruction.location, guard);
    break;
  default:
    result = isEffect(instruction.opcode) ? flowThroughMemory(id, parts) : flowOfComputation(id);
  }
  origins[id] = result;
}

} // namespace gpuproof::prover
