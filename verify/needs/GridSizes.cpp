#include "verify/needs/GridSizes.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using query::Expression;
using Arguments = llvm::SmallSetVector<ir::ParameterId, 4>;

void addDividends(const Expression &size, Arguments &dividends) {
  if (size.opcode == Opcode::UDiv || size.opcode == Opcode::URem || size.opcode == Opcode::SRem)
    if (const auto *id = std::get_if<ir::ParameterId>(&size.operands.front().detail))
      dividends.insert(*id);
  for (const Expression &operand : size.operands)
    addDividends(operand, dividends);
}

/// Whether a check of the host's lets the argument be negative in so many words.
bool isComparedWithNegative(const Expression &fact, ir::ParameterId argument) {
  const auto isArgument = [&](const Expression &each) {
    return each.asInput() == query::Input(argument);
  };
  const auto isNegative = [](const Expression &each) {
    return llvm::SignExtend64(each.asConstant().value_or(0), each.width) < 0;
  };
  return (llvm::any_of(fact.operands, isArgument) && llvm::any_of(fact.operands, isNegative)) ||
         llvm::any_of(fact.operands, [&](const Expression &each) {
           return isComparedWithNegative(each, argument);
         });
}

} // namespace

std::optional<Need> assumeGridSizesNotNegative(query::Query &query) {
  const ir::Kernel &kernel = *query.kernel;
  std::vector<const Expression *> facts;
  Arguments dividends;
  for (const query::Assumption &assumption : query.assumptions)
    if (const auto *fact = std::get_if<query::Holds>(&assumption.claim);
        fact != nullptr && isFromCaller(assumption.origin)) {
      const Expression &test = *facts.emplace_back(&fact->condition);
      if (test.opcode == Opcode::Equal && test.operands.front().opcode == Opcode::Launch)
        addDividends(test.operands.back(), dividends);
    }
  dividends.remove_if([&](ir::ParameterId id) {
    return indexOf(id) >= kernel.parameters.size() ||
           kernel.parameters[id].kind != ir::SourceType::Kind::Signed ||
           llvm::any_of(facts,
                        [&](const Expression *fact) { return isComparedWithNegative(*fact, id); });
  });
  if (dividends.empty())
    return std::nullopt;

  NonNegative need{{}, /*arePositive=*/false};
  std::vector<query::Assumption> signs;
  for (const ir::ParameterId id : dividends) {
    const ir::Parameter &argument = kernel.parameters[id];
    need.sizes.push_back(argument.name);
    signs.push_back({ir::Origin::Default,
                     query::Holds{query::negation(
                         query::binary(Opcode::SLess, {Opcode::Parameter, argument.width, {}, id},
                                       query::constant(argument.width, 0)))}});
  }
  // They go first, since signs simplify the arithmetic of the host's facts.
  query.assumptions.insert(query.assumptions.begin(), signs.begin(), signs.end());
  std::string directive = "requires " + llvm::join(need.sizes, " >= 0 && ") + " >= 0";
  return Need{std::move(need), std::move(directive)};
}

} // namespace gpuproof::verify
