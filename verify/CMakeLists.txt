gpuproof_library(verify
  SOURCES
    Advice.cpp Allowances.cpp ArgumentConditions.cpp Assumptions.cpp Condition.cpp
    ConditionSearch.cpp Decide.cpp Domain.cpp Doubts.cpp FaultSite.cpp Findings.cpp Gap.cpp
    Inputs.cpp Investigation.cpp Ledger.cpp LikelyLaunches.cpp Misuses.cpp Narrator.cpp
    OpaqueCalls.cpp OrdinaryRuns.cpp Reading.cpp Stalls.cpp Strides.cpp Verify.cpp
    WitnessSearch.cpp WrapConditions.cpp
  USES gpuproof_smt gpuproof_replay)
