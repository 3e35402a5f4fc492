#include "smt/solver/Z3Backend.h"

#include "smt/term/KnownBounds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <z3++.h>

#include <condition_variable>
#include <map>
#include <thread>

namespace gpuproof::smt {
namespace {

/// What the two encodings share: formulas, the memory of what is translated, and models.
class Translator {
public:
  Translator(z3::context &z3, z3::solver &solver) : z3(z3), solver(solver) {}
  virtual ~Translator() = default;

  z3::expr translate(Term term) {
    if (auto found = translated.find(term); found != translated.end())
      return expressions[found->second];
    z3::expr result = term.isFormula() ? formula(term) : integer(term);
    translated[term] = expressions.size();
    expressions.push_back(result);
    if (term.is(Kind::Apply))
      applications.push_back(term);
    return result;
  }

  Model read(const z3::model &found) {
    Model model;
    for (Term application : applications)
      model.assign(application, valueOf(found.eval(translate(application), true)));
    return model;
  }

protected:
  virtual z3::expr integer(Term term) = 0;
  /// The operand of a literal, and its constant in the same sort.
  virtual std::pair<z3::expr, z3::expr> sides(Term literal) = 0;

  static Integer valueOf(const z3::expr &numeral) {
    std::string text = Z3_get_numeral_string(numeral.ctx(), numeral);
    Integer value = 0;
    for (char digit : llvm::StringRef(text).ltrim('-'))
      value = value * 10 + (digit - '0');
    if (numeral.is_bv() && (value >> (numeral.get_sort().bv_size() - 1)) != 0)
      return value - twoTo(numeral.get_sort().bv_size());
    return text.front() == '-' ? -value : value;
  }

  z3::expr numeral(Integer value, const z3::sort &sort) {
    auto small = static_cast<int64_t>(value);
    return {z3, small == value ? Z3_mk_int64(z3, small, sort)
                               : Z3_mk_numeral(z3, toString(value).c_str(), sort)};
  }

  /// Symbols are named by their ids, which leave 0 free for `BitAnd`.
  z3::expr apply(int name, const z3::expr_vector &arguments, const z3::sort &result) {
    z3::sort_vector domain(z3);
    for (const z3::expr &argument : arguments)
      domain.push_back(argument.get_sort());
    return z3.function(z3.int_symbol(name), domain, result)(arguments);
  }

  void bound(const z3::expr &value, Interval range) {
    if (range.low > -Infinity)
      solver.add(value >= numeral(range.low, value.get_sort()));
    if (range.high < Infinity)
      solver.add(value <= numeral(range.high, value.get_sort()));
  }

  z3::expr_vector operandsOf(Term term) {
    z3::expr_vector operands(z3);
    for (Term operand : term->operands)
      operands.push_back(translate(operand));
    return operands;
  }

  z3::context &z3;
  z3::solver &solver;

private:
  z3::expr formula(Term term) {
    if (term.is(Kind::Truth))
      return z3.bool_val(term.isTrue());
    if (!term.isLiteral())
      return term.is(Kind::And) ? z3::mk_and(operandsOf(term)) : z3::mk_or(operandsOf(term));
    auto [operand, constant] = sides(term);
    if (term.is(Kind::AtLeast) || term.is(Kind::AtMost))
      return term.is(Kind::AtLeast) ? operand >= constant : operand <= constant;
    return term.is(Kind::Equal) ? operand == constant : !(operand == constant);
  }

  llvm::DenseMap<Term, size_t> translated;
  std::vector<z3::expr> expressions;
  Terms applications;
};

class IntegerTranslator final : public Translator {
public:
  IntegerTranslator(z3::context &z3, z3::solver &solver, bool multiplies)
      : Translator(z3, solver), sort(z3.int_sort()), multiplies(multiplies) {}

protected:
  std::pair<z3::expr, z3::expr> sides(Term literal) override {
    return {translate(literal[0]), numeral(literal->value, sort)};
  }

  z3::expr integer(Term term) override {
    if (term.is(Kind::Constant))
      return numeral(term->value, sort);
    if (term.is(Kind::Sum)) {
      z3::expr_vector addends(z3);
      for (auto [operand, coefficient] : llvm::zip(term->operands, term->coefficients))
        addends.push_back(coefficient == 1 ? translate(operand)
                                           : numeral(coefficient, sort) * translate(operand));
      if (term->value != 0)
        addends.push_back(numeral(term->value, sort));
      return z3::sum(addends);
    }
    if (term.is(Kind::Ite))
      return z3::ite(translate(term[0]), translate(term[1]), translate(term[2]));
    if (term.is(Kind::Product) && multiplies) {
      z3::expr product = translate(term[0]);
      for (Term factor : term->operands.drop_front())
        product = product * translate(factor);
      return product;
    }
    z3::expr value = uninterpreted(term);
    bound(value, term->range);
    return value;
  }

private:
  z3::expr uninterpreted(Term term) {
    if (term.is(Kind::Apply))
      return apply(static_cast<int>(term->symbol->id), operandsOf(term), sort);
    if (term.is(Kind::BitAnd))
      return apply(0, operandsOf(term), sort);
    for (Term operand : term->operands)
      translate(operand);
    return {z3, Z3_mk_fresh_const(z3, "atom", sort)};
  }

