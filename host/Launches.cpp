// Chooses where the runs of each program start, and collects the launches of each kernel.
#include "host/Launches.h"

#include "host/interpret/Interpreter.h"
#include "host/specify/KnownLaunches.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/Path.h"

namespace gpuproof::host {
namespace {

constexpr uint64_t StepsOfProgram = 12'000'000;
constexpr uint64_t StepsForEachInstruction = 200;

uint64_t budgetOf(const Program &program) {
  uint64_t steps = StepsOfProgram;
  for (const Unit *unit : program.units())
    for (const Symbol &symbol : unit->module.symbols)
      if (const Code *code = symbol.code())
        steps += StepsForEachInstruction * code->instructions.size();
  return steps;
}

llvm::StringSet<> namesOfInvalidFunctions(llvm::ArrayRef<Unit> units) {
  llvm::StringSet<> names;
  for (const Unit &unit : units)
    for (const Symbol &symbol : unit.module.symbols)
      if (symbol.is(Function::Kind::Invalid))
        names.insert(symbol.identifier);
  return names;
}

class ProgramReader {
public:
  ProgramReader(World &world, const Program &program, LaunchLog &log)
      : program(program), graph(program), context{world, program, graph, log, budgetOf(program)} {}

  /// Runs the function, and then all that this lets escape.
  void start(Entity function, Caller caller) {
    if (!started.insert({function, caller}).second)
      return;
    std::deque<Entity> pending;
    const auto run = [&](Entity next, Caller from) {
      if (next->is(Function::Kind::Kernel))
        context.log[next].hasOthers = true;
      if (next->variable() != nullptr)
        llvm::append_range(pending, graph.usesOf(next));
      if (next->code() == nullptr || !graph.mayLaunch(next))
        return;
      const RunResult result = Interpreter::run(context, next, from);
      llvm::append_range(pending, result.escaped);
      llvm::append_range(stored, result.stored);
      for (const Entity exported : result.exported)
        start(exported, Caller::Outside);
      hasUnknownCallees |= result.hasUnknownCallees;
      editsLaunches |= result.editsLaunches;
      if (hasUnknownCallees)
        llvm::append_range(pending, std::exchange(stored, {}));
    };
    run(function, caller);
    for (; !pending.empty(); pending.pop_front())
      if (started.insert({pending.front(), Caller::Program}).second)
        run(pending.front(), Caller::Program);
  }

  /// Starts what the program's `main` may not be the only one to call. `isCalled` says whether any
  /// program refers to a function.
  void startOthers(const Unit &unit, llvm::function_ref<bool(Entity)> isCalled,
                   const llvm::StringSet<> &invalidNames) {
    const bool isLibrary = !program.isWhole() || program.main()->unit != &unit;
    for (const SymbolId id : unit.module.symbols.ids()) {
      const Entity entity{&unit, id};
      if (!entity->isDefined || entity->library() != nullptr || !graph.reachesKernel(entity) ||
          entity == program.main())
        continue;
      const bool isExported = entity->linkage == Symbol::Linkage::External;
      if (entity->is(Function::Kind::Invalid) ||
          (entity->isExposedToDevice && entity->function() != nullptr))
        start(entity, Caller::Program);
      else if (entity->is(Function::Kind::Kernel))
        continue;
      else if (entity->variable() != nullptr)
        startIf(isExported && !program.main(), entity, Caller::Program);
      else if (llvm::is_contained(unit.module.initializers, id))
        startIf(!program.main(), entity, Caller::Program);
      else if (isExported && ((isLibrary && entity->isDeclaredInHeader) ||
                              invalidNames.contains(entity->identifier)))
        start(entity, Caller::Outside);
      else if (program.main())
        startIf(isExported && !isCalled(entity) && !program.isWhole(), entity, Caller::Outside);
      else
        startIf(!isCalled(entity) || entity->is(Function::Kind::Virtual) ||
                    (isExported && !isCalledFromOtherUnit(entity)),
                entity, Caller::Outside);
    }
  }

  /// A launch that the program does not come to still says how its kernel is meant to be launched.
  /// The farthest users go first, since their tests choose among instances, as by a size.
  void startUsers(Entity kernel) {
    std::vector<std::vector<Entity>> layers{{kernel}};
    llvm::DenseSet<Entity> seen;
    for (size_t done = 0; done < layers.size(); ++done) {
      std::vector<Entity> outer;
      for (const Entity used : layers[done])
        for (const Entity user : graph.usersOf(used))
          if (seen.insert(user).second)
            outer.push_back(user);
      if (!outer.empty())
        layers.push_back(std::move(outer));
    }
    for (const auto &layer : llvm::reverse(llvm::drop_begin(layers)))
      for (const Entity user : layer)
        if (user->code() != nullptr && user->library() == nullptr && user != program.main() &&
            llvm::none_of(context.log[kernel].launches, [&](const Launch &launch) {
              return llvm::is_contained(launch.callers, user);
            }))
          start(user, Caller::Outside);
  }

  const Program &program;
  CallGraph graph;
  bool editsLaunches = false;

private:
  void startIf(bool isWanted, Entity entity, Caller caller) {
    if (isWanted)
      start(entity, caller);
  }

  bool isCalledFromOtherUnit(Entity function) const {
    return llvm::any_of(graph.usersOf(function),
                        [&](Entity user) { return user.unit != function.unit; });
  }

