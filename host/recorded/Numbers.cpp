#include "host/recorded/Numbers.h"

#include "recording/Quantities.h"

namespace gpuproof::host {
namespace {

using query::Expression;
using recording::Quantity;

Expression numberOf(int64_t value) { return query::constant(64, static_cast<uint64_t>(value)); }

Expression isAtMost(Expression a, Expression b) {
  return negation(binary(ir::Opcode::SLess, std::move(b), std::move(a)));
}

void addBounds(const Expression &value, int64_t min, int64_t max, std::vector<Expression> &facts) {
  if (min == max)
    return facts.push_back(binary(ir::Opcode::Equal, value, numberOf(min)));
  facts.push_back(isAtMost(numberOf(min), value));
  facts.push_back(isAtMost(value, numberOf(max)));
}

/// Sums and differences of such numbers, and their products with each other, fit 64 bits.
bool isModest(int64_t number) { return llvm::isInt<31>(number); }

} // namespace

bool RecordedNumbers::varies(const Quantity &quantity) const {
  return folded != nullptr &&
         std::ranges::count(folded->ranges, quantity, &recording::Range::quantity) > 0;
}

bool RecordedNumbers::variesWithin(const ir::ArgumentPlace &place, uint64_t bytes) const {
  const size_t word = wordSizeOf(std::get<recording::Value>(launch.arguments[place.index]));
  for (uint64_t byte = llvm::alignDown(place.offset, word); byte < place.offset + bytes;
       byte += word)
    if (varies({Quantity::Kind::Value, place.index, static_cast<uint32_t>(byte)}))
      return true;
  return false;
}

void RecordedNumbers::bind(const Quantity &quantity, const Expression &input) {
  inputs.try_emplace(quantity, input);
}

Expression RecordedNumbers::expressionOf(const Quantity &quantity, const std::string &name) {
  if (!varies(quantity))
    return numberOf(get(launch, quantity));
  const auto next = static_cast<ir::ParameterId>(kernel.parameters.size() + hostValues.size());
  const auto [entry, isNew] =
      inputs.try_emplace(quantity, Expression{ir::Opcode::Parameter, 64, {}, next});
  if (isNew)
    hostValues.push_back(
        {.name = name, .width = 64, .kind = ir::SourceType::Kind::Signed, .isOfHost = true});
  return entry->second;
}

std::vector<Expression> RecordedNumbers::facts() const {
  std::vector<Expression> all;
  if (folded == nullptr)
    return all;
  std::map<Quantity, Expression> modest;
  for (const auto &[quantity, min, max, stride] : folded->ranges) {
    const auto input = inputs.find(quantity);
    if (input == inputs.end())
      continue;
    addBounds(input->second, min, max, all);
    if (!isModest(min) || !isModest(max))
      continue;
    modest.insert(*input);
    if (const auto step = static_cast<int64_t>(stride); step > 1 && min >= 0)
      all.push_back(binary(ir::Opcode::Equal,
                           binary(ir::Opcode::SRem, input->second, numberOf(step)),
                           numberOf(min % step)));
  }
  for (const auto &[left, factor, right, min, max] : folded->relations)
    if (modest.contains(left) && modest.contains(right) && isModest(factor)) {
      const Expression &multiplied = modest.at(right);
      addBounds(binary(ir::Opcode::Sub, modest.at(left),
                       factor == 1 ? multiplied
                                   : binary(ir::Opcode::Mul, multiplied, numberOf(factor),
                                            ir::NoWrap::Signed),
                       ir::NoWrap::Signed),
                min, max, all);
    }
  return all;
}

Expression sumOf(const Expression &a, const Expression &b) {
  const std::optional<uint64_t> first = a.asConstant();
  const std::optional<uint64_t> second = b.asConstant();
  if (first && second)
    return query::constant(64, *first + *second);
  return first == 0U ? b : binary(ir::Opcode::Add, a, b, ir::NoWrap::Signed);
}

Expression largerOf(const Expression &a, const Expression &b) {
  const std::optional<uint64_t> first = a.asConstant();
  const std::optional<uint64_t> second = b.asConstant();
  if (first && second)
    return query::constant(64, std::max(*first, *second));
  return {ir::Opcode::Select, 64, {binary(ir::Opcode::SLess, a, b), b, a}};
}

} // namespace gpuproof::host
