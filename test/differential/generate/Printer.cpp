// Writes a generated kernel as OpenCL C or CUDA.
#include "test/differential/generate/Primitives.h"
#include "test/differential/generate/Program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

constexpr int Prefix = 12;
constexpr int Postfix = 13;

struct Spelling {
  Op op;
  /// C's. From `Postfix` on it is a function, and below `Prefix` it stands between its operands.
  int precedence;
  const char *openCl;
  const char *cuda = openCl;
};

// clang-format off
constexpr auto Spellings = std::to_array<Spelling>({
    {Op::Literal, Postfix, ""},
    {Op::Variable, Postfix, ""},
    {Op::ThreadId, Postfix, "get_local_id", "threadIdx"},
    {Op::BlockSize, Postfix, "get_local_size", "blockDim"},
    {Op::BlockId, Postfix, "get_group_id", "blockIdx"},
    {Op::GridSize, Postfix, "get_num_groups", "gridDim"},
    {Op::Add, 10, "+"},
    {Op::Sub, 10, "-"},
    {Op::Mul, 11, "*"},
    {Op::Div, 11, "/"},
    {Op::Rem, 11, "%"},
    {Op::And, 6, "&"},
    {Op::Or, 4, "|"},
    {Op::Xor, 5, "^"},
    {Op::Min, Postfix, "min"},
    {Op::Max, Postfix, "max"},
    {Op::Shl, 9, "<<"},
    {Op::Shr, 9, ">>"},
    {Op::Less, 8, "<"},
    {Op::LessEqual, 8, "<="},
    {Op::Greater, 8, ">"},
    {Op::GreaterEqual, 8, ">="},
    {Op::Equal, 7, "=="},
    {Op::NotEqual, 7, "!="},
    {Op::Both, 3, "&&"},
    {Op::Either, 2, "||"},
    {Op::Not, Prefix, "!"},
    {Op::Negate, Prefix, "-"},
    {Op::Complement, Prefix, "~"},
    {Op::Choice, 1, ""},
    {Op::Cast, Prefix, ""},
    {Op::Index, Postfix, ""},
    {Op::AddressOf, Prefix, "&"},
    {Op::Lane, Postfix, ""},
    {Op::Barrier, Postfix, "barrier", "__syncthreads"},
    {Op::MemoryFence, Postfix, "mem_fence", "__threadfence"},
    {Op::AtomicAdd, Postfix, "atomic_add", "atomicAdd"},
    {Op::AtomicSub, Postfix, "atomic_sub", "atomicSub"},
    {Op::AtomicMax, Postfix, "atomic_max", "atomicMax"},
    {Op::AtomicExchange, Postfix, "atomic_xchg", "atomicExch"},
    {Op::AtomicCompareExchange, Postfix, "atomic_cmpxchg", "atomicCAS"},
    {Op::AtomicAddInBlock, Postfix, "atomic_add", "atomicAdd_block"},
    {Op::Copy, Postfix, "async_work_group_copy", ""},
    {Op::StridedCopy, Postfix, "async_work_group_strided_copy", ""},
    {Op::Wait, Postfix, "wait_group_events", ""},
    {Op::Primitive, Postfix, ""},
});
// clang-format on

static_assert([] {
  size_t row = 0;
  return std::ranges::all_of(
      Spellings, [&](const Spelling &each) { return static_cast<size_t>(each.op) == row++; });
}());

const Spelling &rowOf(Op op) { return Spellings.at(static_cast<size_t>(op)); }

class Printer {
public:
  explicit Printer(const Program &program)
      : program(program), isCuda(program.language == ir::Language::Cuda) {}

  std::string file() {
    if (program.warpSize)
      text += "// options: --warp-sync " + std::to_string(*program.warpSize) + "\n";
    if (program.strict)
      text += "// options: --strict\n";
    text += preamble();
    if (program.block || program.grid)
      text += "// gpuproof:" + shape("block", program.block) + shape("grid", program.grid) + "\n";
    statements(program.contract, 0);

    findTopLevelDefinitions();
    std::vector<std::string> parameters;
    std::string declarations;
    for (const size_t index : usedVariables(program))
      if (const Variable &variable = program.variables[index]; variable.isParameter)
        parameters.push_back(declarator(variable));
      else if (!undeclared.contains(index))
        declarations +=
            "  " + declarator(variable) + (variable.type.isInteger() ? " = 0;\n" : ";\n");
    text += isCuda ? "__global__ void " : "__kernel void ";
    if (program.cluster)
      text += "__cluster_dims__(" + std::to_string(*program.cluster) + ", 1, 1) ";
    text += "generated(" + llvm::join(parameters, ", ") + ") {\n" + declarations;
    statements(program.body, 1);
    return text + "}\n";
  }

private:
  std::string preamble() const {
    std::set<llvm::StringRef> lines;
    forEachExpr(program.body, [&](const Expr &expr) {
      if (expr.op == Op::Primitive)
        for (const llvm::StringRef each : llvm::split(spellingOf(expr).preamble, '\n'))
          lines.insert(each);
    });
    lines.erase("");
    return llvm::join(lines, "\n") + (lines.empty() ? "" : "\n");
  }

