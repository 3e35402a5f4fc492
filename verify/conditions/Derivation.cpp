#include "verify/conditions/Derivation.h"

#include "smt/term/Flags.h"
#include "smt/term/KnownBounds.h"
#include "verify/Domain.h"
#include "verify/conditions/IndexBuffers.h"
#include "verify/conditions/Strides.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace gpuproof::verify {
namespace {

using ir::LaunchValue;
using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
using Relation = Condition::Relation;
namespace tag = prover::tag;

/// A launch has to be left so many blocks, or two blocks with so many threads in all. Places that
/// are closer than that belong to neighbours.
constexpr int64_t LeastBlocksLeft = 8;
constexpr int64_t LeastThreadsLeft = 256;

/// The constants with which the kernel compares the argument for equality.
std::set<int64_t> listedCases(const ir::Kernel &kernel, ir::ParameterId argument) {
  std::set<int64_t> cases;
  for (const ir::Instruction &test : kernel.values) {
    if (test.opcode != ir::Opcode::Equal || kernel[test.operands[1]].opcode != ir::Opcode::Constant)
      continue;
    const ir::Instruction *tested = &kernel[test.operands[0]];
    if (tested->opcode == ir::Opcode::ZExt || tested->opcode == ir::Opcode::SExt)
      tested = &kernel[tested->operands[0]];
    if (const ir::Instruction &value = kernel[test.operands[1]];
        tested->detail == ir::Detail(argument))
      cases.insert(llvm::SignExtend64(value.as<ir::Bits>().value, value.width));
  }
  return cases;
}

/// Whether the variable goes into the value of `term`, and not only into its choices.
bool movesWith(Term term, Term variable) {
  return term == variable ||
         (contains(term, variable) && llvm::any_of(term->operands, [&](Term operand) {
            return !operand.isFormula() && movesWith(operand, variable);
          }));
}

class Derivation {
public:
  Derivation(const Task &task, const EncodedKernel &encoded, const OpenInputs &inputs)
      : task(task), encoded(encoded), kernel(encoded.kernel), launch(encoded.trace->launch),
        inputs(inputs) {}

  Conditions run(const Failure &failure) && {
    llvm::SetVector<ir::ObjectId> objects;
    for (const prover::Event &event : encoded.trace->events) {
      if (!llvm::is_contained(failure.locations, kernel[event.instruction].location))
        continue;
      if (failure.check == ir::Check::Bounds)
        keepInBounds(event);
      if (failure.check == ir::Check::Uninitialised)
        keepWithinWritten(event);
      if (failure.check == ir::Check::Assertion)
        meetAssertion(event);
      if (failure.check == ir::Check::Divergence && event.as<prover::Barrier>() != nullptr)
        fitBlock(event.guard);
      if (failure.check == ir::Check::Race && event.as<prover::Access>() != nullptr) {
        keepApart(event);
        objects.insert(accessOf(event).object);
      }
    }
    for (const ir::ObjectId object : objects) {
      for (const Capacity &row : capacitiesOfRows(encoded, object))
        boundLaunch(row);
      if (const std::optional<Capacity> plane = capacityOfFirstPlane(encoded, object))
        boundLaunchByArgument(*plane);
    }
    if (!objects.empty())
      flattenUnreadAxes();
    if (failure.check == ir::Check::Uninitialised)
      haveAllWritten();
    return std::move(derived);
  }

private:
  void add(const Conditions &conditions) { derived = std::move(derived) + conditions; }

  void keepInBounds(const prover::Event &event) {
    const std::optional<Capacity> array = capacityOfArray(encoded, event);
    if (!array)
      return keepWithinWritten(event);
    add(deriveValueRange(encoded, inputs, event, *array));
    requireSigns(array->needed);
    requireListedCases(array->needed);
    // Beyond a stated extent lies a missing guard, and not the end of an array.
    if (!array->available.is(Kind::Constant) || isArgumentBuffer(event))
      return;
    const Capacity largest{largestOf(array->needed, event.guard, launch), array->available};
    // All blocks have the same room of their own, so to index it by the block is a fault.
    if (!array->needed.has(tag::Block))
      boundArguments(largest);
    else if (const auto *access = event.as<prover::Access>();
             access != nullptr && isOfWholeLaunch(access->object))
      boundLaunch(largest);
  }

