// Taint only ever joins by "or". So the threads and iterations on a path from the source can be
// free variables of one formula, with one copy for each store or collective on the way.
#include "prover/checks/Taint.h"

#include "ir/Definedness.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::prover {
namespace {

using flow::NodeId;

llvm::SmallVector<NodeId, 3> inputsOf(const flow::Node &node) {
  llvm::SmallVector<NodeId, 3> inputs;
  const auto add = [&](flow::Origin origin) {
    if (origin)
      inputs.push_back(*origin);
  };
  std::visit(
      [&]<typename T>(const T &each) {
        if constexpr (std::is_same_v<T, flow::Computed>)
          llvm::for_each(each.operands, add);
        else if constexpr (std::is_same_v<T, flow::Merged>)
          llvm::for_each(each.inputs, [&](const flow::Merged::Input &input) { add(input.from); });
        else if constexpr (std::is_same_v<T, flow::Carried>)
          llvm::for_each(std::array{each.initial, each.next}, add);
        else if constexpr (std::is_same_v<T, flow::Exchanged>)
          add(each.offered);
        else if constexpr (requires { each.from; })
          add(each.from);
      },
      node);
  return inputs;
}

} // namespace

class TaintAnalysis::Propagation {
public:
  Propagation(const TaintAnalysis &analysis, NodeId source, uint64_t sourceBits, Term isUndefined)
      : analysis(analysis), kernel(analysis.kernel), trace(analysis.trace), nodes(trace.dataFlow),
        pool(isUndefined.pool()), source(source), sourceBits(sourceBits), isUndefined(isUndefined),
        bits(nodes.size()), isForeign(nodes.size()), writes(kernel.objects.size()) {}

  /// Paths are exact up to their first backward edge and from their last one on.
  std::vector<TaintedUse> run() {
    findTaintedNodes();
    pass([&](NodeId) { return pool.truth(false); });
    if (!backwardEdges.empty()) {
      const Term ownEscapes = findEscapes();
      Substitution anyone;
      const Term anyEscapes =
          renameThread(anyone, /*inAnyBlock=*/analysis.reachedByPeers.any()) & anyone(ownEscapes);
      while (findTakenEdges())
        pass([&](NodeId from) { return isForeign[from] ? anyEscapes : ownEscapes; });
      const llvm::DenseMap<NodeId, Term> earlier = std::move(conditions);
      pass([&](NodeId from) { return earlier.at(from); });
    }
    std::vector<TaintedUse> uses;
    for (const NodeId id : tainted)
      if (const auto *use = std::get_if<flow::Used>(&nodes[id]))
        uses.push_back({use, use->place.guard & conditions.at(id)});
    return uses;
  }

private:
  using BackwardEdge = llvm::function_ref<Term(NodeId from)>;

  const Event &eventOf(const flow::AccessPart &part) const { return trace.events[part.event]; }
  uint64_t bitsOf(flow::Origin origin) const { return origin ? bits[*origin] : 0; }

  bool keepsProgramOrder(const Event &write, const Event &read) const {
    const ir::ObjectId object = accessOf(write).object;
    return kernel.objects[object].space == ir::Space::Private ||
           (!trace.untracked.test(indexOf(object)) &&
            !(accessOf(write).atomicScope() && accessOf(read).atomicScope()));
  }

  /// The tainted stores that the read may see.
  llvm::SmallVector<NodeId> writesSeenBy(NodeId id) const {
    llvm::SmallVector<NodeId> seen;
    const flow::AccessPart &part = std::get<flow::Read>(nodes[id]).part;
    const Event &read = eventOf(part);
    if (analysis.isUpdated[id])
      return seen;
    for (const NodeId written : writes[accessOf(read).object]) {
      const flow::AccessPart &other = std::get<flow::Written>(nodes[written]).part;
      const Event &write = eventOf(other);
      const Interval distance = accessOf(read).offset->range - accessOf(write).offset->range;
      const Integer shift = other.start - part.start;
      if (!intersect(distance, {shift + 1 - part.bytes, shift + other.bytes - 1}).isEmpty() &&
          (written < id || commonLoop(write.loop, read.loop) != nullptr ||
           !keepsProgramOrder(write, read)))
        seen.push_back(written);
    }
    return seen;
  }

  uint64_t bitsOfResult(const flow::Computed &computed) const {
    llvm::SmallVector<ir::PartlyDefined, 3> operands;
    for (const auto [origin, id] :
         llvm::zip(computed.operands, kernel[computed.instruction].operands)) {
      const auto all = llvm::maskTrailingOnes<uint64_t>(kernel[id].width);
      operands.push_back({bitsOf(origin) & all});
      if (kernel[id].opcode == ir::Opcode::Constant)
        operands.back().bits = kernel[id].as<ir::Bits>().value;
    }
    return undefinedBitsOf(kernel, kernel[computed.instruction], operands);
  }

