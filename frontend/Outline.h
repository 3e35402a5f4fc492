// What the text of a file declares and defines, and what each definition names.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace gpuproof::frontend {

/// Made with no preprocessing and no parse, so it errs towards too much: it covers all branches of
/// conditionals, and takes every identifier in a definition for a use.
///
/// Names are unqualified. Constructors, destructors and operators go by the name of their class,
/// and what has no name by the empty one.
struct Outline {
  /// Tells apart what goes by one name.
  struct Signature {
    enum class Kind : uint8_t {
      Function,
      Destructor,
      Variable,
      /// As of a name that a macro may declare or define.
      Unknown,
    };

    Kind kind = Kind::Unknown;
    /// Of a function, the innermost class or namespace, and the spelling of the parameters' types.
    std::string scope = {};
    std::string parameters = {};

    auto operator<=>(const Signature &) const = default;
  };

  /// All that the file says of one name.
  struct Entity {
    /// Of the prototypes, and of `extern` variables.
    std::set<Signature> declared;
    /// Of the definitions that other files can be linked to, as they cannot to a header's inline
    /// ones.
    std::set<Signature> exported;
    /// Of the definitions that no conditional can leave out.
    std::set<Signature> certain;
    /// The identifiers in its definitions.
    std::set<std::string> mentions;
    /// The classes or namespaces in which it is defined as a function.
    std::set<std::string> owners;
    /// The classes in which it is declared `virtual`.
    std::set<std::string> virtualIn;
    /// Of a class, the identifiers among its bases.
    std::set<std::string> bases;
    /// As a function, variable, type or macro.
    bool isDefined = false;
    /// Whether it is defined as more than a macro.
    bool isCode = false;

    /// Whether it is a kernel, or holds a launch.
    bool launches = false;

    bool operator==(const Entity &) const = default;
  };

  std::map<std::string, Entity, std::less<>> entities;

  bool operator==(const Outline &) const = default;
};

/// A macro that stands outside functions is taken to declare its arguments in a header, and in a
/// source also to define them.
Outline outlineOf(const std::string &text, bool isHeader);

} // namespace gpuproof::frontend
