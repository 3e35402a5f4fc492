// Folding covers every launch, and passes none off as real that was not.
#include "recorder/Folding.h"
#include "recording/Encoding.h"
#include "recording/Journal.h"
#include "recording/Quantities.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <random>

namespace gpuproof::recorder {
namespace {

using namespace recording;
using Kind = Quantity::Kind;

constexpr Quantity Items{Kind::GlobalSize, 0};
constexpr Quantity Length{Kind::Size, 0};
constexpr Quantity First{Kind::Value, 1};
constexpr Quantity Second{Kind::Value, 2};

Launch launchOf(uint64_t items, uint64_t length, int32_t first, int64_t second = 0) {
  Launch launch{{items}, {0}, {64}, {Buffer{{0, 0, length}}, Value{Bytes(4)}, Value{Bytes(8)}}};
  set(launch, First, first);
  set(launch, Second, second);
  return launch;
}

bool covers(const FoldedLaunches &folded, Launch launch) {
  for (const Relation &relation : folded.relations) {
    const auto value =
        get(launch, relation.left) - __int128{relation.factor} * get(launch, relation.right);
    if (value < relation.min || value > relation.max)
      return false;
  }
  for (const Range &range : folded.ranges) {
    const int64_t value = get(launch, range.quantity);
    if (value < range.min || value > range.max || (__int128{value} - range.min) % range.stride != 0)
      return false;
    set(launch, range.quantity, get(folded.samples.front(), range.quantity));
  }
  return launch == folded.samples.front();
}

/// Also checks all that holds of any folding.
Kernel fold(const std::vector<Launch> &launches) {
  LaunchSet launchSet;
  std::map<Launch, uint64_t> counts;
  for (const Launch &launch : launches) {
    launchSet.add(launch);
    ++counts[launch];
  }
  Kernel kernel;
  launchSet.finish(kernel);
  for (const FoldedLaunches &folded : kernel.folded) {
    CHECK(folded.samples.size() <= LaunchSet::MaxSamples);
    for (const Launch &sample : folded.samples)
      CHECK((counts.contains(sample) && covers(folded, sample)));
    uint64_t covered = 0;
    std::erase_if(counts, [&](const auto &entry) {
      return covers(folded, entry.first) && (covered += entry.second) > 0;
    });
    CHECK(covered == folded.count);
  }
  std::map<Launch, uint64_t> exact;
  for (const ExactLaunch &each : kernel.launches)
    exact[each.launch] = each.count;
  CHECK(exact == counts);
  return kernel;
}

Kernel fold(int count, const auto &make) {
  std::vector<Launch> launches;
  launches.reserve(count);
  for (int index = 0; index < count; ++index)
    launches.push_back(make(index));
  return fold(launches);
}

bool relates(const FoldedLaunches &folded, const Relation &relation) {
  return std::ranges::count(folded.relations, relation) == 1;
}

TEST_CASE("launches stay exact while they are few") {
  const auto cycle = [](int period) {
    return fold(1000, [&](int step) { return launchOf(64, 256, step % period); });
  };
  CHECK(cycle(LaunchSet::MaxExactLaunches).launches.size() == LaunchSet::MaxExactLaunches);
  CHECK(cycle(LaunchSet::MaxExactLaunches + 1).launches.empty());
}

TEST_CASE("a counter is folded, and the few sizes beside it are not") {
  const Kernel kernel =
      fold(3000, [](int step) { return launchOf(64 << step % 3, 256 << step % 3, step - 10); });
  REQUIRE(kernel.folded.size() == 3);
  CHECK(kernel.folded.front().ranges == std::vector<Range>{{First, -10, 2987, 3}});
  CHECK(kernel.folded.front().samples ==
        std::vector{launchOf(64, 256, -10), launchOf(64, 256, 2987)});
}

TEST_CASE("a launch that is alone in its group stays exact") {
  const Kernel kernel =
      fold(1000, [](int step) { return launchOf(step == 500 ? 128 : 64, 4, step); });
  CHECK(kernel.launches == std::vector<ExactLaunch>{{launchOf(128, 4, 500), 1}});
}

TEST_CASE("a length keeps its relations to the buffer and the launch") {
  const Kernel kernel = fold(5000, [](int step) {
    const uint64_t n = step + 1;
    return launchOf(llvm::alignTo(n, 64), 12 * n, n, 7000 - step);
  });
  REQUIRE(kernel.folded.size() == 1);
  const FoldedLaunches &folded = kernel.folded.front();
  CHECK(llvm::is_contained(folded.ranges, Range{Items, 64, 5056, 64}));
  CHECK(relates(folded, {Items, 1, First, 0, 63}));
  CHECK(relates(folded, {Length, 12, First, 0, 0}));
  CHECK(relates(folded, {First, -1, Second, 7001, 7001}));
}

TEST_CASE("an index stays below its bound") {
  std::vector<Launch> launches;
  for (int n = 1; n < 100; ++n)
    for (int index = 0; index < n; ++index)
      launches.push_back(launchOf(64, 4, index, n));
  const Kernel kernel = fold(launches);
  REQUIRE(kernel.folded.size() == 1);
  CHECK(relates(kernel.folded.front(), {First, 1, Second, -99, -1}));
}

TEST_CASE("folding covers launches of any values") {
  std::mt19937_64 random(GENERATE(range(0, 20)));
  std::array<uint64_t, 4> masks = {};
  for (uint64_t &mask : masks)
    mask = std::array<uint64_t, 5>{0, 1, 0x70, 0xfff, UINT64_MAX}[random() % 5];
  const Kernel kernel = fold(600, [&](int) {
    Launch launch = launchOf(random() & masks[0], random() & masks[1], random() & masks[2],
                             random() & masks[3]);
    launch.error = random() % 100 == 0 ? -54 : 0;
    return launch;
  });
  CHECK(kernel.folded.size() <= LaunchSet::MaxGroups);
}

TEST_CASE("an entry of the journal is decoded whole or not at all") {
  const journal::Entry entry{UINT64_MAX, launchOf(1 << 20, 4, -1)};
  std::string bytes;
  encode(entry, bytes);
  CHECK(Decoder::decode<journal::Entry>(bytes)->launch == entry.launch);
  CHECK_FALSE(Decoder::decode<journal::Entry>(bytes + '\0'));
  for (size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(Decoder::decode<journal::Entry>(bytes.substr(0, size)));
}

} // namespace
} // namespace gpuproof::recorder