  std::string primitive(const Expr &expr) const {
    std::string result;
    for (llvm::StringRef rest = spellingOf(expr).text; !rest.empty();) {
      const auto [before, after] = rest.split('$');
      result += before.str() + (after.empty() ? "" : expression(expr.operands[after[0] - '0']));
      rest = after.substr(1);
    }
    return result;
  }

  static std::string shape(const std::string &name, const std::optional<ir::Shape> &sizes) {
    if (!sizes)
      return "";
    std::string list;
    for (const auto &size : llvm::ArrayRef(*sizes).take_front((*sizes)[1] == 1 ? 1 : 2))
      list += (list.empty() ? "" : ",") + (size ? std::to_string(*size) : "any");
    return " " + name + "=" + list;
  }

  /// Those variables read better when they are declared where they get their value.
  void findTopLevelDefinitions() {
    std::set<size_t> seen;
    for (const Statement &statement : program.body) {
      const Statements alone = {statement};
      std::multiset<size_t> mentioned;
      forEachExpr(alone, [&](const Expr &expr) {
        if (expr.op == Op::Variable)
          mentioned.insert(expr.number);
      });
      if (statement.kind == Kind::Define)
        if (const size_t index = statement.expressions[0].number;
            !seen.contains(index) && mentioned.count(index) == 1)
          undeclared.insert(index);
      seen.insert(mentioned.begin(), mentioned.end());
    }
  }

  std::string elementName(Type type) const {
    constexpr std::array Names = {
        "char",
        "uchar",
        "short",
        "ushort",
        "int",
        "uint",
        "long",
        "ulong",
        "float",
        "event_t",
        "nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float>",
        "cuda::barrier<cuda::thread_scope_block>",
        "cuda::pipeline<cuda::thread_scope_thread>",
        "cuda::pipeline<cuda::thread_scope_block>",
        "cuda::pipeline_shared_state<cuda::thread_scope_block, 2>"};
    const std::string name = Names[static_cast<size_t>(type.scalar)];
    if (type.lanes > 1)
      return name + std::to_string(type.lanes);
    if (isCuda && type.scalar == Scalar::Char)
      return "signed char";
    return isCuda && name.starts_with('u') ? "unsigned " + name.substr(1) : name;
  }

  std::string typeName(Type type) const {
    if (type.depth == 0)
      return elementName(type);
    constexpr std::array Qualifiers = {"", "__local ", "__global "};
    return (isCuda ? "" : Qualifiers[static_cast<size_t>(type.space)]) + elementName(type) + " *";
  }

  std::string declarator(const Variable &variable) const {
    if (variable.lengths.empty())
      return typeName(variable.type) + (variable.type.depth == 0 ? " " : "") + variable.name;
    std::string result = variable.type.space != Space::Shared ? ""
                         : isCuda                             ? "__shared__ "
                                                              : "__local ";
    result += elementName(variable.type) + " " + variable.name;
    for (const int length : variable.lengths)
      result += "[" + std::to_string(length) + "]";
    return result;
  }

  static std::string number(const Expr &expr) {
    const Scalar scalar = expr.type.scalar;
    const std::string suffix = bytesOf(scalar) == 8 ? "l" : "";
    if (!isSigned(scalar))
      return std::to_string(static_cast<uint64_t>(expr.number)) + "u" + suffix;
    if (expr.number >= 0)
      return std::to_string(expr.number) + suffix;
    // The magnitude of the least number does not fit its type.
    const bool isLeast = convert(-static_cast<uint64_t>(expr.number), scalar) == expr.number;
    return "(" + std::to_string(expr.number + (isLeast ? 1 : 0)) + suffix +
           (isLeast ? " - 1)" : ")");
  }

  std::string operand(const Expr &expr, int least) const {
    return rowOf(expr.op).precedence >= least ? expression(expr) : "(" + expression(expr) + ")";
  }

