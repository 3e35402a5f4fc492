// The syntax of each detail, which the printer and the parser both follow.
//
// A `stream` is either of them. It has these members, each of which writes or reads one piece:
//   word(enumerator, [omitted])   `.name`, or nothing for the value that is omitted
//   flag(bit, name, [shown])      `.name` if the bit has the value that is shown, which is true
//   keyword(name)                 `.name`
//   number(integer), string(text), name(object or parameter)
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir::syntax {

/// Each that the kernel has is a line such as `block 16, any, 1`.
constexpr auto LaunchShapes =
    std::to_array<std::pair<const char *, std::optional<Shape> Kernel::*>>(
        {{"block ", &Kernel::block}, {"grid ", &Kernel::grid}, {"cluster ", &Kernel::cluster}});

enum class Axis : uint8_t { X, Y, Z };

template <typename Stream> void mapAxis(Stream &stream, uint8_t &number) {
  auto axis = static_cast<Axis>(number);
  stream.word(axis);
  number = llvm::to_underlying(axis);
}

template <typename Enum>
  requires std::is_enum_v<Enum>
void map(auto &stream, Enum &value) {
  stream.word(value);
}

void map(auto & /*stream*/, NoDetail & /*none*/) {}
void map(auto &stream, Bits &bits) { stream.number(bits.value); }
void map(auto &stream, Text &text) { stream.string(text.value); }
void map(auto &stream, ParameterId &parameter) { stream.name(parameter); }
void map(auto &stream, ObjectId &object) { stream.name(object); }
void map(auto &stream, AtLaunch & /*mark*/) { stream.keyword("at_launch"); }
void map(auto &stream, Unaligned & /*mark*/) { stream.keyword("unaligned"); }
void map(auto &stream, NoComplete & /*mark*/) { stream.keyword("no_complete"); }
void map(auto &stream, ImageAxis &along) { mapAxis(stream, along.axis); }

void map(auto &stream, OpaqueCall &call) {
  stream.keyword("call");
  stream.string(call.construct);
  bool mayBePure = !call.function.empty();
  stream.flag(mayBePure, "of");
  if (mayBePure)
    stream.string(call.function);
}

void map(auto &stream, Precondition &precondition) {
  stream.word(precondition.origin, Origin::User);
  stream.string(precondition.text);
}

void map(auto &stream, LaunchQuery &query) {
  stream.word(query.value);
  mapAxis(stream, query.axis);
  stream.flag(query.isPartOfRank, "of_rank");
}

void map(auto &stream, NamedBarrierKind &kind) {
  stream.flag(kind.waits, "arrive", false);
  stream.flag(kind.isAligned, "unaligned", false);
}

void map(auto &stream, Ordering &ordering) {
  stream.word(ordering.scope, Scope::Device);
  stream.word(ordering.order, MemoryOrder::Relaxed);
}

void map(auto &stream, AtomicAccess &access) {
  stream.word(access.operation);
  stream.word(access.scope, Scope::Device);
  stream.word(access.order, MemoryOrder::Relaxed);
}

void map(auto &stream, Collective &collective) {
  stream.word(collective.group);
  stream.word(collective.kind);
  stream.word(collective.combination, AtomicOperation::Add);
}

void map(auto &stream, AsyncCopyKind &kind) {
  stream.word(kind.instruction);
  stream.word(kind.completion);
  stream.flag(kind.isCooperative, "cooperative");
}

void map(auto &stream, PixelAccess &access) {
  stream.number(access.span);
  stream.number(access.component);
}

void map(auto &stream, ExactOperation &operation) {
  stream.word(operation.opcode);
  stream.flag(operation.isSigned, "unsigned", false);
  stream.number(operation.width);
}

void map(auto &stream, ExtentOf &extent) {
  stream.name(extent.object);
  stream.number(extent.elementBytes);
}

} // namespace gpuproof::ir::syntax
