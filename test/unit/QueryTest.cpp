// Tests queries, their expressions, and the kernels that `specialize` makes of them.
#include "frontend/Frontend.h"
#include "interpreter/Interpreter.h"
#include "query/Print.h"
#include "query/Specialize.h"
#include "test/unit/Catch.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using ir::Shape;

constexpr ir::ParameterId N{0};
constexpr ir::ParameterId U{1};

/// The kernel has the parameters `int *a, int *b, int n, unsigned u`.
ir::Kernel compileKernel(const std::string &body, const std::string &directives = "") {
  const std::string path = canonicalPath("query.cu");
  frontend::Options options;
  options.unsavedFiles[path] =
      directives + "\n__global__ void k(int *a, int *b, int n, unsigned u) {" + body + "}";
  frontend::Translation translation = frontend::translate(path, options);
  REQUIRE(translation.kernels.size() == 1);
  return std::move(translation.kernels.front());
}

Query queryAbout(const std::string &body, const std::vector<Claim> &claims = {},
                 Origin origin = Origin::Host) {
  Query query = makeQuery(compileKernel(body));
  for (const Claim &claim : claims)
    query.assumptions.push_back({origin, claim});
  return query;
}

Expression argument(ir::ParameterId id) { return {Opcode::Parameter, 32, {}, id}; }
Expression widened(ir::ParameterId id) {
  return {id == N ? Opcode::SExt : Opcode::ZExt, 64, {argument(id)}};
}
Expression equals(ir::ParameterId id, uint32_t value) {
  return binary(Opcode::Equal, argument(id), constant(32, value));
}
Expression signedProduct(Expression a, Expression b) {
  return binary(Opcode::Mul, std::move(a), std::move(b), ir::NoWrap::Signed);
}

/// `n < 1000 ? n * n : 0`, whose product overflows only where it is not evaluated.
Expression guardedSquare() {
  return {Opcode::Select,
          32,
          {binary(Opcode::SLess, argument(N), constant(32, 1000)),
           signedProduct(argument(N), argument(N)), constant(32, 0)}};
}

ir::ObjectId objectCalled(const ir::Kernel &kernel, llvm::StringRef name) {
  const auto found = std::ranges::find(kernel.objects, name, &ir::Object::name);
  REQUIRE(found != kernel.objects.end());
  return static_cast<ir::ObjectId>(found - kernel.objects.begin());
}

/// The live instructions that have such a detail.
template <typename Detail> std::vector<ir::ValueId> having(const ir::Kernel &kernel) {
  std::vector<ir::ValueId> found;
  for (const ir::Block &block : kernel.blocks)
    llvm::copy_if(block.instructions, std::back_inserter(found),
                  [&](ir::ValueId id) { return kernel[id].has<Detail>(); });
  return found;
}

interpreter::Outcome runTwoThreads(const Query &query, uint32_t n, uint32_t u = 0) {
  interpreter::Scenario scenario;
  scenario.blockSize = {2, 1, 1};
  scenario.gridSize = {1, 1, 1};
  scenario.arguments.add(n);
  scenario.arguments.add(u);
  return interpreter::run(specialize(query), scenario, {});
}

bool isRuledOut(const interpreter::Outcome &outcome) {
  return outcome.obstacle &&
         outcome.obstacle->cause == interpreter::Obstacle::Cause::BrokenAssumption;
}

LaunchSpec launchOnLine(unsigned line) {
  return {.launch = {.sizes = {.block = Shape{64, 1, 1}, .grid = Shape{4, 1, 1}},
                     .blockOrigin = Origin::Host,
                     .gridOrigin = Origin::Host,
                     .sites = {{"main.cu", line}}},
          .assumptions = {{Origin::Host, ArgumentValue{N, constant(32, line)}}}};
}

} // namespace

