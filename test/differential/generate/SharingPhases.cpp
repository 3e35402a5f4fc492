// Threads hand each other data through a tile, between barriers.
#include "test/differential/generate/Phases.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

void exchangeOnce(Writer &w) {
  const Expr cells = tile(w, anyElement(w), w.capacity);
  const Expr value = ownValue(w);
  w.assign(cells[permuted(w, w.thread)], value);
  if (w.random.chance(20))
    w.when(uniformCondition(w), [&] { w.sync(cells); }, [&] { w.sync(cells); });
  else
    w.sync(cells);
  emit(w, cells[neighbour(w)]);
}

/// The barriers stand at the start, in the middle or at the end of the loop's body.
void exchangeInLoop(Writer &w) {
  const Expr cells = tile(w, anyElement(w), w.capacity);
  const Expr mine = cells[permuted(w, w.thread)];
  const Expr theirs = cells[neighbour(w)];
  const Expr value = w.let(mine.type, ownValue(w));
  const auto step = [&](int number) {
    if (number % 2 == 1)
      w.sync(cells);
    else if (number % 4 == 0)
      w.assign(mine, value);
    else
      w.assign(value, theirs);
  };
  const int before = w.random.below(5);
  const int after = w.random.below(4);
  for (int number = 0; number < before; ++number)
    step(number);
  repeat(w, uniformCount(w), [&](const Expr &round) {
    if (w.random.chance(25))
      w.when(round == w.random.between(0, 3),
             [&] { w.add(w.random.pick({Kind::Break, Kind::Continue})); });
    for (int number = before; number < before + 4; ++number)
      step(number);
  });
  for (int number = before; number < before + after; ++number)
    step(number);
  emit(w, value);
}

void reduce(Writer &w) {
  const Expr &t = w.thread;
  const Expr cells = tile(w, {w.random.pick({Scalar::UInt, Scalar::Float})}, w.capacity);
  w.assign(cells[t], ownValue(w));
  w.sync(cells);
  const int sort = w.random.below(4);
  const Expr stride = w.let(anyWord(w), sort == 0   ? w.threads / 2
                                        : sort == 1 ? w.threads
                                                    : Expr(1));
  const auto fold = [&](const Expr &guard, const Expr &index, const Expr &distance) {
    w.when(guard, [&] { w.assign(cells[index], cells[index] + cells[index + distance]); });
    w.sync(cells);
  };
  const auto twice = [&] { w.assign(stride, w.random.chance(50) ? stride * 2 : stride << 1); };
  if (sort == 0)
    w.loop(
        stride > 0, [&] { fold(t < stride, t, stride); },
        [&] { w.assign(stride, w.random.chance(50) ? stride / 2 : stride >> 1); });
  else if (sort == 1)
    repeatWhile(w, stride > 1, false, [&] {
      const Expr half = w.let((stride + 1) / 2);
      fold(t + half < stride, t, half);
      w.assign(stride, half);
    });
  else if (sort == 2)
    w.loop(
        stride < w.threads,
        [&] { fold(t % (2 * stride) == 0 && t + stride < w.threads, t, stride); }, twice);
  else
    w.loop(
        stride < w.threads,
        [&] { fold(2 * stride * t + stride < w.threads, 2 * stride * t, stride); }, twice);
  w.when(t == 0, [&] { emit(w, cells[0]); });
}

/// Strides halve and double only in the threads that still take part.
void retire(Writer &w) {
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {2 * w.capacity});
  const Scalar scalar = anyWord(w);
  const Expr active = w.let(scalar, w.threads);
  const Expr gap = w.let(scalar, 1);
  const Expr mine = w.let(scalar, 2 * w.thread);
  const bool halvesInAll = w.random.chance(30);
  const auto halve = [&] { w.assign(active, w.random.chance(50) ? active / 2 : active >> 1); };
  repeat(w, uniformCount(w), [&](const Expr &) {
    w.when(w.thread < active, [&] {
      w.assign(cells[mine], cells[mine] + cells[mine + (w.slips() ? 2 * gap : gap)]);
      if (!halvesInAll)
        halve();
      w.assign(gap, w.random.chance(50) ? gap * 2 : gap << 1);
      w.assign(mine, w.random.chance(50) ? mine * 2 : mine << 1);
    });
    if (halvesInAll)
      halve();
    w.sync(cells);
  });
}

