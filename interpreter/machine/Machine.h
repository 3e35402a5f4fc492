// The state of a run, and the accesses that threads and copies make to it.
#pragma once

#include "interpreter/monitors/AssumptionMonitor.h"
#include "interpreter/monitors/Coverage.h"
#include "interpreter/monitors/RaceDetector.h"
#include "interpreter/monitors/UndefinedValues.h"
#include "interpreter/state/Memory.h"
#include "ir/Operands.h"

namespace gpuproof::interpreter {

class Machine {
public:
  Machine(const ir::Kernel &kernel, const Program &program, const Scenario &scenario,
          const Options &options);
  Machine(const Machine &) = delete;
  Machine &operator=(const Machine &) = delete;

  /// With no threads.
  std::unique_ptr<Block> makeBlock();
  Thread makeThread(Block &block, uint16_t number);
  /// Starts afresh as the block of that number, with all its threads at the entry.
  void startBlock(Block &block, uint32_t number);
  void startThread(Thread &thread) const;
  /// Lets a thread go on, with this as the result of the operation at which it waited.
  void resume(Thread &thread, Value result = {}) const;
  /// Returns false, for the thread has not got past its operation.
  bool stop(Thread &thread, Obstacle::Cause cause, std::optional<ir::ValueId> instruction);

  /// Of a thread that is waiting.
  const Operation &operationAt(const Thread &thread) const {
    return program.operations[thread.point.operation];
  }
  const ir::Instruction &instructionAt(const Thread &thread) const {
    return kernel[operationAt(thread).instruction];
  }
  Step stepAt(const Thread &thread) const {
    return log.stepOf(thread.eventId(operationAt(thread).instruction));
  }
  llvm::SmallVector<Value, 6> operandsOf(const Thread &thread, ir::ValueId instruction) const;

  bool pointsToObject(Address address) const {
    return windowOf(address) - 1 < kernel.objects.size();
  }
  /// Whether the bytes all belong to one object that is not an image, in its bounds or not.
  bool isAddressable(Address address, uint64_t size) const;

  /// These check the access for every kind of fault.
  Chunk read(Thread &thread, const Access &access);
  void write(Thread &thread, const Access &access);
  /// Only checks it.
  void touch(Thread &thread, const Access &access);
  /// Reports an access through a null argument, which has no elements.
  void reportNull(const EventId &access, Address address, uint64_t size);
  /// Gives the bytes without making an access. What lies out of bounds is unknown.
  Chunk peek(Thread &thread, const Access &access);
  Chunk readAtLaunch(Thread &thread, ir::ValueId load, Address address, unsigned size);
  /// An address in `image` for a position in a row of pixels.
  std::optional<Address> addressInRow(ir::ObjectId image, int32_t y, int32_t z, uint64_t position);
  Memory &memoryOf(Thread &thread, Pointer pointer);
  void reportMisuse(AsyncMisuse::Cause cause, const EventId &eventId);

  void setExtent(ir::ValueId instruction, int64_t count);
  void findCoverageGaps();
  ir::Table<ir::ObjectId, Contents> contents() const;
  /// Counts steps, and ends the run when its time or memory is used up.
  void spend(uint64_t count);
  uint64_t stepsTaken() const { return steps; }

  const ir::Kernel &kernel;
  const Program &program;
  const Options &options;
  Footprint footprint;
  Launch launch;
  Input input;
  ControlFlow flow;
  FaultLog log;
  HappensBefore order;
  UndefinedValues undefined;

private:
  struct Bounds {
    bool hasStart = false;
    std::optional<int64_t> bytes;
    std::optional<Extent> extent = {};
    /// The bytes before the start.
    int64_t halo = 0;
  };

  bool isInBounds(Address address, unsigned size) const;
  void checkAssumptions(ir::ValueId reader, Address address, unsigned size);

  const Scenario &scenario;
  RaceDetector races;
  Memory globalMemory;
  AssumptionMonitor assumptions;
  Coverage coverage;
  ir::Table<ir::ObjectId, Bounds> bounds;
  llvm::DenseMap<std::tuple<int32_t, int32_t, uint64_t>, uint64_t> rows;
  uint64_t steps = 0;
  uint64_t nextClockReading = 0;
};

} // namespace gpuproof::interpreter
