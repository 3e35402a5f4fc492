#include "test/host/judge/Conditions.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::host_campaign {
namespace {

using ir::Opcode;
using query::Expression;

/// In Z3's resource units, which repeat from run to run.
constexpr unsigned SolverLimit = 1'000'000;
constexpr size_t Guesses = 100;
constexpr size_t Tries = 10'000;
constexpr size_t MostSuggestions = 16;

class BitVectors {
public:
  BitVectors(z3::solver &solver, Valuation known)
      : solver(solver), z3(solver.ctx()), known(known) {}

  void require(const Expression &condition) {
    solver.add(translate(condition, z3.bool_val(true)) == 1);
  }

private:
  z3::expr translate(const Expression &expression, const z3::expr &isEvaluated) {
    if (const std::optional<uint64_t> bits = expression.asConstant())
      return z3.bv_val(*bits, expression.width);
    if (const std::optional<query::Input> input = expression.asInput()) {
      if (const std::optional<uint64_t> bits = known(*input))
        return z3.bv_val(*bits, expression.width);
      return z3.constant(z3.int_symbol(static_cast<int>(std::get<ir::ParameterId>(*input))),
                         z3.bv_sort(expression.width));
    }
    std::vector<z3::expr> operands;
    for (const auto [index, operand] : llvm::enumerate(expression.operands)) {
      const std::optional<bool> guard = expression.guardOf(index);
      operands.push_back(
          translate(operand, guard ? isEvaluated && operands[0] == int{*guard} : isEvaluated));
    }
    if (const auto *promise = std::get_if<ir::NoWrap>(&expression.detail))
      solver.add(z3::implies(isEvaluated, fits(expression, *promise, operands[0], operands[1])));
    return apply(expression, operands);
  }

  z3::expr fits(const Expression &operation, ir::NoWrap promise, const z3::expr &a,
                const z3::expr &b) {
    const bool isSigned = promise == ir::NoWrap::Signed;
    const auto widen = [&](const z3::expr &value) {
      const unsigned more = operation.opcode == Opcode::Mul ? operation.width : 1;
      return isSigned ? z3::sext(value, more) : z3::zext(value, more);
    };
    const z3::expr isExact =
        apply(operation, {widen(a), widen(b)}) == widen(apply(operation, {a, b}));
    return isSigned ? isExact : isExact || b <= 0;
  }

  z3::expr apply(const Expression &operation, const std::vector<z3::expr> &operands) {
    const z3::expr &a = operands.front();
    const z3::expr &b = operands.back();
    const unsigned width = operation.width;
    const auto bit = [&](const z3::expr &isSet) {
      return z3::ite(isSet, z3.bv_val(1, 1), z3.bv_val(0, 1));
    };
    const auto anyUnless = [&](const z3::expr &isSpecified, const z3::expr &result) {
      const std::string name = "unspecified" + std::to_string(unspecified++);
      return z3::ite(isSpecified, result, z3.bv_const(name.c_str(), width));
    };
    const auto shift = [&](const z3::expr &result) {
      return anyUnless(z3::ult(b, static_cast<int>(width)), result);
    };
    switch (operation.opcode) {
    case Opcode::Add:
      return a + b;
    case Opcode::Sub:
      return a - b;
    case Opcode::Mul:
      return a * b;
    case Opcode::UDiv:
      return anyUnless(b != 0, z3::udiv(a, b));
    case Opcode::SDiv:
      return anyUnless(b != 0, a / b);
    case Opcode::URem:
      return anyUnless(b != 0, z3::urem(a, b));
    case Opcode::SRem:
      return anyUnless(b != 0, z3::srem(a, b));
    case Opcode::Shl:
      return shift(z3::shl(a, b));
    case Opcode::LShr:
      return shift(z3::lshr(a, b));
    case Opcode::AShr:
      return shift(z3::ashr(a, b));
    case Opcode::And:
      return a & b;
    case Opcode::Or:
      return a | b;
    case Opcode::Xor:
      return a ^ b;
    case Opcode::Equal:
      return bit(a == b);
    case Opcode::ULess:
      return bit(z3::ult(a, b));
    case Opcode::SLess:
      return bit(a < b);
    case Opcode::ZExt:
      return z3::zext(a, width - a.get_sort().bv_size());
    case Opcode::SExt:
      return z3::sext(a, width - a.get_sort().bv_size());
    case Opcode::Extract: {
      const auto lowest = static_cast<unsigned>(std::get<ir::Bits>(operation.detail).value);
      return a.extract(lowest + width - 1, lowest);
    }
    case Opcode::Concat:
      return z3::concat(b, a);
    case Opcode::Select:
      return z3::ite(a == 1, operands[1], b);
    default:
      throw std::logic_error("a launch is described by an operation that is not on integers");
    }
  }

  z3::solver &solver;
  z3::context &z3;
  Valuation known;
  unsigned unspecified = 0;
};

void addConjuncts(const Expression &condition, std::vector<const Expression *> &conjuncts) {
  if (condition.opcode != Opcode::And)
    return conjuncts.push_back(&condition);
  for (const Expression &operand : condition.operands)
    addConjuncts(operand, conjuncts);
}

} // namespace

void ConditionSolver::suggest(uint64_t value) {
  std::erase(suggestions, value);
  suggestions.insert(suggestions.begin(), value);
  suggestions.resize(std::min(suggestions.size(), MostSuggestions));
}

Satisfiable ConditionSolver::check(llvm::ArrayRef<Expression> conditions, Valuation known,
                                   Effort effort) {
  std::vector<const Expression *> conjuncts;
  for (const Expression &condition : conditions)
    addConjuncts(condition, conjuncts);
  const Found found =
      search(conjuncts, known, suggestions, effort == Effort::Search ? Tries : Guesses);
  for (const uint64_t value : found.values)
    suggest(value);
  return found.answer == Satisfiable::Undecided && effort == Effort::Solve && questionsLeft > 0
             ? solve(conjuncts, known)
             : found.answer;
}

Satisfiable ConditionSolver::solve(llvm::ArrayRef<const Expression *> conditions, Valuation known) {
  if (!context)
    context.emplace();
  z3::solver solver(*context, "QF_BV");
  solver.set("rlimit", SolverLimit);
  BitVectors bitVectors(solver, known);
  for (const Expression *condition : conditions)
    bitVectors.require(*condition);
  const z3::check_result answer = solver.check();
  // One that reaches the limit takes many times as long as the rest.
  questionsLeft -= answer == z3::unknown ? 10 : 1;
  if (answer != z3::sat)
    return answer == z3::unsat ? Satisfiable::No : Satisfiable::Undecided;
  const z3::model model = solver.get_model();
  for (unsigned index = 0; index < model.num_consts(); ++index)
    suggest(model.get_const_interp(model.get_const_decl(index)).get_numeral_uint64());
  return Satisfiable::Yes;
}

} // namespace gpuproof::host_campaign