/// The last steps of a reduction, or a rotation, within one warp and with no barrier.
void lockStep(Writer &w) {
  const Expr &t = w.thread;
  const int lanes = w.program.warpSize.value_or(w.random.pick({2, 4, 8, 32}));
  if (!w.slips(15))
    w.program.warpSize = lanes;
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {w.capacity + 2 * lanes});
  fill(w, cells, w.capacity + 2 * lanes);
  w.assign(cells[t], ownValue(w));
  if (w.random.chance(50)) {
    const Expr value = w.let(Scalar::UInt, 0);
    repeat(w, uniformCount(w, 3), [&](const Expr &) {
      w.assign(value, cells[t / lanes * lanes + (t + 1) % lanes]);
      if (w.slips())
        w.when(
            t % 2 == 0, [&] { w.assign(cells[t], value + t); },
            [&] { w.assign(value, cells[t - 1]); });
      else
        w.assign(cells[t], value + t);
    });
    return emit(w, value);
  }
  w.sync(cells);
  w.when(t < lanes, [&] {
    const Expr stride = w.let(lanes);
    w.loop(
        stride > 0, [&] { w.assign(cells[t], cells[t] + cells[t + stride]); },
        [&] { w.assign(stride, stride / 2); });
  });
  w.when(t == 0, [&] { emit(w, cells[0]); });
}

/// Each round reads one buffer and writes the other.
void pingPong(Writer &w) {
  const Expr &t = w.thread;
  const Type element = anyElement(w);
  const int sort = w.random.below(4);
  const Expr first = w.array(Space::Shared, element, {w.capacity * (sort < 2 ? 1 : 2)});
  const Expr second = sort < 2 ? w.array(Space::Shared, element, {w.capacity}) : first + w.capacity;
  const Expr side = w.let(anyInteger(w), 0);
  Expr from = choice(side != 0, second, first);
  Expr to = choice(side != 0, first, second);
  if (sort % 2 == 0) {
    from = w.let(first);
    to = w.let(second);
  } else if (sort == 3) {
    from = first + side * w.capacity;
    to = first + (1 - side) * w.capacity;
  }
  const auto round = [&](const Expr &value) {
    w.assign(to[t], value);
    w.sync(first);
    if (sort % 2 == 0)
      w.exchange(from, to);
    else
      w.assign(side, w.random.pick({1 - side, side ^ 1, !side, (side + 1) % 2}));
  };
  w.assign(first[t], ownValue(w));
  w.sync(first);
  if (w.random.chance(35)) {
    const Expr offset = w.let(anyWord(w), 1);
    w.loop(
        offset < w.threads, [&] { round(choice(t >= offset, from[t - offset], from[t])); },
        [&] { w.assign(offset, offset * 2); });
  } else {
    repeat(w, uniformCount(w), [&](const Expr &) { round(from[neighbour(w)]); });
  }
  // Only the buffer that is next to be written is free of readers.
  if (w.random.chance(50))
    w.assign(to[t], 0);
  emit(w, from[neighbour(w)]);
}

