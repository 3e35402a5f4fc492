// OpenCL's atomic functions: `atomic_add` and `atom_add`, and those modelled on C11.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Synchronisation.h"

namespace gpuproof::frontend {
namespace {

using enum ir::AtomicOperation;

/// How a function's arguments and result relate to those of the instruction.
enum class Form : uint8_t {
  Plain,          ///< (pointer, operand)
  Reading,        ///< (pointer)
  ByOne,          ///< (pointer), with an operand of 1
  Clearing,       ///< (pointer), with an operand of 0
  CompareByValue, ///< (pointer, expected, operand)
  CompareInPlace, ///< (pointer, &expected, operand), giving whether it succeeded
  CompareWeakly,  ///< Likewise, but free to fail.
};

struct AtomicFunction {
  /// Without `atomic_` or `atom_`, and without `_explicit`.
  std::string_view name;
  /// For a signed integer.
  ir::AtomicOperation operation;
  Form form;
  /// Those of C11 are sequentially consistent unless told otherwise; the older ones are relaxed.
  bool isC11;
};

// The OpenCL C Specification: "Operations on Atomic Types" and "OpenCL C 1.x Legacy Atomics". The
// latter promises only a work-group's scope, and allows the device's, which is what we take.
constexpr auto Functions = std::to_array<AtomicFunction>({
    {"add", Add, Form::Plain, false},
    {"and", And, Form::Plain, false},
    {"cmpxchg", CompareExchange, Form::CompareByValue, false},
    {"compare_exchange_strong", CompareExchange, Form::CompareInPlace, true},
    {"compare_exchange_weak", CompareExchange, Form::CompareWeakly, true},
    {"dec", Sub, Form::ByOne, false},
    {"exchange", Exchange, Form::Plain, true},
    {"fetch_add", Add, Form::Plain, true},
    {"fetch_and", And, Form::Plain, true},
    {"fetch_max", SMax, Form::Plain, true},
    {"fetch_min", SMin, Form::Plain, true},
    {"fetch_or", Or, Form::Plain, true},
    {"fetch_sub", Sub, Form::Plain, true},
    {"fetch_xor", Xor, Form::Plain, true},
    {"flag_clear", Store, Form::Clearing, true},
    {"flag_test_and_set", Exchange, Form::ByOne, true},
    {"inc", Add, Form::ByOne, false},
    {"load", Load, Form::Reading, true},
    {"max", SMax, Form::Plain, false},
    {"min", SMin, Form::Plain, false},
    {"or", Or, Form::Plain, false},
    {"store", Store, Form::Plain, true},
    {"sub", Sub, Form::Plain, false},
    {"xchg", Exchange, Form::Plain, false},
    {"xor", Xor, Form::Plain, false},
});
static_assert(isSorted(Functions));

size_t valueArgumentsOf(Form form) {
  if (form == Form::Plain)
    return 2;
  return form == Form::Reading || form == Form::ByOne || form == Form::Clearing ? 1 : 3;
}

ir::AtomicOperation forType(ir::AtomicOperation operation, bool isFloat, bool isUnsigned) {
  if (operation == SMin)
    return isFloat ? FloatMin : (isUnsigned ? UMin : SMin);
  if (operation == SMax)
    return isFloat ? FloatMax : (isUnsigned ? UMax : SMax);
  return isFloat && (operation == Add || operation == Sub) ? FloatAdd : operation;
}

// By "Order and Consistency" and "Memory Scope", with the numbers of Clang's header.
enum MemoryOrder : uint8_t { Relaxed = 0, SequentiallyConsistent = 5 };
enum MemoryScope : uint8_t { WorkItem, WorkGroup, Device, AllDevices };

/// What `lower` gives for the scope. If that is no constant, each scope gets a branch.
Scalars withScope(const Call &call, ValueId scope, llvm::function_ref<Scalars(ir::Scope)> lower) {
  Builder &b = call.builder;
  const auto is = [&](MemoryScope which) { return b.equal(scope, b.constantLike(scope, which)); };
  const auto wider = [&] {
    b.when(b.complement(b.emit(Opcode::Or, 1, {is(Device), is(AllDevices)})),
           [&] { b.unsupported("a memory scope that is smaller than the work-group"); });
    return lower(ir::Scope::Device);
  };
  return b.choose(is(WorkGroup), [&] { return lower(ir::Scope::Block); }, wider);
}

Scalars fence(const Call &call) {
  Builder &b = call.builder;
  fenceOwnPixels(b, call[0]);
  const auto towardsOthers = [&] {
    return withScope(call, call[2], [&](ir::Scope scope) {
      return withOrder(b, call[1], [&](ir::MemoryOrder order) {
        emitFence(b, {scope, order}, call[0]);
        return Scalars{};
      });
    });
  };
  return b.choose(
      b.equal(call[2], b.constantLike(call[2], WorkItem)), [] { return Scalars{}; }, towardsOthers);
}

ValueId compareInPlace(const Call &call, ir::AtomicAccess access, bool mayFail) {
  Builder &b = call.builder;
  const unsigned width = b.widthOf(call[2]);
  const ValueId expected = b.load(call[1], width);
  const ValueId tries = mayFail ? b.arbitrary(1) : b.constant(1, 1);
  const ValueId desired = b.select(tries, call[2], expected);
  const ValueId onFailure =
      call.arguments.size() > 4 ? call[4] : b.constant(32, SequentiallyConsistent);
  const ValueId old = withOrder(b, onFailure, [&](ir::MemoryOrder failure) {
                        return Scalars{emitCompareExchange(b, {access.scope, access.order}, failure,
                                                           {call[0], desired, expected})};
                      }).front();
  const ValueId succeeded = b.binary(Opcode::And, b.equal(old, expected), tries);
  b.when(b.complement(succeeded), [&] { b.store(call[1], old); });
  return succeeded;
}

ValueId perform(const Call &call, const AtomicFunction &function, ir::AtomicAccess access) {
  Builder &b = call.builder;
  // The functions on `atomic_flag` give a `bool` or nothing, and the flag is 32 bits wide.
  const unsigned width = std::max(32U, call.resultWidths.empty() ? 0 : call.resultWidths[0]);
  Scalars operands{call[0]};
  switch (function.form) {
  case Form::Reading:
    return emitAtomic(b, access, call.resultWidths.front(), operands);
  case Form::Plain:
    operands.push_back(function.operation == Sub && access.operation == FloatAdd
                           ? b.math(ir::MathFunction::Negate, b.widthOf(call[1]), {call[1]})
                           : call[1]);
    break;
  case Form::ByOne:
  case Form::Clearing:
    operands.push_back(b.constant(width, function.form == Form::ByOne ? 1 : 0));
    break;
  case Form::CompareByValue:
    operands.append({call[2], call[1]});
    break;
  case Form::CompareInPlace:
  case Form::CompareWeakly:
    return compareInPlace(call, access, function.form == Form::CompareWeakly);
  }
  return emitAtomic(b, access, b.widthOf(operands[1]), operands);
}

ValueId lowerFunction(const Call &call, const AtomicFunction &function) {
  Builder &b = call.builder;
  const auto argumentOr = [&](size_t index, uint64_t otherwise) {
    return index < call.arguments.size() ? call[index] : b.constant(32, otherwise);
  };
  const size_t orderAt = valueArgumentsOf(function.form);
  const size_t scopeAt = orderAt + (function.operation == CompareExchange ? 2 : 1);
  const bool isFloat = function.form == Form::Plain && call.arguments[1].isFloat;
  const auto operation = forType(function.operation, isFloat, call.arguments[0].isUnsigned);
  const ValueId given = argumentOr(orderAt, function.isC11 ? SequentiallyConsistent : Relaxed);
  const Scalars result = withScope(call, argumentOr(scopeAt, Device), [&](ir::Scope scope) {
    return withOrder(b, given, [&](ir::MemoryOrder order) {
      return Scalars{perform(call, function, {operation, scope, order})};
    });
  });
  return result.front();
}

} // namespace

Lowered lowerOpenClAtomic(const Call &call) {
  llvm::StringRef name = call.name;
  if (!name.consume_front("atomic_") && !name.consume_front("atom_"))
    return std::nullopt;
  if (name == "init" && call.arguments.size() == 2) {
    call.builder.store(call[0], call[1]);
    return Scalars{};
  }
  if (name == "work_item_fence" && call.arguments.size() == 3)
    return fence(call);
  name.consume_back("_explicit");
  const AtomicFunction *function = findRow(Functions, name);
  if (function == nullptr || call.arguments.size() < valueArgumentsOf(function->form))
    return std::nullopt;
  const ValueId result = lowerFunction(call, *function);
  if (call.resultWidths.empty())
    return Scalars{};
  return Scalars{call.resultWidths[0] == 1 ? call.builder.isNonZero(result) : result};
}

} // namespace gpuproof::frontend
