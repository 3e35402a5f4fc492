#include "test/host/judge/Search.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <ranges>
#include <set>

namespace gpuproof::host_campaign {
namespace {

using ir::Opcode;
using query::Expression;

/// The largest number on a generated command line.
constexpr uint64_t LargestSmallNumber = 3000;

/// Backtracking with conflict-directed backjumping.
class Search {
public:
  Search(Valuation known, llvm::ArrayRef<uint64_t> suggestions, size_t tries)
      : known(known), suggestions(suggestions), triesLeft(tries) {}

  Found run(llvm::ArrayRef<const Expression *> conditions) {
    std::vector<Constraint> open;
    bool isUnspecified = false;
    for (const Expression *condition : conditions) {
      Constraint constraint{condition};
      addUnknowns(*condition, constraint.unknowns);
      if (!constraint.unknowns.empty()) {
        open.push_back(std::move(constraint));
        continue;
      }
      const std::optional<uint64_t> value = evaluate(*condition);
      if (value == 0)
        return {Satisfiable::No};
      isUnspecified |= !value;
    }
    plan(std::move(open));
    if (isUnspecified || assign(0))
      return {Satisfiable::Undecided};
    const auto found = std::views::values(values);
    return {Satisfiable::Yes, {found.begin(), found.end()}};
  }

private:
  using Unknowns = std::set<ir::ParameterId>;

  struct Constraint {
    const Expression *condition;
    Unknowns unknowns = {};
  };
  /// An unknown, with the conditions that can be evaluated once it has a value.
  struct Level {
    ir::ParameterId unknown;
    std::vector<Constraint> constraints = {};
  };

  void addUnknowns(const Expression &expression, Unknowns &unknowns) const {
    if (const std::optional<query::Input> input = expression.asInput(); input && !known(*input))
      unknowns.insert(std::get<ir::ParameterId>(*input));
    for (const Expression &operand : expression.operands)
      addUnknowns(operand, unknowns);
  }

  /// Orders the unknowns so that equations can be checked as early as possible.
  void plan(std::vector<Constraint> open) {
    const auto isFree = [&](ir::ParameterId unknown) { return !values.contains(unknown); };
    const auto costOf = [&](const Constraint &each) {
      return std::pair(each.condition->opcode != Opcode::Equal,
                       llvm::count_if(each.unknowns, isFree));
    };
    while (!open.empty()) {
      const Constraint &next = *std::ranges::min_element(open, {}, costOf);
      Level &level = levels.emplace_back(*llvm::find_if(next.unknowns, isFree));
      values[level.unknown] = 0;
      const auto isReady = [&](const Constraint &each) {
        return llvm::none_of(each.unknowns, isFree);
      };
      llvm::copy_if(open, std::back_inserter(level.constraints), isReady);
      llvm::erase_if(open, isReady);
    }
  }

  std::optional<uint64_t> evaluate(const Expression &expression) const {
    return query::evaluate(expression, [&](const query::Input &input) {
      const std::optional<uint64_t> bits = known(input);
      return bits ? *bits : values.at(std::get<ir::ParameterId>(input));
    });
  }

  /// Adds values of the unknown for which the expression may well be `wanted`.
  void invert(const Expression &expression, uint64_t wanted, ir::ParameterId unknown,
              std::vector<uint64_t> &guesses) const {
    if (expression.asInput() == query::Input(unknown))
      guesses.push_back(wanted);
    for (const auto [side, operand] : llvm::enumerate(expression.operands)) {
      if (!mentions(operand, unknown))
        continue;
      const uint64_t other =
          expression.operands.size() == 2 ? evaluate(expression.operands[1 - side]).value_or(0) : 0;
      invert(operand, operandFor(expression.opcode, side, wanted, other), unknown, guesses);
    }
  }

  static uint64_t operandFor(Opcode opcode, size_t side, uint64_t result, uint64_t other) {
    switch (opcode) {
    case Opcode::Equal:
      return other;
    case Opcode::SLess:
    case Opcode::ULess:
      return result == 0 ? other : side == 0 ? other - 1 : other + 1;
    case Opcode::Add:
      return result - other;
    case Opcode::Sub:
      return side == 0 ? result + other : other - result;
    case Opcode::Mul:
      return result / std::max<uint64_t>(other, 1);
    case Opcode::SDiv:
    case Opcode::UDiv:
      return side == 0 ? result * other : other / std::max<uint64_t>(result, 1);
    case Opcode::Shl:
      return result >> other % 64;
    case Opcode::AShr:
    case Opcode::LShr:
      return result << other % 64;
    case Opcode::Xor:
      return result ^ other;
    default:
      return result;
    }
  }

  /// Returns nothing on success, and otherwise the unknowns whose values may be to blame.
  std::optional<Unknowns> assign(size_t depth) {
    if (depth == levels.size())
      return std::nullopt;
    const Level &level = levels[depth];
    std::vector<uint64_t> guesses;
    for (const Constraint &each : level.constraints)
      if (each.condition->opcode == Opcode::Equal)
        invert(*each.condition, 1, level.unknown, guesses);
    // A later unknown is more often stuck because of an earlier one than for want of a number.
    const uint64_t smallNumbers = depth == 0 || guesses.empty() ? LargestSmallNumber : 64;
    llvm::append_range(guesses, suggestions);
    for (const Constraint &each : level.constraints)
      if (each.condition->opcode != Opcode::Equal)
        invert(*each.condition, 1, level.unknown, guesses);

    Unknowns blamed;
    for (size_t index = 0; index <= guesses.size() + smallNumbers && triesLeft > 0; ++index) {
      --triesLeft;
      values[level.unknown] = index < guesses.size() ? guesses[index] : index - guesses.size();
      const auto broken = llvm::find_if(level.constraints, [&](const Constraint &each) {
        return evaluate(*each.condition) != 1;
      });
      std::optional<Unknowns> conflict =
          broken != level.constraints.end() ? broken->unknowns : assign(depth + 1);
      if (!conflict || !conflict->contains(level.unknown))
        return conflict;
      blamed.merge(*conflict);
    }
    return blamed;
  }

  Valuation known;
  llvm::ArrayRef<uint64_t> suggestions;
  size_t triesLeft;
  std::vector<Level> levels;
  std::map<ir::ParameterId, uint64_t> values;
};

} // namespace

bool mentions(const Expression &expression, ir::ParameterId parameter) {
  return expression.asInput() == query::Input(parameter) ||
         llvm::any_of(expression.operands,
                      [&](const Expression &operand) { return mentions(operand, parameter); });
}

Found search(llvm::ArrayRef<const Expression *> conditions, Valuation known,
             llvm::ArrayRef<uint64_t> suggestions, size_t tries) {
  return Search(known, suggestions, tries).run(conditions);
}

} // namespace gpuproof::host_campaign
