// Runs the models of built-in functions, and compares them with what the specifications say.
#include "frontend/Frontend.h"
#include "interpreter/Interpreter.h"
#include "ir/Evaluate.h"
#include "test/unit/Catch.h"
#include "test/unit/Valuation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace gpuproof::test {
namespace {

using llvm::formatv;
using smt::twoTo;

struct Type {
  llvm::StringRef name;
  unsigned width;
  bool isSigned;

  Interval range() const { return Interval::ofBits(width, isSigned); }
  Number size() const { return toNumber(twoTo(width)); }
  Number bits(const Number &x) const { return leftOver(x, size()); }
  Number wrap(const Number &x) const { return bits(x - lowest()) + lowest(); }
  Number saturate(const Number &x) const { return std::clamp(x, lowest(), lowest() + size() - 1); }
  Number lowest() const { return toNumber(range().low); }
  /// Each bit, from the lowest.
  std::string digits(const Number &x) const {
    std::string text;
    for (unsigned bit = 0; bit < width; ++bit)
      text += (toInteger(x) >> bit & 1) != 0 ? '1' : '0';
    return text;
  }
};

constexpr auto Types = std::to_array<Type>({{"char", 8, true},
                                            {"uchar", 8, false},
                                            {"short", 16, true},
                                            {"ushort", 16, false},
                                            {"int", 32, true},
                                            {"uint", 32, false},
                                            {"long", 64, true},
                                            {"ulong", 64, false}});
constexpr Type Int = Types[4];
constexpr Type Uint = Types[5];
constexpr Type Long = Types[6];
constexpr Type Ulong = Types[7];

struct Operands {
  Type type;
  Number a;
  Number b;
  Number c;
};
using Reference = std::function<Number(const Operands &)>;

/// An expression in `a`, `b` and `c` of type `T`, and in `p`, which points to a `T`.
struct Model {
  Type type;
  std::string expression;
  Reference reference;
  Interval operands = type.range();
};

std::vector<ir::Kernel> translate(llvm::StringRef extension, const std::string &source) {
  const std::string path = "/models." + extension.str();
  frontend::Translation translation = frontend::translate(path, {.unsavedFiles = {{path, source}}});
  INFO((translation.errors.empty() ? "" : translation.errors[0].message));
  REQUIRE(translation.errors.empty());
  return std::move(translation.kernels);
}

/// Whether one thread passes the kernel's assertions.
bool passes(const ir::Kernel &kernel, llvm::ArrayRef<Number> arguments) {
  interpreter::Scenario scenario;
  for (const Number &argument : arguments)
    scenario.arguments.add(static_cast<uint64_t>(toInteger(Ulong.bits(argument))));
  const interpreter::Outcome outcome = interpreter::run(kernel, scenario, {});
  return outcome.faults.empty() && !outcome.obstacle;
}

Numbers edgesOf(Interval range, Dice &dice) {
  std::vector<Integer> edges{range.low, range.low + 1, range.high - 1, range.high, dice.in(range)};
  edges.insert(edges.end(), {-1, 0, 1, 2, 32, range.high / 2 + 1, dice.in({3, 70})});
  llvm::erase_if(edges, [&](Integer edge) { return !range.contains(edge); });
  Numbers numbers;
  std::ranges::transform(edges, std::back_inserter(numbers), toNumber);
  return numbers;
}

void compare(llvm::StringRef extension, llvm::ArrayRef<Model> models) {
  std::string source = extension == "cl" ? ""
                                         : "#define __kernel __global__\n#define __global\n"
                                           "typedef unsigned char uchar;\n";
  for (auto [index, model] : llvm::enumerate(models))
    source += formatv("#define T {0}\n#define T2 {0}2\n"
                      "__kernel void k{1}(T a, T b, T c, ulong expected, __global T *p) {{\n"
                      "  __assert((ulong)({2}) == expected);\n}\n#undef T\n#undef T2\n",
                      model.type.name, index, model.expression);
  const std::vector<ir::Kernel> kernels = translate(extension, source);
  REQUIRE(kernels.size() == models.size());
  Dice dice(0);
  for (auto [model, kernel] : llvm::zip(models, kernels)) {
    const Numbers edges = edgesOf(model.operands, dice);
    for (const Number &a : edges)
      for (const Number &b : edges) {
        const Number c = dice.among(edges);
        const Number expected = model.reference({model.type, a, b, c});
        if (!passes(kernel, {a, b, c, expected}) || passes(kernel, {a, b, c, expected + 1}))
          FAIL(formatv("{0} on {1} {2}, {3}, {4} is not {5}", model.expression, model.type.name, a,
                       b, c, expected)
                   .str());
      }
  }
}

Number count(size_t number) { return Number(static_cast<int64_t>(number)); }
Number shiftedLeft(const Number &x, const Number &amount) { return x * powerOfTwo(amount); }
Number shiftedRight(const Number &x, const Number &amount) {
  return divided(x, powerOfTwo(amount));
}

// clang-format off
Number first(const Operands &x)       { return x.a; }
Number least(const Operands &x)       { return std::min(x.a, x.b); }
Number greatest(const Operands &x)    { return std::max(x.a, x.b); }
Number sum(const Operands &x)         { return x.type.wrap(x.a + x.b); }
Number difference(const Operands &x)  { return x.type.wrap(x.a - x.b); }
Number both(const Operands &x)        { return commonBits(x.a, x.b); }
Number either(const Operands &x)      { return x.a + x.b - both(x); }
Number justOne(const Operands &x)     { return either(x) - both(x); }
Number swapped(const Operands &x)     { return x.a == x.b ? x.c : x.a; }
Number mean(const Operands &x)        { return divided(x.a + x.b, Number(2)); }
Number meanUp(const Operands &x)      { return divided(x.a + x.b + 1, Number(2)); }
Number highHalf(const Operands &x)    { return divided(x.a * x.b, x.type.size()); }
Number ones(const Operands &x)        { return count(llvm::count(x.type.digits(x.a), '1')); }
Number leading(const Operands &x)     { return count(x.type.width - (x.type.digits(x.a).rfind('1') + 1)); }
Number trailing(const Operands &x)    { return count((x.type.digits(x.a) + '1').find('1')); }
Number limitedSum(const Operands &x)  { return x.type.saturate(x.a + x.b); }
Number limitedLess(const Operands &x) { return x.type.saturate(x.a - x.b); }
// clang-format on

Number rotated(const Operands &x) {
  const Number wide = shiftedLeft(x.type.bits(x.a), leftOver(x.b, Number(x.type.width)));
  return x.type.wrap(wide + divided(wide, x.type.size()));
}

/// The bits of `a` in groups of `Size`, with the groups in the opposite order.
template <int64_t Size> Number reversed(const Operands &x) {
  Number result(0);
  for (int64_t bit = 0; std::cmp_less(bit, x.type.width); bit += Size)
    result = result * (1 << Size) + leftOver(shiftedRight(x.a, Number(bit)), Number(1 << Size));
  return x.type.wrap(result);
}

/// What an atomic function leaves in memory that held `a`. It must return `a` too.
Model atomic(const Type &type, const std::string &call, Reference reference) {
  return {type, formatv("(*p = a, {0}) == a ? *p : ~*p", call), std::move(reference)};
}

struct Named {
  const char *name;
  Reference reference;
};

} // namespace