  void keepWithinWritten(const prover::Event &event) {
    if (const auto *access = event.as<prover::Access>();
        access != nullptr && !isOfWholeLaunch(access->object))
      if (const std::optional<Capacity> written = capacityOfWrittenPart(encoded, *access))
        add(deriveValueRange(encoded, inputs, event, *written));
  }

  /// A kernel says with an assertion which cases it has, and how far its table of indices goes.
  void meetAssertion(const prover::Event &event) {
    const auto *assertion = event.as<prover::SafetyCondition>();
    if (assertion == nullptr || assertion->check != ir::Check::Assertion)
      return;
    // The C library's `assert` branches to a call that fails.
    for (const Term step : conjunctsOf(event.guard & negate(assertion->holds))) {
      if (const auto flag = step.isLiteral() ? encoded.argumentOf(step[0]) : std::nullopt;
          flag && inputs.isOpen(*flag))
        requireCases(*flag);
      if (!step.is(Kind::AtMost) && !step.is(Kind::AtLeast))
        continue;
      const Term excess = (step[0] - step->value) * (step.is(Kind::AtLeast) ? 1 : -1);
      const Term index = movingPartOf(excess);
      add(deriveValueRange(encoded, inputs, event, {index + 1, index - excess}));
    }
  }

  /// With `n / width` rows of `width` each, `n` is meant to be whole rows.
  void requireWholeQuotients(Term offset) {
    for (const smt::Monomial &monomial : Polynomial(offset).monomials)
      for (const Term count : factorsOf(monomial.term)) {
        if (!count.is(Kind::Div) || !monomial.term.has(tag::Varying) ||
            !llvm::is_contained(factorsOf(monomial.term), count[1]))
          continue;
        const std::optional<ir::ParameterId> size = encoded.argumentOf(count[0]);
        const std::optional<ir::ParameterId> width = encoded.argumentOf(count[1]);
        if (size && width && inputs.isOpen(*size))
          add({{*size, Relation::MultipleOf, {{1, {*width}}}}});
      }
  }

  /// An offset of `n / 2` pairs is meant to be whole pairs.
  void requireWholeVectors(Term offset) {
    for (const smt::Monomial &shift : Polynomial(offset).monomials)
      if (!shift.term.has(tag::Varying) && !shift.term.is(Kind::Product))
        smt::Subterms().visit(shift.term, [&](Term part) {
          if (!part.is(Kind::Div) || !llvm::is_contained({2, 4, 8}, part[1].constant().value_or(0)))
            return;
          if (const auto size = encoded.argumentOf(part[0]); size && inputs.isOpen(*size))
            add({{*size, Relation::MultipleOf, {{static_cast<int64_t>(part[1]->value)}}}});
        });
  }

  void keepApart(const prover::Event &access) {
    requireWholeVectors(accessOf(access).offset);
    requireWholeQuotients(accessOf(access).offset);
    add(deriveColumnRange(encoded, inputs, access));
    add(deriveElementOrder(encoded, inputs, access));
    requireSigns(accessOf(access).offset);
    requireListedCases(accessOf(access).offset);
  }

  /// A barrier that only the first `n` threads reach is meant for a block of that many, unless the
  /// block is known and `n` is what varies.
  void fitBlock(Term guard) {
    for (uint8_t axis = 0; axis < 3; ++axis) {
      const ir::LaunchQuery block{LaunchValue::BlockSize, axis};
      for (const auto &[variable, quantity] : encoded.quantities)
        if (const std::optional<ir::ParameterId> argument = encoded.argumentOf(variable);
            argument && inputs.mayBeBounded(*argument) && inputs.isOpen(block) &&
            llvm::is_contained(conjunctsOf(guard), less(launch.self.thread[axis], variable)))
          add({{block, Relation::Equal, {{1, {*argument}}}}});
    }
  }

