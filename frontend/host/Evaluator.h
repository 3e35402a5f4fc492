// Runs host code on unknowns, along all paths at once, and notes the launches that it comes to.
//
// Every state covers all the runs that reach its place. What is not understood is taken to do
// anything that it could, and the functions that it mentions are then started with nothing known.
#pragma once

#include "frontend/host/CallGraph.h"
#include "frontend/host/Memory.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

#include <deque>

namespace gpuproof::frontend::host {

class Evaluator {
public:
  Evaluator(clang::ASTContext &ast, CallGraph &callGraph, HostCode &host);

  /// Runs `function` with nothing known of its arguments, and then all that this lets escape.
  void start(Function function);

  struct Launched {
    Function kernel;
    Launch launch;
    /// The functions that are running.
    llvm::SmallVector<Function> callers;
  };
  std::vector<Launched> launches;
  /// The kernels that may be launched in ways that were not seen, and the functions to be started.
  llvm::SetVector<Function> escaped;
  llvm::DenseMap<Function, Attributes> attributes;

private:
  using Expr = clang::Expr;
  using QualType = clang::QualType;

  /// Thrown where a function cannot be followed, or takes too many steps.
  struct GiveUp {};

  struct Frame {
    Function function;
    const Expr *call;
    std::optional<Term> self;
    /// Where the result is put.
    Term result;
    /// The address of each variable, or of what it refers to.
    llvm::DenseMap<const clang::Decl *, Term> variables{};
    std::vector<Term> locals = {};
    /// The objects whose destructors are yet to run.
    std::vector<Term> destructible = {};
    /// The paths that wait at a label, at the end of a statement or at that of the function.
    llvm::DenseMap<const clang::Stmt *, State> labels{};
    llvm::DenseSet<const clang::Stmt *> passedLabels{};
    State broken = {};
    State continued = {};
    State returned = {};
  };

  struct Loop {
    const clang::Stmt &whole;
    const clang::Stmt *variable;
    const Expr *condition;
    const clang::Stmt *element;
    const clang::Stmt *body;
    const Expr *step;
    bool testsLast = false;
    /// Whether it has no test, but may stop before any round.
    bool stopsAnyTime = false;
  };

  /// An argument as `evaluate` gives it.
  struct Operand {
    Term term;
    QualType type;
    /// Whether `term` is the address of the argument.
    bool isIndirect;
  };

  struct Call {
    /// Null for a function that is started with nothing known.
    const Expr *expression;
    std::optional<Term> self;
    llvm::SmallVector<Operand> operands;
    /// Where a result that is no scalar is put.
    std::optional<Term> result;
  };

  // Statements.cpp
  void execute(const clang::Stmt *statement);
  void dispatch(const clang::Stmt &statement);
  /// Takes up the paths that wait at a label, and returns the statement behind it.
  const clang::Stmt *passLabel(const clang::Stmt &statement);
  void declare(const clang::VarDecl &variable);
  void branch(Term condition, llvm::function_ref<void()> ifTrue,
              llvm::function_ref<void()> ifFalse);
  void jumpTo(State &target);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeTry(const clang::CXXTryStmt &statement);
  void mayThrow();
  void executeLoop(const Loop &loop);
  bool runRound(const Loop &loop, State &left);
  void unroll(const Loop &loop);
  void summarise(const Loop &loop);
  void noteDestructor(Term address, QualType type);
  void runDestructors(size_t first);

  // Expressions.cpp
  /// The value of a scalar, and the address of anything else.
  Term evaluate(const Expr *expression);
  std::optional<Term> evaluateKnown(const Expr &expression);
  std::optional<Term> evaluateLiteral(const Expr &expression);
  std::optional<Term> evaluateCast(const clang::CastExpr &cast);
  std::optional<Term> evaluateUnary(const clang::UnaryOperator &unary);
  std::optional<Term> evaluateBinary(const clang::BinaryOperator &binary);
  std::optional<Term> evaluateMember(const clang::MemberExpr &member);
  Term evaluateChoice(const Expr *condition, llvm::function_ref<Term()> ifTrue,
                      llvm::function_ref<Term()> ifFalse);
  Term test(const Expr *condition);
  Term operate(clang::BinaryOperatorKind kind, Term a, QualType aType, Term b, QualType bType);
  Term operateOnPointers(clang::BinaryOperatorKind kind, Term a, Term b, QualType type);
  Term advance(Term pointer, QualType type, Term index, QualType indexType, bool isBackwards);
  Term convert(Term value, QualType from, QualType to);
  std::optional<Term> roundedQuotient(Term real, unsigned width);

  // Skipping.cpp
  Term skip(const clang::Stmt &code);
  void surrender(llvm::ArrayRef<const clang::VarDecl *> variables,
                 llvm::ArrayRef<Function> functions);
  void skipTokens(TokenSpan span);
  void executeUnparsed(const clang::CompoundStmt &block);
  bool isFollowedByNoPart(TokenSpan span) const;

