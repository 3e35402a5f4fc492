#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

std::optional<ir::BlockId> lastPreconditionOf(const ir::Kernel &kernel) {
  std::optional<ir::BlockId> last;
  for (ir::BlockId block : kernel.blocks.ids())
    for (ir::ValueId value : kernel.blocks[block].instructions)
      if (kernel[value].opcode == ir::Opcode::Require && !kernel.blocks[block].loop)
        last = block;
  return last;
}

/// Adds that a count such as `(n + size - 1) / size` is at least 1, which no range of `size` shows.
Term withPositiveQuotients(Term facts) {
  KnownBounds bounds(facts);
  Terms known{facts};
  Subterms().visit(facts, [&](Term part) {
    if (part.is(Kind::Div) && bounds.proves(atLeast(part[1], 1) & lessOrEqual(part[1], part[0])))
      known.push_back(atLeast(part, 1));
  });
  return facts.pool().all(known);
}

} // namespace

Encoder::Encoder(TermPool &pool, const analysis::Facts &facts, const Domain &domain,
                 const EncodingOptions &options, const Solver &solver)
    : pool(pool), facts(facts), kernel(facts.kernel), options(options), solver(solver),
      trace(std::make_unique<Trace>(pool, kernel, domain)),
      operations(pool, kernel, *trace, options.ignoresWrapping),
      memory(pool, facts, *trace, operations, solver.environment, options.areBlocksOrdered),
      values(kernel.values.size()), origins(kernel.values.size()), lifetimes(kernel.objects.size()),
      guard(pool.truth(true)), unrollBudget(solver.environment.limits[unrollLimit()]) {
  for (size_t axis = 0; axis < 3; ++axis) {
    smallestLaunch.assign(trace->launch.self.thread[axis], modestBlockSize(domain, axis) - 1);
    smallestLaunch.assign(trace->launch.self.block[axis], domain.gridSize[axis].low - 1);
  }
  trace->untracked = options.racy | options.ordering.reordered;
  secondThread.assign(trace->launch.self.thread[0], 1);
  for (ir::ObjectId object : kernel.objects.ids())
    if (std::optional<uint64_t> bytes = kernel.objects[object].bytes)
      trace->sizes[object] = pool.constant(*bytes);
}

std::unique_ptr<Trace> Encoder::run(std::optional<ir::BlockId> last) {
  runRegion(std::nullopt, last);
  return std::move(trace);
}

ir::ValueId Encoder::operandAlong(ir::ValueId phi, const Edge &edge) const {
  const auto &predecessors = kernel.blocks[edge.to].predecessors;
  return kernel[phi].operands[llvm::find(predecessors, edge.from) - predecessors.begin()];
}

Encoder::Values Encoder::merge(llvm::ArrayRef<Edge> edges) {
  Values merged;
  for (ir::ValueId phi : analysis::phisOf(kernel, edges.front().to)) {
    Value value = incoming(phi, edges.back());
    for (const Edge &edge : llvm::reverse(edges.drop_back()))
      value = operations.choose(edge.taken, incoming(phi, edge), value);
    merged.push_back(value);
  }
  return merged;
}

Encoder::Edges Encoder::runBlock(ir::BlockId id) {
  solver.checkDeadline();
  const ir::Block &block = kernel.blocks[id];
  const bool isExplored = options.explored != nullptr && !isSummarising;
  if (isExplored && !options.explored->reached.contains(id))
    addFact(pool.truth(false), Fact::Source::Semantics);
  for (ir::ValueId value : block.instructions) {
    if (kernel[value].opcode != ir::Opcode::Phi)
      execute(value);
    if (isExplored)
      applyExploredRange(value);
  }
  instructionsRun += block.instructions.size() + 1;
  if (block.condition)
    recordUse(origins[*block.condition], block.location, guard);

  Term condition =
      block.condition
          ? withEarlierBranches(operations.context().simplify(values[*block.condition].term))
          : pool.truth(true);
  Edges edges;
  for (ir::BlockId successor : block.successors) {
    if (!condition.isFalse())
      edges.push_back({id, successor, condition, operations.knowledge() & condition});
    condition = negate(condition);
  }
  return edges;
}