/// One barrier a round is enough when the slot that is written is not the one that is read.
void ring(Writer &w) {
  const int slots = w.random.between(2, 4);
  const Expr cells = w.array(Space::Shared, {Scalar::UInt}, {slots, w.capacity});
  const int start = w.slips(15) ? slots : w.random.below(slots);
  const Expr slot = w.let(anyInteger(w), start);
  const Expr previous = w.let(slot.type, (start + slots - 1) % slots);
  const Expr sum = w.let(Scalar::UInt, 0);
  w.assign(cells[previous][w.thread], 1);
  w.sync(cells);
  const int sort = w.random.below(4);
  repeat(w, uniformCount(w), [&](const Expr &round) {
    const Expr here = sort == 0 ? (round + start) % slots : slot;
    w.assign(cells[here][w.thread], ownValue(w));
    w.assign(sum, sum + cells[previous][neighbour(w)]);
    w.sync(cells);
    w.assign(previous, here);
    if (sort == 1) {
      w.assign(slot, (slot + 1) % slots);
    } else if (sort == 2) {
      w.assign(slot, slot + 1);
      w.when(slot == slots, [&] { w.assign(slot, 0); });
    } else if (sort == 3) {
      w.assign(slot, choice(slot == 0, slots - 1, slot - 1));
    }
  });
  emit(w, sum);
}

/// Three pointers take turns, in shared or in global memory.
void rotate(Writer &w) {
  const bool isShared = w.random.chance(60);
  std::vector<Expr> pointers(3);
  for (Expr &pointer : pointers)
    pointer = w.let(isShared ? w.array(Space::Shared, {Scalar::UInt}, {w.capacity})
                             : w.buffer("work", {Scalar::UInt}) + w.block * w.capacity);
  w.assign(pointers[0][w.thread], ownValue(w));
  w.assign(pointers[1][w.thread], 0);
  w.sync(pointers[0]);
  repeat(w, uniformCount(w), [&](const Expr &) {
    w.assign(pointers[2][w.thread], pointers[1][neighbour(w)] + pointers[0][w.thread]);
    w.sync(pointers[0]);
    const Expr oldest = w.let(pointers[0]);
    w.assign(pointers[0], pointers[1]);
    w.assign(pointers[1], pointers[2]);
    w.assign(pointers[2], oldest);
  });
  emit(w, pointers[1][neighbour(w)]);
}

void butterfly(Writer &w) {
  if (!w.hasPowerOfTwoThreads())
    return exchangeInLoop(w);
  const Expr &t = w.thread;
  const Expr cells = tile(w, anyElement(w), w.capacity);
  w.assign(cells[t], ownValue(w));
  w.sync(cells);
  const auto merge = [&](const Expr &size) {
    const Expr bit = w.let(anyWord(w), size / 2);
    w.loop(
        bit > 0,
        [&] {
          const Expr partner = w.let(t ^ bit);
          w.when(w.random.chance(50) ? partner > t : (t & bit) == 0, [&] {
            w.when(cells[t] > cells[partner], [&] { w.exchange(cells[t], cells[partner]); });
          });
          w.sync(cells);
        },
        [&] { w.assign(bit, bit >> 1); });
  };
  if (w.capacity <= 8 && w.random.chance(50)) {
    const Expr size = w.let(anyWord(w), 2);
    w.loop(size <= w.threads, [&] { merge(size); }, [&] { w.assign(size, size * 2); });
  } else {
    merge(w.threads);
  }
  emit(w, cells[t]);
}

void halo(Writer &w) {
  const Expr &t = w.thread;
  const int radius = w.program.block ? w.random.between(1, 2) : 1;
  const Expr cells = tile(w, {Scalar::UInt}, w.capacity + 2 * radius);
  w.assign(cells[t + radius], ownValue(w));
  w.when(t < radius, [&] { w.assign(cells[t], ownValue(w)); });
  w.when(t + radius >= w.threads, [&] { w.assign(cells[t + 2 * radius], ownValue(w)); });
  w.sync(cells);
  const Expr sum = w.let(Scalar::UInt, 0);
  const Expr offset = w.let(-radius);
  w.loop(
      offset <= radius, [&] { w.assign(sum, sum + cells[t + radius + offset]); },
      [&] { w.assign(offset, offset + 1); });
  emit(w, sum);
}

