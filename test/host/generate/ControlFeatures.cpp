// Branches, jumps and loops.
#include "test/host/generate/Generator.h"

namespace gpuproof::host_campaign {
namespace {

void branch(Generator &g) {
  g.block(g.format("if ($0)", {g.condition()}), [&] {
    g.nest([&] { g.body(); });
    if (g.random.chance(60)) {
      g.write(g.random.pick({"} else {", "} else if ($0) {"}), {g.condition()});
      g.body();
    }
  });
}

void cases(Generator &g) {
  g.write("int chosen@ = $0;", {g.constant(Threads)});
  g.addVariable("chosen@", Threads);
  g.block(g.format("switch ($0)", {g.within({0, 4})}), [&] {
    for (const char *label : {"case 0:", "case 1: case 3:", "default:"})
      g.block(label, [&] {
        g.write("chosen@ = $0;", {g.within(Threads)});
        if (g.random.chance(40))
          g.body();
        if (g.random.chance(70))
          g.write("break;");
      });
  });
}

void forwardJump(Generator &g) {
  g.write("if ($0) goto skip@;", {g.condition()});
  g.block("", [&] {
    g.assign();
    g.write("if ($0) goto skip@;", {g.condition()});
    g.body();
  });
  g.write("skip@:;");
}

void backwardJump(Generator &g) {
  const int trips = g.trips(g.random.pick({3, 40}));
  g.write("int round@ = 0;\nagain@:");
  g.addValue("round@", {0, trips});
  g.loop("", trips, [&] { g.body(); });
  g.write("if (++round@ < $0) goto again@;", {g.within({1, trips})});
}

void earlyReturn(Generator &g) {
  launch(g);
  g.include("<stdlib.h>");
  g.write("if ($0) $1", {g.condition(), g.random.chance(75) ? g.scope.leave : "exit(0);"});
}

/// It may leave an iteration, or the loop, half way.
void iteration(Generator &g) {
  if (g.random.chance(25))
    g.write("if ($0) $1;", {g.condition(), g.random.pick({"break", "continue"})});
  g.body();
  if (g.random.chance(40))
    g.assign();
}

void countTo(Generator &g, const Integer &bound) {
  const auto trips = static_cast<int>(bound.range.high);
  const Type type = g.random.pick({Int, Int, Unsigned, Size});
  const char *head =
      g.random.pick({"for ($0 i@ = 0; i@ < $1; ++i@)", "for ($0 i@ = $1; i@ > 0; i@--)",
                     "for ($0 i@ = 1; i@ <= $1; i@ += 2)", "for ($0 i@ = 0; i@ != $1; i@++)"});
  g.loop(g.format(head, {type.name, bound}), std::max(trips, 1), [&] {
    g.addValue("i@", {0, trips}, type);
    iteration(g);
  });
}

void shortLoop(Generator &g) { countTo(g, literal(g.trips(g.random.between(2, 7)))); }
void longLoop(Generator &g) { countTo(g, literal(g.trips(g.random.between(9, 160)))); }

void boundedLoop(Generator &g) {
  const Range range{0, g.trips(g.random.pick({5, 40}))};
  g.write("int steps@ = $0;", {confine(g.anyInteger(1), range)});
  countTo(g, g.addValue("steps@", range));
}

void nestedLoops(Generator &g) {
  const int trips = g.trips(g.random.between(2, 12));
  g.loop(g.format("for (int outer@ = 1; outer@ <= $0; ++outer@)", {trips}), trips, [&] {
    const Integer outer = g.addValue("outer@", {1, trips});
    countTo(g, confine(outer, {1, g.trips(trips)}));
  });
}

void strides(Generator &g) {
  const int trips = g.trips(12);
  const Integer bound = g.within({1, (1 << trips) - 1});
  const char *head =
      g.random.pick({"for (int stride@ = 1; stride@ <= $0; stride@ *= 2)",
                     "for (int stride@ = 1; stride@ < $0; stride@ <<= 1)",
                     "for (int stride@ = $0; stride@ > 0; stride@ /= 2)",
                     "for (int stride@ = $0; stride@ > 1; stride@ = (stride@ + 1) >> 1)"});
  g.write("const int bound@ = $0;", {bound});
  g.loop(g.format(head, {g.format("bound@")}), trips, [&] {
    g.addValue("stride@", {1, bound.range.high});
    iteration(g);
  });
}

void doWhile(Generator &g) {
  const int trips = g.trips(g.random.pick({4, 50}));
  g.write("int left@ = $0;\ndo {", {g.within({1, trips})});
  g.nest([&] {
    g.scope.repeats *= trips;
    g.addValue("left@", {1, trips});
    iteration(g);
  });
  g.write("} while (--left@ > 0);");
}

/// As a reduction does, whose grid is the next pass's count.
void passes(Generator &g) {
  const Buffer buffer = g.buffer();
  g.write("int rest@ = $0;", {buffer.count ? *buffer.count : g.within(Count)});
  g.loop("while (rest@ > 1)", 3, [&] {
    g.write("int blocks@ = (rest@ + 31) / 32;");
    using Kind = Kernel::Parameter::Kind;
    launch(g, {.kernel = defineKernel(g, {bufferParameter(Kind::Output), {Kind::Count, "int"}}),
               .grid = g.format("blocks@"),
               .block = "32",
               .arguments = {buffer.text, g.format("rest@")}});
    g.write("rest@ = blocks@;");
  });
}

void accumulation(Generator &g) {
  g.write(R"(int total@ = $0;
             for (int i@ = 0; i@ < $1; ++i@) {
               $2
             })",
          {g.constant({8, 100}), g.within({0, 100}),
           g.format(g.random.pick({"total@ += 3;", "total@ += i@ % 5;", "if (i@ & 1) total@++;",
                                   "if (i@ == 37) total@ = 9;", "total@ = 8 + i@;"}))});
  g.addValue("total@", {8, 600});
}

/// A change takes several iterations to reach the launch, and may start late.
void delay(Generator &g) {
  const int trips = g.trips(g.random.pick({6, 60}));
  g.write("int now@ = $0, next@ = now@, later@ = now@;", {g.constant(Threads)});
  g.addValue("now@", Threads);
  g.loop(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), trips, [&] {
    g.body();
    g.write("now@ = next@;\nnext@ = later@;\nif (i@ >= $0) later@ = $1;",
            {g.random.between(0, trips / 2), g.within(Threads)});
  });
}

