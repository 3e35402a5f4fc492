// The standard libraries, and questions to the device.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

void vectorOfSizes(Generator &g) {
  g.include("<vector>");
  g.write(
      g.random.pick({"std::vector<int> sizes@ = {$0, $1};", "std::vector<int> sizes@(2, $0);",
                     "std::vector<int> sizes@;\nsizes@.push_back($0);\nsizes@.emplace_back($1);"}),
      {g.integer(Threads), g.integer(Threads)});
  g.write(g.random.pick({"", "if ($0) sizes@.push_back($1);", "sizes@[1] = $1;",
                         "sizes@.resize(3, $1);", "sizes@.insert(sizes@.begin(), $1);",
                         "*sizes@.data() = $1;", "for (int &size@ : sizes@) size@ = $1;"}),
          {g.condition(), g.integer(Threads)});
  if (g.random.chance(50))
    g.loop("for (int size@ : sizes@)", 3, [&] {
      g.addValue("size@", Threads);
      g.body();
    });
  g.addValue("sizes@.size()", {2, 3}, Size);
  g.addValue(g.random.pick({"sizes@[0]", "sizes@.at(1)", "sizes@.back()", "sizes@.front()"}),
             Threads);
}

void vectorOfData(Generator &g) {
  g.include("<vector>");
  g.write("std::vector<int> host@($0$1);\nint *copy@ = nullptr;",
          {g.within(Count), g.random.pick({"", ", 3"})});
  const Integer count = g.addValue("host@.size()", Count, Size);
  allocate(g, "copy@", count);
  g.write("cudaMemcpy(copy@, host@.data(), host@.size() * sizeof(int), cudaMemcpyHostToDevice);");
  g.addBuffer("copy@", Buffer::Kind::Assignable, count);
}

void vectorOfBuffers(Generator &g) {
  g.include("<vector>");
  g.write("std::vector<int *> buffers@(2);");
  g.block("for (int *&buffer@ : buffers@)", [&] { allocate(g, "buffer@", g.within(Count)); });
  g.addBuffer("buffers@[0]", Buffer::Kind::Assignable);
  g.addBuffer(g.format("buffers@[$0]", {g.within({0, 1})}), Buffer::Kind::Lasting);
}

void standardArray(Generator &g) {
  g.include("<array>");
  g.write("std::array<int, 3> sizes@ = {$0, $1, $2};",
          {g.integer(Threads), g.integer(Threads), g.constant(Threads)});
  g.write(g.random.pick({"", "sizes@.fill($0);", "sizes@[$1] = $0;", "std::get<2>(sizes@) = $0;"}),
          {g.within(Threads), g.within({0, 2})});
  g.addValue("sizes@.size()", {3, 3}, Size);
  g.addValue(g.format("sizes@[$0]", {g.within({0, 2})}), Threads);
}

void uniquePointer(Generator &g) {
  g.include("<memory>");
  g.define("struct Free@ { void operator()(int *cells) const { cudaFree(cells); } };");
  g.write("auto count@ = std::make_unique<int>($0);\nint *raw@ = nullptr;", {g.integer(Count)});
  const Integer count = g.addValue("(*count@)", Count);
  allocate(g, "raw@", count);
  g.write(g.random.pick({"std::unique_ptr<int, Free@> owner@(raw@);",
                         "std::unique_ptr<int, Free@> owner@;\nowner@.reset(raw@);",
                         "std::unique_ptr<int, Free@> old@(raw@), owner@ = std::move(old@);"}));
  g.addBuffer("owner@.get()", Buffer::Kind::Borrowed, count);
}

void sharedPointer(Generator &g) {
  g.include("<memory>");
  g.write(R"(auto count@ = std::make_shared<int>($0);
             std::shared_ptr<int> same@ = count@;
             *same@ = $1;
             int *raw@ = nullptr;)",
          {g.integer(Count), g.within(Count)});
  const Integer count = g.addValue("(*count@)", Count);
  allocate(g, "raw@", count);
  g.write("std::shared_ptr<int> owner@(raw@, [](int *cells) { cudaFree(cells); });");
  g.addBuffer("owner@.get()", Buffer::Kind::Borrowed, count);
}

void algorithms(Generator &g) {
  g.include("<algorithm>");
  g.write("int sizes@[] = {$0, $1, $2}, seen@ = 1;",
          {g.integer(Threads), g.integer(Threads), g.constant(Threads)});
  g.write(g.random.pick({"std::sort(sizes@, sizes@ + 3);", "std::fill_n(sizes@, 2, $0);",
                         "std::reverse(sizes@, sizes@ + 3);",
                         "std::copy(sizes@ + 1, sizes@ + 3, sizes@);",
                         "seen@ = *std::max_element(sizes@, sizes@ + 3);",
                         "std::for_each(sizes@, sizes@ + 3, [&](int size) { seen@ = size; });",
                         "std::generate(sizes@, sizes@ + 3, [&] { return ++seen@; });"}),
          {g.within(Threads)});
  g.addValue("seen@", Threads);
  g.addValue("sizes@[0]", Threads);
}

void sortingInC(Generator &g) {
  g.include("<stdlib.h>");
  g.define(R"(static int compared@ = 1;
              static int compare@(const void *a, const void *b) {
                compared@ = 64;
                return *(const int *)a - *(const int *)b;
              })");
  g.write("int sizes@[] = {$0, $1};\nqsort(sizes@, 2, sizeof(int), compare@);",
          {g.integer(Threads), g.integer(Threads)});
  g.addValue("compared@", Threads);
  g.addValue("sizes@[0]", Threads);
}

