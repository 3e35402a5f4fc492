// Tests the `launch` check on generated launches, against a model of the device that is tried at
// every count.
#include "test/Support.h"
#include "test/differential/Random.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::test {
namespace {

using differential::Random;
using llvm::formatv;
using nlohmann::json;

constexpr int64_t LargestCount = 300000;

/// A function of the host's count `n`.
struct Size {
  std::string text;
  std::function<int64_t(int64_t)> at;
};

Size fixed(int64_t size) {
  return {std::to_string(size), [=](int64_t) { return size; }};
}

Size varying(Random &random) {
  const int c = random.pick({2, 3, 4, 32, 100, 256});
  return random.pick<Size>(
      {{"n", [](int64_t n) { return n; }},
       {formatv("n * {0}", c), [=](int64_t n) { return n * c; }},
       {formatv("n - {0}", c), [=](int64_t n) { return n - c; }},
       {formatv("n / {0}", c), [=](int64_t n) { return n / c; }},
       {formatv("n % {0}", c), [=](int64_t n) { return n % c; }},
       {formatv("(n + {0}) / {1}", c - 1, c), [=](int64_t n) { return (n + c - 1) / c; }},
       {formatv("(n < {0} ? n : {0})", c), [=](int64_t n) { return std::min<int64_t>(n, c); }}});
}

struct Launcher {
  explicit Launcher(Random &random)
      : bound(random.pick({128, 512, 1024})), optedIn(random.pick({0, 0, 65536, 100000})) {
    const auto some = [&](int percent, std::initializer_list<int> constants) {
      return random.chance(percent) ? varying(random) : fixed(random.pick(constants));
    };
    block = {some(25, {1, 8, 32}), some(15, {1, 1, 4}), some(15, {1})};
    grid = {some(40, {1, 7}), some(25, {1, 3}), some(15, {1})};
    shared = some(30, {0, 4096});
  }

  /// The limits are those of `sm_90` in the CUDA programming guide.
  bool runs(int64_t n) const {
    const auto isWithin = [&](const Size &size, int64_t low, int64_t high) {
      return low <= size.at(n) && size.at(n) <= high;
    };
    return isWithin(block[0], 1, 1024) && isWithin(block[1], 1, 1024) &&
           isWithin(block[2], 1, 64) && block[0].at(n) * block[1].at(n) * block[2].at(n) <= bound &&
           isWithin(grid[0], 1, INT32_MAX) && isWithin(grid[1], 1, 65535) &&
           isWithin(grid[2], 1, 65535) && isWithin(shared, 0, std::max(optedIn, 48 * 1024));
  }

  /// It takes the counts from `low` to `high`.
  std::string source(const std::string &name, int64_t low, int64_t high) const {
    const auto dim3 = [](const std::array<Size, 3> &sizes) {
      return formatv("dim3({0}, {1}, {2})", sizes[0].text, sizes[1].text, sizes[2].text).str();
    };
    std::string text = formatv("static __global__ void __launch_bounds__({0}) {1}(int n) {{}\n"
                               "void run_{1}(int n) {{\n  if (n < {2} || n > {3}) return;\n",
                               bound, name, low, high);
    if (optedIn > 0)
      text += formatv("  cudaFuncSetAttribute({0}, {1}, {2});\n", name,
                      "cudaFuncAttributeMaxDynamicSharedMemorySize", optedIn);
    return text +
           formatv("  {0}<<<{1}, {2}, {3}>>>(n);\n}\n", name, dim3(grid), dim3(block), shared.text)
               .str();
  }

  std::array<Size, 3> block;
  std::array<Size, 3> grid;
  Size shared;
  int bound;
  int optedIn;
};

/// The needs of the only kernel, each with its directive after an arrow.
std::vector<std::string> needsOf(const std::string &host, Arguments options = {}) {
  const ScratchFolder folder;
  options.push_back(folder.write("k.cu", "__global__ void k(int rows) {}\n" + host));
  const json kernels = runJson(options).report.at("kernels");
  REQUIRE(kernels.size() == 1);
  REQUIRE(kernels[0].at("verdict") == "proved");
  std::vector<std::string> needs;
  for (const json &need : kernels[0].at("needs"))
    needs.push_back(need.value("message", "") + " -> " + need.value("directive", ""));
  return needs;
}

} // namespace

TEST_CASE("a launcher is proved over the counts that run, and has a bug with one more") {
  Random random(1);
  struct Case {
    std::string source;
    std::optional<int64_t> planted;
  };
  std::map<std::string, Case> cases;
  while (cases.size() < 120) {
    const Launcher launcher(random);
    int64_t low = 1;
    while (low < LargestCount && !launcher.runs(low))
      ++low;
    int64_t high = low;
    while (high < LargestCount && launcher.runs(high + 1))
      ++high;
    if (high == low)
      continue;
    const auto add = [&](int64_t from, int64_t to, std::optional<int64_t> planted) {
      const std::string name = "k" + std::to_string(cases.size());
      cases[name] = {launcher.source(name, from, to), planted};
    };
    add(low, high, std::nullopt);
    if (low > 1)
      add(low - 1, high, low - 1);
    if (high < LargestCount)
      add(low, high + 1, high + 1);
  }

  std::string source;
  for (const Case &each : llvm::make_second_range(cases))
    source += each.source;
  const ScratchFolder folder;
  const json report = runJson({folder.write("launches.cu", source)}).report;
  for (const auto &[name, each] : cases) {
    INFO(each.source);
    std::set<std::string> verdicts;
    for (const json &kernel : report.at("kernels"))
      if (kernel.at("name") == name) {
        verdicts.insert(kernel.at("verdict").get<std::string>());
        for (const json &finding : kernel.at("findings"))
          CHECK(finding.value("label", "") ==
                "with n = " + std::to_string(each.planted.value_or(0)));
      }
    if (each.planted)
      CHECK(verdicts.contains("bug"));
    else
      CHECK(verdicts == std::set<std::string>{"proved"});
  }
}

TEST_CASE("an open size gets the limit within which the device takes the launch") {
  using Needs = std::vector<std::string>;
  CHECK(needsOf("void run(int n) { k<<<dim3(1, n), 32>>>(n); }") ==
        Needs{"rows <= 65535, or the device refuses the launch -> requires rows <= 65535"});
  CHECK(needsOf("void run(int n) { k<<<1, 2 * n>>>(n); }") ==
        Needs{"rows <= 512, or the device refuses the launch -> requires rows <= 512"});
  CHECK(needsOf("int other(); void run() { k<<<1, 1, other()>>>(1); }") ==
        Needs{"a block has at most 49152 bytes of dynamic shared memory, unless the caller first "
              "asks for more with cudaFuncSetAttribute -> "});
  CHECK(needsOf("void run(int n) { k<<<dim3(1, n < 9 ? n : 9), 32>>>(n); }").empty());
  CHECK(needsOf("void run(int n) { k<<<1, n>>>(n); }", {"--checks", "race"}).empty());
}

TEST_CASE("a verdict about the sizes of an option names no launch of the host") {
  const ScratchFolder folder;
  const std::string path =
      folder.write("k.cu", "__global__ void k() {}\nvoid run() { k<<<4, 256>>>(); }");
  const auto launchesWith = [&](const char *block) {
    return runJson({path, "--block", block}).report.at("kernels").at(0).at("launchedAt").size();
  };
  CHECK(launchesWith("256") == 1);
  CHECK(launchesWith("128") == 0);
}

} // namespace gpuproof::test
