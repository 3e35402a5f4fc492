#include "ir/text/Parser.h"

#include "ir/Verifier.h"
#include "ir/text/Syntax.h"
#include "support/EnumNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace gpuproof::ir {
namespace {

/// What is left of one line. After a mistake it reads on, and only remembers that there was one.
struct Cursor {
  llvm::StringRef rest;
  bool hasFailed = false;

  bool accept(llvm::StringRef text) { return (rest = rest.ltrim(' ')).consume_front(text); }
  void expect(llvm::StringRef text) { hasFailed |= !accept(text); }
  llvm::StringRef take(llvm::function_ref<bool(char)> belongs) {
    const llvm::StringRef taken = rest.take_while(belongs);
    rest = rest.drop_front(taken.size());
    return taken;
  }
  llvm::StringRef identifier() {
    rest = rest.ltrim(' ');
    return take([](char c) { return llvm::isAlnum(c) || c == '_'; });
  }
  template <typename T = uint32_t> T integer() {
    T value = 0;
    hasFailed |= (rest = rest.ltrim(' ')).consumeInteger(10, value);
    return value;
  }
  template <typename Enum> std::optional<Enum> enumerator() {
    const auto found = llvm::find(enumNames<Enum>(), identifier());
    if (found == enumNames<Enum>().end())
      return std::nullopt;
    return static_cast<Enum>(found - enumNames<Enum>().begin());
  }
  /// As in `@3.tile`, of which only the number counts.
  std::pair<uint32_t, llvm::StringRef> reference(llvm::StringRef sigil) {
    expect(sigil);
    const uint32_t index = integer();
    return {index, take([](char c) { return c != ' ' && c != ','; }).ltrim('.')};
  }

  // What Syntax.h asks for.
  template <typename Enum>
  void word(Enum &value, std::optional<std::type_identity_t<Enum>> omitted = {}) {
    Cursor ahead = *this;
    const std::optional<Enum> named = ahead.accept(".") ? ahead.enumerator<Enum>() : std::nullopt;
    if (named)
      *this = ahead;
    hasFailed |= !named && !omitted;
    value = named.value_or(omitted.value_or(Enum()));
  }
  void flag(bool &bit, llvm::StringRef name, bool shown = true) {
    bit = accept(("." + name).str()) == shown;
  }
  void keyword(llvm::StringRef name) { expect(("." + name).str()); }
  template <typename T> void number(T &value) {
    expect("[");
    value = integer<T>();
    expect("]");
  }
  void string(std::string &text) {
    expect("\"");
    for (; !rest.empty() && !rest.starts_with("\""); rest = rest.drop_front()) {
      const bool isHex = rest.consume_front("\\") && !rest.starts_with("\\");
      text += isHex ? llvm::fromHex(rest.take_front(2)) : rest.take_front().str();
      rest = rest.substr(isHex ? 1 : 0);
    }
    expect("\"");
  }
  void name(ObjectId &object) { object = ObjectId{reference("@").first}; }
  void name(ParameterId &parameter) { parameter = ParameterId{reference("$").first}; }
};

class Parser {
public:
  llvm::Expected<Kernel> run(llvm::StringRef text) {
    element = kernel.types.add({.kind = SourceType::Kind::Signed, .bytes = 4});
    llvm::SmallVector<llvm::StringRef> lines;
    text.split(lines, '\n');
    for (const auto [index, whole] : llvm::enumerate(lines)) {
      auto [code, comment] = whole.rsplit("; line ");
      unsigned number = index + 1;
      line = {code, !comment.empty() && comment.getAsInteger(10, number)};
      if (code.trim().empty())
        continue;
      location = kernel.locations.add({.position = {"<ir>", number, 1}});
      parseLine();
      if (line.hasFailed || !line.rest.trim().empty())
        return llvm::createStringError("line " + llvm::Twine(index + 1) + ": cannot read '" +
                                       code.trim() + "'");
    }
    listConstants();
    if (const std::optional<std::string> defect = verify(kernel))
      return llvm::createStringError(*defect);
    return std::move(kernel);
  }

private:
  void parseLine() {
    Cursor ahead = line;
    if (line.accept("kernel ")) {
      const std::optional<Language> language = line.enumerator<Language>();
      line.hasFailed |= !language;
      kernel.target = language == Language::Cuda ? cudaTarget() : openClTarget();
      kernel.name = std::exchange(line.rest, "").trim();
    } else if (ahead.accept("b") && (ahead.integer(), ahead.expect(":"), !ahead.hasFailed)) {
      parseBlockHeader();
    } else if (!kernel.blocks.empty()) {
      if (!parseTerminator())
        parseInstruction();
    } else if (line.accept("parameter ")) {
      parseParameter();
    } else if (line.accept("pure ")) {
      kernel.pureFunctions.push_back(std::exchange(line.rest, "").trim().str());
    } else if (!parseLaunchShape()) {
      parseObject();
    }
  }

  bool parseLaunchShape() {
    for (const auto &[word, member] : syntax::LaunchShapes)
      if (line.accept(word)) {
        llvm::ListSeparator comma(",");
        for (std::optional<uint64_t> &size : (kernel.*member).emplace()) {
          line.expect(comma);
          size = line.accept("any") ? std::nullopt : std::optional(line.integer<uint64_t>());
        }
        return true;
      }
    return false;
  }

  void parseParameter() {
    Parameter parameter{.name = line.reference("$").second.str()};
    line.expect(",");
    parameter.kind = line.enumerator<SourceType::Kind>().value_or(SourceType::Kind::Signed);
    parameter.width = line.integer();
    kernel.parameters.add(parameter);
  }

