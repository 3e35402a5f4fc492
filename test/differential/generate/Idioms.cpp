#include "test/differential/generate/Idioms.h"

#include <bit>
#include <numeric>

namespace gpuproof::differential {

using Kind = Statement::Kind;

Scalar anyInteger(Writer &w) {
  return w.random.chance(60) ? anyWord(w) : static_cast<Scalar>(w.random.below(8));
}

Scalar anyWord(Writer &w) { return w.random.pick({Scalar::Int, Scalar::UInt}); }

Type anyElement(Writer &w) { return {w.random.chance(20) ? Scalar::Float : anyInteger(w)}; }

Expr tile(Writer &w, Type element, int count) {
  const int sort = w.random.below(100);
  if (sort < 70)
    return w.array(Space::Shared, element, {count});
  if (sort < 78 && !w.isCuda()) {
    Expr scratch = w.buffer("scratch", element, Space::Shared);
    w.state(Kind::Extent, {scratch[count]});
    return scratch;
  }
  const Expr all = w.buffer("work", element);
  if (w.random.chance(40))
    w.state(Kind::Extent, {all[w.launch(Op::GridSize).as(Scalar::Long) * count *
                               static_cast<int>(w.program.grid ? *(*w.program.grid)[1] : 1)]});
  return w.let(all + w.block.as(Scalar::Long) * count);
}

void fill(Writer &w, const Expr &cells, int count) {
  const Expr i = w.let(Scalar::Int, w.thread);
  w.loop(i < count, [&] { w.assign(cells[i], i); }, [&] { w.assign(i, i + w.threads); });
  w.sync(cells);
}

Expr permuted(Writer &w, const Expr &index) {
  const Expr &size = w.threads;
  const int most = w.capacity;
  const int shift = w.random.between(1, most - 1);
  const int sort = w.random.below(w.program.block ? 16 : 5);
  if (sort == 1)
    return size - 1 - index;
  if (sort == 2)
    return choice(index + 1 == size, 0, index + 1);
  if (sort == 3)
    return (index + 1) % size;
  if (sort == 5)
    return (index + shift) % most;
  if (sort == 6)
    return ((index.as(Scalar::Int) - shift) % most + most) % most;
  if (sort == 7)
    return choice(index < shift, index + (most - shift), index - shift);
  if (sort == 8 && std::gcd(shift, most) == 1)
    return index * shift % most;
  if (sort == 9 && most % 2 == 0)
    return index % 2 * (most / 2) + index / 2;
  if (sort < 10 || !w.hasPowerOfTwoThreads())
    return index;
  switch (sort) {
  case 10:
    return index ^ shift;
  case 11:
    return index ^ (index >> 1);
  case 12:
    return (index.as(Scalar::UInt) + w.argument(Scalar::UInt)) & (most - 1);
  case 13:
    return (index + (256 - shift)).as(Scalar::UChar) % most;
  case 14:
    return (index.as(Scalar::UInt) - shift) % most;
  default:
    return ((index << 1) | (index >> (std::countr_zero(static_cast<unsigned>(most)) - 1))) &
           (most - 1);
  }
}

Expr neighbour(Writer &w) {
  const Expr &t = w.thread;
  switch (w.random.below(9)) {
  case 0:
    return minimum(t + 1, w.threads - 1);
  case 1:
    return choice(t > 0, t - 1, 0);
  case 2:
    return t / 2;
  case 3:
    return w.input()[t].as(Scalar::UInt) % w.threads;
  case 4:
    return w.random.chance(50) ? Expr(0) : w.threads - 1;
  case 5:
    return w.threads - 1 - t;
  default:
    return permuted(w, t);
  }
}

Expr ownValue(Writer &w) {
  switch (w.random.below(4)) {
  case 0:
    return w.input()[w.global];
  case 1:
    return w.thread * 3 + w.block % 2;
  default:
    return w.thread + w.random.between(1, 9);
  }
}

void emit(Writer &w, const Expr &value) { w.assign(w.buffer("out", value.type)[w.global], value); }

Expr uniformCount(Writer &w) {
  switch (w.random.below(8)) {
  case 0:
  case 1:
    return w.argument(Scalar::Int, 0, w.random.pick({5, 100, 100000}));
  case 2:
    return w.argument(Scalar::UShort);
  case 3:
    return maximum(w.argument(Scalar::Int), 0) / 4;
  case 4:
    return w.random.pick({34, 40, 67, 70});
  default:
    return uniformCount(w, 5);
  }
}

Expr uniformCount(Writer &w, int most) {
  switch (w.random.below(7)) {
  case 0:
  case 1:
    return w.argument(anyWord(w), 0, most);
  case 2:
    return w.argument(Scalar::UInt) % (most + 1);
  case 3:
    return minimum(w.input()[0].as(Scalar::UInt), most);
  case 4:
    return ((w.block + 1) % (most + 1)).as(Scalar::Int);
  default:
    return most;
  }
}

Expr varyingCount(Writer &w, int most) {
  switch (w.random.below(3)) {
  case 0:
    return (w.thread % (most + 1)).as(Scalar::Int);
  case 1:
    return minimum(w.thread, most).as(Scalar::Int);
  default:
    return w.input()[w.global].as(Scalar::UInt) % (most + 1);
  }
}

Expr uniformCondition(Writer &w) {
  const int bound = w.random.between(0, 4);
  switch (w.random.below(6)) {
  case 0:
    return w.block % 2 == bound % 2;
  case 1:
    return w.input()[w.block] > bound;
  case 2:
    return w.thread / w.capacity == 0;
  case 3:
    return (w.argument(anyInteger(w)) & 1) != 0;
  default:
    return w.argument(anyInteger(w)) > bound;
  }
}

Expr varyingCondition(Writer &w) {
  const int bound = w.random.between(1, w.capacity - 1);
  switch (w.random.below(5)) {
  case 0:
    return w.thread != bound;
  case 1:
    return w.input()[w.global] > 0;
  case 2:
    return w.thread % 2 == bound % 2;
  case 3:
    return w.global < w.argument(anyWord(w));
  default:
    return w.thread < bound;
  }
}

void repeat(Writer &w, const Expr &count, llvm::function_ref<void(const Expr &)> body) {
  const bool isSmall = count.op == Op::Literal && count.number < 40;
  const Scalar scalar = isSmall
                            ? anyInteger(w)
                            : w.random.pick({Scalar::Int, Scalar::Int, Scalar::UInt, Scalar::Long});
  const Expr end = count.op <= Op::Variable ? count : w.let(count);
  const int sort = w.random.below(10);
  const Expr i = w.let(scalar, sort == 0 ? end : Expr(0));
  const auto advance = [&] { w.assign(i, i + 1); };
  switch (sort) {
  case 0:
    return w.loop(i > 0, [&] { body(end - i); }, [&] { w.assign(i, i - 1); });
  case 1:
    return w.loop(i != end, [&] { body(i); }, advance);
  case 2:
    return w.loop(i < end * 3, [&] { body(i / 3); }, [&] { w.assign(i, i + 3); });
  case 3:
    return w.loop(1, [&] {
      w.when(i >= end, [&] { w.add(Kind::Break); });
      advance();
      body(i - 1);
    });
  case 4:
    return w.when(end > 0, [&] {
      w.doWhile(
          [&] {
            const Expr old = w.let(i);
            advance();
            body(old);
          },
          i < end);
    });
  default:
    return w.loop(i < end, [&] { body(i); }, advance);
  }
}

void repeatWhile(Writer &w, const Expr &condition, bool isSureToRun, Writer::Body body) {
  const int sort = w.random.below(3);
  if (sort == 0)
    return w.loop(condition, body);
  w.when(isSureToRun ? Expr(1) : condition, [&] {
    if (sort == 1)
      return w.doWhile(body, condition);
    w.loop(1, [&] {
      body();
      w.when(!condition, [&] { w.add(Kind::Break); });
    });
  });
}

void insist(Writer &w, const Expr &claim) {
  switch (w.random.below(6)) {
  case 0:
    return w.assign(w.array(Space::Private, {}, {1})[!claim], 1);
  case 1: {
    const Expr slots = w.array(Space::Shared, {}, {w.capacity});
    return w.when(!claim, [&] { w.assign(slots[w.capacity], 1); });
  }
  default:
    return w.add(Kind::Assert, {claim});
  }
}

} // namespace gpuproof::differential