  /// Whether the node's bits or foreignness grew.
  bool update(NodeId id) {
    const flow::Node &node = nodes[id];
    const auto *read = std::get_if<flow::Read>(&node);
    const auto *exchanged = std::get_if<flow::Exchanged>(&node);
    uint64_t found = 0;
    bool comesFromOthers = false;
    for (const NodeId input :
         read != nullptr ? writesSeenBy(id) : llvm::SmallVector<NodeId>(inputsOf(node))) {
      found |= bits[input];
      comesFromOthers |= isForeign[input];
    }
    if (const auto *computed = std::get_if<flow::Computed>(&node);
        computed != nullptr && found != 0)
      found = bitsOfResult(*computed);
    if (found != 0 && (read != nullptr || exchanged != nullptr)) {
      found = read != nullptr || !exchanged->source ? UINT64_MAX : found;
      comesFromOthers |=
          read == nullptr ||
          kernel.objects[accessOf(eventOf(read->part)).object].space != ir::Space::Private;
    }
    found |= id == source ? sourceBits : 0;
    if (const auto *written = std::get_if<flow::Written>(&node);
        written != nullptr && found != 0 && bits[id] == 0)
      writes[accessOf(eventOf(written->part)).object].push_back(id);
    const bool grows = (found & ~bits[id]) != 0 || (comesFromOthers && !isForeign[id]);
    bits[id] |= found;
    isForeign[id] = isForeign[id] || comesFromOthers;
    return grows;
  }

  void findTaintedNodes() {
    for (bool grows = true; std::exchange(grows, false);)
      for (const NodeId id : nodes.ids())
        grows |= analysis.isUsed[id] && update(id);
    llvm::copy_if(nodes.ids(), std::back_inserter(tainted),
                  [&](NodeId id) { return bits[id] != 0; });
  }

  static Term freshLike(Term variable) {
    return variable.pool().variable(variable->symbol->name + "*", variable->range, variable->tags);
  }

  /// Makes `renaming` give any thread, and gives what is known of that thread.
  Term renameThread(Substitution &renaming, bool inAnyBlock) const {
    const Launch &launch = trace.launch;
    Terms ids(launch.self.thread.begin(), launch.self.thread.end());
    ids.push_back(launch.self.element);
    if (inAnyBlock)
      llvm::append_range(ids, launch.self.block);
    for (const Term id : ids)
      if (id.isVariable())
        renaming.set(id, freshLike(id));
    return renaming(launch.isInBlock());
  }

  /// The same for the iterations of `loop` and of the loops around it.
  Term renameIterations(Substitution &renaming, const RolledLoop *loop) const {
    Terms reached;
    for (; loop != nullptr; loop = loop->parent) {
      if (loop->iteration.isVariable())
        renaming.set(loop->iteration, freshLike(loop->iteration));
      reached.push_back(implies(atLeast(loop->iteration, 1), loop->shifted(-1, loop->continues)));
    }
    return renaming(pool.all(reached));
  }

  /// That `condition` holds in some iterations of `loop` and of the loops around it.
  Term sometime(Term condition, const RolledLoop *loop) const {
    Substitution renaming;
    const Term reached = renameIterations(renaming, loop);
    return reached & renaming(condition);
  }

  /// That the thread sends the value along a backward edge.
  Term findEscapes() const {
    Terms ways;
    for (const auto &[from, guard, loop] : backwardEdges)
      ways.push_back(sometime(guard & conditions.at(from), loop));
    return pool.any(ways);
  }

  /// Adds the backward edges to which the last pass may bring the value. False if there is none.
  bool findTakenEdges() {
    const size_t before = takenEdges.size();
    llvm::DenseMap<std::pair<Term, const RolledLoop *>, bool> answers;
    for (const auto &[from, guard, loop] : backwardEdges) {
      if (takenEdges.contains(from))
        continue;
      const Term arrives = guard & conditions.at(from);
      const auto [answer, isNew] = answers.try_emplace({arrives, loop});
      if (isNew)
        answer->second = !analysis.builder.refutes(sometime(arrives, loop), std::nullopt, {});
      if (answer->second)
        takenEdges.insert(from);
    }
    return takenEdges.size() > before;
  }