  // Objects.cpp
  /// Empty unless the type is a pointer or a number of a usual width.
  std::optional<unsigned> widthOf(QualType type) const;
  uint64_t bytesOf(QualType type) const;
  Term unknownOf(QualType type);
  Term addLocal(std::string name = {}, Unknown::Origin origin = Unknown::Origin::Unread);
  Term addressOf(const clang::ValueDecl &decl);
  Term addressOfGlobal(const clang::VarDecl &variable);
  void initializeGlobal(const clang::VarDecl &variable, Term address);
  Term addressOfField(Term object, const clang::FieldDecl &field);
  std::optional<Term> addressOfBase(Term object, QualType type, QualType base);
  Term load(Term address, QualType type);
  void store(Term address, Term value);
  void initialize(Term address, QualType type, const Expr *value);
  void construct(Term address, const Expr *value);
  bool constructKnown(Term address, const Expr &value);
  bool constructFromList(Term address, QualType type, llvm::ArrayRef<Expr *> values,
                         const Expr *filler);
  void initializeMembers(const clang::CXXConstructorDecl &constructor);
  /// The expression that only wraps `expression`, if it is such a one.
  static const Expr *innerOf(const Expr &expression);

  // Calls.cpp
  Term evaluateCall(const clang::CallExpr &expression, std::optional<Term> result);
  void callConstructor(const clang::CXXConstructExpr &expression, Term address);
  Operand operandOf(const Expr *argument);
  Term callThrough(Term callee, llvm::function_ref<Term(Function)> callOne);
  Term call(Function function, const Call &made);
  bool isWorthFollowing(Function function) const;
  std::optional<Term> followWithinBudget(Function function, const Call &made);
  Term follow(Function function, const Call &made);
  void bindCaptures(const clang::CXXMethodDecl &method);
  void escapeCallOperators(QualType type);
  Term callUnknown(Function function, const Call &made);
  void run(Function function);
  /// Undoes all that `work` did and returns false if it gives up, or takes more than `budget`.
  bool attempt(uint64_t budget, llvm::function_ref<void()> work);
  void step();
  Frame &frame() { return frames.back(); }

  // Library.cpp
  std::optional<Term> callLibrary(Function function, const Call &made);
  std::optional<Term> callArithmetic(llvm::StringRef name, const Call &made);
  std::optional<Term> callMemory(llvm::StringRef name, const Call &made);
  std::optional<Term> callSelfContained(Function function, const Call &made);
  /// Whether it is a string, a stream or a vector of numbers, whose methods touch nothing else.
  static bool isPlainContainer(QualType type);
  Term valueOf(const Operand &operand);
  Term sizeOf(const Operand &operand);

  // Launches.cpp
  void launchWithChevrons(const clang::CUDAKernelCallExpr &expression);
  bool launchWithFunction(llvm::StringRef name, const Call &made);
  std::optional<Operand> memberOf(const Operand &object, llvm::StringRef name);
  Sizes sizesOf(const std::optional<Operand> &operand);
  /// Returns false if some attribute of the launch could not be read.
  bool readAttributes(const Operand &configuration, Launch &launch);
  void setAttribute(const Call &made);
  Launch launchFrom(const Operand &configuration, llvm::StringRef sharedBytes);
  void launch(const Expr &site, Term callee, const Launch &shape,
              llvm::function_ref<std::optional<Term>(unsigned, QualType)> addressOfArgument);
  void addArguments(Term address, QualType type, const std::string &name, Launch &launch);
  std::optional<Term> allocationSizeOf(Term pointer);
  std::vector<Term> contentsOf(Term pointer);
  Position positionOfLaunch(const Expr &site, Function kernel) const;

  clang::ASTContext &ast;
  CallGraph &callGraph;
  Terms &terms;
  Regions &regions;
  Memory memory;
  std::deque<Frame> frames;
  /// For each `try` that is open, the paths on which something was thrown.
  std::vector<State> thrown;
  llvm::DenseMap<const clang::Decl *, Term> statics;
  llvm::DenseMap<RegionId, Function> functionsByRegion;
  /// The loops that were too long to unroll, and the functions too long to follow.
  llvm::DenseSet<const void *> tooLong;
  /// What was spent on the functions that are followed only with no loop unrolled.
  llvm::DenseMap<Function, uint64_t> frugalSteps;
  size_t started = 0;
  uint64_t steps = 0;
  uint64_t stepLimit = 0;
  unsigned depth = 0;
  /// Set when a function took too long: no loop is unrolled, and no call that launches followed.
  bool isOverBudget = false;
  /// Whether the runtime may call back into the program, or repeat its launches later.
  bool hasCallbacks = false;
  bool hasGraphs = false;
  /// Whether the program reads launches back from a graph, and so may repeat them in another way.
  bool editsLaunches = false;
  /// The OpenMP directive whose statement is being run.
  const char *openDirective = nullptr;
};

} // namespace gpuproof::frontend::host
