// What a kernel asks of its caller: the extents of buffers, limits on sizes, and alignment.
#include "test/differential/generate/Phases.h"

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

const std::string &nameOf(const Writer &w, const Expr &argument) {
  return w.program.variables[argument.number].name;
}

/// An index that is made of these numbers and of constants, and is seldom negative.
Expr anyIndex(Writer &w, const std::vector<Expr> &indices, const std::vector<Expr> &sizes,
              int depth) {
  if (depth == 0)
    return indices[w.random.below(indices.size())];
  const Expr size = w.random.chance(65) ? sizes[w.random.below(sizes.size())]
                                        : Expr(w.random.pick({2, 3, 4, 16}));
  const Expr first = anyIndex(w, indices, sizes, depth - 1);
  const Expr second = anyIndex(w, indices, sizes, w.random.below(depth));
  const Expr divisor = w.random.chance(50) ? maximum(size, 1) : size;
  return w.random.pick({first * size + second, first * size + second, first + second, first + size,
                        first / divisor, first % divisor, minimum(first, size),
                        maximum(first, second), choice(first < size, first, second), first >> 1,
                        first & 7, first + 1, first - 1});
}

/// Reads a buffer of unknown size, in a loop and under guards.
void footprint(Writer &w) {
  w.program.isCorrect = false;
  const Scalar scalar = w.random.pick({Scalar::Int, Scalar::Int, Scalar::UInt, Scalar::Long});
  const std::vector<Expr> sizes = {w.argument(scalar), w.argument(scalar), w.argument(anyWord(w))};
  const Expr source = w.buffer("source", {Scalar::UInt});
  const Expr sum = w.let(Scalar::UInt, 0);
  std::vector<Expr> indices = {w.thread, w.block, w.global};
  const auto read = [&] {
    for (int count = w.random.between(1, 2); count > 0; --count) {
      const Expr index = anyIndex(w, indices, sizes, w.random.between(1, 2));
      const Expr &guarded = indices[w.random.below(indices.size())];
      const Expr guard = w.random.pick(
          {Expr(1), guarded < sizes[1], guarded + 1 <= sizes[1], guarded > 0, index < sizes[2]});
      w.when(guard, [&] { w.assign(sum, sum + source[index]); });
    }
  };
  if (w.random.chance(50)) {
    const bool isShared = w.random.chance(50);
    const Expr i = indices.emplace_back(w.let(scalar, isShared ? w.thread : Expr(0)));
    w.loop(i < sizes[0], read, [&] { w.assign(i, i + (isShared ? w.threads : Expr(1))); });
  } else {
    read();
  }
  emit(w, sum);
}

/// An index at stated sizes that just fit its type, or that is computed in a wider one.
void largeIndex(Writer &w) {
  const Scalar scalar = anyWord(w);
  const int pitch = w.random.pick({1 << 16, 50'257, 1'000'003});
  const int64_t most = scalar == Scalar::Int ? INT32_MAX : UINT32_MAX;
  const int fitting = static_cast<int>((most - (w.capacity - 1)) / pitch);
  const bool isWide = w.random.chance(50);
  const bool slips = w.slips(60);
  const int last = fitting + (isWide ? 100 : slips ? 1 : 0);
  const Expr row = w.argument(scalar, 0, last);
  w.program.trials.push_back({{nameOf(w, row), last}});
  const Expr column = w.thread.as(scalar);
  const Expr wide = row.as(Scalar::Long) * pitch + column;
  const Expr index = isWide && !slips ? wide
                                      : w.random.pick({row * pitch + column, wide.as(scalar),
                                                       (row * pitch).as(Scalar::Long) + column});
  emit(w, w.buffer("source", {Scalar::UChar})[index]);
}

/// Vectors are read from the rows of a matrix of scalars.
void wideAccess(Writer &w) {
  const Scalar scalar = w.random.pick({Scalar::UChar, Scalar::Int, Scalar::Float});
  const int lanes = w.random.pick({2, 4});
  const Expr matrix = w.buffer("source", {scalar});
  const bool isOpen = w.random.chance(50);
  const Expr pitch = isOpen ? w.argument(anyWord(w)) : w.argument(anyWord(w), 1, 1000);
  const int sort = w.slips(60) ? w.random.below(3) : -1;
  if (sort != 0 && (!isOpen || w.random.chance(50)))
    w.state(Kind::Requires, {pitch % (sort == 1 ? lanes / 2 : lanes) == 0});
  w.program.trials.push_back({{nameOf(w, pitch), sort == 2 ? lanes : lanes / 2}});
  const Expr start = w.thread * pitch + (w.random.below(3) * lanes + (sort == 2 ? 1 : 0));
  const Type vector = Type{scalar, lanes}.pointerInto(Space::Global);
  emit(w, addressOf(matrix[start]).as(vector)[w.random.below(2)]);
}

constexpr auto Table = std::to_array<Phase>({
    {"footprint", footprint, 6},
    {"large-index", largeIndex, 2},
    {"wide-access", wideAccess, 2},
});

} // namespace

std::span<const Phase> callerPhases() { return Table; }

} // namespace gpuproof::differential