  ProgramContext context;
  llvm::DenseSet<std::pair<Entity, Caller>> started;
  std::vector<Entity> stored;
  bool hasUnknownCallees = false;
};

class Reader {
public:
  explicit Reader(llvm::ArrayRef<Unit> units)
      : units(units), programs(linkPrograms(units)), log(units) {
    for (const Program &program : programs) {
      ProgramReader &reader = readers.emplace_back(world, program, log);
      for (const Unit *unit : program.units())
        readersOf[unit].push_back(&reader);
    }
  }

  Reading run() {
    for (ProgramReader &reader : readers)
      if (const std::optional<Entity> &main = reader.program.main())
        reader.start(*main, Caller::System);
    const llvm::StringSet<> invalidNames = namesOfInvalidFunctions(units);
    for (const Unit &unit : units) {
      const auto isCalled = [&](Entity function) {
        return llvm::any_of(readersOf[&unit], [&](const ProgramReader *reader) {
          return !reader->graph.usersOf(function).empty();
        });
      };
      readersOf[&unit].front()->startOthers(unit, isCalled, invalidNames);
    }

    // What the runs for one kernel add to the launches of another is of no account.
    Reading reading;
    for (const Unit &unit : units) {
      reading.launches.emplace_back(unit.kernels.size());
      noteDistantLinks(unit, reading);
    }
    for (const bool isFallback : {false, true}) {
      if (isFallback)
        forEachUnread(reading, [&](Entity kernel, query::KnownLaunches &) {
          for (ProgramReader *reader : readersOf[kernel.unit])
            reader->startUsers(kernel);
        });
      forEachUnread(reading, [&](Entity kernel, query::KnownLaunches &result) {
        result = readingOf(kernel, reading.wanted);
      });
    }
    return reading;
  }

private:
  void forEachUnread(Reading &reading,
                     llvm::function_ref<void(Entity, query::KnownLaunches &)> visit) {
    for (const auto [unit, results] : llvm::zip_equal(units, reading.launches))
      for (const auto [kernel, result] : llvm::zip_equal(unit.kernels, results))
        if (const std::optional<Entity> entity = log.find(unit, kernel.symbol);
            entity && result.empty() && !result.areOfOtherDefinition)
          visit(*entity, result);
  }

  query::KnownLaunches readingOf(Entity kernel, Wanted &wanted) {
    const auto &own = readersOf[kernel.unit];
    KernelLaunches &found = log[kernel];
    if (!kernel->isDefined)
      return {.areOfOtherDefinition = llvm::all_of(own, [&](const ProgramReader *reader) {
                return reader->program.resolve(kernel)->isDefined;
              })};
    if (found.kernel == nullptr)
      return {};
    found.hasOthers |=
        !found.launches.empty() && llvm::any_of(own, std::mem_fn(&ProgramReader::editsLaunches));
    const bool isExported =
        kernel->linkage != Symbol::Linkage::Internal && !own.front()->program.main();
    return specify(world, found, kernel.unit->options, isExported, [&](const LossSite &site) {
      if (site.cause == ir::Loss::Cause::UndefinedFunction)
        wanted.emplace(site.caller, site.subject);
      // What a callback finds in the globals is known only of a program that is whole.
      if (const Program &program = own.front()->program;
          site.cause == ir::Loss::Cause::UnknownCaller && program.main() &&
          completed.insert(&program).second)
        wantAll(program, wanted);
    });
  }

  static void wantAll(const Program &program, Wanted &wanted) {
    for (const Unit *unit : program.units())
      for (const Symbol &symbol : unit->module.symbols)
        if (isImported(symbol) && symbol.library() == nullptr && !program.defines(symbol.linkName))
          wanted.emplace(unit->path, symbol.identifier);
  }

  /// A file that was not read may have a nearer definition, or one of what seems a library's.
  void noteDistantLinks(const Unit &unit, Reading &reading) {
    namespace path = llvm::sys::path;
    for (const SymbolId id : unit.module.symbols.ids())
      if (const Entity definition = readersOf[&unit].front()->program.resolve({&unit, id});
          isImported(unit.module.symbols[id]) &&
          (definition->library() != nullptr ||
           path::parent_path(definition.unit->path) != path::parent_path(unit.path)))
        reading.wanted.emplace(unit.path, definition->identifier);
  }

  llvm::ArrayRef<Unit> units;
  const std::vector<Program> programs;
  World world;
  LaunchLog log;
  llvm::DenseSet<const Program *> completed;
  std::deque<ProgramReader> readers;
  llvm::DenseMap<const Unit *, llvm::SmallVector<ProgramReader *, 1>> readersOf;
};

} // namespace

std::vector<std::vector<size_t>> groupByPrograms(llvm::ArrayRef<Unit> units) {
  llvm::IntEqClasses classes(units.size());
  for (const Program &program : linkPrograms(units))
    for (const Unit *unit : program.units())
      classes.join(program.units().front() - units.data(), unit - units.data());
  classes.compress();
  std::vector<std::vector<size_t>> groups(classes.getNumClasses());
  for (size_t index = 0; index < units.size(); ++index)
    groups[classes[index]].push_back(index);
  return groups;
}

Reading readLaunches(llvm::ArrayRef<Unit> units) { return Reader(units).run(); }

} // namespace gpuproof::host
