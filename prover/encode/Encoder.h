// The walk over the IR behind `encode`. Its parts are in Encoder.cpp (branches) and the files that
// are named below.
#pragma once

#include "ir/Operands.h"
#include "prover/encode/Encode.h"
#include "prover/memory/MemoryModel.h"
#include "prover/value/Recurrences.h"

namespace gpuproof::prover {

class Encoder {
public:
  Encoder(TermPool &pool, const analysis::Facts &facts, const Domain &domain,
          const EncodingOptions &options, const Solver &solver);

  /// Encodes the blocks up to `last`, which is in no loop, or else all of them.
  std::unique_ptr<Trace> run(std::optional<ir::BlockId> last = std::nullopt);

private:
  struct Edge {
    ir::BlockId from;
    ir::BlockId to;
    /// Given that the place from which the edge is seen was reached.
    Term taken;
    /// What is known along it.
    Term known;
  };
  using Edges = llvm::SmallVector<Edge, 2>;
  using Values = llvm::SmallVector<Value, 8>;

  /// One pass through a region.
  struct Pass {
    Edges backEdges;
    Edges exits;
    Term continues;
  };

  Pass runRegion(std::optional<ir::LoopId> loop, std::optional<ir::BlockId> last = std::nullopt);
  Edges runBlock(ir::BlockId id);
  ir::ValueId operandAlong(ir::ValueId phi, const Edge &edge) const;
  const Value &incoming(ir::ValueId phi, const Edge &edge) const {
    return values[operandAlong(phi, edge)];
  }
  /// The values of the phis of the block to which all `edges` lead.
  Values merge(llvm::ArrayRef<Edge> edges);

  // Loops.cpp
  struct Summary;
  struct Checkpoint;
  Edges runLoop(ir::LoopId loop);
  Summary summarise(ir::LoopId loop);
  std::optional<unsigned> iterationsToUnroll(const Summary &summary);
  std::optional<Edges> unroll(ir::LoopId loop, unsigned count);
  Edges roll(const Summary &summary);
  Term lastIterationOf(const RolledLoop &loop);
  Pass runSymbolicIteration(ir::LoopId loop, Term iteration);
  void bindPhis(const Summary &summary, llvm::function_ref<Value(const LoopVariable &)> valueOf);
  Values nextValues(const Summary &summary, const Pass &pass);
  Values components(ir::ValueId phi, const Value &value);
  void addLoopFacts(const RolledLoop &loop);
  Checkpoint checkpoint() const;
  void restore(const Checkpoint &saved);

  // Instructions.cpp
  void execute(ir::ValueId id);
  Value launchValue(ir::LaunchQuery query);
  Value compute(ir::ValueId id);
  Value arithmetic(ir::ValueId id, llvm::ArrayRef<Value> operands);
  bool overflowsInSmallestLaunch(Term exact, Interval type) const;
  void checkOverflow(ir::ValueId id);
  void applyExploredRange(ir::ValueId id);
  /// A result of which nothing is known, in any thread or iteration.
  Value havoc(ir::ValueId id, Approximation why);
  void noteRelease(ir::ValueId id, ir::MemoryOrder order);
  /// False if the event can never happen.
  bool emit(ir::ValueId id, Term condition, decltype(Event::action) action);
  void addFact(Term holds, Fact::Source source);
  Term number(ir::ValueId value, bool isSigned) {
    return operations.read(values[value], kernel[value].width, isSigned).term;
  }

  // Accesses.cpp
  struct Target {
    ir::ObjectId object;
    Term offset;
    /// That the pointer is into this object.
    Term chosen;
    /// See `Access::owner`.
    Term owner = {};
  };
  Value peer(ir::ValueId id);
  Target inOwnersMemory(ir::ValueId id, Target target);
  llvm::SmallVector<Target, 2> targetsOf(ir::ValueId id, ir::ValueId operand);
  Value load(ir::ValueId id);
  void store(ir::ValueId id);
  Value atomic(ir::ValueId id);
  Value pixel(ir::ValueId id);
  void checkAlignment(ir::ValueId id);
  void emitAccess(ir::ValueId id, Term condition, Access access);

  // Collectives.cpp
  Participants participantsOf(const ir::Instruction &instruction);
  Value collective(ir::ValueId id);
  /// A result that is the same in all threads of the block that agree on `keys`.
  Value commonValue(ir::ValueId id, Terms keys);
  void boundReduction(ir::ValueId id, const Value &result);
  void noteBallot(const Participants &voters, Term mask, Term vote);
  void noteMatch(const Participants &callers, Term mask, Term label);
  /// Of a mask that names the callers of which something holds.
  void noteMask(Participants callers, Term mask, Term namesCaller, Term namesOther);
  Value activeMask(ir::ValueId id);
  /// Null unless the instruction counts the lanes of a mask, or those below the caller.
  Value countLanes(ir::ValueId id);
  Term rankInMask(ir::ValueId id, Term mask, Term lane);
  /// Of a count of the zeros at one end of a mask.
  void noteLeader(ir::ValueId id);
  /// The rank of the thread that a shuffle reads, given a width that is a power of two.
  Term sourceOf(ir::ValueId shuffle, const Participants &participants);
  Value shuffle(ir::ValueId id, Collective &call);

