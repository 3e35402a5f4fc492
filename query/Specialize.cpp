#include "query/Specialize.h"

#include "ir/Verifier.h"
#include "ir/transforms/Passes.h"
#include "query/Instrument.h"
#include "query/NoOverflow.h"
#include "query/Print.h"
#include "query/ValueRanges.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using ir::ValueId;

/// Turns expressions into straight-line code, and computes equal parts once.
class ExpressionEmitter {
public:
  explicit ExpressionEmitter(ir::Builder &builder) : builder(builder) {}

  ValueId emit(const Expression &expression) {
    if (const std::optional<uint64_t> bits = expression.asConstant())
      return builder.constant(expression.width, *bits);
    ir::Scalars operands;
    for (const auto [index, operand] : llvm::enumerate(expression.operands)) {
      const std::optional<bool> guard = expression.guardOf(index);
      if (guard)
        guards.emplace_back(operands[0], *guard);
      operands.push_back(emit(operand));
      if (guard)
        guards.pop_back();
    }
    // Straight-line code also computes what the expression skips. An operation that must not
    // overflow gets zeros there, or it would rule out launches that the expression allows.
    if (std::holds_alternative<ir::NoWrap>(expression.detail) && !find(expression, operands))
      for (ValueId &operand : operands)
        if (!guards.empty() && !builder.constantOf(operand))
          operand = builder.select(isEvaluated(), operand, builder.constantLike(operand, 0));
    if (const std::optional<ValueId> known = find(expression, operands))
      return *known;
    return emitted.emplace_back(
        builder.emit(expression.opcode, expression.width, operands, expression.detail));
  }

private:
  std::optional<ValueId> find(const Expression &operation, const ir::Scalars &operands) const {
    for (const ValueId id : emitted)
      if (const ir::Instruction &each = builder.kernel[id];
          each.opcode == operation.opcode && each.width == operation.width &&
          llvm::equal(each.operands, operands) && each.detail == operation.detail)
        return id;
    return std::nullopt;
  }

  ValueId isEvaluated() {
    ValueId all = builder.constant(1, 1);
    for (const auto &[condition, value] : guards)
      all = builder.binary(Opcode::And, all, value ? condition : builder.complement(condition));
    return all;
  }

  ir::Builder &builder;
  /// The conditions under which the present operand is evaluated, each with the value it must have.
  llvm::SmallVector<std::pair<ValueId, bool>> guards;
  std::vector<ValueId> emitted;
};

/// Makes `object` the same pointer as `other`.
void mergeObjects(ir::Kernel &kernel, ir::ObjectId object, ir::ObjectId other) {
  const auto isExtentOf = [&](ir::ObjectId buffer) {
    return [&kernel, buffer](ValueId id) {
      return kernel[id].opcode == Opcode::Extent && kernel[id].as<ir::ExtentOf>().object == buffer;
    };
  };
  const auto hasExtent = [&](ir::ObjectId buffer) {
    return llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
      return llvm::any_of(block.instructions, isExtentOf(buffer));
    });
  };
  // A buffer is as large as either directive says, and of unknown size if one says nothing.
  if (!hasExtent(object) || !hasExtent(other))
    for (ir::Block &block : kernel.blocks)
      for (const ir::ObjectId buffer : {object, other})
        llvm::erase_if(block.instructions, isExtentOf(buffer));
  for (ir::Instruction &instruction : kernel.values) {
    if (instruction.detail == ir::Detail(object))
      instruction.detail = other;
    if (auto *extent = std::get_if<ir::ExtentOf>(&instruction.detail);
        extent != nullptr && extent->object == object)
      extent->object = other;
  }
  // `covers` speaks of the stores through one argument, which the case without aliasing checks.
  kernel.objects[object].covers = kernel.objects[other].covers = std::nullopt;
}

class Specializer {
public:
  explicit Specializer(const Query &query)
      : query(query), source(*query.kernel), kernel(source), builder(ir::Builder::amending(kernel)),
        expressions(builder) {}

  ir::Kernel run() && {
    kernel.block = query.launch.sizes.block;
    kernel.grid = query.launch.sizes.grid;
    kernel.cluster = query.launch.sizes.cluster;
    for (const ir::Parameter &value : query.launch.hostValues)
      kernel.parameters.add(value);

    builder.atLaunch = true;
    for (const Assumption &assumption : query.assumptions) {
      origin = assumption.origin;
      const Condition condition =
          std::visit([&](const auto &claim) { return state(claim); }, assumption.claim);
      if (condition && assumption.isPrecondition)
        builder.emit(Opcode::Require, 0, {*condition},
                     ir::Precondition{describe(kernel, assumption), origin});
    }
    replacements.apply(kernel);
    llvm::erase_if(kernel.blocks[ir::Builder::Entry].instructions,
                   [&](ValueId id) { return replacements.resolve(id) != id; });

    for (const ImageSize &image : boundImages)
      checkPixels(image);
    dropPureCalls();
    assumeValueRanges(builder);
    instrument();
    markNoOverflow();
    for (const SamePointer &pair : merges)
      mergeObjects(kernel, pair.object, pair.other);
    assert(!ir::verify(kernel) && "an assumption was stated wrongly");
    return std::move(kernel);
  }

private:
  /// The precondition that states a claim, if it takes one.
  using Condition = std::optional<ValueId>;

