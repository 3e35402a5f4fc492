// Threads divide a buffer among themselves by arithmetic, or as the directives promise.
#include "test/differential/generate/Phases.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

Expr anySize(Writer &w) {
  const Scalar scalar = anyWord(w);
  return w.argument(scalar, w.random.below(2), 1'000'000);
}

/// A buffer of this extent, all of which the caller may promise to write once.
Expr sizedOutput(Writer &w, const Expr &count, bool isCovered) {
  Expr out = w.buffer("out", anyElement(w));
  w.state(Kind::Extent, {out[count]});
  if (isCovered && w.random.chance(60))
    w.state(Kind::Covers, {out});
  return out;
}

void guarded(Writer &w) {
  const Expr &g = w.global;
  const Expr size = anySize(w);
  const Expr data = w.buffer("source", {Scalar::UInt});
  w.state(Kind::Extent, {data[size]});
  const int sort = w.random.below(4);
  if (sort < 2)
    w.state(Kind::Requires,
            {size <= w.launch(Op::GridSize).as(Scalar::Long) * w.launch(Op::BlockSize)});
  const Expr out = sizedOutput(w, size, sort < 2);
  if (sort == 0)
    w.when(g < size, [&] { w.assign(out[g], data[minimum(g + 1, size - 1)]); });
  else if (sort == 1)
    w.when(g < size, [&] { w.assign(out[size - 1 - g], data[g]); });
  else if (sort == 2)
    w.when(g > 0 && g + 1 < size, [&] { w.assign(out[g], data[g - 1] + data[g + 1]); });
  else
    w.when(g.as(Scalar::ULong) - 1 < size, [&] { w.assign(out[g - 1], data[g - 1]); });
}

void gridStride(Writer &w) {
  const Expr size = anySize(w);
  const Expr out = sizedOutput(w, size, true);
  const Expr i = w.let(w.global);
  w.loop(i < size, [&] { w.assign(out[i], ownValue(w)); }, [&] { w.assign(i, i + w.globals); });
}

/// Each thread has several elements, side by side or interleaved.
void chunks(Writer &w) {
  const int most = w.random.between(2, 5);
  const bool isFull = w.random.chance(50);
  const Expr out = sizedOutput(w, w.globals * most, isFull);
  const Expr count = isFull ? Expr(most) : varyingCount(w, most);
  const int sort = w.random.below(4);
  const Expr pointer = sort == 3 ? w.let(out + w.global * most) : out;
  repeat(w, count, [&](const Expr &i) {
    const Expr value = ownValue(w);
    w.assign(sort == 0   ? out[w.global * most + i]
             : sort == 1 ? out[i * w.globals + w.global]
             : sort == 2 ? out[(w.block * most + i) * w.threads + w.thread]
                         : pointer[0],
             value);
    if (sort == 3)
      w.assign(pointer, pointer + 1);
    if (!isFull && w.random.chance(40))
      w.when(varyingCondition(w), [&] { w.add(Kind::Break); });
  });
}

/// A block has a row of a matrix whose rows may be padded.
void pitched(Writer &w) {
  const Expr width = w.argument(anyWord(w), 1, 1000);
  const Expr height = w.argument(anyWord(w), 1, 1000);
  const bool isDense = w.random.chance(40);
  const Expr pitch = isDense ? width : w.argument(width.type.scalar);
  if (!isDense && !w.slips(25))
    w.state(Kind::Requires, {pitch >= width && pitch <= 4096});
  const Expr out = sizedOutput(w, height * pitch, false);
  w.when(w.block < height, [&] {
    const Expr column = w.let(anyWord(w), w.thread);
    w.loop(
        column < width, [&] { w.assign(out[w.block * pitch + column], ownValue(w)); },
        [&] { w.assign(column, column + w.threads); });
  });
}

/// A flat number is split into digits, which are put together in the other order.
void digits(Writer &w) {
  const Expr rows = w.random.chance(50) ? w.argument(anyWord(w), 1, 100) : w.random.between(2, 5);
  const Expr columns =
      w.random.chance(50) ? w.argument(anyWord(w), 1, 100) : w.random.between(2, 5);
  const Expr out = sizedOutput(w, rows * columns, false);
  w.when(w.global < rows * columns, [&] {
    const Expr row = w.let(w.global / columns);
    const Expr column = w.random.chance(50) ? w.global % columns : w.global - row * columns;
    w.assign(out[column * rows + row], ownValue(w));
  });
}

/// Whole vectors are moved as far as they fit, and the rest one by one.
void vectorised(Writer &w) {
  const Expr &g = w.global;
  const Scalar scalar = w.random.pick({Scalar::UChar, Scalar::Int, Scalar::Float});
  const int lanes = w.random.pick({2, 4});
  const Expr size = anySize(w);
  const Expr out = w.buffer("out", {scalar});
  w.state(Kind::Extent, {out[size]});
  const Expr vectors = w.buffer("source", {scalar, lanes});
  const Expr fits = w.slips() ? g * lanes < size
                              : w.random.pick({g < size / lanes, g * lanes + lanes <= size,
                                               g * lanes + (lanes - 1) < size});
  w.when(fits, [&] { w.assign(out.as(vectors.type)[g], vectors[g]); });
  if (w.random.chance(50))
    w.when(g < size % lanes, [&] { w.assign(out[size - 1 - g], 1); });
}

