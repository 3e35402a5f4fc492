// Gives effect to directives.
#include "frontend/lower/Context.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

void applyShape(Context &context, const Directive &directive, llvm::ArrayRef<ValueId> values) {
  const auto fail = [&](const char *message) {
    context.errors.push_back({directive.position, message});
  };
  ir::Shape shape;
  for (const auto [size, isAny, value] : llvm::zip(shape, directive.isAny, values)) {
    if (isAny)
      continue;
    size = context.builder.constantOf(value);
    if (!size)
      return fail(
          "a launch size must be a constant or 'any'; relate it to arguments with 'requires'");
    if (static_cast<int64_t>(*size) <= 0)
      return fail("a launch size must be positive");
  }
  auto &given =
      directive.kind == Directive::Kind::Block ? context.kernel.block : context.kernel.grid;
  if (given && *given != shape && !directive.kernel)
    return fail("these sizes disagree with an earlier directive for the same kernel");
  given = shape;
}

void applyDistinct(Context &context, const Directive &directive, ir::Object &object,
                   ValueId padding) {
  object.distinct = context.builder.location;
  if (!directive.padding)
    return;
  if (const std::optional<uint64_t> value = context.builder.constantOf(padding))
    object.padding = {*directive.padding, static_cast<int64_t>(*value)};
  else
    context.errors.push_back({directive.position, "the value of padding must be a constant"});
}

void applyValues(Context &context, const Directive &directive, Context::Buffer buffer,
                 llvm::ArrayRef<ValueId> bounds) {
  const ValueId low = directive.isAny[0] ? context.builder.constant(64, INT64_MIN) : bounds[0];
  context.builder.emit(Opcode::ValueRange, 0, {low, bounds[1]},
                       ir::ExtentOf{buffer.object, buffer.elementBytes});
}

bool holdsIntegers(const ir::Kernel &kernel, const ir::Object &object) {
  const ir::SourceType &element = kernel.types[kernel.types[object.type].element];
  return object.space != ir::Space::Shared && element.kind <= ir::SourceType::Kind::Unsigned &&
         element.bytes <= sizeof(uint64_t);
}

void applyToBuffers(Context &context, const Directive &directive, llvm::ArrayRef<ValueId> values) {
  ir::Kernel &kernel = context.kernel;
  llvm::SmallVector<ObjectId> earlier;
  for (const auto &[name, position] : directive.buffers) {
    const auto buffer = context.findBuffer(name);
    if (!buffer) {
      context.errors.push_back({position, "'" + name + "' is neither a pointer parameter of '" +
                                              kernel.name + "' nor an 'extern __shared__' array"});
      continue;
    }
    ir::Object &object = kernel.objects[buffer->object];
    if (directive.kind == Directive::Kind::Extent || directive.kind == Directive::Kind::Halo) {
      context.builder.emit(directive.kind == Directive::Kind::Halo ? Opcode::Halo : Opcode::Extent,
                           0, {values[0]}, ir::ExtentOf{buffer->object, buffer->elementBytes});
    } else if (directive.kind == Directive::Kind::Covers) {
      object.covers = context.builder.location;
    } else if ((directive.kind == Directive::Kind::Values || directive.padding) &&
               !holdsIntegers(kernel, object)) {
      context.errors.push_back({position, "'" + name + "' is no input buffer of integers"});
    } else if (directive.kind == Directive::Kind::Values) {
      applyValues(context, directive, *buffer, values);
    } else if (directive.kind == Directive::Kind::Distinct) {
      applyDistinct(context, directive, object, values[0]);
    } else if (directive.kind == Directive::Kind::Sorted) {
      object.sorted = context.builder.location;
    } else if (directive.kind == Directive::Kind::NoWrap) {
      object.noWrap = true;
    } else if (!object.isArgument || llvm::is_contained(earlier, buffer->object)) {
      context.errors.push_back({position, "'alias' takes different pointer parameters"});
    } else {
      for (const ObjectId other : earlier)
        kernel.aliases.emplace_back(other, buffer->object);
      earlier.push_back(buffer->object);
    }
  }
}

} // namespace

void applyDirective(Context &context, const Directive &directive, llvm::ArrayRef<ValueId> values) {
  if (directive.kernel && !namesKernel(*directive.kernel, context.kernel.name))
    return;
  Builder &b = context.builder;
  const auto state = [&](Opcode opcode, ir::Detail detail) {
    b.emit(opcode, 0, {b.isNonZero(values[0])}, std::move(detail));
  };
  switch (directive.kind) {
  case Directive::Kind::Block:
  case Directive::Kind::Grid:
    return applyShape(context, directive, values);
  case Directive::Kind::Requires:
    return state(Opcode::Require, ir::Precondition{directive.text});
  case Directive::Kind::Assert:
    return state(Opcode::Assert, ir::Text{directive.text});
  case Directive::Kind::Assume:
    return state(Opcode::Assume, ir::Text{directive.text});
  case Directive::Kind::Extent:
  case Directive::Kind::Halo:
  case Directive::Kind::Covers:
  case Directive::Kind::Alias:
  case Directive::Kind::Distinct:
  case Directive::Kind::Sorted:
  case Directive::Kind::Values:
  case Directive::Kind::NoWrap:
    return applyToBuffers(context, directive, values);
  case Directive::Kind::Pure:
    for (const Directive::Buffer &function : directive.buffers)
      context.kernel.pureFunctions.push_back(function.name);
    return;
  case Directive::Kind::Instantiate:
  case Directive::Kind::Allow:
    return; // These become no calls.
  }
}

} // namespace gpuproof::frontend
