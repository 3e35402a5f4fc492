// Integers, and the places where host code keeps them.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

Range drawRange(Generator &g) { return g.random.pick<Range>({Count, Threads, {0, 9}}); }

void arithmetic(Generator &g) {
  for (int left = g.random.between(1, 3); left > 0; --left)
    g.withNewNames([&] {
      const Type type = Types[g.random.below(Types.size())];
      const Integer value = g.anyInteger(3);
      g.write("$0 value@ = $1;", {type.name, value});
      g.addValue("value@", convert(value.range, type), type);
    });
}

void assignments(Generator &g) {
  const Type type = g.random.pick({Unsigned, Size, UnsignedShort, Byte});
  g.write("$0 bits@ = $1;", {type.name, g.anyInteger()});
  g.addVariable("bits@", type.range(), type);
  for (int left = g.random.between(1, 3); left > 0; --left)
    g.write(g.random.pick({"bits@ += $0;", "bits@ -= $0;", "bits@ *= $0;", "bits@ /= $0;",
                           "bits@ %= $0;", "bits@ ^= $0;", "bits@ >>= $0 % 8;", "bits@++;",
                           "--bits@;", "bits@ = ~bits@;", "bits@ = -bits@;", "bits@ = !bits@;"}),
            {g.within({1, 300})});
}

void variable(Generator &g) {
  const Range range = drawRange(g);
  g.write("int size@ = $0;", {g.within(range)});
  g.addVariable("size@", range);
  g.block(g.format("if ($0)", {g.condition()}), [&] { g.assign(); });
}

void rounding(Generator &g) {
  g.include("<math.h>");
  g.write(g.random.pick({"int blocks@ = (int)ceil($0 / $1.0);",
                         "int blocks@ = (int)ceilf((float)$0 / $1);",
                         "int blocks@ = $0 / $1 + ($0 % $1 != 0);", "int blocks@ = $0 * 0.75 + 1;",
                         "int blocks@ = (int)sqrt((double)$0);"}),
          {g.within(Count), g.random.pick({16, 100, 256})});
  launch(g, {.grid = g.addValue("blocks@", {1, Count.high}).text});
}

void array(Generator &g) {
  const Range range = drawRange(g);
  g.write("int table@[3] = {$0, $1, $2};", {g.integer(range), g.integer(range), g.constant(range)});
  if (g.random.chance(50))
    g.write("table@[$0] = $1;", {g.within({0, 2}), g.within(range)});
  g.addVariable("table@[1]", range);
  g.addValue(g.format(g.random.pick({"table@[$0]", "*(table@ + $0)"}), {g.within({0, 2})}), range);
}

void structure(Generator &g) {
  g.define(R"(struct Shape@ {
                short threads;
                struct { int count, more[2]; } sizes;
                int *cells;
              };)");
  g.write("Shape@ first@ = {(short)$0, {$1, {$2}}, $3};",
          {g.within(Threads), g.integer(Count), g.integer(Count), g.buffer()});
  g.write(g.random.pick({"Shape@ shape@ = first@;", "Shape@ &shape@ = first@;",
                         "Shape@ shape@;\nmemcpy(&shape@, &first@, sizeof shape@);",
                         "Shape@ &shape@ = *new Shape@(first@);"}));
  g.include("<string.h>");
  g.write("first@.sizes.count = $0;", {g.within(Count)});
  g.addValue("shape@.sizes.more[1]", {0, 0});
  g.addValue("shape@.threads", Threads, Short);
  g.addBuffer("shape@.cells", Buffer::Kind::Borrowed, g.addVariable("shape@.sizes.count", Count));
}

void bitFields(Generator &g) {
  g.define("struct Flags@ { unsigned low : 3, high : 6; int level : 5; };");
  g.write("Flags@ flags@ = {};\nflags@.high = $0;\nflags@.low = $1;\nflags@.level = $2;",
          {g.anyInteger(), g.anyInteger(), g.anyInteger()});
  g.addValue("(int)flags@.level", {-16, 15});
  g.addValue("(int)flags@.high", {0, 63});
}

void aliases(Generator &g) {
  const Range range = drawRange(g);
  g.write("int left@ = $0, right@ = $1;", {g.within(range), g.within(range)});
  g.write(g.random.pick(
              {"int &alias@ = $0 ? left@ : right@;\nalias@ = $1;",
               "int *alias@ = $0 ? &left@ : &right@;\n*alias@ = $1;",
               "int *to@ = &left@, **alias@ = &to@;\nif ($0) *alias@ = &right@;\n*to@ = $1;"}),
          {g.condition(), g.within(range)});
  g.addVariable("left@", range);
  g.addVariable("right@", range);
}

void heap(Generator &g) {
  g.include("<stdlib.h>");
  g.write(g.random.pick({"int *heap@ = (int *)malloc($0 * sizeof(int));",
                         "int *heap@ = new int[$0];", "int *heap@ = (int *)calloc($0, 4);"}),
          {g.within({2, 40})});
  g.write("heap@[0] = $0;\nheap@[1] = $1;\nheap@[$2] = $3;",
          {g.within(Threads), g.within(Threads), g.within({0, 1}), g.within(Threads)});
  g.addVariable("heap@[0]", Threads);
}

void sideEffects(Generator &g) {
  g.write("int a@ = $0, b@ = $1;", {g.within({1, 200}), g.within({1, 200})});
  for (int left = 2; left > 0; --left)
    g.write(g.random.pick({"if ($0 && ++a@ > 50) b@ += 7;", "if ($0 || (b@ = a@) < 50) a@ += 3;",
                           "b@ = a@++;", "a@ = (b@ += 2, b@ + 1);", "($0 ? a@ : b@) += 5;",
                           "$0 ? a@++ : b@++;", "if (int half = a@ / 2) b@ = half;",
                           "a@ ^= b@, b@ ^= a@, a@ ^= b@;"}),
            {g.condition()});
  g.addValue("a@", Threads);
  g.addValue("b@", Threads);
}

