#include "query/Print.h"

#include "ir/Element.h"

#include "ir/Evaluate.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using llvm::formatv;

enum Precedence : uint8_t { Choice, Or, And, Bitwise, Comparison, Shift, Sum, Product, Primary };

struct Operator {
  const char *text;
  Precedence precedence;
};

Operator operatorOf(const Expression &node) {
  // clang-format off
  switch (node.opcode) {
  case Opcode::Add:   return {"+", Sum};
  case Opcode::Sub:   return {"-", Sum};
  case Opcode::Mul:   return {"*", Product};
  case Opcode::UDiv:
  case Opcode::SDiv:  return {"/", Product};
  case Opcode::URem:
  case Opcode::SRem:  return {"%", Product};
  case Opcode::Shl:   return {"<<", Shift};
  case Opcode::LShr:
  case Opcode::AShr:  return {">>", Shift};
  case Opcode::And:   return node.width == 1 ? Operator{"&&", And} : Operator{"&", Bitwise};
  case Opcode::Or:    return node.width == 1 ? Operator{"||", Or} : Operator{"|", Bitwise};
  case Opcode::Xor:   return {"^", Bitwise};
  case Opcode::Equal: return {"==", Comparison};
  default:            return {"<", Comparison};
  }
  // clang-format on
}

std::string enclose(const std::string &text, bool isNeeded) {
  return isNeeded ? "(" + text + ")" : text;
}

bool isComparison(const Expression &node) {
  return llvm::is_contained({Opcode::Equal, Opcode::SLess, Opcode::ULess}, node.opcode);
}

/// The axis along which the node is the number of threads in the launch, if it is.
std::optional<unsigned> axisOfGlobalSize(const Expression &node) {
  for (uint8_t axis = 0; axis < 3 && node.opcode == Opcode::Mul; ++axis)
    if (const auto isFactor =
            [&](ir::LaunchValue size) {
              return llvm::any_of(node.operands, [&](const Expression &factor) {
                return factor.asInput() == Input(ir::LaunchQuery{size, axis});
              });
            };
        isFactor(ir::LaunchValue::BlockSize) && isFactor(ir::LaunchValue::GridSize))
      return axis;
  return std::nullopt;
}

/// Which inputs are cast to a signed 64-bit type, so that C computes what the IR does.
enum class Widening : uint8_t { None, Unsigned, All };

class Printer {
public:
  Printer(const ir::Kernel &kernel, Casts casts) : kernel(kernel), casts(casts) {}

  std::string operator()(const Expression &expression) const { return print(expression); }

  std::string operator()(const Holds &claim) const { return print(claim.condition); }

  std::string operator()(const OneOf &claim) const {
    return formatv("these go together in {0} ways", claim.conditions.size());
  }

  std::string operator()(const ArgumentValue &claim) const {
    const ir::Parameter &parameter = kernel.parameters[claim.parameter];
    const std::optional<uint64_t> bits = claim.value.asConstant();
    if (bits && parameter.kind == ir::SourceType::Kind::Float)
      return formatv("{0} == {1}", parameter.name,
                     llvm::format("%g", ir::decodeFloat({*bits, parameter.width})));
    const bool isUnsigned = bits && parameter.kind == ir::SourceType::Kind::Unsigned;
    return parameter.name + " == " + (isUnsigned ? std::to_string(*bits) : print(claim.value));
  }

  std::string operator()(const PointsInto &claim) const {
    if (claim.offset.asConstant() == 0U)
      return quoted(claim.object) + " is " + quoted(claim.within);
    return formatv("{0} is {1} bytes into {2}", quoted(claim.object), print(claim.offset),
                   claim.object == claim.within
                       ? "its allocation, from whose start it is indexed here"
                       : quoted(claim.within));
  }

  std::string operator()(const BufferExtent &claim) const {
    return formatv("{0} has {1} {2}{3}", quoted(claim.object), print(claim.count),
                   claim.countsBytes ? "byte" : "element",
                   claim.count.asConstant() == 1U ? "" : "s");
  }

  std::string operator()(const Allocation &claim) const {
    return claim.after ? formatv("{0} has {1} bytes", quoted(claim.object), print(*claim.after))
                       : quoted(claim.object) + " lies in an allocation of unknown size";
  }

