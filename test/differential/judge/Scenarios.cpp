// Draws launches, arguments, memory and orders of threads.
#include "ir/Element.h"
#include "ir/Evaluate.h"
#include "test/differential/judge/Runs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/MathExtras.h>

namespace gpuproof::differential {
namespace {

using interpreter::Triple;
using ir::LaunchValue;
using ir::Opcode;

constexpr uint64_t MaxBlockThreads = 1024;
constexpr uint64_t MaxThreadsPerAxis = (uint64_t{1} << 31) - 1;
/// Of a larger launch only a few blocks run.
constexpr uint64_t MaxWholeLaunch = 400;
constexpr int MaxModest = 70;

uint64_t volumeOf(const Triple &size) {
  return llvm::SaturatingMultiply(llvm::SaturatingMultiply(size[0], size[1]), size[2]);
}

int64_t valueOf(const ir::Instruction &constant) {
  return llvm::SignExtend64(constant.as<ir::Bits>().value, constant.width);
}

/// The values on which this one depends, with the branches that lead straight to its phis.
llvm::SetVector<ir::ValueId> sliceOf(const ir::Kernel &kernel, ir::ValueId start) {
  llvm::SetVector<ir::ValueId> slice;
  slice.insert(start);
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::ValueId id = slice[done];
    slice.insert_range(kernel[id].operands);
    if (kernel[id].opcode != Opcode::Phi)
      continue;
    for (const ir::Block &block : kernel.blocks)
      if (llvm::is_contained(block.instructions, id))
        for (const ir::BlockId from : block.predecessors)
          if (const std::optional<ir::ValueId> condition = kernel.blocks[from].condition)
            slice.insert(*condition);
  }
  return slice;
}

} // namespace

Scenarios::Scenarios(const ir::Kernel &kernel, const query::Query &asked, Random &random,
                     bool isModest)
    : kernel(kernel), asked(asked), random(random), isModest(isModest), constants{1} {
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].opcode == Opcode::Constant)
        constants.push_back(valueOf(kernel[id]));
      else if (kernel[id].opcode == Opcode::Launch &&
               !kernel[id].as<ir::LaunchQuery>().isPartOfRank)
        queries.push_back(kernel[id].as<ir::LaunchQuery>());
  for (const ir::SourceType &type : kernel.types)
    if (type.kind == ir::SourceType::Kind::Array && type.bytes != 0)
      constants.push_back(static_cast<int64_t>(type.bytes / kernel.types[type.element].bytes));
}

bool Scenarios::reads(std::initializer_list<LaunchValue> values, uint8_t axis) const {
  return llvm::any_of(queries, [&](ir::LaunchQuery query) {
    return query.axis == axis && llvm::is_contained(values, query.value);
  });
}

bool Scenarios::usesClusters() const {
  return kernel.cluster || reads({LaunchValue::ClusterSize}, 0) ||
         llvm::any_of(kernel.values, [](const ir::Instruction &each) {
           return each.opcode == Opcode::MapSharedRank || groupOf(each) == ir::GroupKind::Cluster;
         });
}

/// Empty if the size is open.
std::optional<uint64_t> Scenarios::fixedSize(ir::LaunchQuery query, uint64_t blockSize) const {
  const bool isGrid = query.value == LaunchValue::GridSize;
  if (isGrid && asked.launch.sizes.globalSize) {
    const std::optional<uint64_t> total = (*asked.launch.sizes.globalSize)[query.axis];
    return total ? std::optional(*total / blockSize) : std::nullopt;
  }
  if (const auto &given = isGrid ? asked.launch.sizes.grid : asked.launch.sizes.block)
    return (*given)[query.axis];

  if (isGrid &&
      (kernel.cluster ? (*kernel.cluster)[query.axis] != 1 : query.axis == 0 && usesClusters()))
    return std::nullopt;
  const LaunchValue index = isGrid ? LaunchValue::BlockId : LaunchValue::ThreadId;
  return reads({query.value, index, LaunchValue::GlobalId}, query.axis) ? std::nullopt
                                                                        : std::optional(1);
}

