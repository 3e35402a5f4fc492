// Tests the interpreter's execution, its obstacles and its faults other than races.
#include "test/unit/InterpreterFixture.h"

namespace gpuproof::interpreter {

using test::InterpreterFixture;
using Cause = Obstacle::Cause;

TEST_CASE_METHOD(InterpreterFixture, "Nested loops compute through private memory") {
  const ir::ObjectId sum = array(ir::Space::Private, 1);
  const ValueId pointer = address(sum);
  const ValueId times = apply(Opcode::Add, threadId(), 3);
  repeat(times, [&](ValueId) {
    repeat(number(5), [&](ValueId j) { store(pointer, apply(Opcode::Add, load(pointer), j)); });
  });
  assertEqual(load(pointer), apply(Opcode::Mul, times, 10));
  scenario.gridSize = {2, 1, 1};
  expectNothing();
}

TEST_CASE_METHOD(InterpreterFixture, "Memory starts with the initializer, the cells and the fill") {
  const ir::ObjectId table = array(ir::Space::Constant, 1);
  kernel.objects[table].initializer = {1, 2, 0, 0};
  scenario.cells = {{buffer, -8, 4, 77}, {table, 0, 4, 5}};
  scenario.fill = Fill::Ascending;
  assertEqual(load(at(table, 0)), number(0x201));
  assertEqual(load(at(buffer, -2)), number(77));
  assertEqual(load(at(buffer, 1 << 30)), number(1 << 30));
  assertEqual(load(at(buffer, number(60), 1), 64), number((int64_t{16} << 32) + 15, 64));
  store(at(buffer, threadId()), number(9));
  assertEqual(add(Opcode::Load, 32, {at(buffer, 3)}, ir::AtLaunch{}), number(3));
  expectNothing();
}

TEST_CASE_METHOD(InterpreterFixture,
                 "A pointer survives memory, and one that was never set is unknown") {
  const ir::ObjectId slot = array(ir::Space::Private, 2);
  kernel.objects[slot].type = kernel.types.add({ir::SourceType::Kind::Pointer, 8});
  const bool isSet = GENERATE(true, false);
  if (isSet)
    store(address(slot), at(tile, 4));
  load(load(address(slot), 64));
  if (isSet)
    CHECK(expect<OutOfBounds>()->place.offset == 16);
  else
    expectObstacle(Cause::UnknownValue, /*faults=*/1);
}

TEST_CASE_METHOD(InterpreterFixture, "Accesses are checked against what is known of the object") {
  const auto [index, isFaulty] =
      GENERATE(std::pair(-1, true), std::pair(3, false), std::pair(4, true));
  SECTION("declared size") {
    load(at(tile, index));
    expect<OutOfBounds>(isFaulty);
  }
  SECTION("extent") {
    extent(buffer, 4);
    load(at(buffer, index));
    expect<OutOfBounds>(isFaulty);
  }
  SECTION("start alone") {
    load(at(array(ir::Space::Shared), index));
    expect<OutOfBounds>(index < 0);
  }
  SECTION("no bounds") {
    load(at(buffer, index));
    expectNothing();
  }
  SECTION("one dimension") {
    add(Opcode::CheckIndex, 0, {number(index, 64), number(4, 64), address(tile)});
    if (const auto fault = expect<BadIndex>(isFaulty))
      CHECK(fault->index == index);
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A failed assertion stops its thread without a divergence") {
  const int limit = GENERATE(3, 4);
  state(Opcode::Assert, apply(Opcode::SLess, threadId(), limit));
  barrier();
  if (const auto fault = expect<FailedAssertion>(limit == 3))
    CHECK(fault->assertion.thread.thread == Triple{3, 0, 0});
}

TEST_CASE_METHOD(InterpreterFixture, "Threads must meet at a barrier") {
  SECTION("one exits") {
    when(isThread(1), [] {});
    ValueId missed{};
    const ir::BlockId branch = when(isThread(1), [] {}, [&] { missed = barrier(); });
    const Divergence fault = *expect<Divergence>();
    CHECK(fault.cause == Divergence::Cause::Exited);
    CHECK(fault.branch == branch);
    options.forgivingBarriers = {missed};
    expectNothing();
  }
  SECTION("in other iterations") {
    repeat(number(4),
           [&](ValueId i) { when(apply(Opcode::Equal, i, threadId()), [&] { barrier(); }); });
    const Divergence fault = *expect<Divergence>();
    CHECK(fault.cause == Divergence::Cause::Elsewhere);
    CHECK(fault.otherStep->iterations.at(0).second == 1);
  }
  SECTION("after their own trip counts") {
    const ir::BlockId header =
        repeat(apply(Opcode::Add, threadId(), 2), [&](ValueId) { barrier(); });
    CHECK(expect<Divergence>()->branch == header);
  }
  SECTION("with other flags") {
    add(Opcode::Barrier, 0, {threadId()});
    CHECK(expect<Divergence>()->cause == Divergence::Cause::OtherArguments);
  }
  SECTION("after parting and joining") {
    repeat(number(3), [&](ValueId) {
      repeat(threadId(), [](ValueId) {});
      barrier();
    });
    expectNothing();
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A thread that cannot go on causes no fault") {
  const auto expectOf = [&](Cause cause, Body body) {
    when(isThread(1), body);
    barrier();
    load(at(tile, 9));
    expectObstacle(cause);
  };
  SECTION("unsupported") {
    expectOf(Cause::Unsupported, [&] { add(Opcode::Unsupported, 0, {}, ir::Text{"it"}); });
  }
  SECTION("trap") {
    expectOf(Cause::Trapped, [&] { add(Opcode::Trap, 0); });
  }
  SECTION("shuffled address") {
    expectOf(Cause::UnknownValue, [&] { load(at(tile, add(Opcode::Uncomputed, 32))); });
  }
  SECTION("division by zero") {
    expectOf(Cause::UnknownValue,
             [&] { when(apply(Opcode::Equal, apply(Opcode::UDiv, threadId(), 0), 0), [] {}); });
  }
  SECTION("null argument") {
    scenario.nullArguments = {buffer};
    load(at(buffer, 1));
    expectObstacle(Cause::WildPointer, 1);
    CHECK(std::get<interpreter::OutOfBounds>(run().faults.at(0)).objectBytes == 0);
  }
  SECTION("offset into another object") {
    expectOf(Cause::WildPointer, [&] { load(at(tile, number(1), int64_t{1} << 46)); });
  }
  SECTION("endless loop") {
    options.steps = 10'000;
    expectOf(Cause::OutOfSteps,
             [&] { loop([&](ValueId) { return number(1, 1); }, [](ValueId) {}); });
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A known condition selects a known value") {
  load(at(tile, add(Opcode::Select, 32, {number(0, 1), add(Opcode::Uncomputed, 32), number(4)})));
  expect<OutOfBounds>();
}

TEST_CASE_METHOD(InterpreterFixture, "A broken assumption voids even a wanted fault") {
  options.isWanted = [](const Fault &) { return true; };
  load(at(tile, 4));
  SECTION("assume") { state(Opcode::Assume, apply(Opcode::SLess, threadId(), 3)); }
  SECTION("overflow") {
    add(Opcode::Add, 32, {threadId(), number(INT32_MAX - 2)}, ir::NoWrap::Signed);
  }
  SECTION("distinct") {
    kernel.objects[buffer].distinct = ir::LocationId{};
    load(at(buffer, threadId()));
  }
  SECTION("sorted") {
    kernel.objects[buffer].sorted = ir::LocationId{};
    scenario.cells = {{buffer, 8, 4, 0xFFFFFFFF}};
    load(at(buffer, threadId()));
  }
  expectObstacle(Cause::BrokenAssumption);
}

TEST_CASE_METHOD(InterpreterFixture, "Ascending input is distinct and sorted") {
  kernel.objects[buffer].distinct = kernel.objects[buffer].sorted = ir::LocationId{};
  scenario.fill = Fill::Ascending;
  load(at(buffer, apply(Opcode::Sub, number(1), threadId())));
  expectNothing();
}

TEST_CASE_METHOD(InterpreterFixture, "Spinning starves neither threads nor blocks") {
  options.steps = 200'000;
  const auto spin = [&] {
    loop(
        [&](ValueId) {
          const ir::AtomicAccess read = {ir::AtomicOperation::Load, ir::Scope::Device};
          return apply(Opcode::Equal, add(Opcode::Atomic, 32, {at(buffer, 0)}, read), 0);
        },
        [](ValueId) {});
  };
  SECTION("threads") {
    scenario.focus = {{}};
    when(isThread(3), [&] { increment(at(buffer, 0)); }, spin);
    expectNothing();
  }
  SECTION("blocks") {
    scenario.gridSize = {2, 1, 1};
    when(isThread(7), [&] { load(at(tile, 4)); }, spin);
    expectObstacle(Cause::OutOfSteps, 1);
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A run ends at its deadline or its memory limit") {
  options.steps = UINT64_MAX;
  SECTION("deadline") { options.deadline = CpuClock::now(); }
  SECTION("memory") { scenario.blockSize = {1, 1, 1}; }
  repeat(number(INT32_MAX), [&](ValueId i) { store(at(buffer, i, 4096), i); });
  expectObstacle(Cause::OutOfSteps);
}

TEST_CASE_METHOD(InterpreterFixture, "Copies and their events are used properly") {
  const ValueId to = address(tile);
  const ValueId from = address(buffer);
  SECTION("data arrives, and a shared event covers two copies") {
    scenario.fill = Fill::Ascending;
    wait(copy(at(tile, 2), at(buffer, 6), 2, 3, copy(to, from, 2, 3)));
    assertEqual(load(at(tile, threadId())), apply(Opcode::Mul, threadId(), 3));
    expectNothing();
  }
  SECTION("never waited") {
    copy(to, from, 4);
    CHECK(expect<AsyncMisuse>()->cause == AsyncMisuse::Cause::NeverWaited);
  }
  SECTION("waited twice") {
    const ValueId event = copy(to, from, 4);
    wait(event);
    wait(event);
    CHECK(expect<AsyncMisuse>()->cause == AsyncMisuse::Cause::EventReleased);
  }
  SECTION("zero stride") {
    wait(copy(to, from, 4, 0));
    CHECK(expect<AsyncMisuse>()->cause == AsyncMisuse::Cause::ZeroStride);
  }
  SECTION("too long") {
    wait(copy(to, from, 5));
    CHECK(expect<OutOfBounds>()->place.offset == 16);
  }
  SECTION("own addresses") {
    wait(copy(to, at(buffer, threadId()), 4));
    CHECK(expect<Divergence>()->cause == Divergence::Cause::OtherArguments);
  }
}

TEST_CASE_METHOD(InterpreterFixture, "A covered buffer is written exactly once") {
  kernel.objects[buffer].covers = ir::LocationId{};
  scenario.gridSize = {2, 1, 1};
  const int length = GENERATE(8, 9);
  extent(buffer, length);
  store(at(buffer, globalId()), number(1));
  SECTION("all blocks") {
    if (const auto fault = expect<BadCoverage>(length == 9))
      CHECK(fault->place.offset == 32);
  }
  SECTION("one block shows no gap") {
    scenario.focus = {{}};
    expectNothing();
  }
  SECTION("one block shows a second write") {
    scenario.focus = {{}};
    store(at(buffer, 2), number(1));
    const Outcome outcome = run();
    CHECK(std::get<BadCoverage>(outcome.faults.at(0)).writes.size() == 2);
  }
}

TEST_CASE_METHOD(InterpreterFixture, "Overflows are found past barriers and broken assumptions") {
  add(Opcode::Require, 0, {number(0, 1)}, ir::Precondition{"false"});
  barrier();
  add(Opcode::Add, 32, {threadId(), number(1)}, ir::NoWrap::Signed);
  const ValueId hash = add(Opcode::Mul, 32, {threadId(), number(INT32_MAX)}, ir::NoWrap::Signed);
  scenario.focus = {{.thread = {2, 0, 0}}};
  CHECK(findOverflows(kernel, scenario, 100) == std::vector{hash});
}

TEST_CASE_METHOD(InterpreterFixture, "Threads that interleave draw their tickets in turns") {
  scenario.interleaves = GENERATE(false, true);
  const ValueId first = increment(at(buffer, 0));
  assertEqual(increment(at(buffer, 0)), apply(Opcode::Add, first, scenario.interleaves ? 4 : 1));
  expectNothing();
}

TEST_CASE_METHOD(InterpreterFixture, "A run gives what buffers held at its start and at its end") {
  scenario.fill = Fill::Ones;
  scenario.fillsUnset = GENERATE(true, false);
  options.keepsMemory = true;
  extent(buffer, 8);
  store(at(buffer, threadId()), apply(Opcode::Add, threadId(), 5));
  store(at(buffer, apply(Opcode::Add, threadId(), 4)), load(at(tile, 0)));
  const Contents contents = run().memory[buffer];
  CHECK(contents.size == 32);
  CHECK(contents.bytes.at(8).atLaunch == 1);
  CHECK(contents.bytes.at(8).atEnd == 7);
  CHECK(contents.bytes.at(16).atEnd.has_value() == scenario.fillsUnset);
}

} // namespace gpuproof::interpreter