void transpose(Writer &w) {
  const int columns = w.random.between(2, 5);
  const int rows = w.random.between(2, 5);
  const int padding = w.random.below(2);
  const Expr cells = w.array(Space::Shared, anyElement(w), {rows, columns + padding});
  const Expr i = w.let(anyWord(w), w.thread);
  w.loop(
      i < rows * columns, [&] { w.assign(cells[i / columns][i % columns], ownValue(w)); },
      [&] { w.assign(i, i + w.threads); });
  w.sync(cells);
  w.when(w.thread < rows * columns, [&] { emit(w, cells[w.thread % rows][w.thread / rows]); });
}

/// The same bytes are reached through elements of two sizes.
void reinterpret(Writer &w) {
  const Expr &t = w.thread;
  const Type wide = w.random.pick(
      {Type{Scalar::UInt}, Type{Scalar::Long}, Type{Scalar::Int, 4}, Type{Scalar::Int, 2}});
  const Scalar narrow = w.random.pick({Scalar::UChar, Scalar::Short, Scalar::UShort, Scalar::Char});
  const int parts = bytesOf(wide.scalar) * wide.lanes / bytesOf(narrow);
  const Expr cells = tile(w, wide, w.capacity);
  const Expr pieces = w.let(cells.as(Type{narrow}.pointerInto(cells.type.space)));
  const auto part = [&](const Expr &owner) {
    return pieces[owner * parts + w.random.below(parts)];
  };
  w.assign(cells[t], w.buffer("source", wide)[w.global]);
  const Expr value = ownValue(w);
  w.assign(part(t), value);
  w.sync(cells);
  const Expr seen = w.let(part(neighbour(w)));
  w.sync(cells);
  w.assign(pieces[t], seen);
  w.sync(cells);
  emit(w, cells[neighbour(w)]);
}

/// Threads share a vector, but not its components.
void splitVectors(Writer &w) {
  const Expr &t = w.thread;
  const Scalar scalar = w.random.pick({Scalar::UChar, Scalar::Short, Scalar::Int, Scalar::Float});
  const Expr cells = tile(w, {scalar, 4}, w.capacity);
  const int lane = w.random.below(4);
  const Expr value = ownValue(w);
  w.assign(cells[t], w.buffer("source", cells.type.element())[w.global]);
  w.sync(cells);
  w.assign(cells[t].lane(lane), value);
  const int other = w.slips() ? lane : (lane + w.random.between(1, 3)) % 4;
  w.assign(cells[permuted(w, t)].lane(other), value);
  w.sync(cells);
  emit(w, cells[neighbour(w)]);
}

/// All threads store one value, which is no fault unless the check is strict.
void agree(Writer &w) {
  const Expr cells = tile(w, anyElement(w), 2);
  const Expr value = w.slips() ? w.random.pick({w.thread / (w.capacity - 1), w.thread << 7,
                                                w.thread * 65536, w.thread % 2})
                               : uniformCount(w, 9);
  w.program.isCorrect &= !w.program.strict;
  if (w.random.chance(50)) {
    w.assign(cells[0], value);
  } else {
    repeat(w, uniformCount(w, 3), [&](const Expr &round) {
      w.assign(cells[0], value + round);
      w.sync(cells);
    });
  }
  w.assign(cells[1], 0);
  w.sync(cells);
  emit(w, cells[1]);
}

constexpr auto Table = std::to_array<Phase>({
    {"exchange", exchangeOnce, 4},
    {"exchange-in-loop", exchangeInLoop, 7},
    {"reduce", reduce, 4},
    {"retire", retire, 2},
    {"lock-step", lockStep, 3},
    {"ping-pong", pingPong, 6},
    {"ring", ring, 5},
    {"rotate", rotate, 2},
    {"butterfly", butterfly, 2},
    {"halo", halo, 2},
    {"transpose", transpose, 2},
    {"reinterpret", reinterpret, 3},
    {"split-vectors", splitVectors, 2},
    {"agree", agree, 3},
});

} // namespace

std::span<const Phase> sharingPhases() { return Table; }

} // namespace gpuproof::differential
