// Functions, and the ways to reach them.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

using Kind = Kernel::Parameter::Kind;

/// Writes a function with the `HelperParameters` and a body.
void defineHelper(Generator &g, const std::string &start) {
  g.outline(g.scope.file, 1, [&] {
    g.block(start + HelperParameters + ")", [&] {
      addHelperParameters(g);
      g.body();
    });
  });
}

void helper(Generator &g) {
  callHelper(g, g.scope.file, g.trips(g.random.between(1, 3)), [&] { g.body(); });
}

void result(Generator &g) {
  const Range range = g.random.pick({Count, Threads});
  g.outline(g.scope.file, 1, [&] {
    g.block(g.format("static int choose@(int a@, unsigned b@ = $0)", {g.constant(Threads)}), [&] {
      g.addValue("b@", Threads, Unsigned);
      g.addValue("a@", Count);
      g.write("if ($0) return $1;\nreturn $2;", {g.condition(), g.within(range), g.within(range)});
    });
  });
  g.write(g.random.pick({"int result@ = choose@($0);", "int result@ = choose@($0, $1);"}),
          {g.within(Count), g.within(Threads)});
  g.addValue("result@", range);
}

void outputParameters(Generator &g) {
  const bool byReference = g.random.chance(50);
  g.outline(g.scope.file, 1, [&] {
    g.block(byReference ? "static void make@(int *&cells@, int &size@, int wanted@)"
                        : "static void make@(int **cells@, int *size@, int wanted@)",
            [&] {
              g.addValue("wanted@", Count);
              const std::string star = byReference ? "" : "*";
              g.write("$0size@ = $1;", {star, g.within(Count)});
              allocate(g, star + "cells@", g.format("($0size@)", {star}));
            });
  });
  g.write("int *made@ = nullptr, size@ = 0;\nmake@($0made@, $0size@, $1);",
          {byReference ? "" : "&", g.within(Count)});
  g.addBuffer("made@", Buffer::Kind::Assignable, g.addValue("size@", Count));
}

void recursion(Generator &g) {
  const int depth = g.trips(g.random.pick({3, 24}));
  g.outline(g.scope.file, depth, [&] {
    g.block(g.format("static void descend@(int depth@, $0)", {g.format(HelperParameters)}), [&] {
      g.write("if (depth@ == 0) return;");
      addHelperParameters(g);
      g.addValue("depth@", {1, depth});
      const bool descendsFirst = g.random.chance(50);
      if (!descendsFirst)
        g.body();
      g.write("descend@(depth@ - 1, $0);", {helperArguments(g)});
      if (descendsFirst)
        g.body();
    });
  });
  g.write("descend@($0, $1);", {g.within({1, depth}), helperArguments(g)});
}

void recursiveResult(Generator &g) {
  g.define(g.random.pick({"static int fold@(int n) { return n <= 1 ? 1 : 2 * fold@(n / 2); }",
                          "static int fold@(int n) { return n <= 1 ? 1 : 1 + fold@(n - 1); }"}));
  g.write("int folded@ = fold@($0);", {g.within(Threads)});
  g.addValue("folded@", Threads);
}

void lambdaByReference(Generator &g) {
  const int calls = g.trips(2);
  g.write("auto step@ = [&](int part@) {");
  g.nest([&] {
    g.scope.leave = "return;";
    g.scope.repeats *= calls;
    g.addValue("part@", Threads);
    g.body();
  });
  g.write("};");
  for (int call = 0; call < calls; ++call) {
    g.assign();
    g.write("step@($0);", {g.within(Threads)});
  }
}

void lambdaByValue(Generator &g) {
  const int calls = g.trips(2);
  g.write("int *cells@ = $0, size@ = $1;", {g.buffer(), g.within(Count)});
  g.write("auto step@ = [$0]($1 part@) mutable {",
          {g.format(g.random.pick(
               {"=", "cells@, size@", "cells@, &size@", "&cells@, size@ = size@ | 1"})),
           g.random.pick({"int", "auto"})});
  g.isolate(calls, [&] {
    g.addValue("part@", Threads);
    g.addBuffer("cells@", Buffer::Kind::Borrowed);
    g.addVariable("size@", {Count.low, Count.high + 1});
    g.body();
  });
  g.write("};\ncells@ = $0;\nsize@ = $1;", {g.buffer(), g.within(Count)});
  for (int call = 0; call < calls; ++call)
    g.write("step@($0);", {g.integer(Threads)});
}

void callback(Generator &g) {
  const int calls = g.trips(g.random.pick({2, 20}));
  g.define(R"(template <class Function> static void repeat@(int times, Function function) {
                for (int i = 0; i < times; ++i) function(i);
              })");
  g.write("repeat@($0, [&](int turn@) {", {g.within({1, calls})});
  g.nest([&] {
    g.scope.leave = "return;";
    g.scope.repeats *= calls;
    g.addValue("turn@", {0, calls});
    g.body();
  });
  g.write("});");
}

