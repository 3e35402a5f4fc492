gpuproof_library(analysis
  SOURCES ControlFlow.cpp Exploration.cpp PlainIndices.cpp PointsTo.cpp Relevance.cpp Wrapping.cpp
  USES gpuproof_ir Boost::headers)