  Term conditionOf(flow::Origin origin) const {
    return bitsOf(origin) != 0 ? conditions.at(*origin) : pool.truth(false);
  }

  Term conditionOf(NodeId id, const flow::Read &read, BackwardEdge backward) {
    const Event &event = eventOf(read.part);
    const ir::ObjectId object = accessOf(event).object;
    Terms ways;
    for (const NodeId written : writesSeenBy(id)) {
      const flow::AccessPart &part = std::get<flow::Written>(nodes[written]).part;
      const Event &write = eventOf(part);
      if (written > id)
        backwardEdges.insert({written, write.guard, write.loop});
      auto [entry, isNew] = writers.try_emplace({written, written > id});
      auto &[writer, stores] = entry->second;
      if (isNew) {
        stores = kernel.objects[object].space != ir::Space::Private
                     ? renameThread(writer, analysis.reachedByPeers.test(indexOf(object)))
                     : pool.truth(true);
        stores = stores & renameIterations(writer, write.loop);
        stores = stores &
                 writer(write.guard & (written > id ? backward(written) : conditions.at(written)));
      }
      const Term distance =
          accessOf(event).offset + read.part.start - writer(accessOf(write).offset) - part.start;
      const Term isEarlier =
          keepsProgramOrder(write, event) ? precedes({write, &writer}, event) : pool.truth(true);
      ways.push_back(stores & isEarlier & within(distance, {1 - read.part.bytes, part.bytes - 1}));
    }
    return pool.any(ways);
  }

  Term conditionOf(NodeId /*id*/, const flow::Exchanged &call, BackwardEdge /*backward*/) const {
    const Launch &launch = trace.launch;
    const Event &event = trace.events[call.event];
    Substitution giver;
    const Term exists = renameThread(giver, /*inAnyBlock=*/false);
    const Term rank = launch.rankOf(launch.self);
    Term gives = call.source ? equal(giver(rank), call.source) : pool.truth(true);
    if (const Term reach = event.as<Collective>()->participants.reach; reach && !call.source)
      gives = equal(div(giver(rank), reach), div(rank, reach));
    if (kernel[event.instruction].as<ir::Collective>().kind == ir::CollectiveKind::Scan)
      gives = gives & lessOrEqual(giver(rank), rank);
    return exists & gives & giver(event.guard & conditionOf(call.offered));
  }

  Term conditionOf(NodeId /*id*/, const flow::Merged &merged, BackwardEdge /*backward*/) const {
    Terms ways;
    for (const auto [from, condition] : merged.inputs)
      ways.push_back(condition & conditionOf(from));
    return pool.any(ways);
  }

  Term conditionOf(NodeId /*id*/, const flow::Carried &variable, BackwardEdge backward) {
    const RolledLoop &loop = *variable.loop;
    const Term isFirst = equal(loop.iteration, 0);
    Term later = pool.truth(false);
    if (bitsOf(variable.next) != 0) {
      backwardEdges.insert({*variable.next, loop.entered & loop.continues, &loop});
      later = negate(isFirst) & loop.shifted(-1, backward(*variable.next));
    }
    return (isFirst & conditionOf(variable.initial)) | later;
  }

  Term conditionOf(NodeId /*id*/, const flow::Final &value, BackwardEdge /*backward*/) const {
    return value.loop->at(value.loop->last, conditionOf(value.from));
  }

  Term conditionOf(NodeId id, const auto & /*node*/, BackwardEdge /*backward*/) const {
    Terms ways;
    for (const NodeId input : inputsOf(nodes[id]))
      ways.push_back(conditionOf(input));
    return pool.any(ways);
  }

  void pass(BackwardEdge alongTaken) {
    const auto backward = [&](NodeId from) {
      return takenEdges.contains(from) ? alongTaken(from) : pool.truth(false);
    };
    conditions.clear();
    writers.clear();
    for (const NodeId id : tainted) {
      const Term inherited =
          std::visit([&](const auto &node) { return conditionOf(id, node, backward); }, nodes[id]);
      conditions[id] = id == source ? inherited | isUndefined : inherited;
    }
  }

  const TaintAnalysis &analysis;
  const ir::Kernel &kernel;
  const Trace &trace;
  const ir::Table<NodeId, flow::Node> &nodes;
  TermPool &pool;
  NodeId source;
  uint64_t sourceBits;
  Term isUndefined;

  ir::Table<NodeId, uint64_t> bits;
  /// Whether the value may have come from another thread.
  ir::Table<NodeId, bool> isForeign;
  ir::Table<ir::ObjectId, std::vector<NodeId>> writes;
  std::vector<NodeId> tainted;
  /// The node at which each starts, when it is taken, and in which loop.
  llvm::SetVector<std::tuple<NodeId, Term, const RolledLoop *>> backwardEdges;
  /// The starts of those that the value may take.
  llvm::DenseSet<NodeId> takenEdges;