void functionTemplate(Generator &g) {
  const int calls = g.trips(2);
  g.outline(g.scope.file, calls, [&] {
    g.block(g.format("template <int Tile@, class T@> static void tiled@($0)",
                     {g.format(HelperParameters)}),
            [&] {
              addHelperParameters(g);
              g.addValue("(int)sizeof(T@)", {1, 8});
              g.addValue("Tile@", Threads);
              g.body();
            });
  });
  for (int call = 0; call < calls; ++call)
    g.write("tiled@<$0, $1>($2);",
            {g.constant(Threads), g.random.pick({"char", "int", "double"}), helperArguments(g)});
}

void kernelTemplate(Generator &g) {
  g.define(R"(template <int Tile> __global__ void tiles@(int *a, int b) {
                unsigned i = blockIdx.x * Tile + threadIdx.x;
                if (i < 4 && i < b) a[i] = Tile;
              })");
  for (const int tile : {32, 128}) {
    const Kernel instance{g.format("tiles@<$0>", {tile}),
                          {bufferParameter(Kind::Output), {Kind::Count, "int"}},
                          false,
                          g.scope.file};
    g.program.kernels.push_back(instance.name);
    g.block(g.format("if ($0)", {g.condition()}),
            [&] { launch(g, {.kernel = instance, .block = std::to_string(tile)}); });
  }
}

void functionPointer(Generator &g) {
  defineHelper(g, "static void first@(");
  defineHelper(g, "static void second@(");
  g.write(g.random.pick({"void (*call@)(int *, int, int) = $0 ? first@ : second@;\ncall@($1);",
                         "void (*const calls@[])(int *, int, int) = {first@, second@};\n"
                         "calls@[$0 ? 1 : 0]($1);"}),
          {g.condition(), helperArguments(g)});
}

void kernelPointer(Generator &g) {
  Kernel first = defineKernel(g);
  const Kernel second = defineKernel(g, first.parameters);
  first.hasSharedMemory |= second.hasSharedMemory;
  g.write("auto kernel@ = $0 ? $1 : $2;", {g.condition(), first.name, second.name});
  launch(g, {.kernel = first, .callee = g.format("kernel@")});
}

void otherFile(Generator &g) {
  callHelper(g, File::Kernels, g.trips(g.random.between(1, 2)), [&] { g.body(); });
}

void reusedName(Generator &g) {
  const auto defineOwn = [&](const std::string &name) {
    g.define("static int $0() { return $1; }", {name, g.constant(Threads)});
    g.addValue(name + "()", Threads);
  };
  const std::string name = g.program.reusedNames.emplace_back(g.format("own@"));
  defineOwn(name);
  if (g.scope.file != File::Kernels)
    callHelper(g, File::Kernels, 1, [&] {
      defineOwn(name);
      launch(g);
    });
}

void inlineFunction(Generator &g) {
  g.defineIn(File::Header, R"(inline int ticket@() {
                                static int next = 0;
                                return next = next % 500 + $0;
                              })",
             {g.random.between(1, 12)});
  const std::string call = g.format("ticket@()");
  const auto takeTicket = [&] {
    g.include(g.format("\"$0\"", {nameOf(File::Header)}));
    g.write("int taken@ = $0;", {call});
    g.addValue("taken@", Threads);
  };
  takeTicket();
  callHelper(g, File::Kernels, 1, [&] {
    takeTicket();
    launch(g);
  });
}

void cFile(Generator &g) {
  g.nest([&] {
    g.scope.globals.clear();
    g.outline(File::C, 1, [&] {
      g.block("int prepare@(int **cells, int wanted@)", [&] {
        g.addValue("wanted@", Count);
        g.write(R"(int size = $0;
                   cudaMalloc((void **)cells, size * sizeof(int));
                   return size;)",
                {g.within(Count)});
      });
    });
  });
  g.define("extern \"C\" int prepare@(int **cells, int wanted);");
  g.write("int *prepared@ = nullptr;\nint size@ = prepare@(&prepared@, $0);", {g.within(Count)});
  g.addBuffer("prepared@", Buffer::Kind::Assignable, g.addValue("size@", Count));
}

constexpr std::array CallFeatures{
    Feature{"helper", helper, Need::Nothing, 20},
    Feature{"result", result},
    Feature{"output-parameters", outputParameters},
    Feature{"recursion", recursion},
    Feature{"recursive-result", recursiveResult, Need::Nothing, 4},
    Feature{"lambda-by-reference", lambdaByReference},
    Feature{"lambda-by-value", lambdaByValue},
    Feature{"callback", callback},
    Feature{"function-template", functionTemplate},
    Feature{"kernel-template", kernelTemplate, Need::CudaFile, 5},
    Feature{"function-pointer", functionPointer},
    Feature{"kernel-pointer", kernelPointer, Need::CudaFile, 5},
    Feature{"launch-by-call", [](Generator &g) { launchByCall(g); }, Need::CudaFile, 20},
    Feature{"other-file", otherFile},
    Feature{"reused-name", reusedName, Need::Nothing, 4},
    Feature{"inline-function", inlineFunction, Need::Nothing, 4},
    Feature{"c-file", cFile, Need::Nothing, 6},
};

} // namespace

llvm::ArrayRef<Feature> callFeatures() { return CallFeatures; }

} // namespace gpuproof::host_campaign
