#include "verify/conditions/Condition.h"

#include "analysis/PlainIndices.h"
#include "smt/term/Interval.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using llvm::formatv;
using Relation = Condition::Relation;

constexpr uint64_t OverflowProbeSteps = 20'000;

/// Computes in 64 bits, at the start of the entry block.
class Prologue {
public:
  explicit Prologue(ir::Kernel &kernel) : kernel(kernel) {}

  void require(const Condition &condition) {
    ir::ValueId subject = valueOf(condition.subject);
    ir::ValueId bound = constant(0);
    for (const Addend &addend : condition.bound) {
      ir::ValueId product = constant(addend.coefficient);
      for (const Quantity &factor : addend.factors)
        product = emit(Opcode::Mul, 64, {product, valueOf(factor)}, ir::NoWrap::Signed);
      bound = emit(Opcode::Add, 64, {bound, product}, ir::NoWrap::Signed);
    }
    emit(Opcode::Require, 0, {test(condition, subject, bound)}, ir::Text{});
  }

  std::vector<ir::ValueId> instructions;

private:
  ir::ValueId test(const Condition &condition, ir::ValueId subject, ir::ValueId bound) {
    const auto *parameter = std::get_if<ir::ParameterId>(&condition.subject);
    bool isWideUnsigned = parameter != nullptr && kernel.parameters[*parameter].width == 64 &&
                          kernel.parameters[*parameter].kind != ir::SourceType::Kind::Signed;
    auto notLess = [&](ir::ValueId a, ir::ValueId b) {
      ir::ValueId isLess = emit(isWideUnsigned ? Opcode::ULess : Opcode::SLess, 1, {a, b});
      return emit(Opcode::Xor, 1, {isLess, emit(Opcode::Constant, 1, {}, ir::Bits{1})});
    };
    switch (condition.relation) {
    case Relation::AtLeast:
      return notLess(subject, bound);
    case Relation::AtMost:
      return notLess(bound, subject);
    case Relation::Equal:
      return emit(Opcode::Equal, 1, {subject, bound});
    case Relation::MultipleOf:
      return emit(Opcode::Equal, 1, {emit(Opcode::URem, 64, {subject, bound}), constant(0)});
    case Relation::PowerOfTwo: {
      ir::ValueId below = emit(Opcode::Sub, 64, {subject, constant(1)});
      return emit(Opcode::Equal, 1, {emit(Opcode::And, 64, {subject, below}), constant(0)});
    }
    case Relation::DoesNotWrap:
      break;
    }
    llvm_unreachable("only a comparison is a precondition");
  }

  ir::ValueId emit(Opcode opcode, unsigned width, llvm::SmallVector<ir::ValueId, 3> operands,
                   ir::Detail detail = {}) {
    return instructions.emplace_back(kernel.values.add(
        {opcode, width, std::move(operands), std::move(detail), kernel.location}));
  }
  ir::ValueId constant(int64_t value) {
    return emit(Opcode::Constant, 64, {}, ir::Bits{static_cast<uint64_t>(value)});
  }
  ir::ValueId valueOf(const Quantity &quantity) {
    if (const auto *query = std::get_if<ir::LaunchQuery>(&quantity))
      return emit(Opcode::Launch, 64, {}, *query);
    if (const auto *number = std::get_if<int64_t>(&quantity))
      return constant(*number);
    auto id = std::get<ir::ParameterId>(quantity);
    const ir::Parameter &parameter = kernel.parameters[id];
    ir::ValueId value = emit(Opcode::Parameter, parameter.width, {}, id);
    bool isSigned = parameter.kind == ir::SourceType::Kind::Signed;
    return parameter.width == 64 ? value
                                 : emit(isSigned ? Opcode::SExt : Opcode::ZExt, 64, {value});
  }

  ir::Kernel &kernel;
};

std::string spell(const ir::Kernel &kernel, const Quantity &quantity) {
  if (const auto *number = std::get_if<int64_t>(&quantity))
    return std::to_string(*number);
  if (const auto *object = std::get_if<ir::ObjectId>(&quantity))
    return kernel.objects[*object].name;
  const auto *query = std::get_if<ir::LaunchQuery>(&quantity);
  if (query == nullptr)
    return kernel.parameters[std::get<ir::ParameterId>(quantity)].name;
  if (query->value == ir::LaunchValue::SubGroupSize)
    return "get_max_sub_group_size()";
  bool isBlock = query->value == ir::LaunchValue::BlockSize;
  if (kernel.language == ir::Language::Cuda)
    return formatv("{0}.{1}", isBlock ? "blockDim" : "gridDim", "xyz"[query->axis]);
  return formatv("{0}({1})", isBlock ? "get_local_size" : "get_num_groups", unsigned{query->axis});
}

bool isSigned(const ir::Kernel &kernel, const Quantity &quantity) {
  const auto *id = std::get_if<ir::ParameterId>(&quantity);
  return id != nullptr && kernel.parameters[*id].kind == ir::SourceType::Kind::Signed;
}

