// Makes a source independent of the machine on which it was compiled.
#pragma once

#include "recording/Recording.h"

#include <set>

namespace gpuproof::layer {

/// The text of each header that `clCompileProgram` is given, by its name.
using EmbeddedHeaders = std::map<std::string, std::string>;

struct SourceUnit {
  recording::Source source;
  std::vector<std::string> options;
  /// The macros to ask the device's compiler about.
  std::set<std::string> testedNames;
};

/// Into the form that `recording::Unit` has.
std::vector<std::string> splitOptions(std::string_view options);

/// Reads the headers as they are now, and puts their folders' new names into the options.
SourceUnit gatherUnit(std::string text, const std::vector<std::string> &options,
                      const EmbeddedHeaders &embedded);

} // namespace gpuproof::layer
