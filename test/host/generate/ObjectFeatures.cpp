// Classes.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

void owner(Generator &g) {
  g.outline(g.scope.file, 1, [&] {
    g.write("struct Array@ {\nint *cells = nullptr;\nint count;");
    g.block("explicit Array@(int wanted) : count(wanted)", [&] { allocate(g, "cells", "count"); });
    g.write(
        R"(  Array@(Array@ &&other) : cells(other.cells), count(other.count) { other.cells = nullptr; }
                 ~Array@() { cudaFree(cells); }
                 int *data() const { return cells; }
                 operator int *() const { return cells; }
               };
               static Array@ makeArray@(int count) {
                 Array@ array(count);
                 return array;
               })");
  });
  g.write(g.random.pick({"Array@ array@($0);", "Array@ array@ = makeArray@($0);",
                         "const Array@ &array@ = Array@($0);",
                         "Array@ old@($0), array@(static_cast<Array@ &&>(old@));"}),
          {g.within(Count)});
  g.addBuffer(g.random.pick({"array@.cells", "array@.data()", "((int *)array@)"}),
              Buffer::Kind::Borrowed, g.addValue("array@.count", Count));
}

/// Writes a method whose body sees the members `cells@` and `count@`.
void method(Generator &g, const std::string &head, int calls = 1) {
  g.isolate(calls, [&] {
    g.block(head, [&] {
      g.addBuffer("cells@", Buffer::Kind::Borrowed, g.addVariable("count@", Count));
      g.body();
    });
  });
}

void methods(Generator &g) {
  const int calls = g.trips(2);
  g.outline(g.scope.file, 1, [&] {
    g.write(R"(class Solver@ {
               int *cells@;
               int count@ = $0;
               public:
               Solver@(int *cells) : cells@(cells) {}
               Solver@(int *cells, int count) : Solver@(cells) { count@ = count; })",
            {g.constant(Count)});
    method(g, "void operator()()", calls);
    g.write("};");
  });
  g.write(g.random.pick({"Solver@ solver@($0);", "Solver@ solver@($0, $1);"}),
          {g.buffer(), g.within(Count)});
  for (int call = 0; call < calls; ++call)
    g.write(
        g.random.pick({"solver@();", "(solver@.*&Solver@::operator())();", "Solver@{solver@}();"}));
}

void destructor(Generator &g) {
  g.outline(g.scope.file, 1, [&] {
    g.write("struct Flush@ {\nint *cells@;\nint &count@;");
    method(g, "~Flush@()");
    g.write("};");
  });
  g.write("int pending@ = $0;", {g.within(Count)});
  g.addVariable("pending@", Count);
  const bool unwinds = g.random.chance(40);
  g.block(unwinds ? "try" : "", [&] {
    g.write("Flush@ flush@{$0, pending@};\npending@ = $1;", {g.buffer(), g.within(Count)});
    g.write("if ($0) $1", {g.condition(), unwinds ? "throw 1;" : g.scope.leave});
    g.write("pending@ = $0;", {g.within(Count)});
    if (unwinds)
      g.write("} catch (int) {");
  });
}

void virtualCall(Generator &g) {
  g.outline(g.scope.file, 1, [&] {
    g.write(R"(struct Base@ {
               int *cells@ = nullptr;
               int count@ = $0;
               virtual ~Base@() {}
               virtual int threads() const { return $1; })",
            {g.constant(Count), g.constant(Threads)});
    method(g, "virtual void run()");
    g.write(R"(};
               struct Other@ { int extra = $0; virtual void unused() {} };
               struct Derived@ : $1 {
               int threads() const override { return extra; })",
            {g.constant(Threads),
             g.format(g.random.pick({"Base@, Other@", "Other@, Base@", "Other@, virtual Base@"}))});
    method(g, "void run() override");
    g.write("};");
  });
  g.write(g.random.pick({"Base@ *object@ = new Derived@;",
                         "Base@ *object@ = $0 ? new Base@ : new Derived@;",
                         "Base@ base@;\nDerived@ derived@;\n"
                         "Base@ *object@ = $0 ? &base@ : &derived@;"}),
          {g.condition()});
  g.write("object@->cells@ = $0;\nobject@->run();", {g.buffer()});
  g.addValue("object@->count@", Count);
  g.addValue("object@->threads()", Threads);
}