TEST_CASE("OpenCL's integer functions") {
  const auto clamped = [](const Operands &x) { return std::min(std::max(x.a, x.b), x.c); };
  const auto mixed = [](const Operands &x) {
    return commonBits(x.a, -1 - x.c) + commonBits(x.b, x.c);
  };
  const auto isHigh = [](const Type &type, const Number &x) {
    return type.digits(x).back() == '1';
  };
  const std::vector<Named> functions{
      {"abs(a)", [](const Operands &x) { return abs(x.a); }},
      {"abs_diff(a, b)", [](const Operands &x) { return abs(x.a - x.b); }},
      {"add_sat(a, b)", limitedSum},
      {"sub_sat(a, b)", limitedLess},
      {"hadd(a, b)", mean},
      {"rhadd(a, b)", meanUp},
      {"clamp(a, b, c)", clamped},
      {"clz(a)", leading},
      {"ctz(a)", trailing},
      {"popcount(a)", ones},
      {"min(a, b)", least},
      {"max((T2)(c, a), b).y", greatest},
      {"mul_hi((T2)(c, a), (T2)(c, b)).y", highHalf},
      {"mad_hi(a, b, c)", [](const Operands &x) { return x.type.wrap(highHalf(x) + x.c); }},
      {"rotate(a, b)", rotated},
      {"bitselect(a, b, c)", mixed},
      {"select(a, b, c)", [](const Operands &x) { return x.c != 0 ? x.b : x.a; }},
      {"select((T2)a, (T2)b, (T2)(0, c)).y",
       [&](const Operands &x) { return isHigh(x.type, x.c) ? x.b : x.a; }},
  };
  std::vector<Model> models;
  for (const Type &type : Types) {
    for (const auto &[expression, reference] : functions)
      models.push_back({type, expression, reference});
    const std::string plain = "u" + type.name.ltrim('u').str();
    models.push_back({type, formatv("shuffle2((T2)(a, 1), (T2)(2, b), ({0}2)(0, c)).y", plain),
                      [](const Operands &x) {
                        return Numbers{x.a, Number(1), Number(2), x.b}[toInteger(x.c) & 3];
                      }});
    if (type.width < 64)
      models.push_back({type, formatv("upsample(a, ({0})b)", plain),
                        [](const Operands &x) { return x.a * x.type.size() + x.type.bits(x.b); }});
    if (type.isSigned)
      models.push_back({type, "any((T2)(a, b)) + 2 * all((T2)(a, b))", [](const Operands &x) {
                          return Number((least(x) < 0 ? 1 : 0) + (greatest(x) < 0 ? 2 : 0));
                        }});
  }
  const auto productSum = [](const Operands &x) { return x.type.wrap(x.a * x.b + x.c); };
  models.push_back({Uint, "mad24(a, b, c)", productSum, Interval::ofBits(24, false)});
  models.push_back({Int, "mul24(a, b) + c", productSum, Interval::ofBits(16, true)});
  compare("cl", models);
}