  std::string operator()(const ImageSize &claim) const {
    const auto [x, y, z] = claim.pixels;
    return formatv("{0} has {1} x {2}{3} pixels", quoted(claim.object), x, y,
                   z == 1 ? "" : " x " + std::to_string(z));
  }

  std::string operator()(const InitialValue &claim) const {
    return formatv("'{0}' starts as {1}",
                   ir::nameElement(kernel, claim.object, static_cast<int64_t>(claim.offset),
                                   llvm::divideCeil(claim.value.width, 8)),
                   print(claim.value));
  }

  std::string operator()(const InitialContents &claim) const {
    if (llvm::all_equal(claim.bytes))
      return formatv("each byte of {0} starts as {1}", quoted(claim.object),
                     unsigned{claim.bytes.front()});
    return quoted(claim.object) + " starts with the values that the program gives it";
  }

  std::string operator()(const Nullness &claim) const {
    return quoted(claim.object) + (claim.isNull ? " is null" : " is not null");
  }

  std::string operator()(const SamePointer &claim) const {
    return quoted(claim.object) + " is " + quoted(claim.other);
  }

  std::string operator()(const NoOverflow & /*claim*/) const {
    return "signed indices and loop counters do not overflow";
  }

  std::string operator()(const NoWrapIndices &claim) const {
    return "indices into " + quoted(claim.object) + " do not wrap";
  }

  std::string operator()(const ElementsWithin &claim) const {
    return (claim.low ? print(*claim.low, Shift) + " <= " : "") +
           kernel.objects[claim.object].name + " < " + print(claim.high, Shift);
  }

  std::string operator()(const ElementsDiffer &claim) const {
    return "the elements of " + quoted(claim.object) + " differ";
  }

  std::string operator()(const ElementsAscend &claim) const {
    return "the elements of " + quoted(claim.object) + " never decrease";
  }

  std::string operator()(const PureFunction &claim) const { return "'" + claim.name + "' is pure"; }

private:
  std::string quoted(ir::ObjectId object) const { return "'" + kernel.objects[object].name + "'"; }

  std::string nameOf(const Input &input) const {
    if (const auto *parameter = std::get_if<ir::ParameterId>(&input))
      return kernel.parameters[*parameter].name;
    const auto &size = std::get<ir::LaunchQuery>(input);
    if (size.value == ir::LaunchValue::SubGroupSize)
      return "get_max_sub_group_size()";
    const bool isBlock = size.value == ir::LaunchValue::BlockSize;
    assert((isBlock || size.value == ir::LaunchValue::GridSize) && "only sizes are inputs");
    if (isCuda())
      return formatv("{0}.{1}", isBlock ? "blockDim" : "gridDim", "xyz"[size.axis]);
    return formatv("{0}({1})", isBlock ? "get_local_size" : "get_num_groups", unsigned{size.axis});
  }

  /// Empty unless the source has a name for the node.
  std::optional<std::string> nameOf(const Expression &node) const {
    if (const std::optional<Input> input = node.asInput())
      return nameOf(*input);
    if (const std::optional<unsigned> axis = axisOfGlobalSize(node); axis && !isCuda())
      return formatv("get_global_size({0})", *axis);
    return std::nullopt;
  }

  bool isCuda() const { return kernel.target.language == ir::Language::Cuda; }

  /// Whether C reads the node, without its conversions, as a signed argument.
  bool isSignedInput(const Expression &node) const {
    if (node.operands.size() == 1)
      return isSignedInput(node.operands[0]);
    const auto *parameter = std::get_if<ir::ParameterId>(&node.detail);
    return parameter != nullptr &&
           kernel.parameters[*parameter].kind == ir::SourceType::Kind::Signed;
  }

  /// Adds parentheses unless the node binds at least as tightly as `context`.
  std::string print(const Expression &node, int context = Choice,
                    Widening widening = Widening::None) const {
    if (const std::optional<uint64_t> bits = node.asConstant())
      return node.width == 1   ? (*bits != 0 ? "true" : "false")
             : node.width < 32 ? std::to_string(*bits)
                               : std::to_string(llvm::SignExtend64(*bits, node.width));
    if (std::optional<std::string> name = nameOf(node)) {
      if (casts == Casts::None || widening == Widening::None ||
          (widening == Widening::Unsigned && isSignedInput(node)))
        return *name;
      return (isCuda() ? "(long long)" : "(long)") + *name;
    }
    if (node.operands.size() == 1)
      return print(node.operands[0], context, widening);
    if (node.opcode == Opcode::Select)
      return printChoice(node, context);
    const bool isNegation =
        node.opcode == Opcode::Xor && node.width == 1 && node.operands[1].asConstant() == 1U;
    if (const Expression &test = isNegation ? node.operands[0] : node; isComparison(test))
      return enclose(printComparison(test, isNegation), Comparison < context);
    return isNegation ? "!" + print(node.operands[0], Primary)
                      : printArithmetic(node, context, widening);
  }