  /// What only the first `n` threads write is all there if the block has that many.
  void haveAllWritten() {
    for (const auto &[variable, quantity] : encoded.quantities) {
      const std::optional<ir::ParameterId> argument = encoded.argumentOf(variable);
      if (!argument || !inputs.mayBeBounded(*argument))
        continue;
      requireCases(*argument);
      for (auto [thread, size] : llvm::zip(launch.self.thread, launch.blockSize))
        if (const Term test = less(thread, variable);
            thread.isVariable() && llvm::any_of(encoded.trace->events, [&](const auto &event) {
              return event.template as<prover::Access>() != nullptr && accessOf(event).writes &&
                     !isOfWholeLaunch(accessOf(event).object) &&
                     llvm::is_contained(conjunctsOf(event.guard), test);
            }))
          add({{*argument, Relation::AtMost, *encoded.toSum(size)}});
    }
  }

  void requireSigns(Term index) {
    for (const auto &[variable, quantity] : encoded.quantities)
      if (const std::optional<ir::ParameterId> argument = encoded.argumentOf(variable);
          argument && inputs.isOpen(*argument) && variable->range.low < 0 &&
          movesWith(index, variable))
        add({{*argument, Relation::AtLeast, {{0}}}});
  }

  /// A kernel that computes an index for all other values provides for them too.
  void requireListedCases(Term index) {
    smt::Subterms().visit(index, [&](Term choice) {
      if (!choice.is(Kind::Ite) || !testsFlag(choice[0]))
        return;
      const Term flag = choice[0][0];
      const std::optional<ir::ParameterId> argument = encoded.argumentOf(flag);
      if (!argument || !inputs.isOpen(*argument))
        return;
      Term isUnlisted = flag.pool().truth(true);
      for (const int64_t value : listedCases(kernel, *argument))
        isUnlisted = isUnlisted & negate(equal(flag, value));
      const Term otherwise = smt::KnownBounds(isUnlisted).simplify(choice);
      if (otherwise.is(Kind::Constant) || encoded.trace->approximations.contains(otherwise->symbol))
        requireCases(*argument);
    });
  }

  void requireCases(ir::ParameterId argument) {
    Condition listed{argument, Relation::OneOf};
    for (const int64_t value : listedCases(kernel, argument))
      listed.bound.push_back({value});
    if (listed.bound.size() > 1)
      add({listed});
  }

  /// The arguments that an index runs up to, together with the block, must fit its array.
  void boundArguments(Capacity array) {
    // `n / 4` fits 64 elements up to 259, but one who has 64 vectors means 256.
    if (const auto limit = solve(array);
        limit && limit->first.is(Kind::Div) && limit->first[1].is(Kind::Constant))
      array = {limit->first[0], limit->first[1] * limit->second};
    Polynomial needed(array.needed - array.available);
    const Integer content = std::max<Integer>(needed.content(), 1);
    const auto limit =
        static_cast<int64_t>(smt::floorDivide(-std::exchange(needed.constant, 0), content));
    needed.divideCoefficients(content);
    const Term total = needed.build(array.needed.pool());
    const std::optional<std::vector<Addend>> sum = encoded.toSum(total);
    if (!sum || llvm::any_of(*sum, [](const Addend &each) { return each.coefficient <= 0; }))
      return;
    std::vector<ir::ParameterId> arguments;
    for (const Addend &addend : *sum)
      for (const Quantity &factor : addend.factors)
        if (const auto *argument = std::get_if<ir::ParameterId>(&factor))
          arguments.push_back(*argument);
    if (arguments.empty() || limit < 1 ||
        !llvm::all_of(arguments, [&](ir::ParameterId id) { return inputs.mayBeBounded(id); }))
      return;
    if (total.isVariable())
      add({{arguments.front(), Relation::AtMost, {{limit}}}});
    else
      add({{limit, Relation::AtLeast, *sum}});
  }

