#include "verify/needs/Spelling.h"

#include "smt/solver/Model.h"
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using query::Expression;
using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;

constexpr Integer OrdinarySize = 1000;

class Speller {
public:
  Speller(const ir::Kernel &kernel, const llvm::MapVector<Term, query::Input> &inputs)
      : kernel(kernel), inputs(inputs) {
    for (const Term input : llvm::make_first_range(inputs))
      if (input.isVariable())
        ordinary.assign(input, OrdinarySize);
  }

  Expression operator()(Term term) const {
    if (const auto *found = inputs.find(term); found != inputs.end())
      return ofInput(found->second);
    switch (term->kind) {
    case Kind::Constant:
      return number(term->value);
    case Kind::Sum:
    case Kind::Product:
      return ofPolynomial(term);
    case Kind::Div:
      return isNegativeQuotient(term) ? exact(Opcode::Sub, number(0), negated(term))
                                      : exact(Opcode::SDiv, (*this)(term[0]), (*this)(term[1]));
    case Kind::Mod:
      // A conversion to an unsigned type. C's remainder of a negative number would be negative.
      if (term[1].constant() == smt::twoTo(32))
        return binary(Opcode::And, (*this)(term[0]), number(UINT32_MAX));
      return exact(Opcode::SRem, (*this)(term[0]), (*this)(term[1]));
    case Kind::BitAnd:
      return binary(Opcode::And, (*this)(term[0]), (*this)(term[1]));
    case Kind::Pow2:
      return binary(Opcode::Shl, number(1), (*this)(term[0]));
    case Kind::Ite:
      return ofChoice(term);
    case Kind::Truth:
      return query::constant(1, term.isTrue() ? 1 : 0);
    case Kind::AtLeast:
    case Kind::AtMost:
    case Kind::Equal:
    case Kind::NotEqual:
      return ofLiteral(term);
    case Kind::And:
    case Kind::Or: {
      Expression all = (*this)(term[0]);
      for (const Term each : term->operands.drop_front())
        all = binary(term.is(Kind::And) ? Opcode::And : Opcode::Or, all, (*this)(each));
      return all;
    }
    case Kind::Apply:
      break;
    }
    llvm_unreachable("the term is made of inputs");
  }

private:
  static Expression number(Integer value) {
    return query::constant(64, static_cast<uint64_t>(value));
  }
  static Expression exact(Opcode opcode, Expression a, Expression b) {
    return binary(opcode, std::move(a), std::move(b), ir::NoWrap::Signed);
  }

  /// A term's quotient is rounded down and C's towards 0, so that a dividend should be positive.
  bool isNegativeQuotient(Term term) const {
    return term.is(Kind::Div) && ordinary.evaluate(term[0]) < 0;
  }
  Expression negated(Term quotient) const {
    return exact(Opcode::SDiv, (*this)(quotient[1] - 1 - quotient[0]), (*this)(quotient[1]));
  }

  Expression ofInput(const query::Input &input) const {
    if (const auto *size = std::get_if<ir::LaunchQuery>(&input))
      return {Opcode::Launch, 64, {}, *size};
    const auto id = std::get<ir::ParameterId>(input);
    const ir::Parameter &parameter = kernel.parameters[id];
    Expression argument{Opcode::Parameter, parameter.width, {}, id};
    if (parameter.width == 64)
      return argument;
    const bool isSigned = parameter.kind == ir::SourceType::Kind::Signed;
    return {isSigned ? Opcode::SExt : Opcode::ZExt, 64, {std::move(argument)}};
  }

  /// The atom that the most monomials share, if two do. Of several, the youngest is likelier to be
  /// a stride.
  static Term commonFactorOf(const Polynomial &sum) {
    Term best;
    ptrdiff_t most = 2;
    for (const smt::Monomial &monomial : sum.monomials)
      for (const Term factor : factorsOf(monomial.term))
        if (const ptrdiff_t count =
                llvm::count_if(sum.monomials,
                               [&](const smt::Monomial &other) {
                                 return llvm::is_contained(factorsOf(other.term), factor);
                               });
            count > most || (count == most && (!best || best < factor)))
          std::tie(best, most) = std::pair(factor, count);
    return best;
  }

  bool areOfOneAxis(Term grid, Term block) const {
    using enum ir::LaunchValue;
    return llvm::any_of(std::array<uint8_t, 3>{0, 1, 2}, [&](uint8_t axis) {
      return inputs.contains(grid) && inputs.contains(block) &&
             inputs.lookup(grid) == query::Input(ir::LaunchQuery{GridSize, axis}) &&
             inputs.lookup(block) == query::Input(ir::LaunchQuery{BlockSize, axis});
    });
  }

