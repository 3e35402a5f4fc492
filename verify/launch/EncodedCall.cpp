// The kernel's directives are code at its start. They get the call's arguments and sizes, and are
// then encoded as assertions, so that nothing is taken for granted of them.
#include "verify/launch/EncodedCall.h"

#include "prover/encode/Encode.h"
#include "query/Specialize.h"
#include "verify/Domain.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using smt::Term;

/// The kernel at the call. Each buffer with a known size gets a twin that has that size.
struct CallQuery {
  query::Query query;
  llvm::DenseMap<ir::ObjectId, ir::ObjectId> twins{};
};

CallQuery queryAt(const query::Query &launched, const query::LaunchCall &call,
                  llvm::ArrayRef<query::Expression> claims) {
  const auto kernel = std::make_shared<ir::Kernel>(*launched.kernel);
  CallQuery made{{.kernel = kernel}};
  const auto define = [&](query::Claim claim) {
    made.query.assumptions.push_back({ir::Origin::Host, std::move(claim), false});
  };
  for (const query::Expression &claim : claims)
    made.query.assumptions.push_back({ir::Origin::Host, query::Holds{claim}});
  for (const query::Assumption &assumption : launched.assumptions)
    if (std::holds_alternative<query::Nullness>(assumption.claim) ||
        std::holds_alternative<query::NoOverflow>(assumption.claim))
      made.query.assumptions.push_back(assumption);

  using enum ir::SourceType::Kind;
  for (const auto &[name, width, isLost] : call.values)
    kernel->parameters.add({name, width, width == 1 ? Bool : Signed, /*isOfHost=*/true});
  for (const auto &[parameter, value] : call.arguments)
    define(query::ArgumentValue{parameter, value});
  // The prover's own sizes range only over the launches that a device takes.
  for (ir::Instruction &instruction : kernel->values)
    if (const auto *size = std::get_if<ir::LaunchQuery>(&instruction.detail);
        size != nullptr && instruction.width == 32 &&
        (size->value == ir::LaunchValue::BlockSize || size->value == ir::LaunchValue::GridSize)) {
      const ir::ParameterId id = kernel->parameters.add({"size", 32, Unsigned, /*isOfHost=*/true});
      define(query::ArgumentValue{
          id, (size->value == ir::LaunchValue::BlockSize ? call.block : call.grid)[size->axis]});
      instruction.opcode = Opcode::Parameter;
      instruction.detail = id;
    }

  std::vector<query::LaunchCall::Allocation> sizes = call.allocations;
  for (const ir::ObjectId id : kernel->objects.ids())
    if (const ir::Object &object = kernel->objects[id];
        object.space == ir::Space::Shared && !object.bytes && !object.isArgument)
      sizes.push_back({id, call.sharedBytes});
  for (const auto &[object, bytes] : sizes) {
    const ir::ObjectId twin = kernel->objects.add(ir::Object(kernel->objects[object]));
    made.twins[object] = twin;
    define(query::BufferExtent{twin, bytes, /*countsBytes=*/true});
  }
  return made;
}

/// The `Require` and `Extent` instructions, in order. One that always holds is added after them,
/// since the encoding of preconditions goes as far as the last.
std::vector<ir::ValueId> listDirectives(ir::Kernel &kernel) {
  std::vector<ir::ValueId> directives;
  ir::Block *last = &kernel.blocks[ir::BlockId{0}];
  for (ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (!block.loop && llvm::is_contained({Opcode::Require, Opcode::Extent}, kernel[id].opcode)) {
        directives.push_back(id);
        last = &block;
      }
  const ir::ValueId truth = kernel.values.add({Opcode::Constant, 1, {}, ir::Bits{1}});
  last->instructions.push_back(truth);
  last->instructions.push_back(
      kernel.values.add({Opcode::Require, 0, {truth}, ir::Precondition()}));
  return directives;
}

} // namespace

EncodedCall::EncodedCall(const query::Query &query, const query::LaunchCall &call,
                         llvm::ArrayRef<query::Expression> questions, const smt::Solver &solver) {
  std::vector<query::Expression> claims = call.conditions;
  llvm::append_range(claims, questions);
  const auto [atCall, twins] = queryAt(query, call, claims);
  kernel = specialize(atCall);

  // Assumptions are stated in their order, ahead of the source's directives.
  const std::vector<ir::ValueId> directives = listDirectives(kernel);
  for (const auto [index, id] : llvm::enumerate(directives))
    if (const auto *stated = std::get_if<ir::Precondition>(&kernel[id].detail);
        stated != nullptr && (index < claims.size() || stated->origin == ir::Origin::User)) {
      kernel.values[id].detail = ir::Text{stated->text};
      kernel.values[id].opcode = Opcode::Assert;
    }
  trace = encodePreconditions(pool, analysis::Facts(kernel),
                              std::get<prover::Domain>(chooseDomain(kernel, atCall)), solver);

  prover::SequenceNumber end = 0;
  for (const prover::Event &event : trace->events) {
    if (!llvm::is_contained(directives, event.instruction))
      continue;
    end = event.sequence;
    const Position &position = kernel.positionOf(event.instruction);
    if (const auto *extent = event.as<prover::Extent>()) {
      if (const auto twin = twins.find(extent->object); twin != twins.end())
        extents.push_back({kernel.objects[extent->object].name, trace->sizes[extent->object],
                           trace->sizes[twin->second], position});
      continue;
    }
    const Term holds = implies(event.guard, event.as<prover::SafetyCondition>()->holds);
    if (conditions.size() < call.conditions.size())
      conditions.push_back(holds);
    else if (answers.size() < questions.size())
      answers.push_back(holds);
    else
      preconditions.push_back({holds, kernel[event.instruction].as<ir::Text>().value, position});
  }
  assert(answers.size() == questions.size() && "each claim is in the entry block");

  background = trace->precondition;
  for (const prover::Fact &fact : trace->facts)
    if (fact.source == prover::Fact::Source::NoWrap && fact.sequence <= end)
      background = background & fact.holds;
  for (const auto [index, value] : llvm::enumerate(call.values))
    values[trace->launch.arguments[ir::ParameterId(query.kernel->parameters.size() + index)]] =
        &value;
}

smt::Terms EncodedCall::inputsOf(Term term) {
  smt::Terms inputs;
  smt::Subterms().visit(term, [&](Term part) {
    if (part.is(smt::Kind::Apply))
      inputs.push_back(part);
  });
  return inputs;
}

query::Expression EncodedCall::expressionOf(Term input) const {
  const auto &arguments = trace->launch.arguments;
  return {Opcode::Parameter,
          valueOf(input)->width,
          {},
          ir::ParameterId(llvm::find(arguments, input) - arguments.begin())};
}

std::optional<uint64_t> EncodedCall::evaluate(const query::Expression &expression,
                                              const smt::Model &model) const {
  return query::evaluate(expression, [&](const query::Input &input) {
    return static_cast<uint64_t>(
        model.evaluate(trace->launch.arguments[std::get<ir::ParameterId>(input)]));
  });
}

} // namespace gpuproof::verify
