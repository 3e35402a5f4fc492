#include "frontend/clang/FunctionStructure.h"

#include "frontend/clang/IntegerStructure.h"
#include "frontend/directives/DirectiveParser.h"
#include "frontend/lower/Markers.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

namespace gpuproof::frontend {
namespace {

using clang::SourceLocation;
using clang::Stmt;
using llvm::dyn_cast;

constexpr llvm::StringLiteral LineEnds = "\r\n";

llvm::StringRef calleeOf(const Stmt &statement) {
  const auto *call = dyn_cast<clang::CallExpr>(&statement);
  const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
  return callee != nullptr && callee->getIdentifier() != nullptr ? callee->getName() : "";
}

/// Neither a lone semicolon, nor what a comment was turned into.
bool isWritten(const Stmt *statement) {
  const auto marker = markerNamed(calleeOf(*statement));
  return !llvm::isa<clang::NullStmt>(statement) && marker != Marker::BeginDirectives &&
         marker != Marker::Directive && marker != Marker::EndDirectives;
}

bool jumps(const Stmt *statement) {
  return llvm::isa_and_present<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt,
                               clang::GotoStmt>(
      statement != nullptr ? statement->stripLabelLikeStatements() : nullptr);
}

class Describer {
public:
  Describer(const clang::ASTContext &ast, const clang::CompoundStmt &body, bool isKernel)
      : ast(ast), sources(ast.getSourceManager()),
        file(sources.getFileID(sources.getExpansionLoc(body.getBeginLoc()))),
        text(sources.getBufferData(file)), structure{rangeOf(body), isKernel} {
    visit(body);
    structure.integers = describeIntegers(ast, body);
  }

  FunctionStructure take() { return std::move(structure); }

private:
  void visit(const Stmt &statement) {
    if (const auto *block = dyn_cast<clang::CompoundStmt>(&statement))
      addBlock(*block);
    else if (llvm::isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(
                 statement))
      structure.loops.push_back(rangeOf(statement));
    else if (ast.getLangOpts().OpenCL &&
             llvm::is_contained({"barrier", "work_group_barrier"}, calleeOf(statement)))
      addBarrier(llvm::cast<clang::CallExpr>(statement));
    // A lambda's body is described as a function of its own.
    if (!llvm::isa<clang::Expr, clang::DeclStmt>(statement))
      for (const Stmt *child : statement.children())
        if (child != nullptr)
          visit(*child);
  }

  void addBarrier(const clang::CallExpr &call) {
    if (call.getNumArgs() == 0 || call.getRParenLoc().isMacroID())
      return;
    const clang::Expr &flags = *call.getArg(0);
    const auto start = startOf(flags.getBeginLoc());
    const auto end = endOf(flags.getEndLoc());
    if (!start || !end)
      return;
    structure.barriers.push_back({positionAt(*start), positionAt(*end)});
    if (const auto value = flags.getIntegerConstantExpr(ast))
      structure.barriers.back().value = value->getZExtValue();
  }

  void addBlock(const clang::CompoundStmt &block) {
    if (block.getLBracLoc().isMacroID() || block.getRBracLoc().isMacroID())
      return;
    Braces braces{rangeOf(block)};
    auto statements =
        llvm::to_vector_of<const Stmt *>(llvm::make_filter_range(block.body(), isWritten));
    statements.push_back(nullptr);
    const Stmt *previous = nullptr;
    for (const Stmt *next : statements) {
      const auto from = endOf(previous != nullptr ? previous->getEndLoc() : block.getLBracLoc());
      const auto to = startOf(next != nullptr ? next->getBeginLoc() : block.getRBracLoc());
      if (llvm::isa_and_present<clang::Expr>(next) && next->getBeginLoc().isFileID())
        structure.expressions.push_back(rangeOf(*next));
      // Two statements of one macro expansion overlap in the file.
      if (from && to && *from <= *to && !jumps(previous))
        braces.gaps.push_back(gapAfter(*from, indentationOf({previous, next}, *from)));
      previous = next;
    }
    structure.blocks.push_back(std::move(braces));
  }

