// Changes a correct kernel in one place.
#include "test/differential/generate/Edits.h"
#include "test/differential/generate/Primitives.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::differential {
namespace {

using Kind = Statement::Kind;

bool isMeeting(const Statement &statement) {
  if (statement.kind != Kind::Evaluate)
    return false;
  const Expr &call = statement.expressions[0];
  return call.op == Op::Barrier || call.op == Op::Wait ||
         (call.op == Op::Primitive && spellingOf(call).role == PrimitiveSpelling::Role::Meets);
}

std::optional<Op> lookAlike(Op op) {
  constexpr auto Pairs = std::to_array<std::pair<Op, Op>>({{Op::Less, Op::LessEqual},
                                                           {Op::Greater, Op::GreaterEqual},
                                                           {Op::Equal, Op::NotEqual},
                                                           {Op::Both, Op::Either},
                                                           {Op::Add, Op::Sub},
                                                           {Op::Div, Op::Rem},
                                                           {Op::Xor, Op::Or},
                                                           {Op::Shl, Op::Shr},
                                                           {Op::Min, Op::Max},
                                                           {Op::AtomicAdd, Op::AtomicSub}});
  for (const auto &[one, other] : Pairs)
    if (op == one || op == other)
      return op == one ? other : one;
  return std::nullopt;
}

/// Each public function makes its kind of slip, unless the kernel has no place for it.
class Slipper {
public:
  Slipper(Program &program, Random &random) : program(program), random(random) {}

  bool dropMeeting() {
    const auto site = pickSite(isMeeting);
    if (site)
      site->take();
    return site.has_value();
  }

  bool moveMeeting() {
    const auto site = pickSite(isMeeting);
    if (!site)
      return false;
    const Statement moved = site->take();
    std::vector<Statements *> lists(3, site->list);
    forEachList(program.body, [&](Statements &list, bool) { lists.push_back(&list); });
    Statements &list = *random.pick(lists);
    list.insert(list.begin() + random.below(list.size() + 1), moved);
    return true;
  }

  bool guardMeeting() {
    const auto site = pickSite(isMeeting);
    if (!site)
      return false;
    site->get() = {Kind::If, {anyTest()}, {site->get()}};
    return true;
  }

  /// The jump comes before or after a meeting, anywhere among the statements around it.
  bool addJump() {
    const auto site = pickSite(isMeeting);
    if (!site)
      return false;
    const Statement jump{site->inLoop
                             ? random.pick({Kind::Break, Kind::Break, Kind::Continue, Kind::Return})
                             : Kind::Return};
    const Expr condition = anyTest();
    Statements &list = *site->list;
    list.insert(list.begin() + random.below(list.size() + 1), {Kind::If, {condition}, {jump}});
    return true;
  }

  bool weakenBarrier() {
    Expr *call = pickExpr([](const Expr &expr) { return expr.op == Op::Barrier; });
    if (call == nullptr)
      return false;
    const bool isCuda = program.language == ir::Language::Cuda;
    if (pickExpr([](const Expr &expr) { return expr.op == Op::Primitive; }) != nullptr)
      *call = differential::call(isCuda ? Primitive::SyncWarp : Primitive::SyncSubGroupShared);
    else if (isCuda || random.chance(20))
      call->op = Op::MemoryFence;
    else
      call->number = (call->number + random.between(1, 3)) % 4;
    return true;
  }

  bool dropStatement() {
    const auto site = pickSite([](const Statement &statement) {
      return statement.kind == Kind::Assume ||
             (statement.kind == Kind::Assign && statement.expressions[0].op == Op::Variable);
    });
    if (site)
      site->take();
    return site.has_value();
  }

  bool dropGuard() {
    const auto site =
        pickSite([](const Statement &statement) { return statement.kind == Kind::If; });
    if (!site)
      return false;
    Expr &condition = site->get().expressions[0];
    condition = condition.op == Op::Both ? random.pick(condition.operands) : Expr(1);
    return true;
  }

  bool dropPromise() {
    Statements &contract = program.contract;
    if (contract.empty())
      return false;
    const auto directive = contract.begin() + random.below(contract.size());
    if (!llvm::is_contained({Kind::Requires, Kind::Distinct, Kind::Sorted}, directive->kind))
      return false;
    contract.erase(directive);
    return true;
  }