  /// Launch sizes go first, the grid's before the block's.
  Expression ofMonomial(Term monomial, Integer coefficient) const {
    smt::Terms factors = factorsOf(monomial);
    llvm::stable_sort(factors, [&](Term a, Term b) { return inputs.find(a) < inputs.find(b); });
    std::vector<Expression> parts;
    for (const auto [index, factor] : llvm::enumerate(factors))
      if (index > 0 && areOfOneAxis(factors[index - 1], factor) &&
          kernel.target.language == ir::Language::OpenCL)
        parts.back() = exact(Opcode::Mul, parts.back(), (*this)(factor));
      else
        parts.push_back((*this)(factor));
    Expression product = parts.front();
    for (const Expression &part : llvm::drop_begin(parts))
      product = exact(Opcode::Mul, product, part);
    return coefficient == 1 ? product : exact(Opcode::Mul, product, number(coefficient));
  }

  /// Such as `(height - 1) * pitch + width`.
  Expression ofPolynomial(Term term) const {
    std::vector<Expression> added;
    std::vector<Expression> subtracted;
    while (const Term factor = commonFactorOf(Polynomial(term))) {
      const auto [multiplier, rest] = divideByForm(term, factor);
      const auto [primitive, scale] = withoutCommonFactor(multiplier);
      const bool isNegative =
          llvm::all_of(Polynomial(primitive).monomials,
                       [](const smt::Monomial &m) { return m.coefficient < 0; });
      Expression product =
          exact(Opcode::Mul, (*this)(isNegative ? -primitive : primitive), (*this)(factor));
      (isNegative ? subtracted : added)
          .push_back(scale == 1 ? product : exact(Opcode::Mul, product, number(scale)));
      term = rest;
    }
    Polynomial sum(term);
    llvm::stable_sort(sum.monomials, [](const smt::Monomial &a, const smt::Monomial &b) {
      return factorsOf(a.term).size() > factorsOf(b.term).size();
    });
    for (const auto &[monomial, coefficient] : sum.monomials)
      if (isNegativeQuotient(monomial) && coefficient == -1)
        added.push_back(negated(monomial));
      else
        (coefficient > 0 ? added : subtracted)
            .push_back(ofMonomial(monomial, smt::magnitude(coefficient)));
    if (sum.constant != 0 || added.empty())
      (sum.constant >= 0 || added.empty() ? added : subtracted)
          .push_back(number(added.empty() ? sum.constant : smt::magnitude(sum.constant)));

    Expression whole = added.front();
    for (const Expression &each : llvm::drop_begin(added))
      whole = exact(Opcode::Add, whole, each);
    for (const Expression &each : subtracted)
      whole = exact(Opcode::Sub, whole, each);
    return whole;
  }

  Expression ofChoice(Term choice) const {
    const Expression ifTrue = (*this)(choice[1]);
    const Expression ifFalse = (*this)(choice[2]);
    const Term lead = choice[1] - choice[2];
    Expression test = (*this)(choice[0]);
    // In this form it is printed as a minimum or a maximum.
    if (choice[0] == atMost(lead, 0) || choice[0] == atMost(lead, -1))
      test = binary(Opcode::SLess, ifTrue, ifFalse);
    else if (choice[0] == atLeast(lead, 0) || choice[0] == atLeast(lead, 1))
      test = binary(Opcode::SLess, ifFalse, ifTrue);
    return {Opcode::Select, 64, {test, ifTrue, ifFalse}};
  }

  /// With no negative coefficient on either side.
  Expression ofLiteral(Term literal) const {
    Polynomial right(literal->value);
    for (const auto &[monomial, coefficient] : Polynomial(literal[0]).monomials)
      if (coefficient < 0)
        right.add(monomial, -coefficient);
    const Term bound = right.build(literal.pool());
    const Expression a = (*this)(literal[0] - literal->value + bound);
    const Expression b = (*this)(bound);
    if (literal.is(Kind::AtLeast) || literal.is(Kind::AtMost))
      return negation(literal.is(Kind::AtLeast) ? binary(Opcode::SLess, a, b)
                                                : binary(Opcode::SLess, b, a));
    const Expression equation = binary(Opcode::Equal, a, b);
    return literal.is(Kind::Equal) ? equation : negation(equation);
  }

  const ir::Kernel &kernel;
  const llvm::MapVector<Term, query::Input> &inputs;
  smt::Model ordinary;
};

} // namespace

Expression toExpression(const ir::Kernel &kernel, const llvm::MapVector<Term, query::Input> &inputs,
                        Term term) {
  return Speller(kernel, inputs)(term);
}

} // namespace gpuproof::verify