TEST_CASE("OpenCL's conversions to integers") {
  const std::vector<Named> roundings{
      {"", [](const Operands &x) { return x.a / 4; }},
      {"_rtz", [](const Operands &x) { return x.a / 4; }},
      {"_rtn", [](const Operands &x) { return floorDiv(x.a, Number(4)); }},
      {"_rtp", [](const Operands &x) { return ceilDiv(x.a, Number(4)); }},
      {"_rte",
       [](const Operands &x) {
         return floorDiv(x.a + (leftOver(x.a, Number(8)) == 2 ? 0 : 2), Number(4));
       }},
  };
  std::vector<Model> models;
  for (const Type &to : Types) {
    for (const Type &from : Types) {
      models.push_back({from, formatv("convert_{0}(a)", to.name),
                        [&](const Operands &x) { return to.wrap(x.a); }});
      models.push_back({from, formatv("convert_{0}2_sat((T2)(b, a)).y", to.name),
                        [&](const Operands &x) { return to.saturate(x.a); }});
    }
    for (const Named &rounding : roundings)
      models.push_back({Long, formatv("convert_{0}_sat{1}(a * 0.25)", to.name, rounding.name),
                        [&](const Operands &x) { return to.saturate(rounding.reference(x)); },
                        Interval::ofBits(std::min(to.width + 4, 50U), true)});
    models.push_back({Int,
                      formatv("convert_{0}_sat(a * 0x1p63f)", to.name),
                      [&](const Operands &x) { return to.saturate(shiftedLeft(x.a, Number(63))); },
                      {-2, 2}});
  }
  compare("cl", models);
}

TEST_CASE("Atomic functions") {
  const std::vector<Named> operations{{"Add", sum},      {"Sub", difference}, {"Min", least},
                                      {"Max", greatest}, {"And", both},       {"Or", either},
                                      {"Xor", justOne}};
  const auto second = [](const Operands &x) { return x.b; };
  std::vector<Model> openCl;
  std::vector<Model> cuda;
  for (const Type &type : {Int, Uint, Long, Ulong}) {
    const std::string object = formatv("(__global atomic_{0} *)p", type.name);
    for (const auto &[name, reference] : operations) {
      const std::string lower = llvm::StringRef(name).lower();
      openCl.push_back(atomic(type, formatv("atom_{0}(p, b)", lower), reference));
      openCl.push_back(atomic(type, formatv("atomic_fetch_{0}({1}, b)", lower, object), reference));
      cuda.push_back(atomic(type, formatv("atomic{0}(p, b)", name), reference));
    }
    openCl.insert(
        openCl.end(),
        {atomic(type, "atom_xchg(p, b)", second), atomic(type, "atom_cmpxchg(p, b, c)", swapped),
         atomic(type, "atom_inc(p)", [](const Operands &x) { return x.type.wrap(x.a + 1); }),
         atomic(type, "atom_dec(p)", [](const Operands &x) { return x.type.wrap(x.a - 1); }),
         atomic(type, formatv("atomic_exchange({0}, b)", object), second),
         atomic(type, formatv("atomic_load({0})", object), first),
         atomic(type, formatv("atomic_compare_exchange_strong({0}, &b, c), b", object), swapped)});
    cuda.insert(cuda.end(), {atomic(type, "atomicExch(p, b)", second),
                             atomic(type, "atomicCAS(p, b, c)", swapped)});
  }
  cuda.push_back(atomic(Uint, "atomicInc(p, b)",
                        [](const Operands &x) { return x.a >= x.b ? Number(0) : x.a + 1; }));
  cuda.push_back(atomic(Uint, "atomicDec(p, b)",
                        [](const Operands &x) { return x.a == 0 || x.a > x.b ? x.b : x.a - 1; }));
  compare("cl", openCl);
  compare("cu", cuda);
}