  /// Arithmetic that does not wrap is signed. C widens a product by way of its first input.
  std::string printArithmetic(const Expression &node, int context, Widening widening) const {
    const Widening least =
        std::holds_alternative<ir::NoWrap>(node.detail) ? Widening::Unsigned : Widening::None;
    const Widening first = casts == Casts::OfProducts && node.opcode == Opcode::Mul
                               ? Widening::All
                               : std::max(least, widening);
    // CUDA's sizes are 32 bits wide, so one that multiplies another follows it to the wider type.
    const bool isWidened = isCuda() && first != Widening::None && axisOfGlobalSize(node);
    const Widening second = isWidened                       ? Widening::None
                            : node.operands[0].asConstant() ? first
                                                            : least;
    const auto [text, precedence] = operatorOf(node);
    const bool isUnclear = precedence == Bitwise || precedence == Shift;
    return enclose(print(node.operands[0], isUnclear ? Primary : precedence, first) + " " + text +
                       " " + print(node.operands[1], isUnclear ? Primary : precedence + 1, second),
                   precedence < context);
  }

  std::string printComparison(const Expression &node, bool isNegated) const {
    const bool isEquation = node.opcode == Opcode::Equal;
    const bool isSwapped = !isEquation && node.operands[0].asConstant();
    const Expression &left = node.operands[isSwapped ? 1 : 0];
    const Expression &right = node.operands[isSwapped ? 0 : 1];
    const char *text = isEquation  ? (isNegated ? " != " : " == ")
                       : isSwapped ? (isNegated ? " <= " : " > ")
                                   : (isNegated ? " >= " : " < ");
    // A bound on a product is there to rule its overflow out, so it must not overflow itself. And a
    // signed argument that is compared with an unsigned input would be converted.
    const bool boundsProduct = left.opcode == Opcode::Mul && !nameOf(left) && right.asConstant();
    if (casts == Casts::OfProducts)
      return print(left, Shift, Widening::All) + text +
             print(right, Shift, left.asConstant() ? Widening::All : Widening::Unsigned);
    return print(left, Shift, boundsProduct ? Widening::All : Widening::None) + text +
           print(right, Shift, isSignedInput(left) ? Widening::Unsigned : Widening::None);
  }

  std::string printChoice(const Expression &node, int context) const {
    const Expression &test = node.operands[0];
    const Expression &ifTrue = node.operands[1];
    const Expression &ifFalse = node.operands[2];
    // The two arms need one type, or `max` is ambiguous and a negative arm is converted.
    const auto arm = [&](const Expression &value, int within) {
      if (casts == Casts::None || value.width == 1)
        return print(value, within);
      return print(value, within, Widening::All) + (!value.asConstant() ? ""
                                                    : isCuda()          ? "LL"
                                                                        : "L");
    };
    if ((test.opcode == Opcode::SLess || test.opcode == Opcode::ULess) &&
        llvm::is_contained(test.operands, ifTrue) && llvm::is_contained(test.operands, ifFalse))
      return formatv("{0}({1}, {2})", test.operands[0] == ifTrue ? "min" : "max",
                     arm(ifTrue, Choice), arm(ifFalse, Choice));
    return enclose(print(test, Or) + " ? " + arm(ifTrue, Or) + " : " + arm(ifFalse, Choice),
                   Choice < context);
  }

  const ir::Kernel &kernel;
  Casts casts;
};

} // namespace

std::string print(const ir::Kernel &kernel, const Expression &expression, Casts casts) {
  return Printer(kernel, casts)(expression);
}

std::string describe(const ir::Kernel &kernel, const Assumption &assumption) {
  return std::visit(
      Printer(kernel, assumption.origin == Origin::Inferred ? Casts::OfUnsigned : Casts::None),
      assumption.claim);
}

} // namespace gpuproof::query