  z3::sort sort;
  bool multiplies;
};

/// Terms are signed vectors. Sums and products are computed modulo their own width, which is exact
/// because their range fits it.
class BitTranslator final : public Translator {
public:
  BitTranslator(z3::context &z3, z3::solver &solver, Term formula)
      : Translator(z3, solver), context(formula) {}

  /// Set when a term has no finite range, which makes the translation meaningless.
  bool isUnbounded = false;

protected:
  std::pair<z3::expr, z3::expr> sides(Term literal) override {
    unsigned width = widthOf(hull(rangeOf(literal[0]), Interval::point(literal->value)));
    return {resized(literal[0], width), constant(literal->value, width)};
  }

  z3::expr integer(Term term) override {
    unsigned width = widthOf(rangeOf(term));
    switch (term->kind) {
    case Kind::Sum: {
      z3::expr sum = constant(term->value, width);
      for (auto [operand, coefficient] : llvm::zip(term->operands, term->coefficients)) {
        z3::expr scaled = resized(operand, width) * constant(magnitude(coefficient), width);
        sum = coefficient < 0 ? sum - scaled : sum + scaled;
      }
      return sum;
    }
    case Kind::Product: {
      z3::expr product = resized(term[0], width);
      for (Term factor : term->operands.drop_front())
        product = product * resized(factor, width);
      return product;
    }
    case Kind::Apply:
      return application(term, width);
    case Kind::Div:
    case Kind::Mod:
      return resized(division(term), width);
    case Kind::BitAnd:
      return resized(term[0], width) & resized(term[1], width);
    case Kind::Pow2: {
      unsigned wide = std::max({width, widthOf(rangeOf(term[0])), 8U});
      z3::expr exponent = resized(term[0], wide);
      z3::expr most = constant(MaxExponent, wide);
      exponent = z3::ite(exponent < 0, constant(0, wide), z3::ite(exponent > most, most, exponent));
      return resized(z3::shl(constant(1, wide), exponent), width);
    }
    case Kind::Ite:
      return z3::ite(translate(term[0]), resized(term[1], width), resized(term[2], width));
    default:
      return constant(term->value, width);
    }
  }

private:
  /// Only the bounds of applications come from the formula, and those are asserted.
  Interval rangeOf(Term term) {
    if (auto found = ranges.find(term); found != ranges.end())
      return found->second;
    Interval range =
        term.is(Kind::Apply) && !context.isContradictory()
            ? context.rangeOf(term)
            : rangeFromOperands(*term.operator->(), [&](Term t) { return rangeOf(t); });
    isUnbounded |= !range.isFinite();
    return ranges[term] = range;
  }

  static unsigned widthOf(Interval range) {
    auto digits = [](Integer value) { return bitLength(value < 0 ? ~value : value); };
    return 1 + std::max(digits(range.low), digits(range.high));
  }

  z3::expr resized(Term term, unsigned width) { return resized(translate(term), width); }
  static z3::expr resized(const z3::expr &value, unsigned width) {
    unsigned own = value.get_sort().bv_size();
    if (own == width)
      return value;
    return own < width ? z3::sext(value, width - own) : value.extract(width - 1, 0);
  }
  z3::expr constant(Integer value, unsigned width) {
    return numeral(floorModulo(value, twoTo(width)), z3.bv_sort(width));
  }

  /// A fresh vector, tied to earlier applications of the symbol as a function's results are.
  z3::expr application(Term term, unsigned width) {
    z3::expr value(z3, Z3_mk_fresh_const(z3, "value", z3.bv_sort(width)));
    if (!isUnbounded) {
      solver.add(value >= constant(rangeOf(term).low, width));
      solver.add(value <= constant(rangeOf(term).high, width));
    }
    operandsOf(term);
    auto same = [&](const z3::expr &a, const z3::expr &b) {
      unsigned wide = std::max(a.get_sort().bv_size(), b.get_sort().bv_size());
      return resized(a, wide) == resized(b, wide);
    };
    for (Term other : applied[term->symbol->id]) {
      z3::expr_vector agreements(z3);
      for (auto [mine, theirs] : llvm::zip(term->operands, other->operands))
        agreements.push_back(same(translate(mine), translate(theirs)));
      solver.add(z3::implies(z3::mk_and(agreements), same(value, translate(other))));
    }
    applied[term->symbol->id].push_back(term);
    return value;
  }