  bool shortenArray() {
    Variable &variable = program.variables[random.pick(usedVariables(program))];
    if (variable.lengths.empty() || variable.type.scalar == Scalar::Event)
      return false;
    int &length = variable.lengths[random.below(variable.lengths.size())];
    if (length == 1)
      return false;
    --length;
    return true;
  }

  bool nudgeNumber() {
    Expr *parent = pickExpr([](const Expr &expr) {
      return expr.op != Op::Wait && expr.op != Op::Copy && expr.op != Op::StridedCopy &&
             !expr.operands.empty() && expr.operands.back().op == Op::Literal;
    });
    if (parent == nullptr)
      return false;
    Expr &number = parent->operands.back();
    number =
        literal(number.type.scalar, static_cast<uint64_t>(number.number) + random.pick({-1, 1}));
    return true;
  }

  bool shiftIndex() {
    Expr *access = pickExpr([](const Expr &expr) {
      return expr.op == Op::Index || expr.op == Op::Copy || expr.op == Op::StridedCopy;
    });
    if (access == nullptr)
      return false;
    Expr &index = access->operands[access->op == Op::Index ? 1 : 2];
    index = random.pick({index + 1, index - 1, index / 2, index ^ 1, index * 2});
    return true;
  }

  bool confuseOperator() {
    Expr *expr = pickExpr([](const Expr &each) { return lookAlike(each.op).has_value(); });
    if (expr != nullptr)
      expr->op = *lookAlike(expr->op);
    return expr != nullptr;
  }

  bool confuseVariable() {
    Expr *parent = pickExpr([](const Expr &expr) {
      return !expr.operands.empty() && expr.operands.front().op == Op::Variable;
    });
    if (parent == nullptr)
      return false;
    Expr &use = parent->operands.front();
    const auto other = static_cast<int64_t>(random.pick(usedVariables(program)));
    if (other == use.number || program.variables[other].type != use.type)
      return false;
    use.number = other;
    return true;
  }

private:
  struct Site {
    Statements *list;
    ptrdiff_t index;
    bool inLoop;

    Statement &get() const { return (*list)[index]; }
    Statement take() const {
      Statement taken = std::move(get());
      list->erase(list->begin() + index);
      return taken;
    }
  };

  std::optional<Site> pickSite(llvm::function_ref<bool(const Statement &)> suits) {
    std::vector<Site> sites;
    forEachList(program.body, [&](Statements &list, bool inLoop) {
      for (auto [index, statement] : llvm::enumerate(list))
        if (suits(statement))
          sites.push_back({&list, static_cast<ptrdiff_t>(index), inLoop});
    });
    return sites.empty() ? std::nullopt : std::optional(random.pick(sites));
  }

  Expr *pickExpr(llvm::function_ref<bool(const Expr &)> suits) {
    std::vector<Expr *> found;
    forEachExpr(program.body, [&](Expr &expr) {
      if (suits(expr))
        found.push_back(&expr);
    });
    return found.empty() ? nullptr : random.pick(found);
  }

  /// A comparison of some integer variable with a small number.
  Expr anyTest() {
    const Expr variable = *pickExpr(
        [](const Expr &expr) { return expr.op == Op::Variable && expr.type.isInteger(); });
    const int bound = random.below(4);
    return binary(random.pick({Op::Equal, Op::NotEqual, Op::Less, Op::Greater}), variable, bound);
  }

  Program &program;
  Random &random;
};

struct Slip {
  bool (Slipper::*make)();
  int weight;
};

constexpr auto Slips = std::to_array<Slip>({
    {&Slipper::dropMeeting, 14},
    {&Slipper::moveMeeting, 8},
    {&Slipper::guardMeeting, 7},
    {&Slipper::addJump, 10},
    {&Slipper::weakenBarrier, 5},
    {&Slipper::dropStatement, 4},
    {&Slipper::dropGuard, 4},
    {&Slipper::dropPromise, 3},
    {&Slipper::shortenArray, 25},
    {&Slipper::nudgeNumber, 5},
    {&Slipper::shiftIndex, 8},
    {&Slipper::confuseOperator, 7},
    {&Slipper::confuseVariable, 15},
});

} // namespace

void slip(Program &program, Random &random) {
  program.isCorrect = false;
  Slipper slipper(program, random);
  while (!(slipper.*random.pickByWeight(Slips).make)()) {
  }
}

} // namespace gpuproof::differential