/// Conditions are kept relative to dominators. So a guard mentions only the branches that its block
/// depends on, and a phi only those that choose its value, which keeps uniform terms uniform.
Encoder::Pass Encoder::runRegion(std::optional<ir::LoopId> loop, std::optional<ir::BlockId> last) {
  const std::vector<analysis::Region::Node> &nodes = facts.flow.region(loop).nodes;
  struct Visit {
    Term givenDominator;
    Term givenEntry;
    Term knownAtEnd;
  };
  std::vector<Visit> visits(nodes.size());
  llvm::DenseMap<ir::BlockId, llvm::SmallVector<std::pair<size_t, Edge>, 2>> arrivals;
  Term entryGuard = guard;
  Term entryKnowledge = operations.knowledge();
  Pass pass;

  for (auto [index, node] : llvm::enumerate(nodes)) {
    if (last && node.block > *last)
      break;
    Visit &visit = visits[index];
    visit.givenDominator = visit.givenEntry = pool.truth(true);
    Edges entries;
    if (index > 0) {
      for (auto [source, edge] : arrivals.lookup(node.block)) {
        for (; source != node.dominator; source = nodes[source].dominator)
          edge.taken = edge.taken & visits[source].givenDominator;
        if (!edge.taken.isFalse())
          entries.push_back(edge);
      }
      if (entries.empty())
        continue;
      if (!node.followsDominator)
        visit.givenDominator =
            pool.any(llvm::to_vector(llvm::map_range(entries, [](Edge &e) { return e.taken; })));
      visit.givenEntry = visits[node.dominator].givenEntry & visit.givenDominator;
      Term known = visits[node.dominator].knownAtEnd & visit.givenDominator;
      if (known.isFalse())
        continue;
      operations.setKnowledge(known);
      for (auto [phi, value] : llvm::zip(analysis::phisOf(kernel, node.block), merge(entries)))
        values[phi] = value;
      recordPhis(entries);
    }
    guard = entryGuard & visit.givenEntry;
    if (index > 0)
      trace->visits.push_back({node.block, guard, currentLoop});

    Edges edges = node.innerLoop ? runLoop(*node.innerLoop) : runBlock(node.block);
    visit.knownAtEnd = operations.knowledge();
    for (Edge &edge : edges) {
      bool isBackEdge = loop && edge.to == kernel.loops[*loop].header;
      if (!isBackEdge && (!loop || kernel.loops[*loop].contains(edge.to))) {
        arrivals[edge.to].emplace_back(index, edge);
        continue;
      }
      edge.taken = edge.taken & visit.givenEntry;
      if (!edge.taken.isFalse())
        (isBackEdge ? pass.backEdges : pass.exits).push_back(edge);
    }
  }
  guard = entryGuard;
  operations.setKnowledge(entryKnowledge);
  pass.continues =
      pool.any(llvm::to_vector(llvm::map_range(pass.backEdges, [](Edge &e) { return e.taken; })));
  return pass;
}

std::unique_ptr<Trace> encode(TermPool &pool, const analysis::Facts &facts, const Domain &domain,
                              const EncodingOptions &options, const Solver &solver) {
  const Stopwatch stopwatch(solver.environment.statistics.encodingSeconds);
  ++solver.environment.statistics.encodings;
  return Encoder(pool, facts, domain, options, solver).run();
}

std::unique_ptr<Trace> encodePreconditions(TermPool &pool, const analysis::Facts &facts,
                                           const Domain &domain, const Solver &solver) {
  const EncodingOptions options{.racy = facts.pointsTo.written()};
  return Encoder(pool, facts, domain, options, solver)
      .run(lastPreconditionOf(facts.kernel).value_or(ir::BlockId{0}));
}

Domain narrowDomain(const analysis::Facts &facts, Domain domain, const Solver &solver) {
  const ir::Kernel &kernel = facts.kernel;
  if (!lastPreconditionOf(kernel))
    return domain;
  // A value that one round fixes may make another precondition simple enough for the next.
  for (unsigned round = 0; round < 3; ++round) {
    TermPool pool;
    std::unique_ptr<Trace> trace = encodePreconditions(pool, facts, domain, solver);
    const Launch &launch = trace->launch;
    KnownBounds context(withPositiveQuotients(launch.isValid & trace->precondition));
    if (context.isContradictory())
      break;
    Domain before = domain;
    for (size_t axis = 0; axis < 3; ++axis) {
      domain.blockSize[axis] = context.rangeOf(launch.blockSize[axis]);
      domain.gridSize[axis] = context.rangeOf(launch.gridSize[axis]);
      domain.globalOffset[axis] = context.rangeOf(launch.globalOffset[axis]);
    }
    for (ir::ParameterId id : kernel.parameters.ids())
      domain.arguments[id] = context.rangeOf(launch.arguments[id]);
    if (domain == before)
      break;
  }
  return domain;
}

} // namespace gpuproof::prover
