#include "prover/memory/MemoryModel.h"

#include "ir/Element.h"
#include "support/EnumNames.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {

MemoryModel::MemoryModel(TermPool &pool, const analysis::Facts &facts, Trace &trace,
                         Operations &operations, Environment &environment, bool areBlocksOrdered)
    : state{ir::Table<ir::ObjectId, const Write *>(facts.kernel.objects.size())}, pool(pool),
      facts(facts), trace(trace), operations(operations), environment(environment),
      areBlocksOrdered(areBlocksOrdered) {}

Value MemoryModel::arbitrary(const Approximated &what, unsigned width, bool isSigned,
                             llvm::ArrayRef<Term> iterations) {
  Terms arguments(iterations);
  llvm::append_range(arguments, trace.launch.self.thread);
  llvm::append_range(arguments, trace.launch.self.block);
  return function(what, width, isSigned, std::move(arguments));
}

Value MemoryModel::function(const Approximated &what, unsigned width, bool isSigned,
                            Terms arguments) {
  llvm::erase_if(arguments, [](Term term) { return term.is(Kind::Constant); });
  const std::string name =
      what.object ? facts.kernel.objects[*what.object].name : enumName(what.kind).str();
  Term value = pool.apply(
      trace.approximate(what, pool.symbol(name, Interval::ofBits(width, isSigned), tag::Data)),
      arguments);
  return operations.fromNumber(Value::of(value), width);
}

void MemoryModel::store(const Place &place, Term guard, const Value &value,
                        llvm::ArrayRef<Term> iterations, bool isReachedByAll) {
  const Write *&latest = state.latest[place.object];
  latest = &writes.emplace_back(Write{latest, Terms(iterations), state.epoch, guard, place.offset,
                                      place.bytes, value, isReachedByAll});
}

void MemoryModel::clobber(ir::ObjectId object, llvm::ArrayRef<Term> iterations) {
  state.latest[object] = &writes.emplace_back(Write{nullptr, Terms(iterations), state.epoch});
}

Value MemoryModel::initialiser(const Place &place, bool isSigned, bool relevant) {
  llvm::ArrayRef<uint8_t> data = facts.kernel.objects[place.object].initializer;
  auto at = [&](size_t offset) {
    Integer number = 0;
    for (uint8_t byte : llvm::reverse(data.slice(offset, place.bytes)))
      number = number * 256 + byte;
    return isSigned ? reduceCoefficients(pool.constant(number), place.bytes * 8)
                    : pool.constant(number);
  };
  std::vector<uint8_t> filled;
  if (const std::optional<uint8_t> fill = facts.kernel.objects[place.object].fill) {
    data = filled = std::vector(place.bytes, *fill);
    return Value::of(at(0));
  }
  if (data.size() < place.bytes)
    return {};
  Interval inside{0, static_cast<Integer>(data.size() - place.bytes)};
  if (std::optional<Integer> offset = place.offset.constant())
    return inside.contains(*offset) ? Value::of(at(*offset)) : Value();
  if (!relevant)
    return {};

  // A load outside the table is a fault of its own, so only the entries inside are told apart.
  Polynomial form(place.offset);
  Integer stride = form.content();
  Integer first = floorModulo(form.constant, stride);
  if (first > inside.high)
    return {};
  Term table = at(first);
  Interval range = table->range;
  bool isSmall = !environment.exceeds(Limit::TableEntries, (inside.high - first) / stride + 1);
  for (Integer offset = first + stride; offset <= inside.high; offset += stride) {
    range = hull(range, at(offset)->range);
    if (isSmall)
      table = ite(atLeast(place.offset, offset), at(offset), table);
  }
  if (isSmall)
    return Value::of(table);
  const Approximated what{.kind = Approximation::ConstantTable, .object = place.object};
  return Value::of(
      pool.apply(trace.approximate(what, pool.symbol("table", range)), {place.offset}));
}

Value MemoryModel::contentsAfter(const Write *write, const Place &place, ir::ValueId load) {
  const ir::Object &object = facts.kernel.objects[place.object];
  const ir::SourceType *scalar = ir::scalarAt(
      facts.kernel, place.object, static_cast<int64_t>(Polynomial(place.offset).constant));
  bool isSigned = scalar != nullptr && scalar->kind == ir::SourceType::Kind::Signed;
  if (write == nullptr)
    if (Value known = initialiser(place, isSigned, facts.isRelevant(load)))
      return known;

  const Symbol *&symbol = versions[{write, place.object, place.bytes}];
  if (symbol == nullptr) {
    std::string version = write == nullptr ? "" : "@" + std::to_string(versions.size());
    symbol =
        pool.symbol(object.name + version, Interval::ofBits(place.bytes * 8, isSigned), tag::Data);
    trace.contents[symbol] = {place.object, place.bytes, write == nullptr};
    if (write != nullptr)
      trace.approximate({.kind = Approximation::StoredValue, .object = place.object}, symbol);
  }
  Terms instance;
  if (write != nullptr)
    instance = write->iterations;
  if ((write != nullptr && !areBlocksOrdered) || object.space == ir::Space::Shared ||
      object.space == ir::Space::Private)
    llvm::append_range(instance, trace.launch.self.block);
  if (object.space == ir::Space::Private)
    llvm::append_range(instance, trace.launch.self.thread);
  llvm::erase_if(instance, [](Term term) { return term.is(Kind::Constant); });
  instance.insert(instance.begin(), place.offset);
  return Value::of(pool.apply(symbol, instance));
}

Value MemoryModel::loadAtLaunch(const Place &place, ir::ValueId load) {
  return contentsAfter(nullptr, place, load);
}