  void boundLaunch(const Capacity &capacity) {
    const auto solution = solve(capacity);
    for (uint8_t axis = 0; axis < 3 && solution; ++axis) {
      const auto [size, limit] = *solution;
      const ir::LaunchQuery grid{LaunchValue::GridSize, axis};
      if (!inputs.isOpen(grid))
        continue;
      const Term threads = launch.blockSize[axis];
      if (size == launch.gridSize[axis]) {
        if (limit >= LeastBlocksLeft ||
            (limit > 1 && limit * threads->range.low >= LeastThreadsLeft))
          add({{grid, Relation::AtMost, {{limit}}}});
      } else if (size == launch.gridSize[axis] * threads && limit >= LeastThreadsLeft) {
        add({{limit, Relation::AtLeast, *encoded.toSum(size)}});
      }
    }
  }

  void boundLaunchByArgument(const Capacity &plane) {
    const auto [length, bytes] = withoutCommonFactor(plane.available);
    const std::optional<ir::ParameterId> argument = encoded.argumentOf(length);
    const std::optional<std::vector<Addend>> threads =
        encoded.toSum(roundedUp(plane.needed, bytes));
    const auto isOfOpenLaunch = [&](const Addend &addend) {
      return !addend.factors.empty() && llvm::all_of(addend.factors, [&](const Quantity &factor) {
        const auto *size = std::get_if<ir::LaunchQuery>(&factor);
        return size != nullptr && inputs.isOpen(*size);
      });
    };
    if (argument && inputs.isOpen(*argument) && threads && llvm::all_of(*threads, isOfOpenLaunch))
      add({{*argument, Relation::AtLeast, *threads}});
  }

  /// Threads that differ only along an axis that the kernel never reads do the same. Such an axis
  /// is open where the host hands on a shape as a whole, and where the kernel reads no index.
  void flattenUnreadAxes() {
    for (auto [size, index, origin] :
         {std::tuple(LaunchValue::BlockSize, LaunchValue::ThreadId, task.query.launch.blockOrigin),
          {LaunchValue::GridSize, LaunchValue::BlockId, task.query.launch.gridOrigin}}) {
      const auto isOpen = [&, value = size](uint8_t axis) { return inputs.isOpen({value, axis}); };
      if (origin == ir::Origin::Default ? readsIndex(kernel)
                                        : !llvm::all_of(llvm::seq<uint8_t>(3), isOpen))
        continue;
      for (uint8_t axis = 0; axis < 3; ++axis)
        if (isOpen(axis) && !reads(kernel, {index, LaunchValue::GlobalId}, axis))
          add({{ir::LaunchQuery{size, axis}, Relation::Equal, {{1}}}});
    }
  }

  bool isOfWholeLaunch(ir::ObjectId object) const {
    return kernel.objects[object].space != ir::Space::Shared &&
           kernel.objects[object].space != ir::Space::Private;
  }

  bool isArgumentBuffer(const prover::Event &event) const {
    const auto *access = event.as<prover::Access>();
    return access != nullptr && isOfWholeLaunch(access->object) &&
           kernel.objects[access->object].isArgument;
  }

  const Task &task;
  const EncodedKernel &encoded;
  const ir::Kernel &kernel;
  const prover::Launch &launch;
  const OpenInputs &inputs;
  Conditions derived;
};

} // namespace

Conditions deriveConditions(const Task &task, const EncodedKernel &encoded,
                            const OpenInputs &inputs, const Failure &failure) {
  return Derivation(task, encoded, inputs).run(failure);
}

Conditions derivePurity(const ir::Kernel &kernel) {
  Conditions conditions;
  llvm::StringSet<> functions(llvm::from_range, kernel.pureFunctions);
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (const auto *call = std::get_if<ir::OpaqueCall>(&kernel[id].detail);
          call != nullptr && !call->function.empty() && functions.insert(call->function).second)
        conditions.push_back({id, Relation::Pure});
  return conditions;
}

} // namespace gpuproof::verify
