#include "test/differential/generate/Computation.h"

namespace gpuproof::differential {

using Kind = Statement::Kind;

Computation::Computation(Writer &w, const std::vector<Expr> &arguments)
    : w(w), arguments(arguments), thread(w.let(anyInteger(w), w.launch(Op::ThreadId))),
      readable(arguments) {
  readable.push_back(thread);
}

Expr Computation::constant() {
  if (const int sort = w.random.below(100); sort < 80)
    return literal(sort < 65 ? Scalar::Int : Scalar::UInt, w.random.between(-3, 9));
  const int bits = w.random.pick({4, 7, 8, 15, 16, 31, 32, 63});
  const Scalar scalar = bits >= 32 ? w.random.pick({Scalar::Long, Scalar::ULong}) : anyWord(w);
  return literal(scalar, static_cast<int64_t>((uint64_t{1} << bits) + w.random.between(-2, 1)));
}

Expr Computation::leaf() {
  const int sort = w.random.below(10);
  return sort < 2 ? constant() : sort < 5 ? readable.back() : w.random.pick(readable);
}

Expr Computation::expression(int depth) {
  if (depth <= 0)
    return leaf();
  const Expr a = expression(depth - 1);
  const Expr b = w.random.chance(45) ? constant() : expression(depth - w.random.between(1, 2));
  switch (w.random.below(16)) {
  case 0:
  case 1:
  case 2:
    return a + b;
  case 3:
  case 4:
    return a - b;
  case 5:
    return a * b;
  case 6:
  case 7:
  case 8: {
    const Op op = w.random.pick({Op::Div, Op::Rem});
    return binary(op, a,
                  w.random.chance(25) ? b | 1 : Expr(w.random.pick({2, 3, 4, 5, 8, -2, -3})));
  }
  case 9:
  case 10:
    return binary(w.random.pick({Op::And, Op::And, Op::Or, Op::Xor}), a, b);
  case 11: {
    const Op op = w.random.pick({Op::Shl, Op::Shr});
    return binary(op, a,
                  w.random.chance(25) ? b & 3 : Expr(w.random.pick({1, 1, 2, 3, 7, 30, 31})));
  }
  case 12:
    return a.as(static_cast<Scalar>(w.random.below(8)));
  case 13:
    return binary(w.random.pick({Op::Min, Op::Max}), a, b);
  case 14:
    return choice(condition(depth - 1), a, b);
  default:
    return w.random.pick({-a, ~a, a < b});
  }
}

Expr Computation::condition(int depth) {
  const Expr a = w.random.chance(50) ? w.random.pick(readable) : expression(depth);
  const Expr b = w.random.chance(60) ? constant() : leaf();
  const auto op =
      static_cast<Op>(w.random.between(static_cast<int>(Op::Less), static_cast<int>(Op::NotEqual)));
  Expr test = binary(op, a, b);
  if (depth <= 0 || w.random.chance(80))
    return test;
  const Expr other = condition(depth - 1);
  return w.random.pick({test && other, test || other, !(test && other)});
}

Expr Computation::newVariable(int depth) {
  const Scalar scalar = anyInteger(w);
  Expr variable = w.let(scalar, expression(depth));
  readable.push_back(variable);
  writable.push_back(variable);
  return variable;
}

Expr Computation::indexBelow(int length) {
  if (w.random.chance(30))
    return w.random.below(length);
  return expression(w.random.below(2)).as(Scalar::UInt) % length;
}

Expr Computation::successor(const Expr &variable) {
  Expr other = w.random.pick(readable);
  const int size = w.random.between(2, 5);
  switch (w.random.below(15)) {
  case 0:
  case 1:
    return variable + constant();
  case 2:
    return variable + other;
  case 3:
    return (variable + w.random.between(1, 3)) % size;
  case 4:
    return choice(variable + 1 >= size, 0, variable + 1);
  case 5:
    return w.random.pick({variable * 2, variable / 2, variable >> 1, variable * size + 1});
  case 6:
    return w.random.pick({size - variable, variable ^ size, !variable, -variable});
  case 7:
    return w.random.pick({minimum(variable, other), maximum(variable, other), variable | other});
  case 8:
  case 9:
    return other;
  case 10:
  case 11:
  case 12:
    // In a loop, the newest is its counter.
    return w.random.pick({readable.back(), readable.back() * size, readable.back() + other});
  default:
    return expression(1);
  }
}

void Computation::loopOver(const Expr &counter, Writer::Body body) {
  readable.push_back(counter);
  ++loops;
  body();
  --loops;
  readable.pop_back();
}

void Computation::loop(Writer::Body body) {
  const Expr source = w.random.chance(60) ? w.random.pick(arguments) : leaf();
  const Expr count =
      w.random.chance(25) ? Expr(w.random.between(1, 6)) : (source & 7).as(Scalar::Int);
  const int sort = w.random.below(10);
  if (sort < 6)
    return repeat(w, count, [&](const Expr &i) { loopOver(i, body); });
  const Scalar scalar = anyInteger(w);
  const Expr i = w.let(scalar, sort == 6 ? count * 3 : sort == 7 ? Expr(1) : leaf() & 3);
  const Expr stride = w.random.between(2, 4);
  w.loop(
      sort == 6 ? i > 0 : w.random.pick({i < count * 2, i <= count}), [&] { loopOver(i, body); },
      [&] {
        w.assign(i, sort == 6 ? i / stride : sort == 7 ? i * 2 : i + stride);
      });
}

void Computation::statement(int depth) {
  const auto block = [&] {
    for (int count = w.random.between(1, 2); count > 0; --count)
      statement(depth - 1);
  };
  const int sort = w.random.below(depth > 0 ? 12 : 7);
  const Expr target = w.random.pick(writable);
  if (sort == 0 && loops > 0)
    w.when(condition(1), [&] { w.add(w.random.pick({Kind::Break, Kind::Continue})); });
  else if (sort == 1)
    w.exchange(target, w.random.pick(writable));
  else if (sort < 7)
    w.assign(target, loops > 0 ? successor(target) : expression(2));
  else if (sort < 9)
    w.when(condition(1), block);
  else if (sort == 9)
    w.when(condition(1), block, block);
  else
    loop(block);
}

Expr Computation::writeArithmetic() {
  for (int count = w.random.below(2); count > 0; --count)
    newVariable(w.random.between(1, 2));
  return newVariable(w.random.between(1, 3));
}

Expr Computation::writeStatements() {
  for (int count = w.random.between(1, 3); count > 0; --count)
    newVariable(w.random.below(2));
  for (int count = w.random.between(1, 2); count > 0; --count)
    statement(2);
  return w.random.pick(writable);
}

Expr Computation::writeRecurrence() {
  for (int count = w.random.between(1, 3); count > 0; --count)
    newVariable(0);
  loop([&] {
    for (const Expr &variable : writable) {
      if (w.random.chance(15))
        statement(1);
      w.assign(variable, successor(variable));
    }
  });
  return w.random.pick(writable);
}

Expr Computation::writeThroughMemory() {
  const bool isShared = w.random.chance(50);
  const int length = isShared ? w.capacity : w.random.between(2, 4);
  const Type element{anyInteger(w)};
  std::vector<Expr> pointers(w.random.between(1, 2));
  for (Expr &pointer : pointers) {
    pointer = w.let(w.array(isShared ? Space::Shared : Space::Private, element, {length}));
    if (isShared)
      w.assign(pointer[thread], expression(1));
    else
      repeat(w, length, [&](const Expr &i) { loopOver(i, [&] { w.assign(pointer[i], leaf()); }); });
  }
  const auto separate = [&] {
    if (isShared)
      w.sync(pointers[0]);
  };
  separate();
  Expr result = newVariable(0);
  const auto load = [&] {
    const Expr pointer = w.random.pick(pointers);
    w.assign(result, pointer[isShared && w.random.chance(50) ? thread : indexBelow(length)]);
    separate();
  };
  const auto store = [&] {
    const Expr pointer = w.random.pick(pointers);
    const Expr index = isShared ? w.random.pick({thread, length - 1 - thread}) : indexBelow(length);
    w.when(w.random.chance(35) ? condition(0) : Expr(1),
           [&] { w.assign(pointer[index], successor(result)); });
    separate();
  };
  const auto steps = [&] {
    for (int count = w.random.between(1, 3); count > 0; --count)
      if (const int sort = w.random.below(5); sort < 2)
        load();
      else if (sort == 2 && pointers.size() == 2)
        w.exchange(pointers[0], pointers[1]);
      else
        store();
  };
  if (w.random.chance(50))
    steps();
  else
    repeat(w, (arguments.front() & 3).as(Scalar::Int), [&](const Expr &i) { loopOver(i, steps); });
  if (w.random.chance(70))
    load();
  return result;
}

} // namespace gpuproof::differential
