// Turns a plan into instructions, and words it for the report.
#include "frontend/launch/Prologue.h"

#include "ir/Evaluate.h"
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::frontend::launch {
namespace {

/// The prologue computes both arms of a choice, and the host only one. So an operation that is
/// taken not to overflow gets zeros where the host passes it by, or it would rule those runs out.
class Confinement {
public:
  explicit Confinement(Terms &terms) : terms(terms) {}

  /// `term` is computed wherever `isComputed` holds.
  Term confine(Term term, Term isComputed) {
    if (const auto found = alwaysComputed.find(term); found != alwaysComputed.end())
      return found->second;
    if (!terms.promisesNoWrap(term))
      return term;
    const Node &node = terms[term];
    const bool isLazy =
        node.opcode == ir::Opcode::Select ||
        (node.width == 1 && (node.opcode == ir::Opcode::And || node.opcode == ir::Opcode::Or));
    llvm::SmallVector<Term, 3> operands;
    for (const Term operand : node.operands) {
      Term needs = terms.truth(true);
      if (isLazy && !operands.empty())
        needs = node.opcode == ir::Opcode::Or || operands.size() == 2 ? terms.negation(operands[0])
                                                                      : operands[0];
      operands.push_back(confine(operand, terms.binary(ir::Opcode::And, isComputed, needs)));
    }
    if (instructionFor(node).has<ir::NoWrap>())
      for (Term &operand : operands)
        if (!terms.constantOf(operand))
          operand = terms.select(isComputed, operand, terms.constantLike(operand, 0));
    const Term result = terms.make(node.opcode, node.width, operands, node.payload);
    // A term that has grown too deep is an unknown, which the kernel cannot name.
    if (!terms.unknownsOf(result).empty())
      return withoutPromises(term);
    if (isComputed == terms.truth(true))
      alwaysComputed[term] = result;
    return result;
  }

private:
  Term withoutPromises(Term term) {
    const Node &node = terms[term];
    if (node.operands.empty())
      return term;
    llvm::SmallVector<Term, 3> operands;
    for (const Term operand : node.operands)
      operands.push_back(withoutPromises(operand));
    return terms.make(node.opcode, node.width, operands);
  }

  Terms &terms;
  Substitution alwaysComputed;
};

class Prologue {
public:
  Prologue(ir::Kernel &kernel, Terms &terms) : kernel(kernel), terms(terms), confinement(terms) {}

  void state(const Plan &plan) {
    for (const auto &[name, width] : plan.hostValues)
      kernel.parameters.add({name, width,
                             width == 1 ? ir::SourceType::Kind::Bool : ir::SourceType::Kind::Signed,
                             true});
    const size_t ownValues = kernel.values.size();
    for (const auto &[parameter, value] : plan.definitions)
      define(parameter, value);
    for (const Term fact : plan.facts)
      require(valueOf(fact), spelling(fact));
    requireOneOf(plan.combinations);
    for (const Plan::Overlap &overlap : plan.overlaps)
      merge(overlap);
    for (const Plan::Extent &extent : plan.extents)
      stateExtent(extent);
    for (const Plan::Word &word : plan.words)
      stateWord(word);
    for (const auto &[object, isNull] : plan.nulls)
      stateNull(object, isNull);

    ir::Replacements replacements;
    for (const ir::ValueId id :
         llvm::make_range(kernel.values.ids().begin(), kernel.values.ids().begin() + ownValues))
      if (const auto meaning = meaningOf(kernel[id]))
        replacements.add(id, *meaning);
    replacements.apply(kernel);
    std::vector<ir::ValueId> &entry = kernel.blocks[ir::Builder::Entry].instructions;
    entry.insert(entry.begin(), instructions.begin(), instructions.end());
  }

private:
  std::optional<ir::ValueId> meaningOf(const ir::Instruction &instruction) const {
    if (instruction.opcode == ir::Opcode::Parameter)
      if (const auto found = arguments.find(instruction.as<ir::ParameterId>());
          found != arguments.end())
        return found->second;
    if (instruction.opcode == ir::Opcode::Address)
      if (const auto found = pointers.find(instruction.as<ir::ObjectId>()); found != pointers.end())
        return found->second;
    return std::nullopt;
  }

  /// The kernel uses the value itself. The equation is there for witnesses to show the argument.
  void define(Term parameter, Term value) {
    const auto id = static_cast<ir::ParameterId>(terms[parameter].payload);
    arguments[id] = valueOf(value);
    std::string text = spelling(value);
    if (const auto bits = terms.constantOf(value)) {
      if (const ir::Parameter &own = kernel.parameters[id]; own.kind == ir::SourceType::Kind::Float)
        text = llvm::formatv("{0}", llvm::format("%g", ir::decodeFloat({*bits, own.width})));
      else if (own.kind == ir::SourceType::Kind::Unsigned)
        text = std::to_string(*bits);
    }
    require(emit(ir::Opcode::Equal, 1, {valueOf(parameter), arguments[id]}),
            spelling(parameter) + " == " + text);
  }

  void requireOneOf(llvm::ArrayRef<Term> combinations) {
    if (combinations.empty())
      return;
    ir::ValueId holds = valueOf(combinations.front());
    for (const Term combination : combinations.drop_front())
      holds = emit(ir::Opcode::Or, 1, {holds, valueOf(combination)});
    require(holds, llvm::formatv("these go together in {0} ways", combinations.size()));
  }

  void merge(const Plan::Overlap &overlap) {
    const ir::ValueId start = emit(ir::Opcode::Address, ir::PointerWidth, {}, overlap.within);
    const std::string name = "'" + kernel.objects[overlap.object].name + "'";
    const std::string other = "'" + kernel.objects[overlap.within].name + "'";
    if (terms.constantOf(overlap.offset) == 0U) {
      pointers[overlap.object] = start;
      return note(name + " is " + other);
    }
    pointers[overlap.object] =
        emit(ir::Opcode::Offset, ir::PointerWidth, {start, valueOf(overlap.offset)});
    note(name + " is " + spelling(overlap.offset) + " bytes into " +
         (overlap.object == overlap.within ? "its allocation, from whose start it is indexed here"
                                           : other));
  }

  void stateExtent(const Plan::Extent &extent) {
    const ir::Object &object = kernel.objects[extent.object];
    const uint64_t size = kernel.types[kernel.types[object.type].element].bytes;
    const auto count = size > 1 ? divided(extent.bytes, size) : std::nullopt;
    const Term length = count.value_or(extent.bytes);
    emit(ir::Opcode::Extent, 0, {valueOf(length)}, ir::ExtentOf{extent.object, count ? size : 1});
    // No allocation of 2^63 bytes succeeds.
    require(valueOf(terms.atMost(terms.constant(64, 0), length, true)),
            "'" + object.name + "' has " + spelling(length) + (count ? " element" : " byte") +
                (terms.constantOf(length) == 1U ? "" : "s"));
  }

  /// The quotient, if it is plainly exact.
  std::optional<Term> divided(Term product, uint64_t divisor) {
    const Node &node = terms[product];
    if (const auto value = terms.signedOf(product); value && *value >= 0 && *value % divisor == 0)
      return terms.constant(64, *value / divisor);
    if (node.opcode != ir::Opcode::Mul || node.payload != NoSignedWrap)
      return std::nullopt;
    for (const size_t side : {1, 0})
      if (const auto part = divided(node.operands[side], divisor))
        return terms.make(ir::Opcode::Mul, 64, {node.operands[1 - side], *part}, NoSignedWrap);
    return std::nullopt;
  }

  void stateWord(const Plan::Word &word) {
    const ir::ValueId start = emit(ir::Opcode::Address, ir::PointerWidth, {}, word.object);
    const ir::ValueId place = emit(ir::Opcode::Offset, ir::PointerWidth,
                                   {start, valueOf(terms.constant(64, uint64_t{4} * word.index))});
    const ir::ValueId held = emit(ir::Opcode::Load, 32, {place}, ir::AtLaunch());
    require(emit(ir::Opcode::Equal, 1, {held, valueOf(word.value)}),
            llvm::formatv("word {0} of '{1}' starts as {2}", word.index,
                          kernel.objects[word.object].name, spelling(word.value)));
  }

  void stateNull(ir::ObjectId object, bool isNull) {
    const ir::ValueId pointer = emit(ir::Opcode::Address, ir::PointerWidth, {}, object);
    const ir::ValueId test = emit(ir::Opcode::Equal, 1, {pointer, valueOf(terms.constant(64, 0))});
    require(isNull ? test : emit(ir::Opcode::Xor, 1, {test, valueOf(terms.truth(true))}),
            "'" + kernel.objects[object].name + (isNull ? "' is null" : "' is not null"));
  }

  void require(ir::ValueId condition, std::string text) {
    emit(ir::Opcode::Require, 0, {condition}, ir::HostFact{std::move(text)});
  }
  void note(std::string text) { require(valueOf(terms.truth(true)), std::move(text)); }

  ir::ValueId valueOf(Term term) { return emitTerm(confinement.confine(term, terms.truth(true))); }

  ir::ValueId emitTerm(Term term) {
    if (const auto found = values.find(term); found != values.end())
      return found->second;
    const Node &node = terms[term];
    ir::Detail detail;
    if (node.opcode == ir::Opcode::Constant)
      detail = ir::Bits{node.payload};
    else if (node.opcode == ir::Opcode::Parameter)
      detail = static_cast<ir::ParameterId>(node.payload);
    else if (node.opcode == ir::Opcode::Launch)
      detail = queryOf(node);
    else
      detail = instructionFor(node).detail;
    llvm::SmallVector<ir::ValueId, 3> operands;
    for (const Term operand : node.operands)
      operands.push_back(emitTerm(operand));
    const ir::ValueId value = emit(node.opcode, node.width, std::move(operands), std::move(detail));
    return values[term] = value;
  }

  ir::ValueId emit(ir::Opcode opcode, unsigned width, llvm::SmallVector<ir::ValueId, 3> operands,
                   ir::Detail detail = {}) {
    return instructions.emplace_back(kernel.values.add(
        {opcode, width, std::move(operands), std::move(detail), kernel.location}));
  }

  std::string spelling(Term term) const {
    return spell(terms, term, [&](Term leaf) {
      if (terms.is(leaf, ir::Opcode::Parameter))
        return kernel.parameters[static_cast<ir::ParameterId>(terms[leaf].payload)].name;
      const ir::LaunchQuery query = queryOf(terms[leaf]);
      return std::string(query.value == ir::LaunchValue::BlockSize ? "blockDim." : "gridDim.") +
             "xyz"[query.axis];
    });
  }

  ir::Kernel &kernel;
  Terms &terms;
  Confinement confinement;
  std::vector<ir::ValueId> instructions;
  llvm::DenseMap<Term, ir::ValueId> values;
  llvm::DenseMap<ir::ParameterId, ir::ValueId> arguments;
  llvm::DenseMap<ir::ObjectId, ir::ValueId> pointers;
};

/// Drops the addresses of the objects that have become parts of others.
void removeMergedAddresses(ir::Kernel &kernel, const Plan &plan) {
  llvm::DenseSet<ir::ValueId> used;
  for (const ir::Instruction &instruction : kernel.values)
    used.insert_range(instruction.operands);
  if (!plan.overlaps.empty())
    llvm::erase_if(kernel.blocks[ir::Builder::Entry].instructions, [&](ir::ValueId id) {
      return kernel[id].opcode == ir::Opcode::Address && !used.contains(id);
    });
}

} // namespace

ir::Kernel withPlan(ir::Kernel kernel, Terms &terms, const PlacedPlan &placed) {
  const Plan &plan = placed.plan;
  kernel.launches = placed.positions;
  if (plan.block)
    kernel.block = plan.block;
  if (plan.grid)
    kernel.grid = plan.grid;
  if (!kernel.cluster)
    kernel.cluster = plan.cluster;
  if (plan.leansOnDefault)
    kernel.assumptions.emplace_back(
        "launch dimensions that are not given and that the kernel never reads have size 1");
  Prologue(kernel, terms).state(plan);
  removeMergedAddresses(kernel, plan);
  return kernel;
}

} // namespace gpuproof::frontend::launch
