// The flags of NVCC, Clang and the host compilers that bear on what a source file means.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace gpuproof::engine {

struct Flag {
  enum class Meaning : uint8_t {
    // Clang gets `forClang` and the value.
    Macro,
    Folder,
    Header,
    /// Changes the language. From NVCC's host compiler only the macro `forClang` is left of it.
    Dialect,
    /// Defines the macro `forClang`, unless its value says otherwise or it is overridden.
    Feature,
    /// Overrides a `Feature`.
    NoFeature,
    Optimization,
    DeviceOptimization,
    Standard,
    Language,

    // The targets.
    Architecture,
    Code,
    GenerateCode,
    Offload,
    NoOffload,

    // The value holds more flags.
    ForHost,
    ForPreprocessor,
    ForFrontEnd,
    ForDevice,
    File,

    /// Listed since its value may look like a flag, or its name like that of another.
    Ignored,
    /// May change the device's code in a way that is not followed.
    Refused,
  };

  enum class Form : uint8_t {
    /// It has no value.
    Switch,
    /// The value follows after a space or `=`.
    Separate,
    /// The value may also follow at once.
    JoinedOrSeparate,
    /// The value, which may be empty, is the rest of the word.
    Joined,
  };

  llvm::StringRef name;
  Meaning meaning;
  Form form;
  llvm::StringRef forClang = {};
};

/// The flag that a word is, or starts with. Null if there is none.
const Flag *findFlag(llvm::StringRef word);

} // namespace gpuproof::engine
