// Turns the body of a host function into code.
#pragma once

#include "frontend/host/CodeBuilder.h"
#include "frontend/host/ModuleBuilder.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace gpuproof::frontend {

class FunctionImporter {
public:
  /// A body that cannot be read becomes one call that may do all that its words allow.
  static host::Code importFunction(ModuleBuilder &module, const clang::FunctionDecl &function);
  /// Sets a global if `isComputed`, and has it destroyed at the end.
  static host::Code importInitializer(ModuleBuilder &module, const clang::VarDecl &variable,
                                      bool isComputed);
  /// Its parameters are the place, and then the addresses that the `arguments` stand for.
  static host::Code importConstruction(ModuleBuilder &module, clang::QualType type,
                                       const clang::Expr &value,
                                       llvm::ArrayRef<const clang::Expr *> arguments);
  static host::Code importDestruction(ModuleBuilder &module, clang::QualType type);

private:
  using Expr = clang::Expr;
  using Stmt = clang::Stmt;
  using QualType = clang::QualType;
  using Register = host::Register;
  using Label = host::Label;

  /// Thrown where the function as a whole cannot be read.
  struct Unreadable {};

  /// Where a variable lies.
  struct Storage {
    std::variant<host::SlotId, Register> place;
    /// Whether that holds only its address.
    bool isReference = false;
  };

  /// An object whose destructor is yet to run.
  struct Cleanup {
    host::SlotId slot;
    QualType type;
    /// The statement at whose end it runs.
    const Stmt *scope;
    /// Whether the object may not have been made, or has a function in place of a destructor.
    bool isDoubtful = false;
    const clang::FunctionDecl *function = nullptr;
  };

  struct JumpTarget {
    Label label;
    /// How many cleanups are pending there.
    size_t cleanups;
  };

  FunctionImporter(ModuleBuilder &module, const clang::FunctionDecl *function);

  /// Tries `read`, and else `skip`, each with an importer of its own.
  static host::Code attempt(ModuleBuilder &module, const clang::FunctionDecl *function,
                            llvm::function_ref<void(FunctionImporter &)> read,
                            llvm::function_ref<void(FunctionImporter &)> skip);

  // Functions.cpp
  Register addParameter(host::ScalarType type, std::string name = {});
  void declareParameters();
  void importBody();
  void bindCaptures(const clang::CXXMethodDecl &method);
  void forwardParameters(const clang::FunctionDecl &callee, Register object);
  void initializeMembers(const clang::CXXConstructorDecl &constructor);
  void setDynamicType(const clang::CXXRecordDecl &record);
  void destroyMembers(const clang::CXXRecordDecl &record);
  void destroyAtExit(const clang::VarDecl &variable);

  // Statements.cpp
  void execute(const Stmt *statement);
  void dispatch(const Stmt &statement);
  void inScope(const Stmt &statement, llvm::function_ref<void()> work);
  void executeBlock(const clang::CompoundStmt &block, llvm::ArrayRef<const Stmt *> statements);
  const Stmt *passLabel(const Stmt &statement);
  Label labelOf(const Stmt &statement);
  void declare(const clang::VarDecl &variable);
  void declareStatic(const clang::VarDecl &variable);
  void executeIf(const clang::IfStmt &statement);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeTry(const clang::CXXTryStmt &statement);
  void executeReturn(const clang::ReturnStmt &statement);
  void executeGoto(const clang::GotoStmt &statement);
  struct LoopParts {
    const Stmt *variable;
    const Expr *condition;
    const Stmt *element;
    const Stmt *body;
    const Expr *step;
    bool testsLast = false;
  };
  void executeLoop(const Stmt &whole, const LoopParts &parts);
  bool isParallel(const Stmt &statement);
  void jumpTo(const std::optional<JumpTarget> &target);
  void runCleanups(llvm::ArrayRef<Cleanup> pending);

  // Expressions.cpp
  /// The value of a scalar, and the address of anything else.
  Register evaluate(const Expr *expression);
  std::optional<Register> evaluateKnown(const Expr &expression);
  std::optional<Register> evaluateConstant(const Expr &expression);
  std::optional<Register> evaluateCast(const clang::CastExpr &cast);
  std::optional<Register> convertClass(const clang::CastExpr &cast);
  std::optional<Register> evaluateUnary(const clang::UnaryOperator &unary);
  std::optional<Register> evaluateBinary(const clang::BinaryOperator &binary);
  std::optional<Register> evaluateMember(const clang::MemberExpr &member);
  std::optional<Register> evaluateSubscript(const clang::ArraySubscriptExpr &element);
  Register evaluateChoice(const Expr &whole, const Expr *condition,
                          llvm::function_ref<Register(bool)> arm);
  /// Jumps if the condition has the value.
  void branchOn(const Expr *condition, bool value, Label target, bool isLoopTest = false);
  Register operate(clang::BinaryOperatorKind kind, Register x, QualType xType, Register y,
                   QualType yType);
  Register bytesOfElements(QualType pointer, Register count, QualType countType, int64_t sign);
  Register convert(Register value, QualType from, QualType to);
  unsigned widthOf(QualType type) const { return scalarTypeOf(ast, type).width; }
  /// That of what `evaluate` gives.
  unsigned widthOf(const Expr &expression) const;