  // Of one pass.
  llvm::DenseMap<NodeId, Term> conditions;
  /// For a store and whether it is seen backwards: some execution of it, and that this stores
  /// taint.
  std::map<std::pair<NodeId, bool>, std::pair<Substitution, Term>> writers;
};

TaintAnalysis::TaintAnalysis(const CheckContext &context)
    : kernel(context.facts.kernel), builder(context.builder), trace(builder.trace),
      reachedByPeers(context.facts.pointsTo.reachedByPeers()), isUsed(trace.dataFlow.size()),
      isUpdated(trace.dataFlow.size()) {
  findUsedNodes();
  findUpdates();
}

void TaintAnalysis::findUsedNodes() {
  const auto objectOf = [&](const flow::AccessPart &part) {
    return accessOf(trace.events[part.event]).object;
  };
  std::vector<NodeId> pending;
  ir::Table<ir::ObjectId, std::vector<NodeId>> writes(kernel.objects.size());
  for (const NodeId id : trace.dataFlow.ids())
    if (std::holds_alternative<flow::Used>(trace.dataFlow[id]))
      pending.push_back(id);
    else if (const auto *written = std::get_if<flow::Written>(&trace.dataFlow[id]))
      writes[objectOf(written->part)].push_back(id);
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (isUsed[id])
      continue;
    isUsed[id] = true;
    llvm::append_range(pending, inputsOf(trace.dataFlow[id]));
    if (const auto *read = std::get_if<flow::Read>(&trace.dataFlow[id]))
      llvm::append_range(pending, std::exchange(writes[objectOf(read->part)], {}));
  }
}

/// No store is taken to clean what it overwrites. So taint that goes from some bytes back to the
/// same bytes adds nothing, and need not be followed.
void TaintAnalysis::findUpdates() {
  const ir::Table<NodeId, flow::Node> &nodes = trace.dataFlow;
  // An update may spread the taint of a smaller store over all its bytes.
  ir::Table<ir::ObjectId, Integer> sizes(kernel.objects.size());
  ir::Table<ir::ObjectId, bool> hasOneSize(kernel.objects.size(), true);
  for (const flow::Node &node : nodes)
    if (const auto *written = std::get_if<flow::Written>(&node)) {
      const Access &access = accessOf(trace.events[written->part.event]);
      const Integer bytes = written->part.bytes;
      const Integer before = std::exchange(sizes[access.object], bytes);
      if ((before != 0 && before != bytes) ||
          mod(access.offset + written->part.start, bytes).constant() != 0)
        hasOneSize[access.object] = false;
    }

  // The store at which all that a node gives ends, or else the node itself.
  ir::Table<NodeId, flow::Origin> ends(nodes.size());
  for (const NodeId id : nodes.ids())
    if (const auto *variable = std::get_if<flow::Carried>(&nodes[id]);
        variable != nullptr && variable->next)
      ends[*variable->next] = variable->next;
  for (const NodeId id : std::views::reverse(nodes.ids())) {
    if (!isUsed[id])
      continue;
    const bool isLocal = std::holds_alternative<flow::Computed>(nodes[id]) ||
                         std::holds_alternative<flow::Merged>(nodes[id]);
    const NodeId end = isLocal ? ends[id].value_or(id) : id;
    for (const NodeId input : inputsOf(nodes[id]))
      ends[input] = !ends[input] || ends[input] == end ? end : input;

    const auto *read = std::get_if<flow::Read>(&nodes[id]);
    const auto *written =
        read != nullptr && ends[id] ? std::get_if<flow::Written>(&nodes[*ends[id]]) : nullptr;
    if (written == nullptr)
      continue;
    const Event &from = trace.events[read->part.event];
    const Event &to = trace.events[written->part.event];
    isUpdated[id] =
        from.loop == to.loop && accessOf(from).object == accessOf(to).object &&
        accessOf(from).owner == accessOf(to).owner && read->part.bytes == written->part.bytes &&
        accessOf(from).offset + read->part.start == accessOf(to).offset + written->part.start &&
        hasOneSize[accessOf(from).object];
  }
}

std::vector<TaintAnalysis::TaintedUse> TaintAnalysis::follow(NodeId source, uint64_t bits,
                                                             Term condition) const {
  return Propagation(*this, source, bits, condition).run();
}

} // namespace gpuproof::prover