  // DataFlow.cpp. These do nothing while a loop is summarised.
  using Origins = llvm::SmallVector<flow::Origin, 8>;
  /// Of an instruction that has just been executed.
  void recordFlow(ir::ValueId id);
  void recordPhis(llvm::ArrayRef<Edge> edges);
  void recordUse(flow::Origin used, ir::LocationId location, Term happens);
  /// Before and after the symbolic iteration. The latter takes what the former gives.
  Origins recordLoopEntry(const RolledLoop &loop);
  void recordLoopExit(const RolledLoop &loop, const Origins &variables, const Pass &pass);
  flow::Origin flowOfComputation(ir::ValueId id);
  flow::Origin flowOfCollective(ir::ValueId id);
  flow::Origin flowThroughMemory(ir::ValueId id, llvm::ArrayRef<flow::AccessPart> parts);
  flow::Origin flowAlong(ir::ValueId phi, llvm::ArrayRef<Edge> edges);
  /// Each origin with the condition under which it counts.
  flow::Origin mergeFlows(llvm::ArrayRef<std::pair<flow::Origin, Term>> inputs);

  // Idioms.cpp
  bool uses(Switch idiom) const { return solver.environment.limits[idiom]; }
  Limit unrollLimit() const {
    return options.precision == Precision::Quick ? Limit::UnrolledInstructionsAtFirst
                                                 : Limit::UnrolledInstructions;
  }
  Term withEarlierBranches(Term test);
  bool isFarCounter(ir::ValueId id, Term exact, Interval type) const;
  void boundBitCount(ir::ValueId id);
  /// Null if the instruction is no such step.
  Value butterflyStep(ir::ValueId id);
  /// Null unless the instruction is a late round of a hash.
  Value hashValue(ir::ValueId id);

  // ExactFloats.cpp
  struct Fraction {
    Term numerator;
    Integer denominator = 1;
  };
  std::optional<Fraction> exactFloat(ir::ValueId id, ir::ValueId user);
  /// Null unless the instruction compares or truncates such floats.
  Value fromExactFloats(ir::ValueId id);

  // AsyncCopies.cpp
  Value workGroupCopy(ir::ValueId id);
  void waitEvents(ir::ValueId id);
  void asyncCopy(ir::ValueId id);
  void issueCopy(ir::ValueId id, Term condition, const AsyncCopy &copy);

  // CountingBarriers.cpp
  llvm::SmallVector<Target, 2> useMbarrier(ir::ValueId id, ir::ValueId pointer);
  Value mbarrierOperation(ir::ValueId id);
  void namedBarrier(ir::ValueId id);
  void arriveAt(ir::ValueId id, const CountingBarrier &barrier, Term threads,
                ir::NamedBarrierKind kind);

  TermPool &pool;
  const analysis::Facts &facts;
  const ir::Kernel &kernel;
  const EncodingOptions &options;
  const Solver &solver;
  std::unique_ptr<Trace> trace;
  Operations operations;
  MemoryModel memory;
  Model smallestLaunch;
  Model secondThread;
  ir::Table<ir::ValueId, Value> values;
  ir::Table<ir::ValueId, flow::Origin> origins;
  ir::Table<ir::ObjectId, flow::Lifetime> lifetimes;
  /// By the instruction that is being executed.
  llvm::SmallVector<flow::AccessPart, 2> accessed;
  /// The conditions of the branches so far, each with an equivalent that has fewer choices.
  llvm::DenseMap<Term, Term> branchTests;
  /// Whom the masks name that ballots and the like gave.
  llvm::DenseMap<Term, Participants> votedMasks;
  /// The same, together with the mask's own bits.
  llvm::DenseMap<Term, Term> lanesInMasks;
  /// How many bits of a mask lie below a lane, and which lane has so many below it.
  const Symbol *bitsBelow = nullptr;
  const Symbol *laneAbove = nullptr;
  /// How many rounds of mixing lie behind each computed value, one after another.
  llvm::DenseMap<ir::ValueId, unsigned> mixings;
  /// The bits of the lane on which the results of butterfly steps do not depend.
  llvm::DenseMap<Term, Integer> idleLaneBits;

  // Where the walk is.
  Term guard;
  const RolledLoop *currentLoop = nullptr;
  /// Of the rolled loops around this point, and of all of them.
  Terms iterations;
  Terms allIterations;
  /// Whether all threads of a block come to the present iteration of those loops, if one does.
  bool areLoopsUniform = true;
  SequenceNumber clock = 0;
  /// Set while a loop is run only to find its recurrences.
  bool isSummarising = false;
  size_t instructionsRun = 0;
  /// How many more instructions unrolling may add.
  size_t unrollBudget;
};

} // namespace gpuproof::prover
