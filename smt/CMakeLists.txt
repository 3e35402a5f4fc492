gpuproof_library(smt
  SOURCES
    term/Arithmetic.cpp term/Context.cpp term/Interval.cpp term/Logic.cpp term/Polynomial.cpp
    term/Signs.cpp term/Term.cpp term/Traversal.cpp
    solver/Lemmas.cpp solver/LocalSearch.cpp solver/Model.cpp solver/Presolve.cpp
    solver/Solver.cpp solver/Z3Backend.cpp
    encode/Accesses.cpp encode/Collectives.cpp encode/Encoder.cpp encode/Instructions.cpp
    encode/Launch.cpp encode/Loops.cpp encode/Memory.cpp encode/Operations.cpp
    encode/Recurrences.cpp encode/Teams.cpp encode/Transfers.cpp
    checks/Absences.cpp checks/Async.cpp checks/Barriers.cpp checks/Coherence.cpp
    checks/Coverage.cpp checks/Divergence.cpp checks/Gates.cpp checks/History.cpp checks/Inquiry.cpp
    checks/Invariants.cpp checks/LastTicket.cpp checks/Neighbourhoods.cpp checks/Obligations.cpp
    checks/Order.cpp checks/Phases.cpp checks/Races.cpp checks/Relations.cpp checks/Tally.cpp
    checks/Tickets.cpp checks/Transfers.cpp checks/Waits.cpp
  USES gpuproof_analysis gpuproof::z3)
