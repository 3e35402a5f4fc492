// The judge must refuse each kind of wrong spec, and accept its right twin.
#include "test/host/judge/Judge.h"
#include "frontend/Frontend.h"
#include "test/unit/Catch.h"

namespace gpuproof::host_campaign {
namespace {

using ir::Opcode;
using query::binary;
using query::constant;
using query::Expression;

constexpr const char *Source = R"(
__constant__ int table[2];
struct View { char tag; const int *cells; };
__global__ void k(int *out, View in, int n) { out[n] = in.cells[table[1]] + in.tag; }
)";

constexpr uint64_t First = 0x1000;
constexpr uint64_t Second = 0x2000;
constexpr uint64_t Table = 0x3000;

ir::Kernel translateKernel() {
  const std::string path = canonicalPath("judged.cu");
  return frontend::translate(path, {.unsavedFiles = {{path, Source}}}).kernels.at(0);
}

std::vector<uint8_t> bytesOf(const auto &value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

/// `k<<<4, 32>>>(first, {0, second}, 100)`. The first has 100 zeros, the second 50 times -1, and
/// `table` is {0, 7}.
struct Fixture {
  Fixture() { pass(First, Second); }

  void pass(uint64_t outAddress, uint64_t inAddress) {
    launch.arguments = {bytesOf(outAddress), bytesOf(std::array<uint64_t, 2>{0, inAddress}),
                        bytesOf(100)};
  }

  ir::ObjectId object(const std::string &name) const {
    for (const ir::ObjectId id : kernel.objects.ids())
      if (kernel.objects[id].name == name && kernel.objects[id].space != ir::Space::Private)
        return id;
    throw std::logic_error("there is no " + name);
  }

  Match match(const std::vector<query::Claim> &claims) {
    query::LaunchSpec spec{read};
    for (const query::Claim &claim : claims)
      spec.assumptions.push_back({ir::Origin::Host, claim});
    return judge.match({kernel, {{spec}, hasOthers}, hasOneLaunch}, launch);
  }

  bool accepts(const std::vector<query::Claim> &claims) {
    const Coverage coverage = match(claims).coverage;
    CHECK((coverage == Coverage::Read || coverage == Coverage::Missed));
    return coverage == Coverage::Read;
  }

  ir::Kernel kernel = translateKernel();
  ir::ObjectId out = object("out");
  ir::ObjectId in = object("in.cells");
  ir::ObjectId table = object("table");
  ir::ParameterId n{1};
  Expression host{Opcode::Parameter, 32, {}, ir::ParameterId{2}};

  LoggedLaunch launch{.kernel = "k",
                      .grid = {4, 1, 1},
                      .block = {32, 1, 1},
                      .regions = {{First, 400, {{0, 0}}},
                                  {Second, 200, {{0, 255}}},
                                  {Table, 8, {{0, 0}, {4, 7}, {5, 0}}, "table"}}};
  query::Launch read{.hostValues = {{"host", 32, ir::SourceType::Kind::Signed, true}},
                     .calls = {query::LaunchCall()}};
  bool hasOthers = false;
  bool hasOneLaunch = true;
  Judge judge;
};

query::BufferExtent extent(ir::ObjectId object, uint64_t count) {
  return {object, constant(64, count), false};
}

query::Holds less(Expression a, uint64_t b) {
  return {binary(Opcode::SLess, std::move(a), constant(32, b))};
}

TEST_CASE_METHOD(Fixture, "sizes must match") {
  read.sizes = {.block = ir::Shape{32, 1, 1}, .grid = ir::Shape{std::nullopt, 1, 1}};
  CHECK(accepts({}));
  CHECK_FALSE(match({}).hasConstantSizes);
  read.sizes.grid = {4, 1, 1};
  CHECK(match({}).hasConstantSizes);
  const auto wrong =
      GENERATE(&query::LaunchSizes::block, &query::LaunchSizes::grid, &query::LaunchSizes::cluster);
  read.sizes.*wrong = {std::nullopt, 2, 1};
  CHECK_FALSE(accepts({}));
}

TEST_CASE_METHOD(Fixture, "a launch that no spec covers is unread only if the kernel has others") {
  hasOthers = true;
  CHECK(match({query::ArgumentValue{n, constant(32, 99)}}).coverage == Coverage::Unread);
  CHECK(judge.match({kernel, {}}, launch).coverage == Coverage::Unread);
}

TEST_CASE_METHOD(Fixture, "arguments and conditions must be true") {
  CHECK(accepts({query::ArgumentValue{n, constant(32, 100)}}));
  CHECK_FALSE(accepts({query::ArgumentValue{n, constant(32, 99)}}));
  const Expression grid{Opcode::Launch, 32, {}, ir::LaunchQuery{ir::LaunchValue::GridSize, 0}};
  CHECK(accepts({less(grid, 5)}));
  CHECK_FALSE(accepts({less(grid, 4)}));
  CHECK(accepts({query::OneOf{{less(grid, 3).condition, less(grid, 5).condition}}}));
  CHECK_FALSE(accepts({query::OneOf{{less(grid, 3).condition, less(grid, 4).condition}}}));
}

TEST_CASE_METHOD(Fixture, "one value of the host must serve all claims") {
  const auto times = [&](uint64_t factor, ir::Detail detail) {
    return query::ArgumentValue{n,
                                binary(Opcode::Mul, host, constant(32, factor), std::move(detail))};
  };
  CHECK(accepts({times(4, ir::NoWrap::Signed), less(host, 26)}));
  CHECK_FALSE(accepts({times(4, ir::NoWrap::Signed), less(host, 25)}));
  CHECK(accepts({times(3, {})}));
  CHECK_FALSE(accepts({times(3, ir::NoWrap::Signed)}));
}

TEST_CASE_METHOD(Fixture, "an extent is the real size, or at most that for merged launches") {
  CHECK(accepts({extent(out, 100), query::BufferExtent{in, constant(64, 200), true}}));
  CHECK_FALSE(accepts({extent(out, 101)}));
  CHECK_FALSE(accepts({extent(out, 99)}));
  CHECK(match({extent(out, 100), extent(in, 50)}).hasExtents);
  CHECK_FALSE(match({extent(out, 100)}).hasExtents);
  hasOneLaunch = false;
  CHECK(accepts({extent(out, 99)}));
  CHECK_FALSE(accepts({extent(out, 101)}));
  const Expression count{Opcode::SExt, 64, {{Opcode::Parameter, 32, {}, n}}};
  const query::BufferExtent tooFew{out, binary(Opcode::Sub, count, constant(64, 1)), false};
  CHECK_FALSE(accepts({tooFew}));
  read.calls.emplace_back();
  CHECK(accepts({tooFew}));
}

TEST_CASE_METHOD(Fixture, "a pointer into an allocation has room on both sides") {
  pass(First + 40, Second);
  CHECK(accepts({query::PointsInto{out, out, constant(64, 40)}, extent(out, 100)}));
  CHECK_FALSE(accepts({query::PointsInto{out, out, constant(64, 44)}}));
  CHECK_FALSE(accepts({extent(out, 90)}));
  CHECK(accepts({query::Allocation{out, 40, constant(64, 360)}}));
  CHECK_FALSE(accepts({query::Allocation{out, 0, std::nullopt}}));
  CHECK_FALSE(accepts({query::Allocation{out, std::nullopt, constant(64, 400)}}));
}

TEST_CASE_METHOD(Fixture, "pointers into one allocation are said to be so, and no others") {
  CHECK_FALSE(accepts({query::PointsInto{in, out, constant(64, Second - First)}}));
  pass(First, First + 8);
  CHECK(accepts({query::PointsInto{in, out, constant(64, 8)}}));
  CHECK_FALSE(accepts({query::PointsInto{in, out, constant(64, 4)}}));
  CHECK_FALSE(accepts({}));
  CHECK(match({query::Allocation{in, {}, {}, ir::Loss{ir::Loss::Cause::Loop}}}).coverage ==
        Coverage::Excused);
  CHECK(match({query::Allocation{.object = in, .isShared = true}}).coverage == Coverage::Excused);
  read.lost.push_back({in, {ir::Loss::Cause::Loop}});
  CHECK(match({}).coverage == Coverage::Excused);
}

TEST_CASE_METHOD(Fixture, "an argument may overlap a variable unsaid only if both are just read") {
  pass(First, Table);
  CHECK(accepts({}));
  pass(Table, Second);
  CHECK_FALSE(accepts({}));
  CHECK(accepts({query::PointsInto{out, table, constant(64, 0)}}));
}

TEST_CASE_METHOD(Fixture, "a narrowed argument excuses only the claims about it") {
  read.narrowed = {n};
  CHECK(match({query::ArgumentValue{n, constant(32, 99)}}).coverage == Coverage::Excused);
  CHECK_FALSE(accepts({extent(out, 101)}));
}

TEST_CASE_METHOD(Fixture, "contents must be there") {
  CHECK(accepts({query::InitialValue{table, 4, constant(32, 7)}}));
  CHECK_FALSE(accepts({query::InitialValue{table, 0, constant(32, 7)}}));
  CHECK_FALSE(accepts({query::InitialValue{table, 8, constant(32, 0)}}));
  CHECK(accepts({query::InitialContents{table, bytesOf(std::array{0, 7})}}));
  CHECK_FALSE(accepts({query::InitialContents{table, bytesOf(std::array{0, 8})}}));
  CHECK(accepts({query::InitialContents{in, {255}}}));
  CHECK_FALSE(accepts({query::InitialContents{table, {0}}}));
  kernel.objects[table].initializer = bytesOf(std::array{0, 0});
  CHECK_FALSE(accepts({}));
}

TEST_CASE_METHOD(Fixture, "a null pointer has no elements") {
  pass(First, 0);
  CHECK(accepts({query::Nullness{in, true}, query::Nullness{out, false}, extent(in, 0)}));
  CHECK_FALSE(accepts({query::Nullness{in, false}}));
  CHECK_FALSE(accepts({query::Nullness{out, true}}));
  CHECK_FALSE(accepts({extent(in, 1)}));
}

} // namespace
} // namespace gpuproof::host_campaign
