// Cuts the text of inline PTX into statements. PTX ISA: "Syntax".
#include "frontend/ptx/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuproof::frontend::ptx {
namespace {

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '%'; }

/// At the commas that no bracket encloses.
Words splitOperands(llvm::StringRef text) {
  Words operands;
  int depth = 0;
  size_t start = 0;
  for (const auto [index, c] : llvm::enumerate(text)) {
    if (c == '{' || c == '[')
      ++depth;
    else if (c == '}' || c == ']')
      --depth;
    else if (c == ',' && depth == 0)
      operands.push_back(text.slice(std::exchange(start, index + 1), index).trim());
  }
  if (!text.empty())
    operands.push_back(text.substr(start).trim());
  return operands;
}

Statement parseInstruction(llvm::StringRef text) {
  Statement statement{Statement::Kind::Instruction};
  if (text.consume_front("@"))
    std::tie(statement.guard, text) = llvm::getToken(text);
  // Modifiers may stand apart, as in `.reg .pred p`.
  const char *start = text.ltrim().data();
  do {
    text = text.ltrim();
    const llvm::StringRef word = text.take_while(
        [](char c) { return llvm::isAlnum(c) || llvm::StringRef("._:").contains(c); });
    llvm::SplitString(word, statement.modifiers, ".");
    text = text.drop_front(word.size());
  } while (text.ltrim().starts_with("."));
  statement.opcode = llvm::StringRef(start, text.data() - start);
  if (!statement.modifiers.empty())
    statement.modifiers.erase(statement.modifiers.begin());
  statement.operands = splitOperands(text.trim());
  return statement;
}

} // namespace

std::optional<Type> typeNamed(llvm::StringRef modifier) {
  if (modifier == "pred")
    return Type{Type::Kind::Bits, 1};
  Type type{Type::Kind::Bits, 0};
  if (modifier.consume_front("f") || modifier.consume_front("bf") || modifier.consume_front("tf"))
    type.kind = Type::Kind::Float;
  else if (modifier.consume_front("s"))
    type.kind = Type::Kind::Signed;
  else if (modifier.consume_front("u"))
    type.kind = Type::Kind::Unsigned;
  else if (!modifier.consume_front("b"))
    return std::nullopt;
  if (modifier.consumeInteger(10, type.width) ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, type.width))
    return std::nullopt;
  if (type.kind == Type::Kind::Float && type.width == 16 && modifier.consume_front("x2"))
    type.width = 32;
  return modifier.empty() ? std::optional(type) : std::nullopt;
}

bool Statement::has(llvm::StringRef modifier) const {
  return llvm::is_contained(modifiers, modifier);
}

bool Statement::hasOnly(llvm::ArrayRef<llvm::StringRef> allowed) const {
  return llvm::all_of(modifiers, [&](llvm::StringRef modifier) {
    return llvm::is_contained(allowed, modifier) || typeNamed(modifier) ||
           modifier.starts_with("L1::") || modifier.starts_with("L2::");
  });
}

llvm::SmallVector<Type, 2> Statement::types() const {
  llvm::SmallVector<Type, 2> found;
  for (const llvm::StringRef modifier : modifiers)
    if (const auto type = typeNamed(modifier))
      found.push_back(*type);
  return found;
}

std::string clean(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.consume_front("//")) {
      text = text.drop_until([](char c) { return c == '\n'; });
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
      result += ' ';
    } else if (text.consume_front("$$")) {
      result += "_$";
    } else if (!text.consume_front("${:uid}")) {
      result += text.front();
      text = text.drop_front();
    }
  }
  return result;
}

std::vector<Statement> parse(llvm::StringRef text) {
  std::vector<Statement> statements;
  for (text = text.ltrim(); !text.empty(); text = text.ltrim()) {
    const llvm::StringRef name = text.take_while(isNameCharacter);
    if (llvm::StringRef rest = text.drop_front(name.size()).ltrim(); rest.consume_front(":")) {
      statements.push_back({Statement::Kind::Label, name});
      text = rest;
    } else if (text.consume_front("{")) {
      statements.push_back({Statement::Kind::OpenScope});
    } else if (text.consume_front("}")) {
      statements.push_back({Statement::Kind::CloseScope});
    } else if (!text.consume_front(";")) {
      statements.push_back(parseInstruction(text.split(';').first));
      text = text.split(';').second;
    }
  }
  return statements;
}

Words partsOf(llvm::StringRef operand) {
  Words parts;
  llvm::SplitString(operand, parts, "{}|, \t\r\n");
  return parts;
}

} // namespace gpuproof::frontend::ptx
