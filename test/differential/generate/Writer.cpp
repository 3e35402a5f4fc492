#include "test/differential/generate/Writer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace gpuproof::differential {

Writer::Writer(Random &random, ir::Language language, bool maySlip, bool hasWarps)
    : random(random), maySlip(maySlip) {
  program.language = language;
  program.strict = random.chance(12);
  if (hasWarps) {
    chooseWarps();
    return;
  }
  chooseBlock();
  chooseGrid();
}

void Writer::chooseWarps() {
  const Scalar scalar = random.pick({Scalar::Int, Scalar::UInt});
  const int sort = random.below(100);
  threads = capacity = random.pick({32, 32, 64, 64, 64, 96, 128});
  isFixedRow = sort < 80;
  if (isFixedRow || sort >= 90) {
    thread = let(scalar, launch(Op::ThreadId));
  } else {
    const int width = random.pick({8, 16, 32});
    program.block = {width, capacity / width, 1};
    thread = let(scalar, launch(Op::ThreadId, 1) * launch(Op::BlockSize) + launch(Op::ThreadId));
  }
  if (isFixedRow) {
    program.block = {capacity, 1, 1};
  } else if (sort >= 90) {
    threads = let(scalar, launch(Op::BlockSize));
    state(Kind::Requires, {launch(Op::BlockSize) <= capacity && launch(Op::BlockSize) % 32 == 0});
  }

  program.grid = {random.pick({1, 2, 2, 2, 3}), 1, 1};
  if (random.chance(30)) {
    program.grid = {std::nullopt, 1, 1};
    state(Kind::Requires, {launch(Op::GridSize) <= random.pick({4, 64})});
  }
  block = let(scalar, launch(Op::BlockId));
  global = let(scalar, block * threads + thread);
  globals = launch(Op::GridSize).as(scalar) *
            (program.block ? capacity : launch(Op::BlockSize)).as(scalar);
}

void Writer::chooseBlock() {
  const Scalar scalar = random.pick(
      {Scalar::Int, Scalar::Int, Scalar::UInt, Scalar::UInt, Scalar::UInt, Scalar::ULong});
  const int sort = random.below(100);
  if (sort < 12) {
    const int width = random.pick({2, 3, 4, 8});
    const int height = random.pick({2, 2, 3, 4});
    program.block = {width, height, 1};
    threads = capacity = width * height;
    thread = let(scalar, launch(Op::ThreadId, 1) * launch(Op::BlockSize) + launch(Op::ThreadId));
    return;
  }
  thread = let(scalar, launch(Op::ThreadId));
  if (sort < 82) {
    capacity = random.pick({2, 3, 4, 4, 5, 6, 8, 8, 8, 12, 16, 16, 32, 64});
    program.block = {capacity, 1, 1};
    isFixedRow = true;
    threads = random.chance(70) ? Expr(capacity) : let(scalar, launch(Op::BlockSize));
    return;
  }
  capacity = random.pick({4, 8, 16, 32, 64});
  threads = let(scalar, launch(Op::BlockSize));
  if (sort < 97)
    state(Kind::Requires, {launch(Op::BlockSize) <= capacity});
  else
    program.isCorrect = false;
}

void Writer::chooseGrid() {
  Scalar scalar = random.pick({Scalar::Int, Scalar::UInt, Scalar::Long, Scalar::ULong});
  const int sort = random.below(100);
  Expr row = launch(Op::BlockId);
  Expr blocks = launch(Op::GridSize);
  if (sort < 55) {
    program.grid = {random.between(1, 3), 1, 1};
  } else if (sort < 63) {
    program.grid = {random.between(1, 3), 2, 1};
    row = launch(Op::BlockId, 1) * blocks + row;
    blocks = blocks * launch(Op::GridSize, 1);
  } else {
    if (random.chance(50))
      program.grid = {std::nullopt, 1, 1};
    if (sort < 80)
      state(Kind::Requires, {blocks <= random.pick({4, 1000, 65535})});
    else if (sort < 97)
      scalar = isSigned(scalar) ? Scalar::Long : Scalar::ULong;
    else
      program.isCorrect = false;
  }
  block = let(scalar, row);
  global = let(scalar, block * threads + thread);
  globals = blocks.as(scalar) * (program.block ? capacity : launch(Op::BlockSize)).as(scalar);
}

