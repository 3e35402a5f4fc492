gpuproof_library(report
  SOURCES
    Baseline.cpp BaselineFile.cpp Excerpt.cpp Explain.cpp Fingerprint.cpp HtmlReport.cpp
    JsonReport.cpp Patch.cpp Report.cpp SarifReport.cpp TextReport.cpp Topics.cpp Wording.cpp
    html/Cells.cpp html/Markup.cpp html/Timeline.cpp
  USES gpuproof_support gpuproof_frontend gpuproof_verify nlohmann_json::nlohmann_json)
set_source_files_properties(HtmlReport.cpp SarifReport.cpp PROPERTIES
  COMPILE_DEFINITIONS GPUPROOF_VERSION="${PROJECT_VERSION}")