  // Objects.cpp
  Register addressOf(const clang::ValueDecl &decl);
  Register addressOfField(Register object, const clang::FieldDecl &field);
  Register load(Register address, QualType type);
  Register materialize(const Expr &value, bool isExtended);
  void initialize(Register address, QualType type, const Expr *value);
  void construct(Register address, const Expr *value);
  bool constructKnown(Register address, const Expr &value);
  bool constructFromList(Register address, QualType type, llvm::ArrayRef<Expr *> values,
                         const Expr *filler);
  void forEachElement(Register address, QualType type, llvm::function_ref<void(Register)> visit);
  void destroy(Register address, QualType type, bool isDynamic = false);
  void noteCleanup(std::vector<Cleanup> &list, host::SlotId slot, QualType type);
  void withCleanups(llvm::function_ref<void()> work);
  std::optional<Register> evaluateNew(const clang::CXXNewExpr &allocation);
  void evaluateDelete(const clang::CXXDeleteExpr &deletion);
  /// The expression that `expression` only wraps, if it is such a one.
  static const Expr *innerOf(const Expr &expression);

  // Calls.cpp
  std::optional<Register> evaluateCall(const clang::CallExpr &expression,
                                       std::optional<Register> result);
  void callConstructor(const clang::CXXConstructExpr &expression, Register address);
  void constructOne(const clang::CXXConstructExpr &expression, Register address);
  host::PositionId positionOfCall(const Expr &call);
  host::Argument argumentOf(const Expr &expression, QualType parameter);
  host::Argument objectArgument(Register address, const clang::CXXMethodDecl &method);
  host::Argument pointerArgument(Register pointer) const;
  std::vector<host::Argument> argumentsOf(llvm::ArrayRef<const Expr *> expressions,
                                          QualType callee);
  Register calleeOf(const clang::CXXMethodDecl &method, Register object, bool isDynamic);
  Register call(Register callee, std::vector<host::Argument> arguments, QualType result = {},
                std::optional<Register> resultAddress = {});
  Register callLibrary(llvm::StringRef name, std::vector<host::Argument> arguments,
                       QualType result = {});
  Register tableOfArguments(llvm::ArrayRef<Register> addresses);
  std::optional<Register> launchWithChevrons(const clang::CUDAKernelCallExpr &expression);
  std::optional<Register> launchWithConversions(const clang::CallExpr &expression);

  // Unread.cpp
  /// Lets code that is not read do anything with what it mentions.
  void skip(const Stmt &code);
  void skipMentions(const Mentions &mentions, bool mayRunProgram);
  void skipTokens(TokenSpan span, bool mayJump = true);
  void skipFunction();
  void addWords(TokenSpan span, Mentions &mentions);
  void executeUnparsed(const clang::CompoundStmt &block, llvm::ArrayRef<const Stmt *> statements);
  std::optional<TokenSpan> brokenConditionOf(const Stmt &statement) const;

  ModuleBuilder &module;
  clang::ASTContext &ast;
  CodeBuilder b;
  /// Null in the importer's own functions.
  const clang::FunctionDecl *function;
  std::optional<Register> self;
  std::vector<Register> parameters;
  llvm::MapVector<const clang::Decl *, Storage> variables;
  llvm::DenseMap<const Expr *, Register> opaqueValues;
  llvm::DenseMap<const Stmt *, Label> labels;
  /// For the labels that a later `goto` comes back to, where it goes.
  llvm::DenseMap<const Stmt *, JumpTarget> loopsByLabel;
  std::vector<Cleanup> cleanups;
  std::vector<Cleanup> temporaries;
  const Stmt *scope = nullptr;
  std::optional<JumpTarget> onBreak;
  std::optional<JumpTarget> onContinue;
  std::optional<JumpTarget> onReturn;
  std::optional<host::Handler> handler;
  /// The OpenMP directive whose statement is being imported.
  const char *openDirective = nullptr;
  bool hasParallelCode = false;
  /// Whether its tree may lack some of its code.
  bool hasUnparsedCode = false;
  bool isConditional = false;
  unsigned depth = 0;
};

} // namespace gpuproof::frontend