Expr Writer::launch(Op query, int axis) const {
  return {query, {isCuda() ? Scalar::UInt : Scalar::ULong}, {}, axis};
}

bool Writer::hasPowerOfTwoThreads() {
  if (program.block)
    return std::has_single_bit(static_cast<unsigned>(capacity));
  if (!std::exchange(isPowerOfTwoRequired, true))
    state(Kind::Requires, {(launch(Op::BlockSize) & (launch(Op::BlockSize) - 1)) == 0});
  return true;
}

Expr Writer::declare(const std::string &stem, Variable variable) {
  const size_t index = program.variables.size();
  variable.name = stem + std::to_string(index);
  program.variables.push_back(variable);
  return {Op::Variable, variable.type, {}, static_cast<int64_t>(index)};
}

Expr Writer::argument(Scalar scalar) { return declare("n", {"", {scalar}, true}); }

Expr Writer::argument(Scalar scalar, int low, int high) {
  Expr value = argument(scalar);
  state(Kind::Requires, {value >= low && value <= high});
  return value;
}

Expr Writer::buffer(const std::string &stem, Type element, Space space) {
  return declare(stem, {"", element.pointerInto(space), true});
}

Expr Writer::input() {
  if (!inputBuffer)
    inputBuffer = buffer("in", {random.pick({Scalar::Int, Scalar::UInt})});
  return *inputBuffer;
}

Expr Writer::array(Space space, Type element, std::vector<int> lengths) {
  const Type type{element.scalar, element.lanes, static_cast<int>(lengths.size()), space};
  return declare(space == Space::Shared ? "s" : "a", {"", type, false, std::move(lengths)});
}

Expr Writer::let(Type type, const Expr &value) {
  Expr variable = declare(type.depth > 0                 ? "p"
                          : type.scalar == Scalar::Event ? "e"
                                                         : "v",
                          {"", type});
  add(Kind::Define, {variable, value});
  return variable;
}

void Writer::add(Kind kind, std::vector<Expr> expressions) {
  current->push_back({kind, std::move(expressions)});
}

Statements Writer::record(Body body) {
  Statements list;
  const llvm::SaveAndRestore redirected(current, &list);
  if (body)
    body();
  return list;
}

void Writer::append(const Statements &statements) { llvm::append_range(*current, statements); }

void Writer::when(const Expr &condition, Body body, Body otherwise) {
  if (condition.op == Op::Literal && condition.number != 0)
    return body();
  append({{Kind::If, {condition}, record(body), record(otherwise)}});
}

void Writer::loop(const Expr &condition, Body body, Body step) {
  append({{Kind::Loop, {condition}, record(body), record(step)}});
}

void Writer::doWhile(Body body, const Expr &condition) {
  append({{Kind::DoWhile, {condition}, record(body)}});
}

void Writer::exchange(const Expr &a, const Expr &b) {
  const Expr kept = let(a);
  assign(a, b);
  assign(b, kept);
}

void Writer::sync(const Expr &pointer) {
  const Fence needed = pointer.type.space == Space::Shared ? FenceShared : FenceGlobal;
  evaluate(barrier(random.chance(15) ? FenceBoth : needed));
}

void Writer::state(Kind kind, std::vector<Expr> expressions) {
  program.contract.push_back({kind, std::move(expressions)});
}

bool Writer::slips(int percent) {
  // The draw comes first, so that the kernel with no slip is the same up to here.
  if (!random.chance(percent) || !maySlip || slipped)
    return false;
  program.isCorrect = false;
  return slipped = true;
}

} // namespace gpuproof::differential