  z3::expr division(Term term) {
    unsigned width = 1 + widthOf(hull(rangeOf(term[0]), rangeOf(term[1])));
    z3::expr a = resized(term[0], width);
    z3::expr b = resized(term[1], width);
    bool isQuotient = term.is(Kind::Div);
    if (term[1].is(Kind::Constant) && isPowerOfTwo(term[1]->value))
      return isQuotient ? z3::ashr(a, constant(bitLength(term[1]->value) - 1, width))
                        : a & constant(term[1]->value - 1, width);
    if (term[1].is(Kind::Pow2) && Interval{0, MaxExponent}.contains(rangeOf(term[1][0])) &&
        width >= 8)
      return isQuotient ? z3::ashr(a, resized(term[1][0], width)) : a & (b - 1);
    // For a negative `a`, floor(a / b) is the complement of ~a / b.
    z3::expr sign =
        rangeOf(term[0]).low >= 0 ? constant(0, width) : z3::ashr(a, constant(width - 1, width));
    z3::expr result =
        isQuotient ? z3::udiv(a ^ sign, b) ^ sign : (z3::urem(a ^ sign, b) ^ sign) + (b & sign);
    return z3::ite(b > 0, result, isQuotient ? constant(0, width) : a);
  }

  KnownBounds context;
  llvm::DenseMap<Term, Interval> ranges;
  std::map<uint32_t, Terms> applied;
};

Answer solve(z3::solver &solver, Translator &translator, llvm::raw_ostream *log) {
  if (log != nullptr)
    *log << solver.to_smt2() << "(reset)\n";
  switch (solver.check()) {
  case z3::unsat:
    return {Satisfiability::Unsatisfiable};
  case z3::sat:
    return {Satisfiability::Satisfiable, translator.read(solver.get_model())};
  default:
    return {};
  }
}

/// By all solvers of the context so far. From 2^32 on, Z3 reports it as a double.
uint64_t resourcesUsed(const z3::solver &solver) {
  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index)
    if (statistics.key(index) == "rlimit count")
      return statistics.is_uint(index) ? statistics.uint_value(index)
                                       : static_cast<uint64_t>(statistics.double_value(index));
  return 0;
}

} // namespace

struct Z3Backend::Session {
  /// Z3's own time-out goes by the time of day, so on a busy machine it would come too soon.
  explicit Session(CpuClock::Time deadline)
      : watchdog([this, deadline](const std::stop_token &stop) {
          constexpr CpuClock::Duration Pause{0.01};
          std::mutex mutex;
          std::unique_lock lock(mutex);
          for (std::condition_variable_any never; !stop.stop_requested();) {
            const CpuClock::Duration left = deadline - CpuClock::now();
            if (left <= CpuClock::Duration())
              z3.interrupt();
            never.wait_for(lock, stop, std::max(left, Pause), [] { return false; });
          }
        }) {}

  z3::context z3;
  uint64_t resources = 0;
  std::jthread watchdog;
};

Z3Backend::Z3Backend(CpuClock::Time deadline, llvm::raw_ostream *log)
    : deadline(deadline), log(log) {}
Z3Backend::~Z3Backend() = default;

Answer Z3Backend::check(Term formula, Theory theory, unsigned effort) {
  if (!session)
    session = std::make_unique<Session>(deadline);
  z3::context &z3 = session->z3;
  cost = effort;
  // Z3 words every early end as "canceled", so the cause is read off the clock and the meter.
  const auto giveUp = [&](UnknownReason otherwise) {
    return Answer{.reason = CpuClock::now() > deadline ? UnknownReason::TimeLimit : otherwise};
  };
  try {
    z3::solver solver = theory == Theory::BitVectors ? z3::solver(z3, "QF_BV")
                                                     : z3::solver(z3, z3::solver::simple());
    z3::params limits(z3);
    limits.set("rlimit", effort);
    // The process decides what Ctrl-C does.
    limits.set("ctrl_c", false);
    // These cuts take much time on the large numbers of wrapping, and no resource units.
    if (theory != Theory::BitVectors)
      limits.set("arith.enable_hnf", false);
    solver.set(limits);
    auto metered = [&](Answer answer) {
      const uint64_t used = resourcesUsed(solver);
      cost = std::min<uint64_t>(used - std::exchange(session->resources, used), effort);
      if (answer.status != Satisfiability::Unknown)
        return answer;
      return giveUp(cost == effort ? UnknownReason::ResourceLimit
                                   : UnknownReason::IncompleteTheory);
    };

    if (theory == Theory::BitVectors) {
      BitTranslator translator(z3, solver, formula);
      solver.add(translator.translate(formula));
      return metered(translator.isUnbounded ? Answer() : solve(solver, translator, log));
    }
    IntegerTranslator translator(z3, solver, theory == Theory::NonLinear);
    solver.add(translator.translate(formula));
    return metered(solve(solver, translator, log));
  } catch (const z3::exception &error) {
    const llvm::StringRef message = error.msg();
    return giveUp(message.contains("canceled") || message.contains("resource limit")
                      ? UnknownReason::ResourceLimit
                      : UnknownReason::SolverError);
  }
}

} // namespace gpuproof::smt
