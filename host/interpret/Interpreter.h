// Runs host code on unknowns, along all paths at once, and notes the launches that it comes to.
//
// Every state covers all the runs that reach its place. What is not followed is taken to do
// anything that it could, and the functions that it may call get runs of their own.
#pragma once

#include "host/interpret/Globals.h"
#include "host/interpret/Launch.h"
#include "host/interpret/Recurrences.h"

namespace gpuproof::host {

/// What the runs of one program share.
struct ProgramContext {
  World &world;
  const Program &program;
  CallGraph &graph;
  LaunchLog &log;
  /// A step is one instruction. With none left, no loop is unrolled and no launcher followed.
  uint64_t stepsLeft;
  uint64_t wastedSteps = 0;
  /// The functions that are followed only hastily, those that are too long even so, and those whose
  /// recursion does not end.
  llvm::DenseSet<const Code *> costly{};
  llvm::DenseSet<const Code *> tooLong{};
  llvm::DenseSet<const Code *> endless{};
  llvm::DenseSet<const op::Loop *> longLoops{};
};

/// Who calls the function that a run starts at.
enum class Caller : uint8_t {
  /// It is `main`.
  System,
  /// Code of the program that is not followed, or a library that it was handed to.
  Program,
  /// Another program, which is not in sight.
  Outside,
};

struct RunResult {
  /// The kernels and functions that may be called in ways that were not seen.
  llvm::SetVector<Entity> escaped;
  /// Those that may, if the program calls through a pointer that is not known or has unknown code.
  llvm::SetVector<Entity> stored;
  /// Those that another language may call.
  std::vector<Entity> exported = {};
  bool hasUnknownCallees = false;
  bool editsLaunches = false;
};

class Interpreter final : public Machine {
public:
  /// Runs `function` with nothing known of its arguments, and adds its launches to the log.
  static RunResult run(ProgramContext &context, Entity function, Caller caller);

private:
  /// Thrown where a function cannot be followed, or takes too many steps.
  struct GiveUp {};

  /// The states that wait at later instructions, the earliest of each first.
  using Waiting = std::map<Label, llvm::SmallVector<State, 1>>;
  /// Where the states wait that an exception takes out of the function.
  static constexpr Label Unwinding{UINT32_MAX};

  struct Frame {
    Entity function;
    const Code &code;
    const Invocation &invocation;
    Term result;
    std::vector<Term> registers;
    std::vector<std::optional<Term>> slots;
    /// Where jumps now go to wait.
    Waiting *waiting = nullptr;
    /// Of the call that it is making.
    const Position *position = nullptr;
    std::optional<Handler> handler = {};
    /// The slots before this one all have regions.
    size_t declaredSlots = 0;
  };

  Interpreter(ProgramContext &context, Caller caller);

  // Runs.cpp
  void enter(Entity function, Caller caller);
  void exposeTables(Caller caller);
  Invocation unknownArguments(Entity function, Caller caller);
  RunResult finish();

  // Instructions.cpp
  void execute(Label begin, Label end, Waiting &waiting);
  Term operand(Register name) const { return frames.back()->registers[ir::indexOf(name)]; }
  Term addressOfSlot(Frame &owner, SlotId slot);
  void forgetIfOnDevice(Term address);
  void jump(Label target);
  void branch(const op::Branch &branch);
  void raise();
  void mayRaise();
  /// Undoes all that `work` did and returns false if it gives up, or takes more than `budget`.
  bool attempt(uint64_t budget, llvm::function_ref<void()> work);
  Frame &frame() { return *frames.back(); }

  // Calls.cpp
  Term addressOf(Entity entity) override { return globals.addressOf(entity); }
  llvm::ArrayRef<Term> deviceVariables() const override { return globals.onDevice; }
  Term invoke(Term callee, const Invocation &invocation) override;
  void runUnknownLibrary(const LossSite &site) override;
  void callLater(Term function) override;
  LossSite outermostLibraryCall() const override;
  Term call(const op::Call &call);
  /// Calls `visit` for each function that `callee` may be, and with nothing for an unknown one.
  Term forEachTarget(Term callee, unsigned width,
                     llvm::function_ref<Term(std::optional<Entity>)> visit);
  Term callKnown(Entity function, const Invocation &invocation);
  void noteChecks(const Invocation &invocation, const LossSite &site);
  std::optional<Term> followWithinBudget(Entity function, const Invocation &invocation);
  Term follow(Entity function, const Invocation &invocation);
  Term callUnknown(const Invocation &invocation, Reach reach, const LossSite &site);
  /// Lets the globals escape that the function uses. Returns whether it may run unknown code.
  bool exposeGlobalsOf(Entity function);
  bool keepsKernelsToItself(Entity function, const Invocation &invocation);
  void forgetExposedKernels(size_t first);
  void handOut(const Invocation &invocation);
  void noteEscapedFunctions();

  // Loops.cpp
  struct Loop {
    const op::Loop &operation;
    Label body;
    bool launches;
  };
  void executeLoop(const op::Loop &operation, Label body);
  bool mayLaunchIn(Label begin, Label end);
  void runRound(const Loop &loop, Waiting &exits);
  void unroll(const Loop &loop, Waiting &exits);
  void noteLoopTest(const op::Branch &test, Term condition);
  void summarise(const Loop &loop, Waiting &exits);
  std::vector<Recurrence> findFixpoint(const Loop &loop, Widening &widening, Waiting &exits);

  // Kernels.cpp
  void launch(Term kernel, const LaunchShape &shape, Term table) override;
  llvm::ArrayRef<Entity> namedKernels() const override { return context.graph.namedKernels(); }
  Attributes &attributesOf(Entity kernel) override { return context.log[kernel].attributes; }
  Launch readLaunch(Entity kernel, const LaunchShape &shape, Term table);
  void applyWrites(const KernelUse &use, const Launch &made, const LossSite &site);

  /// What is taken back when a piece of code is run again.
  struct Checkpoint {
    size_t launches;
    size_t exposedFunctions;
    size_t calledLater;
    bool hasUnknownCallees;
  };
  Checkpoint checkpoint() const;
  void rollBack(const Checkpoint &point);

  /// The loop that is being unrolled innermost.
  struct Unrolling {
    const Frame *frame;
    unsigned mostRounds;
    /// How far the two sides of its test were apart in the last rounds.
    llvm::SmallVector<int64_t, 3> gaps = {};
  };

  ProgramContext &context;
  Globals globals;
  std::vector<Frame *> frames;
  llvm::DenseMap<Entity, unsigned> activeCalls;
  std::vector<std::pair<Entity, Launch>> launches;
  std::vector<Entity> calledLater;
  /// How many of `memory.exposedFunctions` have had their globals exposed.
  size_t notedFunctions = 0;
  /// How many values that may lead to a kernel have gone to code that might launch it.
  size_t valuesHandedOut = 0;
  bool hasUnknownCallees = false;
  /// Whether a library may call a function that runs unknown code of the program.
  bool hasUnknownCallbacks = false;
  Unrolling *unrolling = nullptr;
  llvm::DenseMap<const op::Loop *, bool> launchingLoops;
  uint64_t steps = 0;
  uint64_t stepLimit = 0;
  unsigned openHandlers = 0;
  /// Whether loops that launch nothing are only summarised, and that roughly.
  bool isHasty = false;
  /// Whether no loop is unrolled, and no call that may launch is followed.
  bool isOverBudget = false;
};

} // namespace gpuproof::host
