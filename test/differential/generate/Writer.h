// Builds a kernel statement by statement, for a launch that it has chosen.
#pragma once

#include "test/differential/Random.h"
#include "test/differential/generate/Program.h"

namespace gpuproof::differential {

/// C++ leaves the order of a call's arguments and of an operator's operands open. For a seed to
/// give the same kernel with every compiler, at most one of them may draw a number or declare a
/// variable.
class Writer {
public:
  using Body = llvm::function_ref<void()>;
  using Kind = Statement::Kind;

  /// With `maySlip`, one call of `slips` may say yes. With `hasWarps`, a block is a whole
  /// number of warps and the grid is a short row.
  Writer(Random &random, ir::Language language, bool maySlip, bool hasWarps);
  Writer(const Writer &) = delete;
  Writer &operator=(const Writer &) = delete;

  bool isCuda() const { return program.language == ir::Language::Cuda; }
  Expr launch(Op query, int axis = 0) const;
  /// Whether the block's size is a power of two. An open one is required to be.
  bool hasPowerOfTwoThreads();

  // Declarations.
  Expr argument(Scalar scalar);
  /// With a precondition that keeps it in this range.
  Expr argument(Scalar scalar, int low, int high);
  Expr buffer(const std::string &stem, Type element, Space space = Space::Global);
  /// The one buffer of integers that nothing writes.
  Expr input();
  Expr array(Space space, Type element, std::vector<int> lengths);
  /// With no value.
  Expr variable(Type type) { return declare("v", {"", type}); }
  Expr let(const Expr &value) { return let(value.type, value); }
  Expr let(Scalar scalar, const Expr &value) { return let(Type{scalar}, value); }
  Expr let(Type type, const Expr &value);

  // Statements.
  void add(Kind kind, std::vector<Expr> expressions = {});
  void assign(const Expr &place, const Expr &value) { add(Kind::Assign, {place, value}); }
  void evaluate(const Expr &call) { add(Kind::Evaluate, {call}); }
  void when(const Expr &condition, Body body, Body otherwise = nullptr);
  /// `step` may only assign.
  void loop(const Expr &condition, Body body, Body step = nullptr);
  void doWhile(Body body, const Expr &condition);
  void exchange(const Expr &a, const Expr &b);
  /// A barrier on the memory that `pointer` leads into.
  void sync(const Expr &pointer);
  /// A directive above the kernel.
  void state(Kind kind, std::vector<Expr> expressions);
  /// What `body` writes, which is not added to the kernel.
  Statements record(Body body);
  void append(const Statements &statements);

  /// Whether to make the kernel's one slip here.
  bool slips(int percent = 35);
  bool hasSlipped() const { return slipped; }

  Random &random;
  Program program;

  /// The most threads that a block can have.
  int capacity = 0;
  /// Whether the block has one dimension, and exactly that many threads.
  bool isFixedRow = false;
  /// The thread's number in its block, the block's size and its number in the grid.
  Expr thread;
  Expr threads;
  Expr block;
  /// The thread's number in the launch, and the launch's size. Their type holds 64 times as much.
  /// The latter may stand in a directive above the kernel.
  Expr global;
  Expr globals;

private:
  Expr declare(const std::string &stem, Variable variable);
  void chooseBlock();
  void chooseGrid();
  void chooseWarps();

  Statements *current = &program.body;
  std::optional<Expr> inputBuffer;
  bool isPowerOfTwoRequired = false;
  bool maySlip;
  bool slipped = false;
};

} // namespace gpuproof::differential
