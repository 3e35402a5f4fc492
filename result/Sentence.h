// Words for the user that may name a line of the source.
#pragma once

#include "ir/Source.h"

namespace gpuproof::result {

/// The line is kept apart from the words, so that a stored sentence can follow it when it moves.
struct Sentence {
  Sentence(std::string words = "") : before(std::move(words)) {}
  Sentence(const char *words) : before(words) {}
  Sentence(std::string before, Position line, std::string after = "")
      : before(std::move(before)), line(std::move(line)), after(std::move(after)) {}

  bool empty() const { return before.empty(); }
  std::string text() const { return before + (line ? std::to_string(line->line) : "") + after; }
  bool operator==(const Sentence &other) const { return text() == other.text(); }

  std::string before;
  std::optional<Position> line;
  std::string after;
};

inline Sentence operator+(const std::string &words, Sentence sentence) {
  sentence.before.insert(0, words);
  return sentence;
}

} // namespace gpuproof::result
