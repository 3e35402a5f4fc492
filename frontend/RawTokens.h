// The tokens of a file's text, with no preprocessing.
#pragma once

#include "clang/Lex/Lexer.h"

namespace gpuproof::frontend {

/// A superset of C, C++, CUDA and OpenCL C, as far as their tokens go.
inline const clang::LangOptions &rawLanguage() {
  static const clang::LangOptions language = [] {
    clang::LangOptions all;
    all.LineComment = all.CPlusPlus = all.CPlusPlus11 = all.CPlusPlus14 = all.RawStringLiterals =
        all.Bool = all.CUDA = true;
    return all;
  }();
  return language;
}

inline clang::Lexer rawLexerOf(const std::string &text) {
  return {{}, rawLanguage(), text.data(), text.data(), text.data() + text.size()};
}

} // namespace gpuproof::frontend
