#include "host/recorded/Specs.h"

#include "host/recorded/Buffers.h"
#include "recording/Quantities.h"
#include "recording/Wording.h"

namespace gpuproof::host {
namespace {

using query::Expression;
using recording::Quantity;

uint64_t bytesOf(const ir::Parameter &parameter) { return llvm::divideCeil(parameter.width, 8); }

class SpecBuilder {
public:
  SpecBuilder(const RecordedKernel &recorded, const recording::Launch &launch,
              const recording::FoldedLaunches *folded)
      : recorded(recorded), kernel(recorded.kernel), launch(launch),
        numbers(kernel, launch, folded), call{.position = recorded.site} {
    if (folded != nullptr)
      call.lostChoice = {ir::Loss::Cause::Folded, recorded.site};
    if (launch.error != 0)
      call.refusal = recording::nameOfError(launch.error);
  }

  std::vector<query::LaunchSpec> run() {
    query::Launch made{.blockOrigin = ir::Origin::Recorded, .gridOrigin = ir::Origin::Recorded};
    describeSizes(made);
    const bool isAsRecorded = !askAboutGivenSizes(made);
    if (isAsRecorded)
      bindGlobalSizes();
    describeChoicesOfDevice(made);
    describeValues();
    RecordedBuffers buffers = describeBuffers(kernel, recorded.use, launch, numbers);
    for (Expression &fact : numbers.facts())
      claims.emplace_back(query::Holds{std::move(fact)});
    made.hostValues = numbers.hostValues;
    call.allocations = std::move(buffers.allocations);
    if (isAsRecorded) {
      made.sites = {recorded.site};
      made.calls = {call};
    }

    std::vector<query::LaunchSpec> specs;
    for (const BufferView &view : buffers.views) {
      query::LaunchSpec &spec = specs.emplace_back(made);
      spec.launch.areOverlapsKnown = view.areOverlapsKnown;
      for (const query::Claim &claim : llvm::concat<const query::Claim>(claims, view.claims))
        spec.assumptions.push_back({ir::Origin::Recorded, claim});
    }
    return specs;
  }

private:
  /// Where the program leaves the work-group to the device, it may have any size that divides the
  /// range.
  ir::Shape blockShape() const {
    const bool isGiven = !launch.localSize.empty() && (hasUniformGroups(launch) || call.refusal);
    if (!isGiven && kernel.block)
      return *kernel.block;
    ir::Shape block{1, 1, 1};
    for (size_t axis = 0; axis < launch.globalSize.size(); ++axis)
      block[axis] = isGiven ? std::optional(launch.localSize[axis]) : std::nullopt;
    return block;
  }

  void describeSizes(query::Launch &made) {
    const ir::Shape block = blockShape();
    ir::Shape grid{1, 1, 1};
    ir::Shape global{1, 1, 1};
    ir::Shape offset{0, 0, 0};
    for (uint32_t axis = 0; axis < launch.globalSize.size(); ++axis) {
      const auto fixed = [&](Quantity::Kind kind) {
        return numbers.varies({kind, axis}) ? std::nullopt
                                            : std::optional<uint64_t>(get(launch, {kind, axis}));
      };
      const std::optional<uint64_t> total = global[axis] = fixed(Quantity::Kind::GlobalSize);
      const std::optional<uint64_t> each = block[axis];
      offset[axis] = fixed(Quantity::Kind::GlobalOffset);
      grid[axis] = total == 0U                   ? total
                   : total && each && *each != 0 ? std::optional(*total / *each)
                                                 : std::nullopt;
      made.isHuge |= total > uint64_t{INT32_MAX};
    }
    made.sizes = {.block = block,
                  .grid = grid,
                  .globalSize = global,
                  .globalOffset = offset,
                  .dimensions = launch.globalSize.size()};
    for (size_t axis = 0; axis < 3; ++axis) {
      call.block[axis] = sizeInCall(block[axis]);
      call.grid[axis] = sizeInCall(grid[axis]);
      call.cluster[axis] = query::constant(32, 1);
    }
    call.sharedBytes = query::constant(64, 0);
  }

  Expression sizeInCall(std::optional<uint64_t> size) {
    if (size)
      return query::constant(32, *size);
    const auto id = static_cast<ir::ParameterId>(kernel.parameters.size() + call.values.size());
    call.values.push_back({"size", 32, /*isLost=*/true});
    return {ir::Opcode::Parameter, 32, {}, id};
  }

  /// Returns whether the user gives any.
  bool askAboutGivenSizes(query::Launch &made) const {
    const query::LaunchSizes &given = recorded.given;
    query::LaunchSizes &sizes = made.sizes;
    if (given.block) {
      sizes.block = given.block;
      sizes.grid.reset();
      made.blockOrigin = ir::Origin::User;
    }
    if (given.grid || given.globalSize) {
      sizes.grid = given.grid;
      sizes.globalSize = given.globalSize;
      made.gridOrigin = ir::Origin::User;
    }
    if (given.globalOffset)
      sizes.globalOffset = given.globalOffset;
    return given.block || given.grid || given.globalSize || given.globalOffset;
  }

