// Tests the interpreter's happens-before checker.
#include "test/unit/InterpreterFixture.h"

#include <random>
#include <set>

namespace gpuproof::interpreter {

using test::InterpreterFixture;

TEST_CASE_METHOD(InterpreterFixture, "A barrier orders the spaces that it names") {
  const unsigned flags = GENERATE(0, 1, 2, 3);
  const bool isShared = GENERATE(true, false);
  const ir::ObjectId object = isShared ? tile : buffer;
  store(at(object, threadId()), number(1));
  barrier(flags);
  load(at(object, apply(Opcode::Xor, threadId(), 1)));
  expect<Race>((flags & (isShared ? ir::FenceShared : ir::FenceGlobal)) == 0);
}

TEST_CASE_METHOD(InterpreterFixture, "A race names its threads, iterations and place") {
  scenario.gridSize = {1 << 30, 1, 1};
  scenario.focus = {{{7, 0, 0}, {2, 0, 0}}, {{5, 0, 0}, {3, 0, 0}}};
  repeat(number(3), [&](ValueId i) {
    store(at(tile, threadId()), blockId());
    barrier();
    when(apply(Opcode::Equal, i, 2), [&] { store(at(buffer, threadId()), blockId()); });
  });
  const Race race = *expect<Race>();
  CHECK(race.first.thread == ThreadName{{7, 0, 0}, {3, 0, 0}});
  CHECK(race.second.thread == scenario.focus[1]);
  CHECK(race.first.iterations.at(0).second == 2);
  CHECK(race.place.offset == 12);
}

TEST_CASE_METHOD(InterpreterFixture, "Races are exact to the byte") {
  const unsigned width = GENERATE(8, 16);
  options.strict = true;
  store(at(buffer, threadId(), 1), number(0, width));
  expect<Race>(width == 16);
}

TEST_CASE_METHOD(InterpreterFixture,
                 "Two writes race when they are known to differ, or under strict") {
  options.strict = GENERATE(false, true);
  SECTION("equal") {
    store(at(tile, 0), number(1));
    expect<Race>(options.strict);
  }
  SECTION("unknown") {
    store(at(tile, 0), apply(Opcode::Add, add(Opcode::Uncomputed, 32), threadId()));
    expect<Race>(options.strict);
  }
  SECTION("different") {
    store(at(tile, 0), threadId());
    expect<Race>();
  }
}

TEST_CASE_METHOD(InterpreterFixture, "Atomics are atomic within their scope") {
  const ir::Scope scope = GENERATE(ir::Scope::Block, ir::Scope::Device);
  const ValueId ticket = increment(at(buffer, -1), scope);
  SECTION("tickets") {
    scenario.gridSize = {2, 1, 1};
    store(at(buffer, ticket), threadId());
    expect<Race>(scope == ir::Scope::Block);
  }
  SECTION("a plain read") {
    load(at(buffer, -1));
    expect<Race>();
  }
}

TEST_CASE_METHOD(InterpreterFixture, "Data is handed over between two fences") {
  const bool releases = GENERATE(true, false);
  const bool acquires = GENERATE(true, false);
  scenario = {.gridSize = {2, 1, 1}};
  store(at(buffer, blockId()), number(1));
  if (releases)
    fence();
  when(apply(Opcode::Equal, increment(at(buffer, 2)), 1), [&] {
    if (acquires)
      fence();
    load(at(buffer, 0));
  });
  expect<Race>(!releases || !acquires);
}

TEST_CASE_METHOD(InterpreterFixture, "Pixels race by coordinates and like components") {
  const bool ownRow = GENERATE(true, false);
  const bool sameColour = GENERATE(true, false);
  const ValueId image = address(array(ir::Space::Image));
  const ValueId y = ownRow ? threadId() : number(6);
  for (const uint8_t component : {0, 1})
    add(Opcode::PixelStore, 0,
        {image, number(5), y, number(0),
         component == 0 || sameColour ? number(component) : threadId()},
        ir::PixelAccess{1, component});
  if (const auto race = expect<Race>(!ownRow && !sameColour))
    CHECK((race->place.offset == 5 && race->place.y == 6));
}

TEST_CASE_METHOD(InterpreterFixture, "Lock step orders the instructions of a warp") {
  options.warpSize = 4;
  const ValueId own = at(tile, threadId());
  const ValueId next = at(tile, apply(Opcode::And, apply(Opcode::Add, threadId(), 1), 3));
  SECTION("in sequence") {
    options.warpSize = GENERATE(2, 4);
    store(own, number(1));
    const ValueId seen = load(next);
    if (options.warpSize == 4U)
      assertEqual(seen, number(1));
    expect<Race>(options.warpSize == 2U);
  }
  SECTION("after a loop") {
    repeat(threadId(), [&](ValueId i) { store(own, i); });
    load(next);
    expectNothing();
  }
  SECTION("in turns") {
    repeat(number(4), [&](ValueId i) {
      when(apply(Opcode::Equal, i, threadId()), [&] { store(at(tile, 0), i); });
    });
    expectNothing();
  }
  SECTION("not within one write") {
    store(at(tile, 0), threadId());
    expect<Race>();
  }
  SECTION("not across a branch") {
    when(isThread(0), [&] { store(own, number(1)); }, [&] { load(next); });
    expect<Race>();
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A copy is unordered from the last barrier to its wait") {
  const bool isOrdered = GENERATE(true, false);
  const ValueId to = address(tile);
  const ValueId from = address(buffer);
  SECTION("an earlier access needs a barrier") {
    when(isThread(0), [&] { store(to, number(0)); });
    if (isOrdered)
      barrier();
    wait(copy(to, from, 4));
  }
  SECTION("a later access needs the wait") {
    const ValueId event = copy(to, from, 4);
    isOrdered ? wait(event) : barrier();
    load(at(tile, threadId()));
    isOrdered ? barrier() : wait(event);
  }
  SECTION("so does a later copy") {
    const ValueId event = copy(to, from, 4);
    if (isOrdered)
      wait(event);
    wait(copy(to, from, 4, 1, isOrdered ? number(0, 64) : event));
  }
  SECTION("a wait is no barrier") {
    store(at(tile, threadId()), number(1));
    isOrdered ? barrier() : wait(copy(to, from, 0));
    load(to);
  }
  SECTION("nothing orders other blocks") {
    scenario.gridSize = {2, 1, 1};
    store(at(tile, threadId()), number(1));
    barrier();
    wait(copy(at(buffer, blockId(), isOrdered ? 16 : 12), to, 4));
  }
  expect<Race>(!isOrdered);
}

TEST_CASE_METHOD(InterpreterFixture,
                 "The bounded history finds what comparing all accesses finds") {
  struct Event {
    ValueId instruction;
    int block, thread, epoch, word, value;
  };
  constexpr int Blocks = 3;
  constexpr int Threads = 4;
  constexpr int Rounds = 3;
  std::mt19937 random(GENERATE(range(0, 300)));
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  scenario.gridSize = {Blocks, 1, 1};

  // Each access takes its word and value from tables. Values are mostly equal, so races are rare.
  std::vector<Event> events;
  const ir::ObjectId tables = array(ir::Space::Constant);
  const int words = 1 + below(60);
  const bool hasBarrier = below(2) == 0;
  repeat(number(Rounds), [&](ValueId round) {
    for (int access = 0; access < 3; ++access) {
      const int first = static_cast<int>(events.size());
      const ValueId row = apply(Opcode::Add, apply(Opcode::Mul, globalId(), Rounds),
                                apply(Opcode::Add, round, first));
      const ValueId pointer = at(buffer, load(at(tables, row, 8), 32));
      const ValueId value = load(apply(Opcode::Offset, at(tables, row, 8), 4));
      const ValueId id = below(4) == 0 ? load(pointer) : store(pointer, value);
      for (int index = 0; index < Blocks * Threads * Rounds; ++index) {
        const Event event = {id,
                             index / Rounds / Threads,
                             index / Rounds % Threads,
                             hasBarrier ? index % Rounds : 0,
                             below(words),
                             below(12) / 10 * below(4)};
        scenario.cells.push_back({tables, int64_t{8} * (first + index), 8,
                                  static_cast<uint64_t>(event.value) << 32 | event.word});
        events.push_back(event);
      }
    }
    if (hasBarrier)
      barrier();
  });

  std::set<std::tuple<ValueId, ValueId, bool>> expected;
  for (const Event &a : events)
    for (const Event &b : events) {
      const bool aWrites = kernel[a.instruction].opcode == Opcode::Store;
      const bool bWrites = kernel[b.instruction].opcode == Opcode::Store;
      if (a.instruction <= b.instruction && a.word == b.word &&
          (aWrites && bWrites ? a.value != b.value : aWrites || bWrites) &&
          (a.block != b.block || (a.thread != b.thread && a.epoch == b.epoch)))
        expected.emplace(a.instruction, b.instruction, a.block != b.block);
    }

  std::set<std::tuple<ValueId, ValueId, bool>> found;
  for (const Fault &fault : run().faults) {
    const auto &[first, second, place, cause] = std::get<Race>(fault);
    found.emplace(std::min(first.instruction, second.instruction),
                  std::max(first.instruction, second.instruction),
                  first.thread.block != second.thread.block);
  }
  CHECK(found == expected);
}

} // namespace gpuproof::interpreter
