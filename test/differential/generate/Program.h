// A generated kernel as a tree, with its directives and options.
#pragma once

#include "ir/Kernel.h"
#include "test/differential/generate/Expr.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace gpuproof::differential {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  /// Comments give the expressions.
  enum class Kind : uint8_t {
    Define,   ///< (variable, value). The assignment that gives a variable its first value.
    Assign,   ///< (place, value)
    Evaluate, ///< (call)
    If,       ///< (condition). `tail` is the other arm.
    Loop,     ///< (condition). `tail` holds the assignments that end each iteration.
    DoWhile,  ///< (condition)
    Break,
    Continue,
    Return,
    // Directives.
    Assert, ///< (condition), as for the next two.
    Assume,
    Requires,
    Extent, ///< (buffer[count])
    Covers, ///< (buffer), as for the next two.
    Distinct,
    Sorted,
    Alias, ///< (buffer, buffer)
  };

  Kind kind;
  std::vector<Expr> expressions = {};
  Statements body = {};
  Statements tail = {};

  bool isLoop() const { return kind == Kind::Loop || kind == Kind::DoWhile; }
};

/// All variables are in scope in the whole kernel, so statements can be moved and dropped freely.
/// An integer starts as 0.
struct Variable {
  std::string name;
  Type type;
  bool isParameter = false;
  /// Of an array.
  std::vector<int> lengths = {};
};

/// Values of arguments, by name.
using Trial = std::map<std::string, int64_t>;

struct Program {
  ir::Language language = ir::Language::OpenCL;
  std::optional<ir::Shape> block;
  std::optional<ir::Shape> grid;
  /// In blocks along x.
  std::optional<int> cluster;
  std::vector<Variable> variables;
  /// The directives above the kernel.
  Statements contract;
  Statements body;
  std::optional<unsigned> warpSize;
  bool strict = false;

  /// By construction. If not, it may or may not have a fault.
  bool isCorrect = true;
  /// Arguments that chance would hardly find and that are worth a run.
  std::vector<Trial> trials;
};

/// Visits the list and all lists within it. `inLoop` says whether `break` is allowed there.
void forEachList(Statements &list, llvm::function_ref<void(Statements &, bool inLoop)> visit,
                 bool inLoop = false);

/// Visits every expression in the statements, each before its operands.
void forEachExpr(Statements &list, llvm::function_ref<void(Expr &)> visit);
void forEachExpr(const Statements &list, llvm::function_ref<void(const Expr &)> visit);

/// The variables that the program mentions, in order.
std::vector<size_t> usedVariables(const Program &program);

/// The source file. Its kernel is called `generated`.
std::string print(const Program &program);

} // namespace gpuproof::differential