/// What counts is the value with which the loop ends.
void search(Generator &g) {
  g.write(
      g.random.pick({"int found@ = 1;\nwhile (found@ < $0) found@ *= 2;",
                     "int found@ = 512;\nwhile ($0 % found@ != 0) --found@;",
                     "int found@ = 1;\nwhile (found@ * found@ < $0) found@++;",
                     "int found@ = 1;\nfor (; found@ < 300; found@ += 3) if (found@ > $0) break;",
                     "int found@ = 1;\nfor (int rest@ = $0; rest@ >>= 1;) ++found@;"}),
      {g.within(Threads)});
  g.addValue("found@", Threads);
}

void wrappingCounter(Generator &g) {
  const int trips = g.trips(40);
  const Type type = g.random.pick({Unsigned, Char, Byte});
  g.write("$0 ring@ = $1;", {type.name, g.random.pick({-9, 0, 120})});
  g.addValue("ring@", type.range(), type);
  g.loop(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, trips})}), trips, [&] {
    g.body();
    g.write(g.random.pick({"++ring@;", "ring@ -= 7;", "ring@ *= 2;", "ring@ = ring@ * 2 + 1;"}));
  });
}

void filledTable(Generator &g) {
  const int size = g.random.pick({4, 70});
  g.write("int filled@[$0] = {};", {size});
  g.block(g.format("for (int i@ = 0; i@ < $0; ++i@)", {g.within({1, size})}), [&] {
    g.addValue("i@", {0, size});
    g.write("filled@[i@] = $0;", {g.within({0, 500})});
  });
  g.addValue(g.format("(filled@[$0] + 1)", {g.within({0, size - 1})}), Threads);
}

void tableLoop(Generator &g) {
  g.write("const int sizes@[] = {$0, $1, $2};",
          {g.constant(Threads), g.constant(Threads), g.integer(Threads)});
  g.loop("for (int size@ : sizes@)", 3, [&] {
    g.addValue("size@", Threads);
    iteration(g);
  });
}

/// One kernel at many places, each with sizes of its own.
void manySites(Generator &g) {
  const Kernel kernel = defineKernel(g);
  for (int left = g.trips(g.random.chance(20) ? 110 : g.random.between(9, 14)); left > 0; --left) {
    if (g.random.chance(10))
      declareBuffer(g);
    launch(g, {.kernel = kernel});
  }
}

void exceptions(Generator &g) {
  g.write("int stage@ = $0;", {g.constant(Threads)});
  g.addVariable("stage@", Threads);
  g.define(R"(struct Error@ { int size; };
              static void require@(bool isMet, int size) {
                if (!isMet) throw Error@{size};
              })");
  g.block("try", [&] {
    g.nest([&] {
      g.write("stage@ = $0;", {g.within(Threads)});
      g.write(g.random.pick({"if ($0) throw Error@{$1};", "require@($0, $1);"}),
              {g.condition(), g.integer(Count)});
      g.write("stage@ = $0;", {g.within(Threads)});
      g.body();
    });
    if (g.random.chance(30))
      g.write("} catch (int) {");
    if (g.random.chance(60)) {
      g.write("} catch (const Error@ &error@) {");
      g.addValue("error@.size", Count);
    } else {
      g.write("} catch (...) {");
    }
    g.body();
  });
}

constexpr std::array ControlFeatures{
    Feature{"branch", branch, Need::Nothing, 30},
    Feature{"switch", cases},
    Feature{"goto", forwardJump},
    Feature{"goto-loop", backwardJump, Need::Nothing, 5},
    Feature{"early-return", earlyReturn},
    Feature{"short-loop", shortLoop, Need::Nothing, 15},
    Feature{"long-loop", longLoop, Need::Nothing, 15},
    Feature{"bounded-loop", boundedLoop, Need::Nothing, 20},
    Feature{"nested-loops", nestedLoops},
    Feature{"strides", strides},
    Feature{"do-while", doWhile},
    Feature{"passes", passes, Need::CudaFile, 5},
    Feature{"accumulation", accumulation},
    Feature{"table-loop", tableLoop},
    Feature{"many-sites", manySites, Need::CudaFile, 6},
    Feature{"exceptions", exceptions},
    Feature{"delay", delay},
    Feature{"search", search},
    Feature{"wrapping-counter", wrappingCounter, Need::Nothing, 6},
    Feature{"filled-table", filledTable, Need::Nothing, 6},
};

} // namespace

llvm::ArrayRef<Feature> controlFeatures() { return ControlFeatures; }

} // namespace gpuproof::host_campaign