void inheritance(Generator &g) {
  g.define(R"(struct Sized@ {
                int count;
                explicit Sized@(int count) : count(count) {}
              };
              template <int Threads> struct Plan@ : Sized@ {
                static int made;
                using Sized@::Sized@;
                int blocks() const { return ++made % 2 + (count + Threads - 1) / Threads; }
              };
              template <int Threads> int Plan@<Threads>::made = 0;)");
  g.write("Plan@<$0> plan@($1);\nSized@ &sized@ = plan@;\nsized@.count = $2;",
          {g.constant(Threads), g.within(Count), g.within(Count)});
  g.write("int blocks@ = plan@.blocks();");
  g.addValue("plan@.count", Count);
  g.addValue("blocks@", {1, Count.high + 1});
}

void linkedList(Generator &g) {
  const int trips = g.trips(g.random.pick({3, 40}));
  g.define("struct Node@ { Node@ *next; int count, *cells; };");
  g.write("Node@ *head@ = nullptr;");
  g.block(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), [&] {
    g.addValue("i@", {0, trips});
    g.write("head@ = new Node@{head@, $0, nullptr};", {g.integer(Count)});
    allocate(g, "head@->cells", g.format("head@->count"));
  });
  g.addBuffer("head@->cells", Buffer::Kind::Lasting);
  g.loop("for (Node@ *node@ = head@; node@; node@ = node@->next)", trips, [&] {
    g.addBuffer("node@->cells", Buffer::Kind::Lasting, g.addValue("node@->count", Count));
    g.body();
  });
}

void operators(Generator &g) {
  g.define(R"(struct Amount@ {
                int value = $0;
                Amount@() = default;
                Amount@(int value) : value(value) {}
                Amount@(const Amount@ &other) : value(other.value / 2 + 1) {}
                Amount@ &operator=(const Amount@ &other) { value = other.value % 100 + 1; return *this; }
                int &operator[](int) { return value; }
                friend Amount@ operator+(Amount@ a, const Amount@ &b) { return (a.value + b.value + 1) / 2; }
              };
              struct Pair@ { Amount@ parts[2]; };)",
           {g.constant(Threads)});
  g.write("Pair@ pair@;\npair@.parts[1][0] = $0;", {g.within(Threads)});
  g.write(g.random.pick({"Pair@ copy@ = pair@;", "Pair@ copy@;\ncopy@ = pair@;",
                         "Pair@ copy@{{$0, pair@.parts[1] + $0}};"}),
          {g.integer(Threads)});
  g.addValue("copy@.parts[1].value", Threads);
}

void globalObject(Generator &g) {
  g.define(R"(struct Pool@ {
                int *cells;
                Pool@(int count) { cudaMalloc(&cells, count * sizeof(int)); }
              };
              static Pool@ pool@($0);)",
           {g.constant(Count)});
  g.addBuffer("pool@.cells", Buffer::Kind::Lasting);
}

void structureArgument(Generator &g) {
  using Kind = Kernel::Parameter::Kind;
  g.define("struct View@ { char tag; const int *cells; size_t size; int steps[2]; };");
  launch(g, {.kernel = defineKernel(
                 g, {bufferParameter(Kind::Output), {Kind::Structure, g.format("View@")}})});
}

void largeArgument(Generator &g) {
  g.define(R"(struct Table@ { int entries[80]; };
              __global__ void lookUp@x(int *a, Table@ b) {
                unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < 4) a[b.entries[i] % 4] = b.entries[70];
              })");
  g.write("Table@ table@ = {{$0, $1}};\ntable@.entries[$2] = $3;",
          {g.integer({0, 99}), g.integer({0, 99}), g.within({0, 79}), g.within({0, 99})});
  using Kind = Kernel::Parameter::Kind;
  const Kernel kernel{g.program.kernels.emplace_back(g.format("lookUp@x")),
                      {bufferParameter(Kind::Output), {Kind::Structure, g.format("Table@")}},
                      false,
                      g.scope.file};
  launch(g, {.kernel = kernel, .arguments = {g.buffer().text, g.format("table@")}});
}

constexpr std::array ObjectFeatures{
    Feature{"owner", owner},
    Feature{"methods", methods},
    Feature{"destructor", destructor},
    Feature{"virtual-call", virtualCall},
    Feature{"inheritance", inheritance, Need::Nothing, 6},
    Feature{"global-object", globalObject, Need::Nothing, 4},
    Feature{"structure-argument", structureArgument, Need::CudaFile},
    Feature{"large-argument", largeArgument, Need::CudaFile, 4},
    Feature{"linked-list", linkedList, Need::Nothing, 6},
    Feature{"operators", operators, Need::Nothing, 6},
};

} // namespace

llvm::ArrayRef<Feature> objectFeatures() { return ObjectFeatures; }

} // namespace gpuproof::host_campaign
