// Tests how the interpreter runs warps, tiles, named barriers, clusters and grids.
#include "test/unit/CooperationFixture.h"

#include <bit>
#include <random>
#include <set>

namespace gpuproof::interpreter {

using ir::AtomicOperation;
using ir::CollectiveKind;
using ir::GroupKind;
using Fixture = test::CooperationFixture;

TEST_CASE_METHOD(Fixture, "A barrier orders the members of its team") {
  const auto [team, members, reach] = GENERATE(
      std::tuple(GroupKind::Lanes, AllLanes, 32), std::tuple(GroupKind::Tile, int64_t{4}, 4),
      std::tuple(GroupKind::Tile, int64_t{64}, 64), std::tuple(GroupKind::SubGroup, int64_t{8}, 8));
  const bool isWithin = GENERATE(true, false);
  scenario.blockSize = {128, 1, 1};
  scenario.interleaves = GENERATE(true, false);
  store(at(buffer, threadId()), number(1));
  meet(team, members);
  load(at(buffer, apply(Opcode::Xor, threadId(), isWithin ? reach - 1 : reach)));
  expect<Race>(!isWithin);
}

TEST_CASE_METHOD(Fixture, "One reader outside a writer's warp is enough for a race") {
  const int threads = GENERATE(32, 33, 256);
  scenario.blockSize = {static_cast<uint64_t>(threads), 1, 1};
  load(at(tile, 0));
  meet(GroupKind::Lanes, AllLanes);
  when(isThread(0), [&] { store(at(tile, 0), number(1)); });
  expect<Race>(threads > 32);
}

TEST_CASE_METHOD(Fixture, "Lanes pair up by their mask") {
  options.warpSize = GENERATE(std::optional<unsigned>(), std::optional(32U));
  const auto meetAll = [&] { meet(GroupKind::Lanes, 0xF); };
  const auto causeOfFault = [&] { return expect<Divergence>()->cause; };
  SECTION("at different instructions") {
    store(at(tile, threadId()), number(1));
    when(isBelow(2), meetAll, [&] { meet(GroupKind::Lanes, AllLanes); });
    load(at(tile, 0));
    expectNothing();
  }
  SECTION("a lane that exits is not waited for, and orders nothing") {
    const int source = GENERATE(1, 3);
    store(at(tile, threadId()), number(1));
    when(isBelow(2), [&] {
      meetAll();
      load(at(tile, source));
    });
    expect<Race>(source == 3 && !options.warpSize);
  }
  SECTION("a sub-group excuses no exit") {
    when(isBelow(2), [&] { meet(GroupKind::SubGroup, 4); });
    CHECK(causeOfFault() == Divergence::Cause::Exited);
  }
  SECTION("a lane goes past") {
    when(isBelow(2), meetAll);
    load(at(tile, 0));
    CHECK(causeOfFault() == Divergence::Cause::WentPast);
  }
  SECTION("a lane waits elsewhere") {
    when(isBelow(2), meetAll);
    barrier();
    CHECK(causeOfFault() == Divergence::Cause::Elsewhere);
  }
  SECTION("masks differ") {
    when(isBelow(2), meetAll, [&] { meet(GroupKind::Lanes, 0xE); });
    CHECK(causeOfFault() == Divergence::Cause::OtherMask);
  }
  SECTION("a caller is not named") {
    meet(GroupKind::Lanes, 0x3);
    CHECK(causeOfFault() == Divergence::Cause::OutsideMask);
  }
}

TEST_CASE_METHOD(Fixture, "Collectives give each lane its value") {
  scenario.blockSize = {64, 1, 1};
  const ValueId t = threadId();
  const auto unless = [&](ValueId isEdge, int distance) {
    return add(Opcode::Select, 32, {isEdge, t, apply(Opcode::Add, t, distance)});
  };
  const ValueId inEight = apply(Opcode::And, t, 7);
  const ValueId first = apply(Opcode::Sub, t, inEight);
  assertEqual(shuffle(CollectiveKind::Shuffle, t, 11, 8), apply(Opcode::Add, first, 3));
  assertEqual(shuffle(CollectiveKind::ShuffleUp, t, 2, 8),
              unless(apply(Opcode::ULess, inEight, 2), -2));
  assertEqual(shuffle(CollectiveKind::ShuffleDown, t, 1, 8),
              unless(apply(Opcode::Equal, inEight, 7), 1));
  assertEqual(shuffle(CollectiveKind::ShuffleXor, t, 8, 8), apply(Opcode::And, t, ~8));
  assertEqual(collect({GroupKind::Tile, CollectiveKind::Reduce, AtomicOperation::UMin}, 8, t),
              first);
  assertEqual(collect({GroupKind::Block, CollectiveKind::Scan}, 0, number(1)),
              apply(Opcode::Add, t, 1));
  assertEqual(
      collect({GroupKind::Tile, CollectiveKind::Ballot}, 8, apply(Opcode::ULess, inEight, 3)),
      number(7));
  assertEqual(collect({GroupKind::Lanes, CollectiveKind::Match}, AllLanes, inEight),
              apply(Opcode::Shl, number(0x01010101), inEight));
  when(apply(Opcode::Equal, inEight, 0), [&] {
    assertEqual(add(Opcode::Collective, 32, {number(0)},
                    ir::Collective{GroupKind::Lanes, CollectiveKind::Active}),
                number(0x01010101));
  });
  expectNothing();
}

TEST_CASE_METHOD(Fixture, "A collective gives no value that the hardware leaves open") {
  const auto sumOf = [&](float each) {
    return collect({GroupKind::Block, CollectiveKind::Reduce, AtomicOperation::FloatAdd}, 0,
                   number(std::bit_cast<uint32_t>(each)));
  };
  SECTION("an exact sum") {
    assertEqual(sumOf(1.5F), number(std::bit_cast<uint32_t>(6.0F)));
    expectNothing();
  }
  SECTION("a rounded sum") {
    assertEqual(sumOf(0.1F), number(0));
    expectObstacle(Obstacle::Cause::UnknownValue);
  }
  SECTION("an absent lane") {
    assertEqual(shuffle(CollectiveKind::Shuffle, number(1), 4), number(0));
    expectObstacle(Obstacle::Cause::UnknownValue);
  }
  SECTION("nor any order") {
    store(at(tile, threadId()), number(1));
    shuffle(CollectiveKind::Shuffle, number(1), 0);
    load(at(tile, 0));
    expect<Race>();
  }
}

TEST_CASE_METHOD(Fixture, "Named barriers order what comes before an arrival") {
  scenario.blockSize = {64, 1, 1};
  scenario.focus = {{.thread = {GENERATE(0U, 63U), 0, 0}}};
  const ValueId cell = at(buffer, apply(Opcode::And, threadId(), 31));
  SECTION("in rounds") {
    const bool releasesEarly = GENERATE(true, false);
    repeat(number(3), [&](ValueId round) {
      when(
          isBelow(32),
          [&] {
            store(cell, round);
            namedBarrier(1, 64, false);
            namedBarrier(2, 64);
          },
          [&] {
            namedBarrier(1, 64);
            if (releasesEarly)
              namedBarrier(2, 64, false);
            load(cell);
            if (!releasesEarly)
              namedBarrier(2, 64, false);
          });
    });
    expect<Race>(releasesEarly);
  }
  SECTION("too few come") {
    when(isBelow(32), [&] { namedBarrier(1, 64); }, [&] { namedBarrier(2, 64); });
    CHECK(expect<Deadlock>()->arrivals == 32);
  }
  SECTION("a warp is split") {
    when(isBelow(16), [&] { namedBarrier(1, 64); }, [&] { namedBarrier(1, 64); });
    expect<Divergence>();
  }
}

TEST_CASE_METHOD(Fixture, "A peer's memory is used between cluster barriers") {
  scenario.gridSize = {1 << 20, 1, 1};
  scenario.clusterSize = {2, 1, 1};
  scenario.focus = {{.block = {GENERATE(6U, 7U), 0, 0}}};
  const ValueId other = apply(Opcode::Xor, blockId(), 1);
  const ValueId rank = apply(Opcode::And, other, 1);
  const ValueId own = at(tile, threadId());
  SECTION("rightly") {
    store(own, blockId());
    when(apply(Opcode::Equal, rank, 0), [&] { barrier(); });
    meet(GroupKind::Cluster);
    assertEqual(load(peer(own, rank)), other);
    meet(GroupKind::Cluster);
    expectNothing();
  }
  SECTION("with a block barrier only") {
    meet(GroupKind::Cluster);
    store(own, blockId());
    barrier();
    load(peer(own, rank));
    meet(GroupKind::Cluster);
    expect<Race>();
  }
  SECTION("too early") {
    load(peer(own, rank));
    meet(GroupKind::Cluster);
    CHECK(expect<AbsentPeer>()->cause == AbsentPeer::Cause::NotStarted);
  }
  SECTION("too late") {
    meet(GroupKind::Cluster);
    load(peer(own, rank));
    CHECK(expect<AbsentPeer>()->cause == AbsentPeer::Cause::Exited);
  }
  SECTION("of no block") {
    load(peer(own, number(2)));
    CHECK(expect<AbsentPeer>()->cause == AbsentPeer::Cause::OutsideCluster);
  }
  SECTION("of the same block") {
    load(peer(own, apply(Opcode::Xor, rank, 1)));
    expectNothing();
  }
  SECTION("a block stays away") {
    when(apply(Opcode::Equal, rank, 0), [&] { meet(GroupKind::Cluster); });
    CHECK(expect<Divergence>()->cause == Divergence::Cause::Exited);
  }
}

TEST_CASE_METHOD(Fixture, "A grid barrier brings in the blocks that are not in focus") {
  scenario.gridSize = {4, 1, 1};
  scenario.focus = {{.block = {2, 0, 0}}};
  store(at(buffer, globalId()), globalId());
  meet(GroupKind::Grid);
  const ValueId next = apply(Opcode::Xor, globalId(), 4);
  assertEqual(load(at(buffer, next)), next);
  SECTION("and orders them") { expectNothing(); }
  SECTION("once") {
    store(at(buffer, globalId()), globalId());
    CHECK(std::holds_alternative<Race>(run().faults.at(0)));
  }
  SECTION("unless there are too many") {
    scenario.gridSize = {1 << 30, 1, 1};
    expectObstacle(Obstacle::Cause::Unsupported);
  }
}

TEST_CASE_METHOD(Fixture, "A spinning block acquires what another releases") {
  using ir::MemoryOrder;
  using ir::Scope;
  const bool usesFences = GENERATE(true, false);
  const Scope scope = GENERATE(Scope::Block, Scope::Device);
  const bool storesEarly = GENERATE(true, false);
  options.steps = 20'000;
  scenario.gridSize = {2, 1, 1};
  const ValueId flag = at(buffer, -1);
  const auto orderOf = [&](MemoryOrder order) {
    return usesFences || scope == Scope::Block ? MemoryOrder::Relaxed : order;
  };
  const auto publish = [&] {
    if (storesEarly)
      store(at(buffer, threadId()), number(1));
    barrier();
    when(isThread(4), [&] {
      if (usesFences)
        fence(scope);
      atomic({AtomicOperation::Store, Scope::Device, orderOf(MemoryOrder::Release)}, flag);
    });
    if (!storesEarly)
      store(at(buffer, threadId()), number(1));
  };
  when(apply(Opcode::Equal, blockId(), 1), publish, [&] {
    when(isThread(0), [&] {
      const ir::AtomicAccess poll = {AtomicOperation::Load, Scope::Device,
                                     orderOf(MemoryOrder::Acquire)};
      loop([&](ValueId) { return apply(Opcode::Equal, atomic(poll, flag), 0); }, [](ValueId) {});
      if (usesFences)
        fence();
    });
    barrier();
    load(at(buffer, threadId()));
  });
  expect<Race>(scope == Scope::Block || !storesEarly);
}

TEST_CASE_METHOD(Fixture, "The block that acquires the last ticket may reset the counter") {
  const unsigned resetting = GENERATE(1, 2);
  scenario.gridSize = {3, 1, 1};
  when(apply(Opcode::Equal, threadId(), 0), [&] {
    fence();
    const ValueId ticket = increment(at(buffer, 0));
    fence();
    when(apply(Opcode::Equal, ticket, resetting), [&] { store(at(buffer, 0), number(0)); });
  });
  expect<Race>(resetting == 1);
}

TEST_CASE_METHOD(Fixture, "A barrier lets a fence pair with another thread's atomic") {
  const bool isOfWarp = GENERATE(true, false);
  const bool fencesEarly = GENERATE(true, false);
  const auto meetAll = [&] { isOfWarp ? meet(GroupKind::Lanes, AllLanes) : barrier(); };
  scenario.gridSize = {2, 1, 1};
  if (fencesEarly)
    fence();
  store(at(buffer, globalId()), number(1));
  if (!fencesEarly)
    fence();
  meetAll();
  when(isBelow(1), [&] { store(at(tile, 0), increment(at(buffer, -1))); });
  meetAll();
  when(apply(Opcode::Equal, load(at(tile, 0)), 1), [&] {
    fence();
    load(at(buffer, threadId()));
  });
  expect<Race>(fencesEarly);
}

TEST_CASE_METHOD(Fixture, "Clocks find what the closure of all barriers finds") {
  constexpr int Threads = 8;
  std::mt19937 random(GENERATE(range(0, 300)));
  scenario.blockSize = {Threads, 1, 1};
  scenario.interleaves = random() % 2 == 0;
  options.strict = true;

  struct Event {
    ValueId instruction;
    unsigned word;
    bool writes;
  };
  std::vector<Event> events;
  std::array<std::set<size_t>, Threads> known;
  std::set<std::pair<ValueId, ValueId>> expected;
  const auto addAccess = [&](unsigned threads) {
    const bool writes = random() % 3 == 0;
    const unsigned word = random() % 3;
    const ValueId id = writes ? store(at(tile, word), number(1)) : load(at(tile, word));
    for (; threads != 0; threads &= threads - 1) {
      std::set<size_t> &past = known[std::countr_zero(threads)];
      for (size_t index = 0; index < events.size(); ++index)
        if (events[index].word == word && (writes || events[index].writes) && !past.contains(index))
          expected.emplace(events[index].instruction, id);
      past.insert(events.size());
      events.push_back({id, word, writes});
    }
  };
  const auto addBarrier = [&](unsigned threads) {
    threads == 0xFF ? barrier() : meet(GroupKind::Lanes, threads);
    std::set<size_t> all;
    for (unsigned rest = threads; rest != 0; rest &= rest - 1)
      all.merge(known[std::countr_zero(rest)]);
    for (unsigned rest = threads; rest != 0; rest &= rest - 1)
      known[std::countr_zero(rest)] = all;
  };
  for (int step = 0; step < 24; ++step) {
    const bool meets = random() % 3 != 0;
    const unsigned some = random() % 256;
    const unsigned threads = meets ? some | random() % 256 : some & random() % 256;
    const ValueId bit = apply(Opcode::And, apply(Opcode::LShr, number(threads), threadId()), 1);
    when(apply(Opcode::Equal, bit, 1), [&] { meets ? addBarrier(threads) : addAccess(threads); });
  }

  std::set<std::pair<ValueId, ValueId>> found;
  for (const Fault &fault : run().faults) {
    const Race &race = std::get<Race>(fault);
    found.insert(std::minmax(race.first.instruction, race.second.instruction));
  }
  CHECK(found == expected);
}

TEST_CASE_METHOD(Fixture, "A block that never ends leaves memory to the next") {
  options.steps = UINT64_MAX;
  options.isWanted = [](const Fault &) { return true; };
  scenario = {.gridSize = {2, 1, 1}};
  repeat(number(INT32_MAX), [&](ValueId i) { store(at(buffer, i, 4096), blockId()); });
  expect<Race>();
}

} // namespace gpuproof::interpreter