Value MemoryModel::loadPrivate(const Place &place, ir::ValueId load,
                               llvm::ArrayRef<Term> iterations) {
  struct Candidate {
    Term hits;
    Value value;
  };
  llvm::SmallVector<Candidate> candidates;
  KnownBounds &context = operations.context();

  auto unknown = [&] {
    return arbitrary({.kind = Approximation::PrivateArray, .object = place.object}, place.bytes * 8,
                     false, iterations);
  };

  Value result;
  const Write *write = state.latest[place.object];
  for (; write != nullptr && write->guard && !result; write = write->previous) {
    Term distance = place.offset - write->offset;
    Term overlaps = within(distance, {1 - Integer{place.bytes}, Integer{write->bytes} - 1});
    if (overlaps.isFalse())
      continue;
    Term hits = context.simplify(write->guard & overlaps);
    if (hits.isFalse())
      continue;
    bool isWhole = write->bytes == place.bytes && mod(distance, place.bytes).constant() == 0;
    Value value = write->value;
    if (!isWhole && !value.object && distance.is(Kind::Constant) &&
        Interval{0, Integer{write->bytes} - place.bytes}.contains(distance->value))
      value = Value::of(div(value.term, twoTo(8 * distance->value)));
    else if (!isWhole)
      value = unknown();
    if (hits.isTrue())
      result = value;
    else if (!facts.isRelevant(load) ||
             environment.exceeds(Limit::PrivateStores, candidates.size() + 1))
      return unknown();
    else
      candidates.push_back({hits, value});
  }
  if (!result)
    result = contentsAfter(write, place, load);
  for (const Candidate &candidate : llvm::reverse(candidates))
    result = operations.choose(candidate.hits, candidate.value, result);
  return result;
}

Value MemoryModel::load(const Place &place, ir::ValueId load, llvm::ArrayRef<Term> iterations) {
  const ir::Object &object = facts.kernel.objects[place.object];
  if (object.space == ir::Space::Private)
    return loadPrivate(place, load, iterations);
  if (trace.untracked.test(indexOf(place.object)))
    return arbitrary({.kind = Approximation::UntrackedObject, .object = place.object},
                     place.bytes * 8, facts.isSigned[load] != 0, iterations);
  return contentsAfter(state.latest[place.object], place, load);
}

/// Whichever thread made the latest write at this address, the load sees its value. The thread is
/// guessed from the write's guard, as in `if (t == 0)`, or else from its index.
Term MemoryModel::fromOtherThread(const Write &write, const Place &place, const Value &loaded) {
  if (write.bytes != place.bytes || write.value.object)
    return pool.truth(true);
  const Launch &launch = trace.launch;
  Substitution writer;
  Terms premises;
  for (auto [id, size] : llvm::zip(launch.self.thread, launch.blockSize)) {
    if (id.is(Kind::Constant))
      continue;
    auto solve = [&, id = id](Term side, Term target) {
      Integer slope = Polynomial(side).coefficientOf(id);
      Term rest = side - id * slope;
      return slope > 0 && !rest.has(tag::Thread) ? div(target - rest, slope) : Term();
    };
    Term guess = solve(write.offset, place.offset);
    for (Term test : conjunctsOf(write.guard))
      if (Term fixed = test.is(Kind::Equal) ? solve(test[0], pool.constant(test->value)) : Term())
        guess = fixed;
      else if (Term mirrored =
                   test.is(Kind::Equal) ? solve(-test[0], pool.constant(-test->value)) : Term())
        guess = mirrored;
    guess = guess ? guess : pool.constant(0);
    writer.set(id, guess);
    premises.append({atLeast(guess, 0), less(guess, size)});
  }
  premises.append({writer(write.guard), equal(writer(write.offset), place.offset)});
  // The reading must not lean on what this thread knows of its own ids.
  Interval type = Interval::ofBits(place.bytes * 8, loaded.range.low < 0);
  Term stored = mod(write.value.term - type.low, twoTo(place.bytes * 8)) + type.low;
  return implies(pool.all(premises), equal(loaded.term, writer(stored)));
}

Term MemoryModel::forwarding(const Place &place, const Value &loaded) {
  // Lemma 3. Nothing comes between the latest write and the load in program order, so that write is
  // seen in any epoch. An earlier store is seen only within its own epoch: there, nothing could
  // order another thread's overwriting it before the load, so that would be a race.
  Term holds = pool.truth(true);
  if (trace.untracked.test(indexOf(place.object)) ||
      facts.kernel.objects[place.object].space == ir::Space::Private)
    return holds;
  Term missed = pool.truth(true);
  const Write *write = state.latest[place.object];
  if (write != nullptr && write->isReachedByAll && write->epoch != state.epoch)
    holds = fromOtherThread(*write, place, loaded);
  for (size_t count = 0;
       count < environment.limits[Limit::ForwardedStores] && write != nullptr && write->guard;
       ++count, write = write->previous) {
    if (count > 0 && write->epoch != state.epoch)
      break;
    Term distance = place.offset - write->offset;
    if (write->bytes == place.bytes && !write->value.object) {
      bool isSigned = loaded.range.low < 0;
      Term stored = operations.read(write->value, place.bytes * 8, isSigned).term;
      holds =
          holds & implies(missed & write->guard & equal(distance, 0), equal(loaded.term, stored));
    }
    missed = missed & negate(write->guard & within(distance, {1 - Integer{place.bytes},
                                                              Integer{write->bytes} - 1}));
  }
  return holds;
}

} // namespace gpuproof::prover