TEST_CASE("CUDA's integer intrinsics") {
  const auto product24 = [](const Operands &x) {
    const Type narrow{"", 24, x.type.isSigned};
    return x.type.wrap(narrow.wrap(x.a) * narrow.wrap(x.b));
  };
  const auto distance = [](const Operands &x) { return Uint.wrap(abs(x.a - x.b) + x.c); };
  const auto firstSet = [](const Operands &x) { return x.a == 0 ? x.a : trailing(x) + 1; };
  const auto pair = [](const Operands &x) { return x.b * Uint.size() + x.a; };
  const auto funnel = [&](bool isLeft, bool clamps) -> Reference {
    return [=](const Operands &x) {
      const Number amount = clamps ? std::min(x.c, Number(32)) : x.c % 32;
      return Uint.wrap(shiftedRight(pair(x), isLeft ? 32 - amount : amount));
    };
  };
  const auto permuted = [&](const Operands &x) {
    Number result(0);
    for (int64_t byte = 3; byte >= 0; --byte)
      result =
          result * 256 + shiftedRight(pair(x), shiftedRight(x.c, Number(4 * byte)) % 8 * 8) % 256;
    return result;
  };
  compare("cu",
          {{Int, "__mul24(a, b)", product24},
           {Uint, "__umul24(a, b)", product24},
           {Int, "__mulhi(a, b)", highHalf},
           {Uint, "__umulhi(a, b)", highHalf},
           {Long, "__mul64hi(a, b)", highHalf},
           {Ulong, "__umul64hi(a, b)", highHalf},
           {Int, "__hadd(a, b)", mean},
           {Uint, "__uhadd(a, b)", mean},
           {Int, "__rhadd(a, b)", meanUp},
           {Uint, "__urhadd(a, b)", meanUp},
           {Int, "__sad(a, b, c)", distance},
           {Uint, "__usad(a, b, c)", distance},
           {Uint, "__popc(a)", ones},
           {Ulong, "__popcll(a)", ones},
           {Int, "__clz(a)", leading},
           {Long, "__clzll(a)", leading},
           {Int, "__ffs(a)", firstSet},
           {Long, "__ffsll(a)", firstSet},
           {Uint, "__brev(a)", reversed<1>},
           {Ulong, "__brevll(a)", reversed<1>},
           {Uint, "__byte_perm(a, b, c)", permuted},
           {Uint, "__funnelshift_l(a, b, c)", funnel(true, false)},
           {Uint, "__funnelshift_lc(a, b, c)", funnel(true, true)},
           {Uint, "__funnelshift_r(a, b, c)", funnel(false, false)},
           {Uint, "__funnelshift_rc(a, b, c)", funnel(false, true)},
           {Int, "min(a, b)", least},
           {Ulong, "max(a, b)", greatest},
           {Uint, "min(int(a), b)", least},
           {Long, "abs(a)", [](const Operands &x) { return abs(x.a); }},
           {Long, "__double2int_rz(a)", [](const Operands &x) { return Int.saturate(x.a); }},
           {Long, "__double2uint_rn(a)", [](const Operands &x) { return Uint.saturate(x.a); }}});
}