void pairs(Generator &g) {
  g.include("<utility>");
  g.write("auto pair@ = std::make_pair($0, $1);", {g.buffer(), g.integer(Count)});
  g.write(g.random.pick({"auto [cells@, size@] = pair@;", "auto &[cells@, size@] = pair@;"}));
  g.write("int old@ = std::exchange(pair@.second, $0);", {g.integer(Count)});
  g.write("int *first@ = cells@, second@ = size@;");
  g.addValue("old@", Count);
  g.addBuffer("first@", Buffer::Kind::Borrowed, g.addValue("second@", Count));
}

void storedFunction(Generator &g) {
  g.include("<functional>");
  g.write("std::function<void(int)> task@ = [&](int part@) {");
  g.nest([&] {
    g.scope.leave = "return;";
    g.addValue("part@", Threads);
    g.body();
  });
  g.write("};");
  g.assign();
  g.write("task@($0);", {g.within(Threads)});
}

void extremes(Generator &g) {
  const bool isStandard = g.random.chance(40);
  if (isStandard)
    g.include("<algorithm>");
  g.write(g.random.pick({"int limited@ = $0min($1, 512);", "int limited@ = $0max($2, 1);",
                         "int limited@ = $0min($0max($3, 1), 256);"}),
          {isStandard ? "std::" : "", g.integer(Count), g.integer({0, 512}),
           cast(g.anyInteger(), Int)});
  g.addValue("limited@", Threads);
}

void divisor(Generator &g) {
  g.include("<numeric>");
  g.write(g.random.pick({"int common@ = std::gcd($0, $1);", "int common@ = std::gcd($0, 256);",
                         "int common@ = std::lcm($2, 4);"}),
          {g.integer(Count), g.integer(Threads), g.integer({1, 100})});
  g.addValue("common@", Threads);
}

void randomNumber(Generator &g) {
  g.include("<stdlib.h>");
  const auto range = g.random.pick<Range>({Count, Threads, {0, 1}, {0, 63}, {0, Int.range().high}});
  g.write("int drawn@ = $0;", {confine({"rand()", {0, Int.range().high}}, range)});
  g.addValue("drawn@", range);
}

void randomLoop(Generator &g) {
  const int trips = g.trips(30);
  g.include("<stdlib.h>");
  g.loop(g.format("for (int i@ = 0; i@ < $0 && rand() % 8 != 0; ++i@)", {trips}), trips, [&] {
    g.addValue("i@", {0, trips});
    g.body();
  });
}

void parsing(Generator &g) {
  g.include("<stdio.h>");
  g.include("<stdlib.h>");
  g.write("char text@[16];\nsnprintf(text@, sizeof text@, \"%d\", $0);", {g.integer(Count)});
  g.write(g.random.pick({"int parsed@ = atoi(text@);", "int parsed@ = strtol(text@, NULL, 10);",
                         "int parsed@ = 8;\nsscanf(text@, \"%d\", &parsed@);"}));
  g.addValue("parsed@", Count);
}

void properties(Generator &g) {
  g.write(R"(cudaDeviceProp device@;
             cudaGetDeviceProperties(&device@, 0);
             int processors@ = 0;
             cudaDeviceGetAttribute(&processors@, cudaDevAttrMultiProcessorCount, 0);)");
  g.addValue("device@.warpSize", {32, 32});
  g.addValue("(device@.maxThreadsPerBlock / 2)", Threads);
  g.addValue(g.random.pick({"processors@", "device@.multiProcessorCount"}), {1, 132});
}

void occupancy(Generator &g) {
  const Kernel kernel = defineKernel(g);
  g.write("int grid@ = 0, block@ = $0;", {g.constant({32, 512})});
  g.write(g.random.pick({"cudaOccupancyMaxPotentialBlockSize(&grid@, &block@, $0);",
                         "cudaOccupancyMaxPotentialBlockSize(&grid@, &block@, $0, 0, $1);",
                         "cudaOccupancyMaxActiveBlocksPerMultiprocessor(&grid@, $0, block@, 0);"}),
          {kernel.name, g.random.pick({64, 256})});
  launch(g, {.kernel = kernel,
             .grid = g.format(g.random.pick({"grid@", "($0 + block@ - 1) / block@"}),
                              {g.within(Count)}),
             .block = g.format("block@")});
}

// Those with a large header are rare, since it takes longer to parse than many programs to judge.
constexpr std::array LibraryFeatures{
    Feature{"vector-of-sizes", vectorOfSizes, Need::Nothing, 8},
    Feature{"vector-of-data", vectorOfData, Need::Nothing, 4},
    Feature{"vector-of-buffers", vectorOfBuffers, Need::Nothing, 3},
    Feature{"std-array", standardArray, Need::Nothing, 5},
    Feature{"unique-ptr", uniquePointer, Need::Nothing, 3},
    Feature{"shared-ptr", sharedPointer, Need::Nothing, 3},
    Feature{"min-max", extremes, Need::CudaFile},
    Feature{"gcd", divisor, Need::Nothing, 5},
    Feature{"rand", randomNumber, Need::Input, 20},
    Feature{"rand-loop", randomLoop, Need::Input},
    Feature{"parsing", parsing, Need::Input, 4},
    Feature{"properties", properties, Need::Input},
    Feature{"occupancy", occupancy, Need::InputAndCudaFile},
    Feature{"algorithms", algorithms, Need::Nothing, 5},
    Feature{"qsort", sortingInC, Need::Nothing, 3},
    Feature{"pairs", pairs, Need::Nothing, 5},
    Feature{"std-function", storedFunction, Need::Nothing, 2},
};

} // namespace

llvm::ArrayRef<Feature> libraryFeatures() { return LibraryFeatures; }

} // namespace gpuproof::host_campaign
