// The PTX instructions that touch only registers. Those that addresses and guards are made with
// are exact, and the rest are unknown functions of their operands.
#include "frontend/builtins/Synchronisation.h"
#include "frontend/ptx/Instruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace gpuproof::frontend::ptx {
namespace {

// PTX ISA: "Integer Arithmetic Instructions", "Floating-Point Instructions", "Comparison and
// Selection Instructions", "Logic and Shift Instructions" and "Video Instructions".
constexpr auto PureInstructions = std::to_array<std::string_view>(
    {"abs",   "add",   "addc",   "and",      "bfe",      "bfi",          "bfind",     "bmsk",
     "brev",  "clz",   "cnot",   "copysign", "cos",      "createpolicy", "cvt",       "div",
     "dp2a",  "dp4a",  "ex2",    "fma",      "fns",      "lg2",          "lop3",      "mad",
     "mad24", "madc",  "max",    "min",      "mul",      "mul24",        "neg",       "not",
     "or",    "popc",  "prmt",   "rcp",      "rem",      "rsqrt",        "sad",       "set",
     "setp",  "shf",   "shl",    "shr",      "sin",      "slct",         "sqrt",      "sub",
     "subc",  "szext", "tanh",   "testp",    "vabsdiff", "vabsdiff2",    "vabsdiff4", "vadd",
     "vadd2", "vadd4", "vavrg2", "vavrg4",   "vmad",     "vmax",         "vmax2",     "vmax4",
     "vmin",  "vmin2", "vmin4",  "vset",     "vset2",    "vset4",        "vshl",      "vshr",
     "vsub",  "vsub2", "vsub4",  "xor"});
static_assert(std::ranges::is_sorted(PureInstructions));

bool lowerOpaquely(const Step &s) {
  if (s.operands.empty() ||
      !std::ranges::binary_search(PureInstructions, std::string_view(s.name())))
    return false;
  // The name has all that is no register: numbers, signs and selectors such as `.b0`.
  std::string name = s.opcode.str();
  Scalars operands;
  for (const llvm::StringRef operand : llvm::drop_begin(s.operands)) {
    for (llvm::StringRef part : partsOf(operand)) {
      name += part.consume_front("-") ? " -" : " ";
      if (part.starts_with("$")) {
        name += part.split('.').second;
        part = part.split('.').first;
      }
      operands.push_back(s.read(part));
      name += std::to_string(s.b.widthOf(operands.back()));
    }
  }
  // What reads a carry that is not known is no function of its operands.
  const bool readsCarry = llvm::is_contained({"addc", "madc", "subc"}, s.name());
  for (const auto [index, part] : llvm::enumerate(partsOf(s.operands[0])))
    if (const unsigned width = s.widthOf(part); width != 0)
      s.write(
          part,
          readsCarry
              ? s.b.emit(Opcode::Uncomputed, width, operands)
              : s.b.emit(
                    Opcode::Opaque, width, operands,
                    ir::Text{(name + " " + llvm::Twine(index) + ":" + llvm::Twine(width)).str()}));
  return true;
}

/// The type of an instruction on integers that has no modifier but these.
std::optional<Type> integerType(const Step &s, llvm::ArrayRef<llvm::StringRef> allowed = {}) {
  const auto types = s.types();
  return s.hasOnly(allowed) && types.size() == 1 && types[0].isInteger() ? std::optional(types[0])
                                                                         : std::nullopt;
}

template <Opcode Operation> bool binary(const Step &s) {
  const auto type = integerType(s, {"lo", "cc"});
  return type &&
         s.give(s.b.emit(Operation, type->width, {s.read(1, type->width), s.read(2, type->width)}));
}

/// `add` and `addc`. PTX ISA: "Extended-Precision Integer Arithmetic Instructions".
bool addition(const Step &s) {
  Builder &b = s.b;
  const auto type = integerType(s, {"cc"});
  const bool readsCarry = s.name() == "addc";
  if (!type || (readsCarry && !s.carry()))
    return false;
  const ValueId first = s.read(1, type->width);
  const ValueId partial = b.binary(Opcode::Add, first, s.read(2, type->width));
  const ValueId sum =
      readsCarry ? b.binary(Opcode::Add, partial, b.resize(*s.carry(), type->width)) : partial;
  if (s.has("cc")) {
    const ValueId wraps = b.less(partial, first, /*isSigned=*/false);
    s.setCarry(readsCarry ? b.binary(Opcode::Or, wraps, b.less(sum, partial, /*isSigned=*/false))
                          : wraps);
  }
  return s.give(sum);
}

bool complement(const Step &s) {
  const auto type = integerType(s);
  return type && s.give(s.b.complement(s.read(1, type->width)));
}

/// `mul` and `mad`.
bool multiply(const Step &s) {
  const auto type = integerType(s, {"lo", "wide"});
  if (!type || (s.has("wide") && type->width == 64))
    return false;
  const unsigned width = type->width * (s.has("wide") ? 2 : 1);
  const auto factor = [&](size_t index) {
    return s.b.resize(s.read(index, type->width), width, type->isSigned());
  };
  const ValueId product = s.b.emit(Opcode::Mul, width, {factor(1), factor(2)});
  return s.give(s.operands.size() == 3 ? product
                                       : s.b.binary(Opcode::Add, product, s.read(3, width)));
}

/// An amount beyond the width counts as the width.
template <bool IsLeft> bool shift(const Step &s) {
  Builder &b = s.b;
  const auto type = integerType(s);
  if (!type)
    return false;
  const ValueId value = s.read(1, type->width);
  const ValueId amount = s.read(2, 32);
  const ValueId fits = b.less(amount, b.constant(32, type->width), /*isSigned=*/false);
  const ValueId by = b.resize(amount, type->width);
  if (!IsLeft && type->isSigned())
    return s.give(
        b.binary(Opcode::AShr, value, b.select(fits, by, b.constantLike(by, type->width - 1))));
  return s.give(b.select(fits, b.binary(IsLeft ? Opcode::Shl : Opcode::LShr, value, by),
                         b.constantLike(value, 0)));
}

/// `shf` shifts a pair of registers, and gives the half that the bits move into.
bool funnelShift(const Step &s) {
  Builder &b = s.b;
  if (!integerType(s, {"l", "r", "clamp", "wrap"}))
    return false;
  const ValueId pair = b.concat(s.read(1, 32), s.read(2, 32));
  const ValueId given = s.read(3, 32);
  const ValueId most = b.constant(32, 32);
  const ValueId amount = s.has("clamp")
                             ? b.select(b.less(given, most, /*isSigned=*/false), given, most)
                             : b.binary(Opcode::And, given, b.constant(32, 31));
  const ValueId lowest = s.has("l") ? b.binary(Opcode::Sub, most, amount) : amount;
  if (const std::optional<uint64_t> bit = b.constantOf(lowest))
    return s.give(b.extract(pair, *bit, 32));
  return s.give(b.extract(b.binary(Opcode::LShr, pair, b.resize(lowest, 64)), 0, 32));
}

bool compare(const Step &s) {
  Builder &b = s.b;
  const auto type = integerType(s, {"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  if (!type || s.modifiers.size() != 2 || s.operands[0].contains('|'))
    return false;
  const auto isOneOf = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::any_of(names, [&](llvm::StringRef name) { return s.has(name); });
  };
  ValueId x = s.read(1, type->width);
  ValueId y = s.read(2, type->width);
  if (isOneOf({"gt", "hi", "le", "ls"}))
    std::swap(x, y);
  const ValueId holds = isOneOf({"eq", "ne"}) ? b.equal(x, y) : b.less(x, y, type->isSigned());
  return s.give(isOneOf({"ne", "le", "ls", "ge", "hs"}) ? b.complement(holds) : holds);
}

bool select(const Step &s) {
  const auto types = s.types();
  return types.size() == 1 &&
         s.give(s.b.emit(Opcode::Select, types[0].width,
                         {s.read(3, 1), s.read(1, types[0].width), s.read(2, types[0].width)}));
}

/// It also packs `{a, b}` into one register, and unpacks it.
bool move(const Step &s) {
  const auto types = s.types();
  const Words targets = partsOf(s.operands[0]);
  const Words sources = partsOf(s.operands[1]);
  if (!s.hasOnly({}) || types.size() != 1 || targets.empty() || sources.empty() ||
      types[0].width % targets.size() != 0 || types[0].width % sources.size() != 0)
    return false;
  const unsigned width = types[0].width;
  ValueId whole = s.read(sources[0], width / sources.size());
  for (const llvm::StringRef source : llvm::drop_begin(sources))
    whole = s.b.concat(whole, s.read(source, width / sources.size()));
  for (const auto [index, target] : llvm::enumerate(targets))
    s.write(target, s.b.extract(whole, index * width / targets.size(), width / targets.size()));
  return true;
}

bool convert(const Step &s) {
  const auto types = s.types();
  return s.hasOnly({}) && types.size() == 2 && types[0].isInteger() && types[1].isInteger() &&
         s.give(s.b.resize(s.read(1, types[1].width), types[0].width, types[1].isSigned()),
                types[0].isSigned());
}

/// An address in any state space is modelled by the generic one.
bool convertAddress(const Step &s) {
  if (!s.hasOnly({"to", "global", "const", "local", "shared", "shared::cta", "shared::cluster"}))
    return false;
  const bool isFromShared = !s.has("to") && s.opcode.contains(".shared");
  return s.give(isFromShared ? sharedPointer(s.b, s.read(1)) : s.read(1));
}

bool mapAddress(const Step &s) {
  const ValueId pointer =
      s.has("shared::cluster") ? sharedPointer(s.b, s.read(1)) : s.read(1, ir::PointerWidth);
  return s.give(s.b.binary(Opcode::MapSharedRank, pointer, s.read(2, 32)));
}

bool testSpace(const Step &s) {
  return (s.has("shared") || s.has("local")) &&
         s.give(pointsInto(s.b, s.read(1, ir::PointerWidth),
                           s.has("shared") ? ir::Space::Shared : ir::Space::Private));
}

// Also "Data Movement and Conversion Instructions".
constexpr auto ExactInstructions = std::to_array<Instruction>({
    {"add", 3, 3, addition},
    {"addc", 3, 3, addition},
    {"and", 3, 3, binary<Opcode::And>},
    {"cvt", 2, 2, convert},
    {"cvta", 2, 2, convertAddress},
    {"isspacep", 2, 2, testSpace},
    {"mad", 4, 4, multiply},
    {"mapa", 3, 3, mapAddress},
    {"mov", 2, 2, move},
    {"mul", 3, 3, multiply},
    {"not", 2, 2, complement},
    {"or", 3, 3, binary<Opcode::Or>},
    {"selp", 4, 4, select},
    {"setp", 3, 3, compare},
    {"shf", 4, 4, funnelShift},
    {"shl", 3, 3, shift<true>},
    {"shr", 3, 3, shift<false>},
    {"sub", 3, 3, binary<Opcode::Sub>},
    {"xor", 3, 3, binary<Opcode::Xor>},
});
static_assert(isSorted(ExactInstructions));

} // namespace

bool lowerArithmetic(const Step &step) {
  return lowerByTable(ExactInstructions, step.name(), step) || lowerOpaquely(step);
}

} // namespace gpuproof::frontend::ptx
