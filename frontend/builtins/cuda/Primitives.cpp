// What our own headers call, and the part of the C library that kernels may use.
#include "frontend/builtins/Builtins.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <limits>

namespace gpuproof::frontend {
namespace {

template <Opcode Access> Lowered surface(const Call &call) {
  const auto span = call.constantAt(1);
  const auto component = call.constantAt(2);
  if (!span || !component)
    return std::nullopt;
  const ir::PixelAccess access{static_cast<uint8_t>(*span), static_cast<uint8_t>(*component)};
  Scalars operands{call[0], call[3], call[4], call[5]};
  if (Access == Opcode::PixelLoad)
    return Scalars{call.builder.emit(Access, call.resultWidths.front(), operands, access)};
  operands.push_back(call[6]);
  call.builder.emit(Access, 0, operands, access);
  return Scalars{};
}

/// Reading one texel as two types gives unrelated values, so the name has the width in it.
Lowered sample(const Call &call) {
  call.builder.listAssumption("the launch does not write the memory behind a texture");
  return opaqueResult(call, "texel" + std::to_string(call.resultWidths.front()), Opcode::Sample);
}

template <Opcode Leaf> Lowered fresh(const Call &call) { return freshResult(call, Leaf); }

Lowered otherThread(const Call &call) {
  return mapLanes(call, [](const Lane &l) { return l.b.emit(Opcode::OtherThread, l.width, l.x); });
}

template <Opcode Statement> Lowered condition(const Call &call) {
  call.builder.emit(Statement, 0, {call[0]}, ir::Text{call.arguments[1].text.str()});
  return Scalars{};
}

Lowered failAssertion(const Call &call) {
  call.builder.emit(Opcode::Assert, 0, {call.builder.constant(1, 0)},
                    ir::Text{call.arguments[0].text.str()});
  return Scalars{};
}

Lowered unsupported(const Call &call) {
  call.builder.unsupported(call.arguments[0].text.str());
  return freshResult(call, Opcode::Havoc);
}

/// CUDA's `printf`. That of OpenCL prints only literal strings.
Lowered printWithStrings(const Call &call) {
  const llvm::StringRef format = call.arguments[0].text;
  if (format.empty() || llvm::Regex("%[-+ #0-9.*]*s").match(format))
    call.builder.listAssumption("the strings that 'printf' reads end inside their objects, and "
                                "no other thread writes them");
  return freshResult(call, Opcode::Uncomputed);
}

constexpr unsigned Unlimited = std::numeric_limits<unsigned>::max();

constexpr auto Primitives = std::to_array<Builtin>({
    {"__assert_fail", 4, 4, failAssertion},
    {"__assertfail", 5, 5, failAssertion},
    {"__gpuproof_assert", 2, 2, condition<Opcode::Assert>},
    {"__gpuproof_assume", 2, 2, condition<Opcode::Assume>},
    {"__gpuproof_havoc", 0, 0, fresh<Opcode::Havoc>},
    {"__gpuproof_launch_read", 1, 1,
     [](const Call &call) -> Lowered {
       call.builder.keepAlive(call[0]);
       return Scalars{call[0]};
     }},
    {"__gpuproof_sample", 6, 6, sample},
    {"__gpuproof_surface_load", 6, 6, surface<Opcode::PixelLoad>},
    {"__gpuproof_surface_store", 7, 7, surface<Opcode::PixelStore>},
    {"__gpuproof_uncomputed", 0, 1,
     [](const Call &call) -> Lowered { return uncomputedResult(call); }},
    {"__gpuproof_unsupported", 1, 1, unsupported},
    {"__other_bool", 1, 1, otherThread},
    {"__other_double", 1, 1, otherThread},
    {"__other_float", 1, 1, otherThread},
    {"__other_int", 1, 1, otherThread},
    {"__other_long", 1, 1, otherThread},
    {"__translate_sampler_initializer", 1, 1,
     [](const Call &call) -> Lowered { return Scalars{call.builder.resize(call[0], 64)}; }},
    {"printf", 1, Unlimited, fresh<Opcode::Uncomputed>},
    {"vprintf", 2, 2, printWithStrings},
});
static_assert(isSorted(Primitives));

} // namespace

Lowered lowerPrimitive(const Call &call) { return lowerByTable(Primitives, call); }

} // namespace gpuproof::frontend
