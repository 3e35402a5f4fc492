// The device's memory: who allocates it, what points into it, and what it holds.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

using Kind = Kernel::Parameter::Kind;

/// The values of a kernel's stores, and of all that the host copies.
constexpr Range Cell{0, 49};

Integer declareCount(Generator &g) {
  g.write("int count@ = $0;", {g.within(Count)});
  return g.addValue("count@", Count);
}

/// Launches a kernel whose path depends on what the buffer holds.
void launchReader(Generator &g, const std::string &buffer) {
  launch(g,
         {.kernel = defineKernel(g, {bufferParameter(Kind::Output), bufferParameter(Kind::Input)}),
          .arguments = {g.buffer().text, g.format(buffer)}});
}

void pitched(Generator &g) {
  g.write(R"(int width@ = $0, height@ = $1, *rows@ = nullptr;
             size_t pitch@;
             cudaMallocPitch(&rows@, &pitch@, width@ * sizeof(int), height@);)",
          {g.within({8, 200}), g.within({1, 12})});
  g.addValue("height@", {1, 12});
  g.addValue("pitch@", {32, 1024}, Size);
  g.addBuffer("rows@", Buffer::Kind::Lasting, g.addValue("width@", {8, 200}));
  if (g.random.chance(30))
    g.addBuffer("((int *)((char *)rows@ + (height@ - 1) * pitch@))", Buffer::Kind::Lasting);
}

void volume(Generator &g) {
  g.write(R"(cudaPitchedPtr volume@;
             cudaExtent extent@ = make_cudaExtent($0 * sizeof(int), $1, $2);
             cudaMalloc3D(&volume@, extent@);)",
          {g.within({8, 100}), g.within({1, 6}), g.within({1, 4})});
  g.addValue("volume@.ysize", {1, 6}, Size);
  g.addValue("volume@.pitch", {32, 512}, Size);
  g.addBuffer("((int *)volume@.ptr)", Buffer::Kind::Lasting);
}

/// The host writes and reads the memory through `host@`, and kernels through `shared@`.
void share(Generator &g, const Integer &count) {
  g.addBuffer("shared@", Buffer::Kind::Lasting, count);
  g.write("host@[0] = $0;\nhost@[1] = $1;", {g.within(Cell), g.within(Cell)});
  launchReader(g, "shared@");
  g.write("cudaDeviceSynchronize();\nint seen@ = host@[$0];", {g.random.between(0, 1)});
  g.addValue("seen@", Cell);
}

void managed(Generator &g) {
  const Integer count = declareCount(g);
  g.write("int *shared@ = nullptr;\n$0(&shared@, count@ * sizeof(int));\nint *host@ = shared@;",
          {g.random.pick({"cudaMallocManaged", "cudaMallocManaged", "cudaMallocHost"})});
  share(g, count);
}

void mapped(Generator &g) {
  const Integer count = declareCount(g);
  g.write(R"(int *host@ = nullptr, *shared@ = nullptr;
             cudaHostAlloc((void **)&host@, count@ * sizeof(int), cudaHostAllocMapped);
             cudaHostGetDevicePointer((void **)&shared@, host@, 0);)");
  share(g, count);
}

void pooled(Generator &g) {
  const Integer count = declareCount(g);
  g.write(R"(cudaStream_t stream@;
             cudaStreamCreate(&stream@);
             int *pooled@ = nullptr;
             cudaMallocAsync(&pooled@, count@ * sizeof(int), stream@);
             cudaStreamSynchronize(stream@);)");
  g.addBuffer("pooled@", Buffer::Kind::Assignable, count);
}

void parts(Generator &g) {
  const Integer count = declareCount(g);
  g.write("int *whole@ = nullptr;");
  allocate(g, "whole@", g.format("(count@ + $0)", {g.random.chance(50) ? count : g.within(Count)}));
  g.write(g.random.pick({"int *half@ = whole@ + count@;", "int *half@ = &whole@[count@];",
                         "int *half@ = (int *)((char *)whole@ + 4 * count@);",
                         "int *half@ = (int *)((size_t)whole@ + 4 * count@);"}));
  g.addBuffer("half@", Buffer::Kind::Assignable);
  g.addBuffer("whole@", Buffer::Kind::Assignable, count);
  launchReader(g, "half@");
}