void representation(Generator &g) {
  g.include("<string.h>");
  g.write("unsigned words@[2] = {$0, $1};",
          {cast(g.anyInteger(), Unsigned), cast(g.anyInteger(), Unsigned)});
  g.write(g.random.pick({"((unsigned char *)words@)[$0] = $1;", "memset(words@, $1, $0);",
                         "short part@ = $1;\nmemcpy((char *)words@ + 2, &part@, 2);",
                         "memmove((char *)words@ + 1, words@, $0);"}),
          {g.within({0, 5}), g.within({0, 255})});
  g.addValue("((unsigned char *)words@)[1]", Byte.range(), Byte);
  g.addValue("words@[0]", Unsigned.range(), Unsigned);
}

void shapes(Generator &g) {
  g.write("dim3 block@($0, $1), grid@;", {g.within({1, 32}), g.within({1, 16})});
  g.write(g.random.pick({"grid@.x = ($0 + block@.x - 1) / block@.x;", "grid@ = block@;",
                         "if ($1) grid@ = dim3(2, $0);", "if ($1) block@.y = 1;\ngrid@.z = $0;"}),
          {g.within(Count), g.condition()});
  launch(g, {.grid = g.format("grid@"), .block = g.format("block@")});
}

void otherScalars(Generator &g) {
  using Kind = Kernel::Parameter::Kind;
  const Kernel kernel = defineKernel(g, {bufferParameter(Kind::Output),
                                         {Kind::Scalar, "bool"},
                                         {Kind::Scalar, g.random.pick({"float", "double"})}});
  // Other launches might pass a float that the kernel cannot convert.
  g.kernels.pop_back();
  launch(g, {.kernel = kernel,
             .arguments = {g.buffer().text, g.anyInteger().text,
                           g.format("$0 / 4.0", {g.within(Count)})}});
}

void globals(Generator &g) {
  const Range range = drawRange(g);
  g.define("int global@ = $0;\nint *globalCells@;", {g.constant(range)});
  g.addVariable("global@", range);
  g.scope.globals.push_back({g.format("extern int global@;"), g.scope.values.back()});
  allocate(g, "globalCells@", g.within(Count));
  g.addBuffer("globalCells@", Buffer::Kind::Assignable);
  g.scope.globals.push_back({g.format("extern int *globalCells@;"), g.scope.buffers.back()});
  callHelper(g, g.random.pick({g.scope.file, File::Kernels}), 1, [&] {
    g.scope.values.push_back(g.scope.values.front());
    g.assign();
    g.body();
  });
}

void statics(Generator &g) {
  callHelper(g, g.scope.file, g.trips(3), [&] {
    g.write(
        "static int calls@ = 0, first@ = count@;\nstatic int *kept@;\ncalls@ = calls@ % 9 + 1;");
    g.block("if (!kept@)", [&] { allocate(g, "kept@", g.format("count@")); });
    g.addValue("calls@", {1, 9});
    g.addBuffer("kept@", Buffer::Kind::Lasting, g.addValue("first@", Count));
    launch(g);
  });
}

void initializers(Generator &g) {
  g.define(R"(static int twice@(int value) { return 2 * value; }
              static int early@ = twice@($0);
              enum Sizes@ { Small@ = $1, Large@ };
              constexpr int Fixed@ = Large@ * 2;)",
           {g.constant({1, 256}), g.constant({1, 200})});
  g.addValue("Fixed@", Threads);
  g.addValue("early@", Threads);
}

void architecture(Generator &g) {
  g.define(g.random.pick({"#ifdef __CUDA_ARCH__", "#if __CUDA_ARCH__ >= 700"}));
  const char *definition =
      g.random.pick({"#define THREADS@() $0", "static int THREADS@() { return $0; }",
                     "constexpr int THREADS@() { return $0; }"});
  g.define(definition, {g.constant(Threads)});
  g.define("#else");
  g.define(definition, {g.constant(Threads)});
  g.define("#endif");
  g.write("int count@ = $0;\n#ifndef __CUDA_ARCH__\ncount@ = $1;\n#endif",
          {g.within(Count), g.within(Count)});
  g.addValue("count@", Count);
  launch(g, {.block = g.addValue("THREADS@()", Threads).text});
}

constexpr std::array ValueFeatures{
    Feature{"arithmetic", arithmetic, Need::Nothing, 30},
    Feature{"assignments", assignments},
    Feature{"variable", variable, Need::Nothing, 20},
    Feature{"rounding", rounding, Need::CudaFile, 5},
    Feature{"array", array},
    Feature{"structure", structure},
    Feature{"bit-fields", bitFields, Need::Nothing, 4},
    Feature{"aliases", aliases},
    Feature{"heap", heap, Need::Nothing, 5},
    Feature{"globals", globals},
    Feature{"statics", statics},
    Feature{"initializers", initializers, Need::Nothing, 5},
    Feature{"architecture", architecture, Need::CudaFile},
    Feature{"side-effects", sideEffects},
    Feature{"representation", representation, Need::Nothing, 6},
    Feature{"shapes", shapes, Need::CudaFile},
    Feature{"other-scalars", otherScalars, Need::CudaFile, 6},
};

} // namespace

llvm::ArrayRef<Feature> valueFeatures() { return ValueFeatures; }

} // namespace gpuproof::host_campaign
