// Tests how the interpreter runs the copies of CUDA's threads, and mbarriers.
#include "test/unit/CooperationFixture.h"

namespace gpuproof::interpreter {

using ir::Completion;
using Fixture = test::CooperationFixture;

TEST_CASE_METHOD(Fixture, "A transfer is in flight until its thread awaits its group") {
  scenario.fill = Fill::Ascending;
  const bool isOrdered = GENERATE(true, false);
  const ValueId own = at(tile, threadId());
  const ValueId other = at(tile, apply(Opcode::Xor, threadId(), 1));
  store(own, number(9));
  transfer(own, at(buffer, threadId()), 4, group(3));
  SECTION("for itself") {
    awaitGroups(isOrdered ? 4 : 3);
    assertEqual(load(own), threadId());
  }
  SECTION("for others, after a barrier") {
    if (!isOrdered)
      barrier();
    awaitGroups(4);
    if (isOrdered)
      barrier();
    load(other);
    CHECK(run().faults.empty() == isOrdered);
    return;
  }
  SECTION("for its next transfer") {
    awaitGroups(4, isOrdered ? Completion::Group : Completion::BulkGroup);
    transfer(own, at(buffer, threadId()), 4, group(4));
  }
  awaitGroups(5);
  if (const auto race = expect<Race>(!isOrdered))
    CHECK(race->cause == Race::Cause::InFlight);
}

TEST_CASE_METHOD(Fixture, "A transfer writes zeros after its source") {
  scenario = {.fill = Fill::Ones};
  extent(buffer, 1);
  add(Opcode::AsyncCopy, 0,
      {address(tile), address(buffer), number(16, 64), number(4, 64), group(0), number(0)},
      ir::AsyncCopyKind{});
  awaitGroups(1);
  assertEqual(load(at(tile, 0)), number(1));
  assertEqual(load(at(tile, 1)), number(0));
  assertEqual(load(at(tile, 3)), number(0));
  expectNothing();
}

TEST_CASE_METHOD(Fixture, "A joint transfer needs the waits of all its callers") {
  const bool isOrdered = GENERATE(true, false);
  transfer(address(tile), address(buffer), 16, group(0), {.isCooperative = true});
  awaitGroups(1);
  if (isOrdered)
    barrier();
  load(at(tile, threadId()));
  expect<Race>(!isOrdered);
}

TEST_CASE_METHOD(Fixture, "A bulk transfer follows ordinary accesses only through a proxy fence") {
  enum Where : uint8_t { BeforeAccess, InWriter, InCaller };
  const Where where = GENERATE(BeforeAccess, InWriter, InCaller);
  const auto fenceIf = [&](Where here) {
    if (where == here)
      add(Opcode::ProxyFence, 0);
  };
  fenceIf(BeforeAccess);
  store(at(tile, threadId()), number(1));
  fenceIf(InWriter);
  barrier();
  when(isThread(0), [&] {
    fenceIf(InCaller);
    transfer(address(buffer), address(tile), 16, group(0),
             {Completion::BulkGroup, ir::CopyInstruction::CpAsyncBulk});
    awaitGroups(1, Completion::BulkGroupSource);
  });
  if (const auto race = expect<Race>(where == BeforeAccess))
    CHECK(race->cause == Race::Cause::NoProxyFence);
}

TEST_CASE_METHOD(Fixture, "A wait for the source does not publish the destination") {
  const bool usesDestination = GENERATE(true, false);
  scenario = {};
  for (const int index : {0, 1, 2, 3})
    store(at(tile, index), number(0));
  add(Opcode::ProxyFence, 0);
  transfer(address(buffer), address(tile), 16, group(0),
           {Completion::BulkGroup, ir::CopyInstruction::CpAsyncBulk});
  awaitGroups(1, Completion::BulkGroupSource);
  store(address(usesDestination ? buffer : tile), number(1));
  expect<Race>(usesDestination);
}

TEST_CASE_METHOD(Fixture, "A phase ends when its arrivals and bytes are in") {
  scenario.focus = {{.thread = {GENERATE(0U, 3U), 0, 0}}};
  options.warpSize = GENERATE(std::optional<unsigned>(), std::optional(32U));
  const ValueId full = mbarrier(1);
  const auto fetch = [&](int expected) {
    when(isThread(0), [&] {
      arrive(full, expected);
      transfer(address(tile), address(buffer), 16, full,
               {Completion::Phase, ir::CopyInstruction::CpAsyncBulk});
    });
  };
  SECTION("round after round") {
    const bool meets = GENERATE(true, false);
    repeat(number(2), [&](ValueId round) {
      fetch(16);
      awaitPhase(full, add(Opcode::Extract, 1, {round}, ir::Bits{0}));
      load(at(tile, threadId()));
      if (meets)
        add(Opcode::ProxyFence, 0);
      barrier();
    });
    expect<Race>(!meets);
  }
  SECTION("the other parity does not wait") {
    fetch(16);
    awaitPhase(full, number(1, 1));
    load(at(tile, threadId()));
    CHECK(!run().faults.empty());
  }
  SECTION("bytes are missing") {
    fetch(20);
    awaitPhase(full, number(0, 1));
    CHECK(expect<Deadlock>()->bytes == 4);
  }
}

TEST_CASE_METHOD(Fixture, "A wait follows what was done before the arrivals") {
  const int arrivals = GENERATE(4, 5);
  const bool storesEarly = GENERATE(true, false);
  const ValueId all = mbarrier(arrivals);
  if (storesEarly)
    store(at(tile, threadId()), number(1));
  const ValueId token = arrive(all);
  if (!storesEarly)
    store(at(tile, threadId()), number(1));
  awaitPhase(all, token);
  load(at(tile, 1));
  if (arrivals == 5)
    CHECK(expect<Deadlock>()->arrivals == 1);
  else
    expect<Race>(!storesEarly);
}

TEST_CASE_METHOD(Fixture, "An mbarrier must be started first") {
  arrive(address(tile));
  CHECK(expect<AsyncMisuse>()->cause == AsyncMisuse::Cause::NotStarted);
}

} // namespace gpuproof::interpreter