TEST_CASE("an expression evaluates only the operands that it needs") {
  const auto at = [](const Expression &expression, uint64_t n) {
    return evaluate(expression, [&](const Input & /*input*/) { return n; });
  };
  CHECK(at(guardedSquare(), 30) == 900U);
  CHECK(at(guardedSquare(), 100'000) == 0U);
  CHECK(!at(signedProduct(argument(N), argument(N)), 100'000));
  CHECK(at(widened(N), UINT32_MAX) == UINT64_MAX);
}

TEST_CASE("only an inferred assumption is written with casts") {
  const ir::Kernel kernel = compileKernel("a[n] = u;");
  const auto atLeast = [&](const Expression &a, const Expression &b, Origin origin) {
    return describe(kernel, {origin, Holds{negation(binary(Opcode::SLess, a, b))}});
  };
  const Expression area = signedProduct(widened(N), widened(U));
  CHECK(atLeast(constant(64, 99), area, Origin::Host) == "n * u <= 99");
  CHECK(atLeast(constant(64, 99), area, Origin::Inferred) == "(long long)n * (long long)u <= 99");
  CHECK(atLeast(widened(U), area, Origin::Inferred) == "u >= n * (long long)u");
  CHECK(atLeast(widened(N), widened(U), Origin::Inferred) == "n >= (long long)u");
  CHECK(atLeast(widened(U), widened(N), Origin::Inferred) == "u >= n");
}

TEST_CASE("options override the sizes of the source, and the launch says who gave them") {
  const ir::Kernel kernel = compileKernel("a[threadIdx.x] = 0;", "// gpuproof: block=8 grid=2");
  const Query query = makeQuery(kernel, {.block = Shape{32, 1, 1}});
  CHECK(query.launch.sizes.block == Shape{32, 1, 1});
  CHECK(query.launch.sizes.grid == Shape{2, 1, 1});
  CHECK(query.launch.gridOrigin == Origin::User);
  CHECK(!query.launch.hasDefaultAxes);
  CHECK(specialize(query).block == Shape{32, 1, 1});
  CHECK(query.kernel->block == Shape{8, 1, 1});
  CHECK(!makeQuery(kernel, {.globalSize = Shape{64, 1, 1}}).launch.sizes.grid);

  const Launch open = queryAbout("a[threadIdx.x] = 0;").launch;
  CHECK(open.blockOrigin == Origin::Default);
  CHECK(open.hasDefaultAxes);
}

TEST_CASE("an assumption becomes a precondition with its origin") {
  Query query = queryAbout("a[threadIdx.x] = n;", {Holds{equals(N, 7)}}, Origin::Recorded);
  const ir::Kernel kernel = specialize(query);
  const std::vector<ir::ValueId> stated = having<ir::Precondition>(kernel);
  REQUIRE(stated.size() == 1);
  CHECK(kernel[stated[0]].as<ir::Precondition>() == ir::Precondition{"n == 7", Origin::Recorded});
  CHECK(having<ir::Precondition>(*query.kernel).empty());
  CHECK(!isRuledOut(runTwoThreads(query, 7)));
  CHECK(isRuledOut(runTwoThreads(query, 8)));

  query.assumptions.back().isPrecondition = false;
  CHECK(!isRuledOut(runTwoThreads(query, 8)));
}

TEST_CASE("arithmetic that an assumption skips rules no launch out") {
  const auto requiring = [](const Expression &value) {
    return queryAbout("a[threadIdx.x] = n;",
                      {Holds{negation(binary(Opcode::Equal, value, constant(32, 4)))}});
  };
  CHECK(!isRuledOut(runTwoThreads(requiring(guardedSquare()), 100'000)));
  CHECK(isRuledOut(runTwoThreads(requiring(guardedSquare()), 2)));
  CHECK(isRuledOut(runTwoThreads(requiring(signedProduct(argument(N), argument(N))), 100'000)));
}

TEST_CASE("the kernel uses the value of an argument in its place") {
  Query query = queryAbout("a[threadIdx.x * n] = threadIdx.x;", {ArgumentValue{N, argument(U)}});
  query.assumptions.back().isPrecondition = false;
  CHECK(runTwoThreads(query, 0, 1).faults.empty());
  CHECK(runTwoThreads(query, 1, 0).faults.size() == 1);
}

TEST_CASE("pointers overlap, and buffers end, where the assumptions say") {
  const Query apart = queryAbout("a[threadIdx.x] = 1; b[threadIdx.x] = 2;");
  const ir::ObjectId a = objectCalled(*apart.kernel, "a");
  const ir::ObjectId b = objectCalled(*apart.kernel, "b");
  const auto hasFault = [&](Claim claim) {
    Query query = apart;
    query.assumptions.push_back({Origin::Host, std::move(claim)});
    return !runTwoThreads(query, 0).faults.empty();
  };
  CHECK(hasFault(PointsInto{b, a, constant(64, 4)}));
  CHECK(!hasFault(PointsInto{b, a, constant(64, 8)}));
  CHECK(!hasFault(BufferExtent{.object = a, .count = constant(64, 2), .countsBytes = false}));
  CHECK(hasFault(BufferExtent{.object = a, .count = constant(64, 7), .countsBytes = true}));

  Query same = apart;
  same.assumptions.push_back({Origin::User, SamePointer{b, a}});
  const ir::Kernel merged = specialize(same);
  for (const ir::ValueId address : having<ir::ObjectId>(merged))
    CHECK(merged[address].as<ir::ObjectId>() == a);
}

TEST_CASE("the query says which overflows are assumed away") {
  Query query = queryAbout("a[n + 1] = n + 2;");
  const auto overflowsAt = [&](uint32_t n) { return isRuledOut(runTwoThreads(query, n)); };
  const size_t inSource = having<ir::NoWrap>(*query.kernel).size();
  // The sum that is only stored is data, and wraps.
  CHECK(overflowsAt(INT32_MAX));
  CHECK(!overflowsAt(INT32_MAX - 1));

  SECTION("not those that are listed as wrapping") {
    query.wrapping = having<ir::NoWrap>(specialize(query));
  }
  SECTION("and none without the claim") { query.assumptions.clear(); }
  CHECK(!overflowsAt(INT32_MAX));
  CHECK(having<ir::NoWrap>(*query.kernel).size() == inSource);
}

TEST_CASE("unsigned indices are taken not to wrap, and with nowrap those from data too") {
  Query query = queryAbout("a[u * 4 + threadIdx.x] = 0;");
  CHECK(isRuledOut(runTwoThreads(query, 0, 1U << 30)));
  CHECK(isRuledOut(runTwoThreads(query, 0, UINT32_MAX)));
  const ir::Kernel kernel = specialize(query);
  CHECK(kernel[having<ir::Precondition>(kernel).at(0)].as<ir::Precondition>() ==
        ir::Precondition{"u <= 2147483647", Origin::Default});

  query = queryAbout("a[(u + a[0]) * 4 + threadIdx.x] = 0;");
  CHECK(!isRuledOut(runTwoThreads(query, 0, 1U << 30)));
  query.assumptions.push_back({Origin::Inferred, NoWrapIndices{objectCalled(*query.kernel, "a")}});
  CHECK(isRuledOut(runTwoThreads(query, 0, 1U << 30)));
}

TEST_CASE("values are enumerated only by those who launch the kernel") {
  const Claim list = Holds{binary(Opcode::Or, equals(N, 1), equals(N, 2))};
  const Claim mixed = Holds{binary(Opcode::Or, equals(N, 1), equals(U, 2))};
  CHECK(isEnumerated(queryAbout("", {list}), N));
  CHECK(!isEnumerated(queryAbout("", {list}), U));
  CHECK(!isEnumerated(queryAbout("", {mixed}), N));
  CHECK(!isEnumerated(queryAbout("", {list}, Origin::Inferred), N));

  const Query fixed = queryAbout("", {list, ArgumentValue{U, constant(32, 5)}});
  CHECK(isEnumerated(fixed, U));
  CHECK(constantArguments(fixed) == std::vector{std::pair(U, uint64_t{5})});
}

TEST_CASE("a kernel is verified for any launch unless the known ones are all there are") {
  const Query any = makeQuery(compileKernel("a[n] = 0;"), {.grid = Shape{4, 1, 1}});
  const std::vector<Query> complete = QuerySet(any, {.specs = {launchOnLine(3)}}).queries();
  REQUIRE(complete.size() == 1);
  const Launch &launch = complete[0].launch;
  CHECK((launch.sizes.block == Shape{64, 1, 1} && launch.blockOrigin == Origin::Host));
  CHECK((launch.sizes.grid == Shape{4, 1, 1} && launch.gridOrigin == Origin::User));
  CHECK(!launch.hasDefaultAxes);

  const auto partial = QuerySet(any, {.specs = {launchOnLine(3)}, .hasOthers = true}).queries();
  REQUIRE(partial.size() == 2);
  CHECK(partial[1].launch.sites.empty());
  CHECK(QuerySet(any, {}).queries().size() == 1);
}

TEST_CASE("when the last possible launch is retracted, any launch takes its place") {
  const bool hasPrecondition = GENERATE(false, true);
  const Query any =
      makeQuery(compileKernel("a[n] = 0;", hasPrecondition ? "// gpuproof: requires n > 9" : ""));
  QuerySet set(any, {.specs = {launchOnLine(3), launchOnLine(4)}});
  const QuerySet::Retraction first = set.retract({"main.cu", 3});
  CHECK(first.warning.has_value() == hasPrecondition);
  CHECK(!first.replacement);
  const QuerySet::Retraction last = set.retract({"main.cu", 4});
  REQUIRE(last.replacement);
  CHECK(last.replacement->launch.sites.empty());
}

} // namespace gpuproof::query