  void bindGlobalSizes() {
    for (size_t axis = 0; axis < launch.globalSize.size(); ++axis) {
      const auto sizeOf = [&](ir::LaunchValue value) {
        return Expression{
            ir::Opcode::Launch, 64, {}, ir::LaunchQuery{value, static_cast<uint8_t>(axis)}};
      };
      numbers.bind({Quantity::Kind::GlobalSize, static_cast<uint32_t>(axis)},
                   binary(ir::Opcode::Mul, sizeOf(ir::LaunchValue::BlockSize),
                          sizeOf(ir::LaunchValue::GridSize), ir::NoWrap::Signed));
    }
  }

  void describeChoicesOfDevice(const query::Launch &made) {
    using enum ir::LaunchValue;
    const auto sizeOf = [](ir::LaunchValue value, size_t axis, unsigned width) {
      return Expression{
          ir::Opcode::Launch, width, {}, ir::LaunchQuery{value, static_cast<uint8_t>(axis)}};
    };
    if (made.blockOrigin == ir::Origin::Recorded &&
        llvm::is_contained(blockShape(), std::nullopt) && recorded.largestGroup != 0 &&
        recorded.largestGroup < kernel.target.maxBlockThreads) {
      Expression threads = sizeOf(BlockSize, 0, 64);
      for (size_t axis = 1; axis < launch.globalSize.size(); ++axis)
        threads = binary(ir::Opcode::Mul, threads, sizeOf(BlockSize, axis, 64), ir::NoWrap::Signed);
      claims.emplace_back(query::Holds{query::negation(
          binary(ir::Opcode::SLess, query::constant(64, recorded.largestGroup), threads))});
    }
    if (!recorded.use.reads(SubGroupSize, 0) || kernel.subGroupSize ||
        recorded.subGroupSizes.empty())
      return;
    query::OneOf sizes;
    for (const uint64_t size : recorded.subGroupSizes)
      sizes.conditions.push_back(
          binary(ir::Opcode::Equal, sizeOf(SubGroupSize, 0, 32), query::constant(32, size)));
    claims.emplace_back(std::move(sizes));
  }

  void describeValues() {
    for (const ir::ParameterId id : kernel.parameters.ids())
      if (const std::optional<ir::ArgumentPlace> &place = kernel.parameters[id].place)
        describeParameter(id, *place);
    for (const ir::ObjectId id : kernel.objects.ids())
      if (const ir::Object &object = kernel.objects[id]; object.place && !object.isArgument)
        if (const auto &value = std::get<recording::Value>(launch.arguments[object.place->index]);
            value.pointers.empty() && !numbers.variesWithin(*object.place, value.bytes.size()))
          claims.emplace_back(query::InitialContents{id, value.bytes});
  }

  void describeParameter(ir::ParameterId id, const ir::ArgumentPlace &place) {
    const ir::Parameter &parameter = kernel.parameters[id];
    const std::optional<uint64_t> bits = bitsOf(parameter, launch);
    if (!bits || recorded.unstated.contains(id))
      return;
    if (!numbers.variesWithin(place, bytesOf(parameter))) {
      const Expression value = query::constant(parameter.width, *bits);
      call.arguments.push_back({id, value});
      if (parameter.kind != ir::SourceType::Kind::Float ||
          recorded.use.steeringParameters.contains(id))
        claims.emplace_back(query::ArgumentValue{id, value});
      return;
    }
    const size_t word = wordSizeOf(std::get<recording::Value>(launch.arguments[place.index]));
    if (parameter.kind == ir::SourceType::Kind::Float || parameter.width != 8 * word ||
        place.offset % word != 0)
      return;
    const Expression leaf{ir::Opcode::Parameter, parameter.width, {}, id};
    numbers.bind({Quantity::Kind::Value, place.index, static_cast<uint32_t>(place.offset)},
                 parameter.width == 64 ? leaf : Expression{ir::Opcode::SExt, 64, {leaf}});
  }

  const RecordedKernel &recorded;
  const ir::Kernel &kernel;
  const recording::Launch &launch;
  RecordedNumbers numbers;
  query::LaunchCall call;
  std::vector<query::Claim> claims;
};

} // namespace

bool hasUniformGroups(const recording::Launch &launch) {
  return llvm::all_of(llvm::zip(launch.globalSize, launch.localSize), [](const auto &sizes) {
    const auto [total, each] = sizes;
    return each != 0 && total % each == 0;
  });
}

std::optional<uint64_t> bitsOf(const ir::Parameter &parameter, const recording::Launch &launch) {
  if (!parameter.place)
    return std::nullopt;
  const auto *value = std::get_if<recording::Value>(&launch.arguments[parameter.place->index]);
  const uint64_t start = parameter.place->offset;
  const uint64_t end = start + bytesOf(parameter);
  if (value == nullptr || end > value->bytes.size() ||
      llvm::any_of(llvm::make_first_range(value->pointers), [&](uint64_t pointer) {
        return pointer < end && start < pointer + (ir::PointerWidth / 8);
      }))
    return std::nullopt;
  uint64_t bits = 0;
  for (uint64_t byte = end; byte > start; --byte)
    bits = bits << 8 | value->bytes[byte - 1];
  return bits & llvm::maskTrailingOnes<uint64_t>(parameter.width);
}

std::vector<query::LaunchSpec> specsOf(const RecordedKernel &recorded,
                                       const recording::Launch &launch,
                                       const recording::FoldedLaunches *folded) {
  return SpecBuilder(recorded, launch, folded).run();
}

} // namespace gpuproof::host
