#include "test/differential/generate/Evaluator.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;
/// Holds every value of every type, and any sum of two.
using Exact = __int128;

constexpr int MaxIterations = 80;

struct Undefined : std::exception {};

void require(bool isDefined) {
  if (!isDefined)
    throw Undefined();
}

Exact inType(Exact value, Scalar scalar) {
  const int64_t bits = convert(static_cast<int64_t>(value), scalar);
  return scalar == Scalar::ULong ? Exact{static_cast<uint64_t>(bits)} : Exact{bits};
}

/// Unsigned arithmetic wraps, and signed arithmetic must not.
Exact result(Exact value, Scalar scalar) {
  require(!isSigned(scalar) || inType(value, scalar) == value);
  return inType(value, scalar);
}

Exact shift(const Expr &expr, Exact a, Exact amount) {
  const Scalar scalar = expr.type.scalar;
  require(amount >= 0 && amount < Exact{8} * bytesOf(scalar));
  if (expr.op == Op::Shr)
    return a >> amount;
  require(a >= 0);
  return result(a << amount, scalar);
}

Exact combine(Op op, Exact a, Exact b, Scalar scalar) {
  if (op == Op::Div || op == Op::Rem) {
    require(b != 0);
    const Exact quotient = result(a / b, scalar);
    return op == Op::Div ? quotient : a % b;
  }
  // clang-format off
  switch (op) {
  case Op::Add:          return result(a + b, scalar);
  case Op::Sub:          return result(a - b, scalar);
  case Op::Mul:          return result(static_cast<Exact>(static_cast<unsigned __int128>(a) * b), scalar);
  case Op::And:          return a & b;
  case Op::Or:           return a | b;
  case Op::Xor:          return a ^ b;
  case Op::Min:          return std::min(a, b);
  case Op::Max:          return std::max(a, b);
  case Op::Less:         return a < b;
  case Op::LessEqual:    return a <= b;
  case Op::Greater:      return a > b;
  case Op::GreaterEqual: return a >= b;
  case Op::Equal:        return a == b;
  case Op::NotEqual:     return a != b;
  default:               llvm_unreachable("not a binary operation");
  }
  // clang-format on
}

/// An integer or, for a pointer, the index of its array in `Program::variables`.
using Cell = std::optional<Exact>;
using Storage = std::vector<std::vector<Cell>>;

struct Thread {
  int number;
  Storage storage;
  /// The `break` or `continue` that is under way.
  std::optional<Kind> jump = {};
};
using Threads = llvm::SmallVector<Thread *, 16>;

class Evaluator {
public:
  Evaluator(const Program &program, int count, const Trial &arguments) : program(program) {
    for (const Variable &variable : program.variables) {
      const auto given = arguments.find(variable.name);
      if (variable.lengths.empty())
        shared.push_back(
            {given != arguments.end() ? inType(given->second, variable.type.scalar) : 0});
      else
        shared.emplace_back(variable.lengths.front());
    }
    threads.reserve(count);
    for (int number = 0; number < count; ++number)
      threads.push_back({number, shared});
  }

  FinalValues run(const Statements &statements) {
    execute(statements, Threads(llvm::make_pointer_range(threads)));
    FinalValues values(threads.size());
    for (const Thread &thread : threads)
      for (const std::vector<Cell> &cells : thread.storage)
        values[thread.number].push_back(static_cast<int64_t>(cells.front().value_or(0)));
    return values;
  }

private:
  Cell &placeOf(const Expr &expr, Thread &thread) {
    if (expr.op == Op::Variable)
      return thread.storage[expr.number].front();
    const auto array = static_cast<size_t>(valueOf(expr.operands[0], thread));
    const Exact index = valueOf(expr.operands[1], thread);
    std::vector<Cell> &cells =
        (program.variables[array].type.space == Space::Shared ? shared : thread.storage)[array];
    require(index >= 0 && index < std::ssize(cells));
    return cells[index];
  }

  Exact valueOf(const Expr &expr, Thread &thread) {
    const Scalar scalar = expr.type.scalar;
    const auto operand = [&](size_t index) { return valueOf(expr.operands[index], thread); };
    switch (expr.op) {
    case Op::Literal:
      return inType(expr.number, scalar);
    case Op::Variable:
      return program.variables[expr.number].lengths.empty() ? *placeOf(expr, thread) : expr.number;
    case Op::Index: {
      const Cell &cell = placeOf(expr, thread);
      require(cell.has_value());
      return *cell;
    }
    case Op::ThreadId:
      return thread.number;
    case Op::Both:
      return operand(0) != 0 && operand(1) != 0;
    case Op::Either:
      return operand(0) != 0 || operand(1) != 0;
    case Op::Not:
      return operand(0) == 0;
    case Op::Negate:
      return result(-operand(0), scalar);
    case Op::Complement:
      return inType(~operand(0), scalar);
    case Op::Cast:
      return inType(operand(0), scalar);
    case Op::Choice: {
      const Exact chosen = operand(operand(0) != 0 ? 1 : 2);
      return expr.type.depth > 0 ? chosen : inType(chosen, scalar);
    }
    case Op::Shl:
    case Op::Shr:
      return shift(expr, operand(0), operand(1));
    default:
      const Scalar common = commonType(expr.operands[0].type.scalar, expr.operands[1].type.scalar);
      return combine(expr.op, inType(operand(0), common), inType(operand(1), common), common);
    }
  }

  /// Removes those in which the condition fails, and returns them.
  Threads split(Threads &active, const Expr &condition) {
    Threads others;
    llvm::erase_if(active, [&](Thread *thread) {
      const bool fails = valueOf(condition, *thread) == 0;
      if (fails)
        others.push_back(thread);
      return fails;
    });
    return others;
  }

  void repeat(const Statement &loop, Threads active) {
    if (loop.kind == Kind::Loop)
      split(active, loop.expressions[0]);
    while (!active.empty()) {
      require(++iterations <= MaxIterations);
      execute(loop.body, active);
      llvm::erase_if(active, [](Thread *thread) {
        return std::exchange(thread->jump, std::nullopt) == Kind::Break;
      });
      execute(loop.tail, active);
      split(active, loop.expressions[0]);
    }
  }

  void execute(const Statements &statements, Threads active) {
    for (const Statement &statement : statements) {
      const std::vector<Expr> &parts = statement.expressions;
      if (statement.kind == Kind::Define || statement.kind == Kind::Assign) {
        for (Thread *thread : active) {
          const Exact value = valueOf(parts[1], *thread);
          placeOf(parts[0], *thread) =
              parts[0].type.depth > 0 ? value : inType(value, parts[0].type.scalar);
        }
      } else if (statement.kind == Kind::If) {
        Threads taken = active;
        const Threads others = split(taken, parts[0]);
        execute(statement.body, taken);
        execute(statement.tail, others);
      } else if (statement.isLoop()) {
        repeat(statement, active);
      } else if (statement.kind == Kind::Break || statement.kind == Kind::Continue) {
        for (Thread *thread : active)
          thread->jump = statement.kind;
      }
      llvm::erase_if(active, [](const Thread *thread) { return thread->jump.has_value(); });
    }
  }

  const Program &program;
  Storage shared;
  std::vector<Thread> threads;
  int iterations = 0;
};

} // namespace

std::optional<FinalValues> evaluate(const Program &program, const Statements &statements,
                                    int threads, const Trial &arguments) {
  try {
    return Evaluator(program, threads, arguments).run(statements);
  } catch (const Undefined &) {
    return std::nullopt;
  }
}

} // namespace gpuproof::differential