void chunks(Generator &g) {
  const int trips = g.trips(g.random.pick({4, 40}));
  g.write("int chunk@ = $0, chunks@ = $1, *all@ = nullptr;",
          {g.within({8, 64}), g.within({1, trips})});
  allocate(g, "all@", g.format("chunk@ * chunks@"));
  g.loop(g.random.pick(
             {"for (int *part@ = all@; part@ != all@ + chunk@ * chunks@; part@ += chunk@)",
              "for (int i@ = 0, *part@ = all@; i@ < chunks@; part@ = all@ + ++i@ * chunk@)"}),
         trips, [&] {
           g.addBuffer("part@", Buffer::Kind::Lasting, g.addValue("chunk@", {8, 64}));
           g.body();
         });
}

/// Runs steps from one buffer to the other, after each of which `turn` exchanges them.
void alternate(Generator &g, const char *from, const char *to, const char *turn) {
  const int trips = g.trips(g.random.pick({3, 50}));
  g.loop(g.format("for (int step@ = 0; step@ < $0; ++step@)", {g.within({1, trips})}), trips, [&] {
    g.addValue("step@", {0, trips});
    launch(g, {.kernel = defineKernel(g, {bufferParameter(Kind::Output),
                                          bufferParameter(Kind::Input),
                                          {Kind::Count, "int"},
                                          {Kind::Scalar, "int"}}),
               .arguments = {g.format(to), g.format(from), g.format("count@")}});
    g.write(turn);
  });
}

void swapped(Generator &g) {
  const Integer count = declareCount(g);
  g.include("<utility>");
  g.write("int *from@ = nullptr, *to@ = nullptr;");
  allocate(g, "from@", count);
  allocate(g, "to@", g.random.chance(70) ? count : g.within(Count));
  alternate(g, "from@", "to@",
            g.random.pick({"std::swap(from@, to@);", "std::swap(from@, to@);",
                           "int *old@ = from@; from@ = to@; to@ = old@;",
                           "if (step@ % 3 == 0) std::swap(from@, to@);", "from@ = to@;"}));
  g.addBuffer("to@", Buffer::Kind::Assignable, count);
  g.addBuffer("from@", Buffer::Kind::Assignable, count);
}

void flipped(Generator &g) {
  const Integer count = declareCount(g);
  g.write("int *pair@[2] = {}, side@ = 0;");
  g.block("for (int i@ = 0; i@ < 2; ++i@)", [&] {
    allocate(g, "pair@[i@]", g.format(g.random.pick({"count@", "count@", "(count@ + i@)"})));
  });
  if (g.random.chance(50))
    alternate(g, "pair@[side@]", "pair@[1 - side@]",
              g.random.pick({"side@ ^= 1;", "side@ = !side@;"}));
  else
    alternate(g, "pair@[step@ % 2]",
              g.random.pick({"pair@[(step@ + 1) % 2]", "pair@[step@ / 2 % 2]"}), "");
  g.addBuffer("pair@[side@]", Buffer::Kind::Lasting, count);
}

void manyBuffers(Generator &g) {
  const int size = g.random.pick({3, 40});
  g.write("int *list@[$0] = {};", {size});
  g.block(g.format("for (int i@ = 0; i@ < $0; ++i@)", {size}), [&] {
    g.addValue("i@", {0, size});
    allocate(g, "list@[i@]", g.within(Count));
  });
  for (int left = 2; left > 0; --left)
    g.addBuffer(g.format("list@[$0]", {g.within({0, size - 1})}), Buffer::Kind::Lasting);
}

void reallocation(Generator &g) {
  const int trips = g.trips(g.random.pick({3, 40}));
  g.write("int *grown@ = nullptr, room@ = 0;");
  g.loop(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), trips, [&] {
    g.addValue("i@", {0, trips});
    const Integer count = declareCount(g);
    g.block(g.random.pick({"if (count@ > room@)", ""}), [&] {
      g.write("cudaFree(grown@);\nroom@ = count@;");
      allocate(g, "grown@", count);
    });
    g.addBuffer("grown@", Buffer::Kind::Borrowed, count);
    g.body();
  });
}