/// Factors are widened where C would otherwise wrap them, or read the subject as unsigned.
std::string spellBound(const ir::Kernel &kernel, const Condition &condition) {
  llvm::ArrayRef<Addend> sum = condition.bound;
  bool isPlain = sum.size() == 1 && sum[0].coefficient == 1 && sum[0].factors.size() == 1 &&
                 !isSigned(kernel, condition.subject);
  const bool isLimit = std::holds_alternative<int64_t>(condition.subject);
  std::string cast = isPlain                                 ? ""
                     : kernel.language == ir::Language::Cuda ? "(long long)"
                                                             : "(long)";
  std::string text;
  for (const Addend &addend : sum) {
    std::vector<std::string> factors;
    if (std::abs(addend.coefficient) != 1 || addend.factors.empty())
      factors.push_back(std::to_string(std::abs(addend.coefficient)));
    for (const Quantity &factor : addend.factors)
      factors.push_back(
          (isSigned(kernel, factor) && !(isLimit && &factor == &addend.factors.front()) ? ""
                                                                                        : cast) +
          spell(kernel, factor));
    if (addend.coefficient < 0)
      text += text.empty() ? "-" : " - ";
    else if (!text.empty())
      text += " + ";
    text += llvm::join(factors, " * ");
  }
  return text;
}

std::string spell(const ir::Kernel &kernel, const Condition &condition) {
  if (std::holds_alternative<int64_t>(condition.subject))
    return spellBound(kernel, condition) + " <= " + spell(kernel, condition.subject);
  constexpr std::array Forms = {"{0} >= {1}", "{0} <= {1}", "{0} == {1}", "{0} % {1} == 0",
                                "({0} & ({0} - 1)) == 0{1}"};
  return formatv(Forms[static_cast<size_t>(condition.relation)], spell(kernel, condition.subject),
                 spellBound(kernel, condition));
}

bool isMet(const ir::Kernel &kernel, const Condition &condition,
           const interpreter::Scenario &scenario) {
  auto valueOf = [&](const Quantity &quantity) -> smt::Integer {
    if (const auto *query = std::get_if<ir::LaunchQuery>(&quantity))
      return query->value == ir::LaunchValue::SubGroupSize ? scenario.subGroupSize
             : query->value == ir::LaunchValue::BlockSize  ? scenario.blockSize[query->axis]
                                                           : scenario.gridSize[query->axis];
    if (const auto *number = std::get_if<int64_t>(&quantity))
      return *number;
    auto id = std::get<ir::ParameterId>(quantity);
    if (isSigned(kernel, id))
      return llvm::SignExtend64(scenario.arguments[id], kernel.parameters[id].width);
    return scenario.arguments[id];
  };
  smt::Integer subject = valueOf(condition.subject);
  smt::Integer bound = 0;
  for (const Addend &addend : condition.bound) {
    smt::Integer product = addend.coefficient;
    for (const Quantity &factor : addend.factors)
      product = smt::checkedMultiply(product, valueOf(factor));
    bound += product;
  }
  switch (condition.relation) {
  case Relation::AtLeast:
    return subject >= bound;
  case Relation::AtMost:
    return subject <= bound;
  case Relation::Equal:
    return subject == bound;
  case Relation::MultipleOf:
    return subject % bound == 0;
  case Relation::PowerOfTwo:
    return smt::isPowerOfTwo(subject);
  case Relation::DoesNotWrap:
    break;
  }
  llvm_unreachable("only a comparison is a precondition");
}

bool isOnWrapping(const Condition &condition) {
  return condition.relation == Relation::DoesNotWrap;
}

} // namespace

ir::Kernel withConditions(ir::Kernel kernel, llvm::ArrayRef<Condition> conditions) {
  Prologue prologue(kernel);
  for (const Condition &condition : conditions)
    if (isOnWrapping(condition))
      kernel.objects[std::get<ir::ObjectId>(condition.subject)].noWrap = true;
    else
      prologue.require(condition);
  std::vector<ir::ValueId> &entry = kernel.blocks[ir::BlockId{0}].instructions;
  entry.insert(entry.begin(), prologue.instructions.begin(), prologue.instructions.end());
  if (llvm::any_of(conditions, isOnWrapping))
    analysis::applyStatedNoWrap(kernel);
  return kernel;
}

Conditions operator+(Conditions a, const Conditions &b) {
  llvm::append_range(a, b);
  return a;
}

bool areMet(const ir::Kernel &kernel, llvm::ArrayRef<Condition> conditions,
            const interpreter::Scenario &scenario) {
  return llvm::all_of(conditions,
                      [&](const Condition &condition) {
                        return isOnWrapping(condition) || isMet(kernel, condition, scenario);
                      }) &&
         (llvm::none_of(conditions, isOnWrapping) ||
          interpreter::findOverflows(withConditions(kernel, conditions), scenario,
                                     OverflowProbeSteps)
              .empty());
}

std::vector<std::string> toDirectives(const ir::Kernel &kernel,
                                      llvm::ArrayRef<Condition> conditions, bool fixesBlock) {
  std::vector<std::string> directives;
  auto isOnBlock = [](const Condition &condition) {
    const auto *query = std::get_if<ir::LaunchQuery>(&condition.subject);
    return query != nullptr && query->value == ir::LaunchValue::BlockSize &&
           llvm::all_of(condition.bound,
                        [](const Addend &addend) { return addend.factors.empty(); });
  };
  std::vector<std::string> sizes;
  std::string unwrapped;
  for (const Condition &condition : conditions) {
    if (isOnWrapping(condition)) {
      unwrapped += " " + spell(kernel, condition.subject);
      continue;
    }
    if (!fixesBlock || !isOnBlock(condition)) {
      directives.push_back("requires " + spell(kernel, condition));
      continue;
    }
    size_t axis = std::get<ir::LaunchQuery>(condition.subject).axis;
    sizes.resize(std::max(sizes.size(), axis + 1), "1");
    sizes[axis] = spellBound(kernel, condition);
  }
  if (!sizes.empty())
    directives.insert(directives.begin(), "block=" + llvm::join(sizes, ","));
  if (!unwrapped.empty())
    directives.push_back("nowrap" + unwrapped);
  return directives;
}

} // namespace gpuproof::verify