  Condition state(const Holds &claim) { return expressions.emit(claim.condition); }

  Condition state(const OneOf &claim) {
    ValueId any = builder.constant(1, 0);
    for (const Expression &condition : claim.conditions)
      any = builder.binary(Opcode::Or, any, expressions.emit(condition));
    return any;
  }

  /// The kernel uses the value itself. The equation is there for witnesses to show the argument.
  Condition state(const ArgumentValue &claim) {
    const ValueId value = expressions.emit(claim.value);
    replaceLeaves(claim.parameter, value);
    return builder.equal(
        expressions.emit({Opcode::Parameter, claim.value.width, {}, claim.parameter}), value);
  }

  /// The precondition is trivial, and serves to list the claim with the others.
  Condition state(const PointsInto &claim) {
    // The directives speak of each pointer by itself, and are held against the launch that way.
    for (const ir::ObjectId buffer : {claim.object, claim.within}) {
      kernel.objects[buffer].covers.reset();
      for (ir::Block &block : kernel.blocks)
        llvm::erase_if(block.instructions, [&](ValueId id) {
          return indexOf(id) < source.values.size() && kernel[id].has<ir::ExtentOf>() &&
                 kernel[id].as<ir::ExtentOf>().object == buffer;
        });
      kernel.objects[buffer].distinct.reset();
      kernel.objects[buffer].sorted.reset();
    }
    replaceLeaves(claim.object, builder.binary(Opcode::Offset, builder.address(claim.within),
                                               expressions.emit(claim.offset)));
    return builder.constant(1, 1);
  }

  /// No allocation of 2^63 bytes succeeds, so the count is not negative.
  Condition state(const BufferExtent &claim) {
    const ir::TypeId element = kernel.types[kernel.objects[claim.object].type].element;
    const ValueId count = expressions.emit(claim.count);
    builder.emit(Opcode::Extent, 0, {count},
                 ir::ExtentOf{claim.object, claim.countsBytes ? 1 : kernel.types[element].bytes});
    return isNotNegative(count);
  }

  ValueId isNotNegative(ValueId size) {
    return builder.complement(builder.less(size, builder.constant(64, 0), /*isSigned=*/true));
  }

  /// The size goes to an object that nothing accesses. See `allocationOf`.
  Condition state(const Allocation &claim) {
    ir::Object standIn{kernel.objects[claim.object].name, ir::Space::Global,
                       kernel.objects[claim.object].type, kernel.location};
    const ir::ObjectId id = kernel.objects.add(std::move(standIn));
    if (!claim.after)
      return std::nullopt;
    const ValueId bytes = expressions.emit(*claim.after);
    builder.emit(Opcode::Extent, 0, {bytes}, ir::ExtentOf{id, 1});
    // A pointer that is not known to be the allocation's start may lie past its end.
    return claim.before == 0U ? isNotNegative(bytes) : builder.constant(1, 1);
  }

  Condition state(const ImageSize &claim) {
    for (const ValueId id : source.values.ids())
      if (const auto *along = std::get_if<ir::ImageAxis>(&source[id].detail);
          along != nullptr && source[id].opcode == Opcode::Sample && isOn(claim.object, id))
        replacements.add(id, builder.constant(32, claim.pixels[along->axis]));
    if (claim.isBinding)
      boundImages.push_back(claim);
    return builder.constant(1, 1);
  }

  Condition state(const InitialValue &claim) {
    const ValueId place =
        builder.offset(builder.address(claim.object), static_cast<int64_t>(claim.offset));
    const ValueId held = builder.load(place, claim.value.width);
    return builder.equal(held, expressions.emit(claim.value));
  }

  /// The precondition is trivial, as that of `PointsInto` is.
  Condition state(const InitialContents &claim) {
    if (claim.bytes.size() == 1)
      kernel.objects[claim.object].fill = claim.bytes.front();
    else
      kernel.objects[claim.object].initializer = claim.bytes;
    return builder.constant(1, 1);
  }

  Condition state(const Nullness &claim) {
    const ValueId isNotNull = builder.isNonZero(builder.address(claim.object));
    return claim.isNull ? builder.complement(isNotNull) : isNotNull;
  }

  Condition state(const SamePointer &claim) {
    merges.push_back(claim);
    return std::nullopt;
  }

  Condition state(const NoOverflow &claim) {
    noOverflow = &claim;
    return std::nullopt;
  }

  Condition state(const NoWrapIndices &claim) {
    if (llvm::none_of(source.objects, std::mem_fn(&ir::Object::noWrap)))
      noWrapOrigin = origin;
    kernel.objects[claim.object].noWrap = true;
    return std::nullopt;
  }