/// Two pointers come from one call of the allocator, in this iteration and in an earlier one.
void generations(Generator &g) {
  const int trips = g.trips(g.random.pick({3, 40}));
  g.write("int *older@ = $0;", {needBuffer(g, Buffer::Kind::Lasting)});
  g.addBuffer("older@", Buffer::Kind::Lasting);
  g.loop(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), trips, [&] {
    g.addValue("i@", {0, trips});
    declareBuffer(g);
    const Buffer newer = g.scope.buffers.back();
    launchReader(g, "older@");
    g.write(g.random.pick({"older@ = $0;", "if (i@ % 4 == 1) older@ = $0;"}), {newer});
    launchReader(g, "older@");
  });
}

void nullPointer(Generator &g) {
  const Kernel kernel =
      defineKernel(g, {bufferParameter(Kind::Output), bufferParameter(Kind::Nullable)});
  launch(g, {.kernel = kernel});
  g.write("int *optional@ = NULL;");
  g.block(g.format("if ($0)", {g.condition()}), [&] { allocate(g, "optional@", g.within(Count)); });
  launch(g, {.kernel = kernel, .arguments = {g.buffer().text, g.format("optional@")}});
}

void overwrite(Generator &g, const Buffer &buffer) {
  g.withNewNames([&] {
    g.write(g.random.pick({"cudaMemset($0, 0, $1 * sizeof(int));",
                           "cudaMemsetAsync($0 + 1, $4, $1 * 4);",
                           "int values@[] = {$2, $3, 7, 9};\n"
                           "cudaMemcpy($0, values@, $1 * sizeof(int), cudaMemcpyHostToDevice);",
                           "int value@ = $2;\n"
                           "cudaMemcpyAsync($0 + 1, &value@, 4, cudaMemcpyHostToDevice, 0);",

                           "cudaMemcpy($0, $5 + 4, 4, cudaMemcpyDeviceToDevice);"}),
            {buffer, g.within({1, 4}), g.integer(Cell), g.integer(Cell), g.random.pick({0, 1, 255}),
             g.buffer()});
  });
}

void contents(Generator &g) {
  const Integer count = g.random.chance(50) ? literal(LeastElements) : declareCount(g);
  g.write("int *filled@ = nullptr;");
  allocate(g, "filled@", count);
  g.addBuffer("filled@", Buffer::Kind::Lasting, count);
  const Buffer buffer = g.scope.buffers.back();
  if (g.random.chance(60))
    g.write("cudaMemset(filled@, $0, $1 * sizeof(int));", {g.random.pick({0, 0, 255}), count});
  for (int left = g.random.between(1, 3); left > 0; --left) {
    if (g.random.chance(60))
      g.block(g.random.chance(25) ? g.format("if ($0)", {g.condition()}) : "",
              [&] { overwrite(g, buffer); });
    if (g.random.chance(40))
      g.nest([&] { g.body(); });
    launchReader(g, "filled@");
  }
}

/// It is reset in some of the iterations, or before the first alone.
void counter(Generator &g) {
  const int trips = g.trips(g.random.pick({3, 40}));
  g.write("int *counter@ = nullptr;\ncudaMalloc(&counter@, 32);\ncudaMemset(counter@, 0, 32);");
  g.addBuffer("counter@", Buffer::Kind::Lasting);
  g.loop(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), trips, [&] {
    g.addValue("i@", {0, trips});
    g.write(
        g.random.pick({"", "cudaMemset(counter@, 0, 4);", "if ($0) cudaMemset(counter@, 0, 32);",
                       "cudaMemcpy(counter@, &i@, 4, cudaMemcpyHostToDevice);"}),
        {g.condition()});
    launchReader(g, "counter@");
    g.body();
  });
}

void readBack(Generator &g) {
  const Buffer buffer = g.buffer();
  g.write("cudaMemset($0, 0, sizeof(int));", {buffer});
  if (g.random.chance(70))
    g.nest([&] { g.body(); });
  g.write("int found@ = 1;\ncudaMemcpy(&found@, $0, sizeof(int), cudaMemcpyDeviceToHost);",
          {buffer});
  g.addValue("found@", Int.range());
}

void pointerInMemory(Generator &g) {
  g.define(R"(__global__ void indirect@x(int **a) {
                if (blockIdx.x + threadIdx.x == 0) a[0][0] = 5;
              })");
  g.program.kernels.push_back(g.format("indirect@x"));
  g.write(R"(int *target@ = $0, **slot@ = nullptr;
             cudaMalloc(&slot@, sizeof target@);
             cudaMemcpy(slot@, &target@, sizeof target@, cudaMemcpyHostToDevice);
             cudaMemset(target@, 0, 16);
             indirect@x<<<1, 1>>>(slot@);)",
          {g.buffer()});
  launchReader(g, "target@");
}

