#include "ir/text/Printer.h"

#include "ir/Verifier.h"
#include "ir/text/Syntax.h"
#include "support/EnumNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {
namespace {

class Printer {
public:
  Printer(const Kernel &kernel, llvm::raw_ostream &out) : kernel(kernel), out(out) {}

  void printKernel() {
    out << "kernel " << enumName(kernel.target.language) << ' ' << kernel.name << '\n';
    for (const auto &[word, member] : syntax::LaunchShapes)
      if (const std::optional<Shape> &shape = kernel.*member) {
        llvm::ListSeparator comma;
        out << "  " << word;
        for (const std::optional<uint64_t> size : *shape)
          out << comma << (size ? std::to_string(*size) : "any");
        out << '\n';
      }
    for (const ParameterId id : kernel.parameters.ids()) {
      out << "  parameter";
      name(id);
      out << ", " << enumName(kernel.parameters[id].kind) << ' ' << kernel.parameters[id].width
          << '\n';
    }
    for (const std::string &function : kernel.pureFunctions)
      out << "  pure " << function << '\n';
    for (const ObjectId object : kernel.objects.ids())
      printObject(object);
    for (const BlockId block : kernel.blocks.ids())
      printBlock(block);
  }

  // What Syntax.h asks for.
  template <typename Enum>
  void word(Enum value, std::optional<std::type_identity_t<Enum>> omitted = {}) {
    if (value != omitted)
      keyword(enumName(value));
  }
  void flag(bool bit, llvm::StringRef name, bool shown = true) {
    if (bit == shown)
      keyword(name);
  }
  void keyword(llvm::StringRef name) { out << '.' << name; }
  void number(uint64_t value) { out << " [" << value << ']'; }
  void string(llvm::StringRef text) {
    out << " \"";
    llvm::printEscapedString(text, out);
    out << '"';
  }
  void name(ObjectId id) { out << " @" << indexOf(id) << '.' << kernel.objects[id].name; }
  void name(ParameterId id) { out << " $" << indexOf(id) << '.' << kernel.parameters[id].name; }

private:
  void printObject(ObjectId id) {
    const Object &object = kernel.objects[id];
    out << "  " << enumName(object.space);
    name(id);
    if (object.bytes)
      out << ", bytes " << *object.bytes;
    if (object.alignment > 1)
      out << ", align " << object.alignment;
    out << (object.isArgument ? ", argument" : "")
        << (object.initializer.empty() ? "" : ", holds " + llvm::toHex(object.initializer))
        << (object.covers ? ", covers" : "") << (object.distinct ? ", distinct" : "")
        << (object.sorted ? ", sorted" : "") << (object.noWrap ? ", nowrap" : "");
    if (object.padding)
      out << ", padding " << enumName(object.padding->kind) << ' ' << object.padding->value;
    out << '\n';
  }

  void printBlock(BlockId id) {
    const Block &block = kernel.blocks[id];
    out << 'b' << indexOf(id) << ':';
    if (!block.predecessors.empty())
      printBlockList(" from ", block.predecessors);
    if (block.loop && kernel.loops[*block.loop].header == id)
      out << "; loop to b" << indexOf(kernel.loops[*block.loop].last);
    out << '\n';
    for (const ValueId value : block.instructions)
      printInstruction(value);

    if (block.condition) {
      out << "  branch ";
      printOperand(*block.condition, 1);
      printBlockList(", ", block.successors);
    } else {
      printBlockList(block.successors.empty() ? "  return" : "  jump ", block.successors);
    }
    endLine(block.location);
  }

  void printBlockList(llvm::StringRef prefix, llvm::ArrayRef<BlockId> blocks) {
    out << prefix;
    llvm::ListSeparator comma;
    for (const BlockId block : blocks)
      out << comma << 'b' << indexOf(block);
  }

  void printInstruction(ValueId value) {
    const Instruction &instruction = kernel[value];
    if (instruction.opcode == Opcode::Constant)
      return;
    out << "  ";
    if (instruction.width != 0)
      out << '%' << indexOf(value) << ':' << instruction.width << " = ";
    out << ir::nameOf(instruction.opcode);
    std::visit([this](auto detail) { syntax::map(*this, detail); }, instruction.detail);
    llvm::ListSeparator comma(",");
    for (const auto [index, operand] : llvm::enumerate(instruction.operands)) {
      out << comma << ' ';
      printOperand(operand, impliedWidth(kernel, instruction, index));
    }
    if (const std::optional<AccessShape> shape = instruction.shape)
      out << " at " << shape->offset << " of " << shape->bytes << " align " << shape->alignment;
    endLine(instruction.location);
  }

  /// Constants appear where they are used, with their width unless that is implied.
  void printOperand(ValueId value, std::optional<unsigned> implied) {
    const Instruction &operand = kernel[value];
    if (operand.opcode != Opcode::Constant) {
      out << '%' << indexOf(value);
      return;
    }
    out << llvm::SignExtend64(operand.as<Bits>().value, std::max(operand.width, 2U));
    if (!implied)
      out << ':' << operand.width;
  }

  void endLine(LocationId location) {
    if (indexOf(location) < kernel.locations.size())
      if (const unsigned line = kernel.locations[location].position.line)
        out << "  ; line " << line;
    out << '\n';
  }

  const Kernel &kernel;
  llvm::raw_ostream &out;
};

} // namespace

void print(const Kernel &kernel, llvm::raw_ostream &out) { Printer(kernel, out).printKernel(); }

} // namespace gpuproof::ir