  void parseObject() {
    const std::optional<Space> space = line.enumerator<Space>();
    line.hasFailed |= !space;
    Object object{line.reference("@").second.str(), space.value_or(Space::Global), {}, location};
    if (line.accept(", bytes "))
      object.bytes = line.integer<uint64_t>();
    if (line.accept(", align "))
      object.alignment = line.integer<uint64_t>();
    object.isArgument = line.accept(", argument");
    if (line.accept(", holds "))
      llvm::append_range(object.initializer, llvm::fromHex(line.take(llvm::isHexDigit)));
    for (auto [directive, text] : {std::pair(&object.covers, ", covers"),
                                   {&object.distinct, ", distinct"},
                                   {&object.sorted, ", sorted"}})
      if (line.accept(text))
        *directive = location;
    object.noWrap = line.accept(", nowrap");
    if (line.accept(", padding "))
      object.padding = {line.enumerator<Padding::Kind>().value_or(Padding::Kind::Equal),
                        line.integer<int64_t>()};
    object.type = kernel.types.add({SourceType::Kind::Array, object.bytes.value_or(0), element});
    kernel.objects.add(object);
  }

  llvm::SmallVector<BlockId, 2> parseBlocks() {
    llvm::SmallVector<BlockId, 2> blocks;
    do {
      line.expect("b");
      blocks.push_back(BlockId{line.integer()});
    } while (line.accept(","));
    return blocks;
  }

  void parseBlockHeader() {
    std::optional<LoopId> loop = kernel.blocks.empty() ? std::nullopt : kernel.blocks[block].loop;
    block = kernel.blocks.add({});
    line.hasFailed |= parseBlocks().front() != block;
    line.expect(":");
    if (line.accept("from"))
      kernel.blocks[block].predecessors = parseBlocks();
    while (loop && !kernel.loops[*loop].contains(block))
      loop = kernel.loops[*loop].parent;
    if (line.accept("; loop to"))
      loop = kernel.loops.add({block, parseBlocks().front(), loop, location});
    kernel.blocks[block].loop = loop;
  }

  bool parseTerminator() {
    Block &ended = kernel.blocks[block];
    ended.location = location;
    if (line.accept("branch ")) {
      ended.condition = parseOperand(1);
      line.expect(",");
    } else if (!line.accept("jump ")) {
      return line.accept("return");
    }
    ended.successors = parseBlocks();
    return true;
  }

  /// The first of the opcode's details after which only operands are left.
  template <size_t Index = 0> Detail parseDetail(const OpcodeInfo &info) {
    if constexpr (Index < std::variant_size_v<Detail>) {
      Cursor ahead = line;
      std::variant_alternative_t<Index, Detail> detail{};
      syntax::map(ahead, detail);
      if ((info.details >> Index & 1) == 0 || ahead.hasFailed || ahead.rest.starts_with(".") ||
          ahead.rest.ltrim().starts_with("\""))
        return parseDetail<Index + 1>(info);
      line = ahead;
      return detail;
    }
    line.hasFailed = true;
    return {};
  }

  void parseInstruction() {
    Instruction instruction{.location = location};
    std::optional<uint32_t> result;
    if (line.accept("%")) {
      result = line.integer();
      line.expect(":");
      instruction.width = line.integer();
      line.expect("=");
    }
    const llvm::ArrayRef<OpcodeInfo> all = allOpcodes();
    const auto *info = std::ranges::find(all, line.identifier(), &OpcodeInfo::name);
    if (info == all.end()) {
      line.hasFailed = true;
      return;
    }
    instruction.opcode = static_cast<Opcode>(info - all.begin());
    instruction.detail = parseDetail(*info);
    if (!line.rest.trim().empty())
      do
        instruction.operands.push_back(
            parseOperand(impliedWidth(kernel, instruction, instruction.operands.size())));
      while (line.accept(","));
    if (line.accept("at ")) {
      AccessShape &shape = instruction.shape.emplace(line.integer());
      line.expect("of");
      shape.bytes = line.integer();
      line.expect("align");
      shape.alignment = line.integer();
    }
    const ValueId id = result ? valueNumbered(*result) : kernel.values.add({});
    kernel.values[id] = std::move(instruction);
    kernel.blocks[block].instructions.push_back(id);
  }

  ValueId valueNumbered(uint32_t number) {
    const auto [entry, isNew] = numbered.try_emplace(number);
    if (isNew)
      entry->second = kernel.values.add({});
    return entry->second;
  }

  ValueId parseOperand(std::optional<unsigned> implied) {
    if (line.accept("%"))
      return valueNumbered(line.integer());
    const auto value = line.integer<int64_t>();
    const unsigned width = line.accept(":") ? line.integer() : implied.value_or(0);
    line.hasFailed |= width == 0 || width > 64;
    const uint64_t bits = value & llvm::maskTrailingOnes<uint64_t>(std::min(width, 64U));
    const auto [entry, isNew] = constants.try_emplace({width, bits});
    if (isNew)
      entry->second = kernel.values.add({Opcode::Constant, width, {}, Bits{bits}});
    return entry->second;
  }

  /// The text has them only where they are used.
  void listConstants() {
    if (kernel.blocks.empty())
      return;
    std::vector<ValueId> &entry = kernel.blocks[BlockId{}].instructions;
    const auto leaves = llvm::make_second_range(constants);
    entry.insert(entry.begin(), leaves.begin(), leaves.end());
  }

  Kernel kernel{};
  TypeId element{};
  std::map<uint32_t, ValueId> numbered;
  std::map<std::pair<unsigned, uint64_t>, ValueId> constants;

  // Where the parser is.
  Cursor line;
  LocationId location{};
  BlockId block{};
};

} // namespace

llvm::Expected<Kernel> parse(llvm::StringRef text) { return Parser().run(text); }

} // namespace gpuproof::ir