bool Scenarios::allows(const interpreter::Scenario &scenario) const {
  const bool isCuda = kernel.target.language == ir::Language::Cuda;
  uint64_t givenThreads = 1;
  for (uint8_t axis = 0; axis < 3; ++axis) {
    const uint64_t threads = scenario.blockSize[axis];
    const uint64_t blocks = scenario.gridSize[axis];
    if (threads == 0 || blocks == 0 || blocks > MaxThreadsPerAxis / threads)
      return false;
    const auto fits = [&](LaunchValue value, uint64_t size, uint64_t most) {
      const std::optional<uint64_t> fixed = fixedSize({value, axis}, threads);
      return fixed ? size == *fixed : size <= most;
    };
    if (!fits(LaunchValue::BlockSize, threads, isCuda && axis == 2 ? 64 : MaxBlockThreads) ||
        !fits(LaunchValue::GridSize, blocks, isCuda && axis > 0 ? 65535 : MaxThreadsPerAxis) ||
        (asked.launch.sizes.globalSize &&
         (*asked.launch.sizes.globalSize)[axis].value_or(0) % threads != 0))
      return false;
    const std::optional<uint64_t> cluster = kernel.cluster ? (*kernel.cluster)[axis] : std::nullopt;
    if (blocks % scenario.clusterSize[axis] != 0 ||
        cluster.value_or(scenario.clusterSize[axis]) != scenario.clusterSize[axis])
      return false;
    givenThreads *= fixedSize({LaunchValue::BlockSize, axis}, threads).value_or(1);
  }
  return volumeOf(scenario.blockSize) <= std::max(MaxBlockThreads, givenThreads);
}

int64_t Scenarios::anyNumber(llvm::ArrayRef<int64_t> likely) {
  const bool mayBeLarge = !isModest || !likely.empty();
  const int sort = random.below(100);
  int64_t number = random.below(9);
  if (sort < 25 || (!likely.empty() && sort < 70)) {
    likely = likely.empty() ? llvm::ArrayRef(constants) : likely;
    number = likely[random.below(likely.size())];
    number = static_cast<int64_t>(static_cast<uint64_t>(number) + random.pick({-1, 0, 0, 0, 1}));
  } else if (sort >= 94) {
    number = int64_t{1} << random.pick({7, 8, 15, 16, 30, 31, 32});
    number -= random.below(4);
  } else if (sort >= 86) {
    number = random.between(-4, -1);
  } else if (sort >= 76) {
    number = random.between(9, MaxModest);
  }
  return !mayBeLarge && (number < 0 || number > MaxModest) ? random.below(9) : number;
}

void Scenarios::drawArgument(interpreter::Scenario &scenario, ir::ParameterId id,
                             llvm::ArrayRef<int64_t> likely) {
  const ir::Parameter &parameter = kernel.parameters[id];
  const int64_t number = anyNumber(likely);
  scenario.arguments[id] =
      parameter.kind == ir::SourceType::Kind::Float
          ? ir::encodeFloat(static_cast<double>(number % 100) / 4, parameter.width)
      : parameter.kind == ir::SourceType::Kind::Bool ? number & 1
                                                     : number & llvm::maxUIntN(parameter.width);
}

uint64_t Scenarios::drawClusterSize(uint8_t axis) {
  if (kernel.cluster && (*kernel.cluster)[axis])
    return *(*kernel.cluster)[axis];
  return axis == 0 && usesClusters() ? random.between(1, 4) : 1;
}

void Scenarios::drawLaunch(interpreter::Scenario &scenario, llvm::ArrayRef<int64_t> likely) {
  // After many draws, the sizes that are given must be the reason.
  for (int attempt = 0; attempt == 0 || (attempt < 100 && !allows(scenario)); ++attempt)
    for (uint8_t axis = 0; axis < 3; ++axis) {
      const uint64_t threads = random.chance(50) ? anyNumber(likely) : 1 << random.below(7);
      scenario.blockSize[axis] =
          fixedSize({LaunchValue::BlockSize, axis}, 1).value_or(std::max<uint64_t>(threads, 1));
      const uint64_t blocks = isModest || random.chance(70) ? random.between(1, 4)
                              : random.chance(50)           ? anyNumber(likely)
                                                            : (1 << random.between(8, 30)) + 1;
      const uint64_t cluster = scenario.clusterSize[axis] = drawClusterSize(axis);
      scenario.gridSize[axis] = fixedSize({LaunchValue::GridSize, axis}, scenario.blockSize[axis])
                                    .value_or(llvm::alignTo(blocks, cluster));
      if (asked.launch.sizes.globalOffset || reads({LaunchValue::GlobalOffset}, axis))
        scenario.globalOffset[axis] =
            asked.launch.sizes.globalOffset.value_or(ir::Shape())[axis].value_or(random.below(4));
    }
  scenario.dimensions = asked.launch.sizes.dimensions.value_or(3);
  if (kernel.target.language == ir::Language::OpenCL && reads({LaunchValue::SubGroupSize}, 0))
    scenario.subGroupSize =
        kernel.subGroupSize.value_or(asked.checks.warpSize.value_or(1 << random.below(7)));
  drawOrder(scenario);
}