  Condition state(const ElementsWithin &claim) {
    const ValueId low = expressions.emit(claim.low.value_or(constant(64, INT64_MIN)));
    const ir::TypeId element = kernel.types[kernel.objects[claim.object].type].element;
    builder.emit(Opcode::ValueRange, 0, {low, expressions.emit(claim.high)},
                 ir::ExtentOf{claim.object, kernel.types[element].bytes});
    return std::nullopt;
  }

  Condition state(const ElementsDiffer &claim) {
    kernel.objects[claim.object].distinct = kernel.location;
    kernel.objects[claim.object].padding = claim.padding;
    return std::nullopt;
  }

  Condition state(const ElementsAscend &claim) {
    kernel.objects[claim.object].sorted = kernel.location;
    return std::nullopt;
  }

  Condition state(const PureFunction &claim) {
    kernel.pureFunctions.push_back(claim.name);
    return std::nullopt;
  }

  /// Whether the instruction's first operand is the image itself.
  bool isOn(ir::ObjectId image, ValueId id) const {
    return kernel[kernel[id].operands[0]].detail == ir::Detail(image);
  }

  void checkPixels(const ImageSize &image) {
    for (const ir::BlockId block : source.blocks.ids())
      for (const ValueId id : source.blocks[block].instructions) {
        const auto *access = std::get_if<ir::PixelAccess>(&source[id].detail);
        if (access == nullptr || access->component != 0 || !isOn(image.object, id))
          continue;
        builder.insertBefore(block, id);
        for (const auto [axis, pixels] : llvm::enumerate(image.pixels)) {
          const ValueId coordinate = builder.operandOf(id, axis + 1);
          builder.emit(Opcode::CheckIndex, 0,
                       {builder.resize(coordinate, 64, /*isSigned=*/true),
                        builder.constant(64, pixels), builder.operandOf(id, 0)},
                       ir::ImageAxis{static_cast<uint8_t>(axis)});
        }
      }
  }

  /// What is left of such a call is its results, which are functions of its arguments.
  void dropPureCalls() {
    for (ir::Block &block : kernel.blocks)
      llvm::erase_if(block.instructions, [&](ValueId id) {
        const auto *call = std::get_if<ir::OpaqueCall>(&kernel[id].detail);
        return call != nullptr && llvm::is_contained(kernel.pureFunctions, call->function);
      });
  }

  /// Replaces the source's uses of a parameter, or of an object's address.
  void replaceLeaves(const ir::Detail &leaf, ValueId value) {
    for (const ValueId id : source.values.ids())
      if (source[id].detail == leaf)
        replacements.add(id, value);
  }

  void instrument() {
    if (query.isInstrumented && query.checks.has(ir::Check::Overflow))
      addOverflowChecks(builder);
    if (query.isInstrumented && query.checks.has(ir::Check::Alignment))
      addAlignmentChecks(builder);
    else
      removeAlignmentChecks(kernel);
  }

  void markNoOverflow() {
    const auto letWrap = [&](ValueId id) {
      if (kernel[id].has<ir::NoWrap>())
        kernel.values[id].detail = std::monostate();
    };
    if (noOverflow != nullptr) {
      markDefaultNoOverflow(builder);
      markUnsignedIndices(builder, source.values.size(), noOverflow->exceptions);
    }
    for (const ValueId id : source.values.ids())
      if (noOverflow == nullptr || llvm::is_contained(noOverflow->exceptions, kernel[id].location))
        letWrap(id);
    markNoWrapIndices(builder, noWrapOrigin);
    for (const ValueId id : query.wrapping) {
      assert(kernel[id].has<ir::NoWrap>() && "the assumptions have changed since this was listed");
      letWrap(id);
    }
  }

  const Query &query;
  const ir::Kernel &source;
  ir::Kernel kernel;
  ir::Builder builder;
  ExpressionEmitter expressions;
  ir::Replacements replacements;
  /// They are made last, so that all else sees each argument as a buffer of its own.
  std::vector<SamePointer> merges;
  std::vector<ImageSize> boundImages;
  const NoOverflow *noOverflow = nullptr;
  /// Of the assumption that is being stated.
  Origin origin = Origin::User;
  /// The user's, if the source has any `nowrap`.
  Origin noWrapOrigin = Origin::User;
};

} // namespace

ir::Kernel specialize(const Query &query) { return Specializer(query).run(); }

std::optional<KnownAllocation> allocationOf(const Query &query, ir::ObjectId buffer) {
  size_t next = query.kernel->objects.size();
  for (const Assumption &assumption : query.assumptions)
    if (const auto *claim = std::get_if<Allocation>(&assumption.claim)) {
      if (claim->object == buffer)
        return KnownAllocation{*claim, static_cast<ir::ObjectId>(next)};
      ++next;
    }
  return std::nullopt;
}

} // namespace gpuproof::query