/// Declares four `int`s on the device, which the kernels that are defined from now on use.
void declareVariable(Generator &g, const char *space, bool isWritable) {
  g.define(g.random.pick({"$0 int symbol@x[4];", "$0 int symbol@x[4] = {$1, $2};"}),
           {space, g.constant(Cell), g.constant(Cell)});
  g.program.variables.push_back(g.format("symbol@x"));
  g.scope.cells.push_back({g.format("symbol@x[$0]", {g.random.between(0, 1)}), isWritable});
}

void copyToVariable(Generator &g, const char *space, bool isWritable) {
  declareVariable(g, space, isWritable);
  const std::string symbol = g.format("symbol@x");
  for (int left = g.random.between(1, 3); left > 0; --left) {
    if (g.random.chance(65))
      g.block(g.random.chance(25) ? g.format("if ($0)", {g.condition()}) : "", [&] {
        g.write("int values@[] = {$0, $1};", {g.integer(Cell), g.integer(Cell)});
        g.write(g.random.pick({"cudaMemcpyToSymbol($0, values@, sizeof values@);",
                               "cudaMemcpyToSymbol($0, values@, 4, 4);",
                               "void *address@;\ncudaGetSymbolAddress(&address@, $0);\n"
                               "cudaMemcpy(address@, values@, 8, cudaMemcpyHostToDevice);"}),
                {symbol});
      });
    launch(g, {.kernel = defineKernel(g)});
  }
  g.write("int fetched@[2];\ncudaMemcpyFromSymbol(fetched@, symbol@x, sizeof fetched@);");
  g.addValue(g.random.pick({"fetched@[0]", "fetched@[1]"}), Cell);
}

void variableAsArgument(Generator &g) {
  declareVariable(g, "__device__", true);
  g.write("int *address@ = nullptr;\ncudaGetSymbolAddress((void **)&address@, symbol@x);");
  launch(g, {.kernel = defineKernel(g), .arguments = {g.format("address@")}});
}

void managedVariable(Generator &g) {
  declareVariable(g, "__device__ __managed__", true);
  g.write("cudaDeviceSynchronize();\nsymbol@x[$0] = $1;", {g.within({0, 1}), g.within(Cell)});
  launch(g, {.kernel = defineKernel(g)});
  g.write("cudaDeviceSynchronize();\nint seen@ = symbol@x[$0];", {g.random.between(0, 1)});
  g.addValue("seen@", Cell);
}

constexpr std::array MemoryFeatures{
    Feature{"allocation", [](Generator &g) { declareBuffer(g); }, Need::Nothing, 20},
    Feature{"pitched", pitched, Need::Input},
    Feature{"volume", volume, Need::Input, 6},
    Feature{"managed", managed, Need::InputAndCudaFile},
    Feature{"mapped", mapped, Need::InputAndCudaFile, 6},
    Feature{"pooled", pooled, Need::Nothing, 6},
    Feature{"parts", parts, Need::CudaFile},
    Feature{"chunks", chunks},
    Feature{"swapped", swapped, Need::CudaFile, 15},
    Feature{"flipped", flipped, Need::CudaFile},
    Feature{"many-buffers", manyBuffers, Need::Nothing, 6},
    Feature{"reallocation", reallocation, Need::Nothing, 6},
    Feature{"null-pointer", nullPointer, Need::CudaFile},
    Feature{"contents", contents, Need::CudaFile, 20},
    Feature{"read-back", readBack, Need::Input},
    Feature{"pointer-in-memory", pointerInMemory, Need::CudaFile, 4},
    Feature{"constant-variable", [](Generator &g) { copyToVariable(g, "__constant__", false); },
            Need::CudaFile},
    Feature{"device-variable", [](Generator &g) { copyToVariable(g, "__device__", true); },
            Need::InputAndCudaFile},
    Feature{"variable-as-argument", variableAsArgument, Need::CudaFile, 4},
    Feature{"managed-variable", managedVariable, Need::InputAndCudaFile, 6},
    Feature{"generations", generations, Need::CudaFile, 6},
    Feature{"counter", counter, Need::CudaFile},
};

} // namespace

llvm::ArrayRef<Feature> memoryFeatures() { return MemoryFeatures; }

} // namespace gpuproof::host_campaign