  /// The gap is just after the first statement and the comments on its line. So whatever stands
  /// above the second stays there, be it a directive or a pragma.
  Gap gapAfter(size_t codeEnd, llvm::StringRef indentation) const {
    clang::Lexer lexer(sources.getLocForStartOfFile(file), ast.getLangOpts(), text.begin(),
                       text.begin() + codeEnd, text.end());
    lexer.SetCommentRetentionState(true);
    for (size_t end = codeEnd;;) {
      clang::Token token;
      lexer.LexFromRawLexer(token);
      const size_t start = sources.getFileOffset(token.getLocation());
      if (const size_t lineEnd = text.take_front(start).find_first_of(LineEnds, end);
          lineEnd != llvm::StringRef::npos && token.isNot(clang::tok::semi)) {
        const llvm::StringRef newline =
            text.substr(lineEnd, text.substr(lineEnd).starts_with(LineEnds) ? 2 : 1);
        return {positionAt(lineEnd + newline.size()), indentation.str(), newline.str()};
      }
      if (!token.isOneOf(clang::tok::semi, clang::tok::comment))
        return {positionAt(codeEnd), " ", start == codeEnd ? " " : ""};
      end = start + token.getLength();
      if (token.is(clang::tok::semi))
        codeEnd = end;
    }
  }

  /// That of the first of the `neighbours` that starts a line, or else of the line at `offset`.
  llvm::StringRef indentationOf(llvm::ArrayRef<const Stmt *> neighbours, size_t offset) const {
    const auto lineBefore = [&](size_t end) {
      return text.slice(text.take_front(end).find_last_of(LineEnds) + 1, end);
    };
    for (const Stmt *statement : neighbours)
      if (statement != nullptr)
        if (const auto start = startOf(statement->stripLabelLikeStatements()->getBeginLoc());
            start && lineBefore(*start).trim().empty())
          return lineBefore(*start);
    return lineBefore(offset).take_while([](char c) { return c == ' ' || c == '\t'; });
  }

  /// The offset of a token, or of the macro's use that holds it, unless that is in another file.
  std::optional<size_t> startOf(SourceLocation token) const {
    const auto [id, offset] = sources.getDecomposedExpansionLoc(token);
    return id == file ? std::optional<size_t>(offset) : std::nullopt;
  }

  std::optional<size_t> endOf(SourceLocation token) const {
    return startOf(clang::Lexer::getLocForEndOfToken(sources.getExpansionRange(token).getEnd(), 0,
                                                     sources, ast.getLangOpts()));
  }

  Position positionAt(size_t offset) const {
    return positionOf(sources, sources.getComposedLoc(file, offset));
  }

  TextRange rangeOf(const Stmt &statement) const {
    const clang::CharSourceRange range = sources.getExpansionRange(statement.getSourceRange());
    return {positionOf(sources, range.getBegin()), positionOf(sources, range.getEnd())};
  }

  const clang::ASTContext &ast;
  const clang::SourceManager &sources;
  clang::FileID file;
  llvm::StringRef text;
  FunctionStructure structure;
};

} // namespace

std::optional<FunctionStructure> describeFunction(const clang::FunctionDecl &function) {
  const clang::ASTContext &ast = function.getASTContext();
  const clang::SourceManager &sources = ast.getSourceManager();
  const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(
      function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr);
  if (body == nullptr || function.isImplicit() || body->getBeginLoc().isInvalid())
    return std::nullopt;
  const clang::FileID file = sources.getFileID(sources.getExpansionLoc(body->getBeginLoc()));
  if (sources.getSLocEntry(file).getFile().hasLineDirectives())
    return std::nullopt;

  // Clang takes a lambda to run on either side. In fact it runs where it is written.
  const clang::FunctionDecl *outer = &function;
  while (clang::isLambdaCallOperator(outer) && outer->getParentFunctionOrMethod() != nullptr)
    outer = llvm::cast<clang::FunctionDecl>(outer->getParentFunctionOrMethod());
  if (ast.getLangOpts().CUDA && !outer->hasAttr<clang::CUDAGlobalAttr>() &&
      (!outer->hasAttr<clang::CUDADeviceAttr>() || outer->hasAttr<clang::CUDAHostAttr>()))
    return std::nullopt;
  return Describer(ast, *body,
                   outer->hasAttr<clang::CUDAGlobalAttr>() ||
                       outer->hasAttr<clang::DeviceKernelAttr>())
      .take();
}

} // namespace gpuproof::frontend