TEST_CASE("LLVM's integer intrinsics") {
  const auto overflows = [](auto operation) -> Reference {
    return [=](const Operands &x) {
      return Number(holds(x.type.range(), operation(x.a, x.b)) ? 0 : 1);
    };
  };
  std::vector<Model> models;
  for (const Type &type : Types) {
    models.insert(
        models.end(),
        {{type, "__builtin_add_overflow(a, b, p)", overflows(std::plus())},
         {type, "__builtin_sub_overflow(a, b, p)", overflows(std::minus())},
         {type, "__builtin_mul_overflow(a, b, p)", overflows(std::multiplies())},
         {type, "__builtin_elementwise_add_sat(a, b)", limitedSum},
         {type, "__builtin_elementwise_sub_sat(a, b)", limitedLess},
         {type, formatv("(T)__builtin_rotateleft{0}(a, b)", type.width), rotated},
         {type, formatv("(T)__builtin_rotateright{0}(a, 0UL - b)", type.width), rotated}});
    if (type.width > 8)
      models.push_back({type, formatv("(T)__builtin_bswap{0}(a)", type.width), reversed<8>});
  }
  compare("cu", models);
}

TEST_CASE("OpenCL's float functions give the values that are prescribed at the edges") {
  const std::vector<std::string> facts{
      "SAME(sinpi(one), 0.0f) && SAME(sinpi(-3 * one), -0.0f) && sinpi(1.5f * one) == -1",
      "SAME(cospi(1.5f * one), 0.0f) && cospi(3 * one) == -1 && cospi(0 * one) == 1",
      "SAME(tanpi(one), -0.0f) && tanpi(0.5f * one) == INFINITY && tanpi(1.5f * one) == -INFINITY",
      "isnan(sinpi(INFINITY * one)) && isnan(powr(-2 * one, 2.0f)) && powr(2 * one, 2.0f) == 4",
      "hypot(0x3p100f * one, 0x4p100f) == 0x5p100f",
      "length((float2)(0x3p-100f, 0x4p-100f) * one) == 0x5p-100f",
      "normalize((float2)(0x1p100f, 0) * one).x == 1 && normalize((float2)(0) * one).x == 0",
      "ldexp(0x1p-100f * one, 200) == 0x1p100f && ldexp(0x1p1000 * one, -2000) == 0x1p-1000",
      "ldexp(0 * one, 1 << 30) == 0 && ldexp(one, 1 << 30) == INFINITY",
      "fract(-1.25f * one, &f) == 0.75f && f == -2 && fract(-0x1p-99f * one, &f) == 0x1.fffffep-1f",
      "SAME(fract(-INFINITY * one, &f), -0.0f) && isnan(fract(NAN * one, &f))",
      "modf(-1.25f * one, &f) == -0.25f && f == -1 && SAME(modf(-2 * one, &f), -0.0f)",
      "SAME(sign(NAN * one), 0.0f) && SAME(sign(-0.0f * one), -0.0f) && sign(-3 * one) == -1",
      "step(one, 1.0f) == 1 && fmax(NAN * one, 2.0f) == 2 && convert_int_sat(NAN * one) == 0",
      "isnotequal(NAN * one, one) == 1 && isgreater((float2)(one), (float2)(0)).y == -1",
  };
  std::string source = "#define SAME(x, y) (as_uint(x) == as_uint(y))\n";
  for (auto [index, fact] : llvm::enumerate(facts))
    source += formatv("__kernel void k{0}(float one) {{ float f; __assert({1}); }\n", index, fact);
  const std::vector<ir::Kernel> kernels = translate("cl", source);
  REQUIRE(kernels.size() == facts.size());
  for (auto [fact, kernel] : llvm::zip(facts, kernels)) {
    INFO(fact);
    CHECK(passes(kernel, {toNumber(ir::encodeFloat(1, 32))}));
  }
}

TEST_CASE("What a model takes for granted is listed, once") {
  const auto listed = [](llvm::StringRef extension, const std::string &source) {
    return llvm::join(translate(extension, source).at(0).assumptions, "; ");
  };
  CHECK(listed("cl", "__kernel void k(__global int *p) { *p = mul24(*p, mad24(*p, 2, 3)); }") ==
        "the factors of 'mul24' and 'mad24' fit 24 bits");
  CHECK(listed("cu", R"(__global__ void k(char *p) { printf("%-8s", p); })")
            .starts_with("the strings that 'printf' reads"));
  CHECK(listed("cu", R"(__global__ void k(int n) { printf("%d steps", __mul24(n, n)); })").empty());
}

} // namespace gpuproof::test