  std::string list(llvm::ArrayRef<Expr> items, llvm::StringRef separator) const {
    std::string result;
    for (const Expr &item : items)
      result += (result.empty() ? "" : separator.str()) + expression(item);
    return result;
  }

  std::string expression(const Expr &expr) const {
    const std::vector<Expr> &operands = expr.operands;
    const Spelling &spelling = rowOf(expr.op);
    const std::string word = isCuda ? spelling.cuda : spelling.openCl;
    switch (expr.op) {
    case Op::Literal:
      return number(expr);
    case Op::Variable:
      return program.variables[expr.number].name;
    case Op::ThreadId:
    case Op::BlockSize:
    case Op::BlockId:
    case Op::GridSize:
      return word + (isCuda ? std::string(".") + "xyz"[expr.number]
                            : "(" + std::to_string(expr.number) + ")");
    case Op::Primitive:
      return primitive(expr);
    case Op::Choice:
      return operand(operands[0], 2) + " ? " + operand(operands[1], 2) + " : " +
             operand(operands[2], 2);
    case Op::Cast:
      return "(" + typeName(expr.type) + ")" + operand(operands[0], Prefix);
    case Op::Index:
      return operand(operands[0], Postfix) + "[" + expression(operands[1]) + "]";
    case Op::Lane:
      return operand(operands[0], Postfix) + "." + "xyzw"[expr.number];
    case Op::Barrier:
    case Op::MemoryFence: {
      constexpr std::array Flags = {"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                                    "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"};
      return word + "(" + (isCuda ? "" : Flags[expr.number]) + ")";
    }
    default:
      break;
    }
    if (spelling.precedence == Postfix)
      return word + "(" + list(operands, ", ") + ")";
    if (spelling.precedence == Prefix)
      return word + operand(operands[0], Postfix);
    // Few readers know how tightly the operations on bits bind, and Clang rejects `a < b < c`.
    const bool isOnBits = expr.op >= Op::And && expr.op <= Op::Shr;
    const bool compares = expr.op >= Op::Less && expr.op <= Op::NotEqual;
    const int least = isOnBits   ? Prefix
                      : compares ? rowOf(Op::Add).precedence
                                 : spelling.precedence;
    return operand(operands[0], least) + " " + word + " " +
           operand(operands[1], std::max(least, spelling.precedence + 1));
  }

  void line(int depth, const std::string &content) {
    text.append(2 * static_cast<size_t>(depth), ' ');
    text += content + "\n";
  }

  void compound(const Statement &statement, int depth) {
    const std::string condition = expression(statement.expressions[0]);
    std::string steps;
    if (statement.kind == Kind::Loop)
      for (const Statement &step : statement.tail)
        steps += (steps.empty() ? "" : ", ") + list(step.expressions, " = ");
    line(depth, statement.kind == Kind::If        ? "if (" + condition + ") {"
                : statement.kind == Kind::DoWhile ? "do {"
                : steps.empty()                   ? "while (" + condition + ") {"
                                                  : "for (; " + condition + "; " + steps + ") {");
    statements(statement.body, depth + 1);
    if (statement.kind == Kind::If && !statement.tail.empty()) {
      line(depth, "} else {");
      statements(statement.tail, depth + 1);
    }
    line(depth, statement.kind == Kind::DoWhile ? "} while (" + condition + ");" : "}");
  }

  void statements(const Statements &all, int depth) {
    constexpr std::array Keywords = {"break",    "continue", "return", "assert",
                                     "assume",   "requires", "extent", "covers",
                                     "distinct", "sorted",   "alias"};
    for (const Statement &statement : all) {
      const std::vector<Expr> &parts = statement.expressions;
      if (statement.kind == Kind::Define && undeclared.erase(parts[0].number) != 0) {
        line(depth,
             declarator(program.variables[parts[0].number]) + " = " + expression(parts[1]) + ";");
      } else if (statement.kind <= Kind::Evaluate) {
        line(depth, list(parts, " = ") + ";");
      } else if (statement.kind <= Kind::DoWhile) {
        compound(statement, depth);
      } else {
        const std::string keyword =
            Keywords.at(static_cast<size_t>(statement.kind) - static_cast<size_t>(Kind::Break));
        line(depth, statement.kind <= Kind::Return
                        ? keyword + ";"
                        : "// gpuproof: " + keyword + " " + list(parts, " "));
      }
    }
  }

  const Program &program;
  bool isCuda;
  /// The variables that are still to be declared by their definition.
  std::set<size_t> undeclared;
  std::string text;
};

} // namespace

std::string print(const Program &program) { return Printer(program).file(); }

} // namespace gpuproof::differential
