gpuproof_library(verify
  SOURCES
    Allowances.cpp ArgumentConditions.cpp Assumptions.cpp Condition.cpp ConditionSearch.cpp
    Decide.cpp Domain.cpp Doubts.cpp FaultSite.cpp Findings.cpp Investigation.cpp Ledger.cpp
    Strides.cpp Verify.cpp WitnessSearch.cpp
  USES gpuproof_smt gpuproof_replay)