/// The index just fits its type, or wraps without meeting another.
void narrowIndex(Writer &w) {
  const Scalar scalar = w.random.pick({Scalar::UChar, Scalar::Char, Scalar::UShort, Scalar::Short});
  // A `short` that loses bits on its way to an address is an overflow.
  w.program.isCorrect &= scalar != Scalar::Short;
  const int values = 1 << (8 * bytesOf(scalar));
  const int stride =
      w.slips() ? values / 2 + (w.capacity == 2 ? values / 2 : 0) : values / w.capacity;
  const Expr start = w.random.chance(50) ? w.argument(Scalar::UChar) : w.random.below(values);
  const Expr out = w.buffer("out", {Scalar::UChar});
  const Expr index = w.let(scalar, w.thread * stride + start);
  w.assign(out[(w.block.as(Scalar::Long) * 2 + 1) * values + index], w.thread);
}

/// Unsigned arithmetic goes round, which the guard relies on or overlooks.
void wrapAround(Writer &w) {
  const Expr t = w.thread.as(Scalar::UInt);
  const Expr cells = tile(w, {}, w.capacity);
  const Expr start = w.argument(Scalar::UInt);
  const Expr size = w.threads.as(Scalar::UInt);
  const Expr value = ownValue(w);
  const auto store = [&](const Expr &guard, const Expr &index) {
    w.when(guard, [&] { w.assign(cells[index], value); });
  };
  const bool slips = w.slips(50);
  switch (w.random.below(4)) {
  case 0:
    return store(slips ? t < size + start : t - start < size, t - start);
  case 1:
    return store(start + t < size, slips ? start.as(Scalar::ULong) + t : start + t);
  case 2:
    return store(t * literal(Scalar::UInt, slips ? 1U << 31 : 1U << 20) == 0, 0);
  default:
    return store(1, ((slips ? start : start % size) + t) % size);
  }
}

/// C's division rounds towards zero, so twice as many numbers have the quotient 0.
void signedDivision(Writer &w) {
  const int divisor = w.random.between(2, 4);
  const int centre = w.random.between(1, w.capacity);
  const Expr cells = w.array(Space::Shared, {}, {2 * w.capacity + 2, 2 * divisor});
  const Expr x = w.let(Scalar::Int, w.thread.as(Scalar::Int) - centre);
  const Expr rest = w.slips() ? (x % divisor + divisor) % divisor : x % divisor + divisor;
  w.assign(cells[x / divisor + w.capacity][rest], ownValue(w));
}

void scatter(Writer &w) {
  const Expr indices = w.buffer("index", {anyWord(w)});
  const Expr size = anySize(w);
  const Expr out = sizedOutput(w, size, false);
  w.state(w.slips(20) ? Kind::Sorted : Kind::Distinct, {indices});
  const Expr target = w.let(w.slips(20) ? Scalar::UChar : indices.type.scalar, indices[w.global]);
  if (w.random.chance(50))
    return w.when(target >= 0 && target < size, [&] { w.assign(out[target], w.thread); });
  w.when(varyingCondition(w), [&] {
    w.add(Kind::Assume, {target >= 0 && target < size});
    w.assign(out[target], w.thread);
  });
}

void compressedRows(Writer &w) {
  const Expr starts = w.buffer("start", {anyWord(w)});
  const Expr values = w.buffer("values", {Scalar::UInt});
  w.state(Kind::Sorted, {starts});
  w.when(w.global < anySize(w), [&] {
    const Expr i = w.let(starts[w.global]);
    w.loop(
        i < starts[w.global + 1], [&] { w.assign(values[i], values[i] + 1); },
        [&] { w.assign(i, i + 1); });
  });
}

/// The input may be the output.
void inPlace(Writer &w) {
  const Type element = anyElement(w);
  const Expr from = w.buffer("source", element);
  const Expr to = w.buffer("out", element);
  w.state(Kind::Alias, {from, to});
  if (w.random.chance(50))
    return w.assign(to[w.global], from[w.global]);
  const Expr value = w.let(from[w.block * w.threads + neighbour(w)]);
  w.sync(to);
  w.assign(to[w.global], value);
}

constexpr auto Table = std::to_array<Phase>({
    {"guarded", guarded, 3, Phase::RunsOnce},
    {"grid-stride", gridStride, 2, Phase::RunsOnce},
    {"chunks", chunks, 4, Phase::RunsOnce},
    {"pitched", pitched, 2},
    {"digits", digits, 2},
    {"vectorised", vectorised, 2},
    {"narrow-index", narrowIndex, 2},
    {"wrap-around", wrapAround, 3},
    {"signed-division", signedDivision, 1},
    {"scatter", scatter, 2},
    {"compressed-rows", compressedRows, 2},
    {"in-place", inPlace, 2},
});

} // namespace

std::span<const Phase> indexingPhases() { return Table; }

} // namespace gpuproof::differential
