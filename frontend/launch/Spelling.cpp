// Writes terms as C would.
#include "frontend/launch/Terms.h"

namespace gpuproof::frontend::launch {
namespace {

enum Precedence : uint8_t { Choice, Or, And, Bitwise, Comparison, Shift, Sum, Product, Primary };

struct Operator {
  const char *text;
  Precedence precedence;
};

Operator operatorOf(const Node &node) {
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

class Speller {
public:
  Speller(const Terms &terms, llvm::function_ref<std::string(Term)> nameOfLeaf)
      : terms(terms), nameOfLeaf(nameOfLeaf) {}

  /// Adds parentheses unless it binds at least as tightly as `context`.
  std::string spell(Term term, int context) const {
    const Node &node = terms[term];
    if (node.opcode == Opcode::Constant)
      return node.width == 1   ? (node.payload != 0 ? "true" : "false")
             : node.width < 32 ? std::to_string(node.payload)
                               : std::to_string(llvm::SignExtend64(node.payload, node.width));
    if (node.operands.empty())
      return nameOfLeaf(term);
    if (node.operands.size() == 1)
      return spell(node.operands[0], context);
    if (node.opcode == Opcode::Select)
      return spellChoice(node, context);
    const auto opposite = terms.negated(term);
    if (isComparison(opposite.value_or(term)))
      return spellComparison(terms[opposite.value_or(term)], opposite.has_value(), context);
    if (opposite)
      return "!" + spell(*opposite, Primary);
    const auto [text, precedence] = operatorOf(node);
    const bool isUnclear = precedence == Bitwise || precedence == Shift;
    return enclose(spell(node.operands[0], isUnclear ? Primary : precedence) + " " + text + " " +
                       spell(node.operands[1], isUnclear ? Primary : precedence + 1),
                   precedence < context);
  }

private:
  static std::string enclose(const std::string &text, bool isNeeded) {
    return isNeeded ? "(" + text + ")" : text;
  }

  bool isComparison(Term term) const {
    return llvm::is_contained({Opcode::Equal, Opcode::SLess, Opcode::ULess}, terms[term].opcode);
  }

  std::string spellComparison(const Node &node, bool isNegated, int context) const {
    Term left = node.operands[0];
    Term right = node.operands[1];
    const char *text = isNegated ? " >= " : " < ";
    if (node.opcode == Opcode::Equal) {
      text = isNegated ? " != " : " == ";
    } else if (terms.constantOf(left)) {
      std::swap(left, right);
      text = isNegated ? " <= " : " > ";
    }
    return enclose(spell(left, Shift) + text + spell(right, Shift), Comparison < context);
  }

  std::string spellChoice(const Node &node, int context) const {
    const Term ifTrue = node.operands[1];
    const Term ifFalse = node.operands[2];
    if (const Node &test = terms[node.operands[0]];
        (test.opcode == Opcode::SLess || test.opcode == Opcode::ULess) &&
        llvm::is_contained(test.operands, ifTrue) && llvm::is_contained(test.operands, ifFalse))
      return (test.operands[0] == ifTrue ? "min(" : "max(") + spell(ifTrue, Choice) + ", " +
             spell(ifFalse, Choice) + ")";
    return enclose(spell(node.operands[0], Or) + " ? " + spell(ifTrue, Or) + " : " +
                       spell(ifFalse, Choice),
                   Choice < context);
  }

  const Terms &terms;
  llvm::function_ref<std::string(Term)> nameOfLeaf;
};

} // namespace

std::string spell(const Terms &terms, Term term, llvm::function_ref<std::string(Term)> nameOfLeaf) {
  return Speller(terms, nameOfLeaf).spell(term, Choice);
}

} // namespace gpuproof::frontend::launch
