gpuproof_library(replay
  SOURCES
    Accesses.cpp Assemblies.cpp Clock.cpp Collectives.cpp Combine.cpp ControlFlow.cpp
    Cooperation.cpp Copies.cpp Coverage.cpp Executor.cpp FaultLog.cpp HappensBefore.cpp Input.cpp
    Launch.cpp Machine.cpp Meetings.cpp Memory.cpp Peers.cpp Phases.cpp Program.cpp Promises.cpp
    RaceDetector.cpp Replay.cpp Scheduler.cpp Teams.cpp Transfers.cpp Turns.cpp
  USES gpuproof_ir)