void Scenarios::drawOrder(interpreter::Scenario &scenario) {
  scenario.focus.clear();
  scenario.interleaves = random.chance(35);
  const uint64_t blocks = volumeOf(scenario.gridSize);
  const bool runsAll =
      blocks <= std::max<uint64_t>(MaxWholeLaunch / volumeOf(scenario.blockSize), 2);
  if (!allows(scenario) || (runsAll && (isModest || random.chance(40))))
    return;

  const auto within = [&](const Triple &size, llvm::function_ref<uint64_t(uint64_t)> index) {
    return Triple{index(size[0]), index(size[1]), index(size[2])};
  };
  // Indices that wrap meet in blocks that are a power of two apart.
  const auto notable = [&](uint64_t size) {
    return random.pick<uint64_t>({0, 1, size - 1, size / 2, uint64_t{1} << random.below(31)}) %
           size;
  };
  std::vector<Triple> order(runsAll ? blocks : 3);
  for (uint64_t number = 0; number < order.size(); ++number) {
    uint64_t rest = number;
    order[number] = within(scenario.gridSize, [&](uint64_t size) {
      return runsAll || number == 0 ? std::exchange(rest, rest / size) % size : notable(size);
    });
  }
  random.shuffle(order);
  for (const Triple &block : order)
    for (int count = random.between(1, 4); count > 0; --count)
      scenario.focus.push_back(
          {block, within(scenario.blockSize, [&](uint64_t size) { return random.bits() % size; })});
}

void Scenarios::drawMemory(interpreter::Scenario &scenario) {
  using interpreter::Fill;
  scenario.fill = random.pick({Fill::Zeros, Fill::Ones, Fill::Ascending, Fill::Ascending,
                               Fill::Small, Fill::Small, Fill::Small, Fill::Wide});
  scenario.seed = random.bits();
  scenario.cells.clear();
  for (const ir::ObjectId id : kernel.objects.ids()) {
    const ir::Object &object = kernel.objects[id];
    const ir::SourceType *type = ir::scalarAt(kernel, id, 0);
    const bool isPromised = object.distinct || object.sorted;
    if (!object.isArgument || object.space == ir::Space::Shared || type == nullptr ||
        type->kind > ir::SourceType::Kind::Unsigned || !random.chance(isPromised ? 70 : 25))
      continue;
    std::vector<int64_t> values(isPromised ? MaxWholeLaunch : 8);
    const int stride = random.pick({1, 1, 2, 256});
    int64_t next = 0;
    for (int64_t &value : values)
      value = !isPromised       ? anyNumber({})
              : object.distinct ? next += stride
                                : next += random.below(3);
    if (object.distinct && !object.sorted)
      for (int count = 0; count < 8; ++count)
        std::swap(values[count], values[random.below(16)]);
    for (auto [index, value] : llvm::enumerate(values))
      scenario.cells.push_back({id, static_cast<int64_t>(index * type->bytes),
                                static_cast<unsigned>(type->bytes), static_cast<uint64_t>(value)});
  }
}

interpreter::Scenario Scenarios::draw(const Trial &trial) {
  interpreter::Scenario scenario;
  for (const ir::ParameterId id : kernel.parameters.ids()) {
    scenario.arguments.add(0);
    drawArgument(scenario, id, {});
    if (const auto given = trial.find(kernel.parameters[id].name); given != trial.end())
      scenario.arguments[id] = given->second & llvm::maxUIntN(kernel.parameters[id].width);
  }
  drawLaunch(scenario, {});
  drawMemory(scenario);
  return scenario;
}

void Scenarios::mend(interpreter::Scenario &scenario, ir::ValueId instruction) {
  const llvm::SetVector<ir::ValueId> slice = sliceOf(kernel, instruction);
  std::vector<int64_t> likely;
  for (const ir::ValueId id : slice)
    if (kernel[id].opcode == Opcode::Constant && kernel[id].width > 1)
      likely.push_back(valueOf(kernel[id]));
  const auto has = [&](Opcode opcode) {
    return llvm::any_of(slice, [&](ir::ValueId id) { return kernel[id].opcode == opcode; });
  };
  for (const ir::ValueId id : slice)
    if (kernel[id].opcode == Opcode::Parameter && random.chance(80))
      drawArgument(scenario, kernel[id].as<ir::ParameterId>(), likely);
  if (has(Opcode::Launch))
    drawLaunch(scenario, likely);
  if (has(Opcode::Load) || has(Opcode::Atomic))
    drawMemory(scenario);
}

} // namespace gpuproof::differential
