#include "interpreter/Interpreter.h"

#include "interpreter/schedule/Scheduler.h"

namespace gpuproof::interpreter {

Outcome run(const ir::Kernel &kernel, const Scenario &scenario, const Options &options) {
  const Program program(kernel, scenario);
  Machine machine(kernel, program, scenario, options);
  if (!machine.launch.isValid() || options.warpSize == 0U)
    return {{}, Obstacle{Obstacle::Cause::BrokenAssumption, std::nullopt}};
  Scheduler(machine, scenario).runLaunch();
  Outcome outcome = machine.log.takeOutcome();
  outcome.steps = machine.stepsTaken();
  if (options.keepsMemory)
    outcome.memory = machine.contents();
  return outcome;
}

std::vector<ir::ValueId> findOverflows(const ir::Kernel &kernel, const Scenario &scenario,
                                       uint64_t steps) {
  if (!Launch(scenario).isValid())
    return {};
  const Program program(kernel, scenario);
  const Options options;
  Executor::Overflows overflows;
  for (const ThreadName &name : scenario.focus) {
    Machine machine(kernel, program, scenario, options);
    Executor executor(machine, &overflows);
    const std::unique_ptr<Block> block = machine.makeBlock();
    Thread thread = machine.makeThread(*block, machine.launch.numberOfThread(name.thread));
    machine.startBlock(*block, machine.launch.numberOfBlock(name.block));
    machine.startThread(thread);
    while (thread.state == Thread::State::Running && machine.stepsTaken() < steps &&
           machine.footprint.bytes <= Footprint::Limit)
      executor.step(thread);
  }
  return {overflows.begin(), overflows.end()};
}

} // namespace gpuproof::interpreter
