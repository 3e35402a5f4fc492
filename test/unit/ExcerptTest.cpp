// Source lines are quoted safely, with the caret under the right character.
#include "report/Excerpt.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::report {
namespace {

TEST_CASE("control characters and invalid bytes are spelt out") {
  CHECK(printable("a\x1b[2Jb\n") == "a<U+001B>[2Jb<U+000A>");
  CHECK(printable("\u009b\x7f") == "<U+009B><U+007F>");
  CHECK(printable("zero\u200bwidth") == "zero<U+200B>width");
  CHECK(printable("caf\xe9 \xe2\x82") == "caf<E9> <E2><82>");
  CHECK(printable("größe") == "größe");
}

TEST_CASE("the word at the column is marked") {
  Excerpt word = excerptOf("  x = tile_2[i];  ", 7);
  CHECK(word.text == "  x = tile_2[i];");
  CHECK(word.indent == 6);
  CHECK(word.width == 6);
  CHECK(excerptOf("x = 1;", 3).width == 1);
  CHECK(excerptOf("x = 1", 99).indent == 5);
  CHECK(excerptOf("", 1).width == 1);
}

TEST_CASE("columns count bytes and the caret counts terminal cells") {
  CHECK(excerptOf("\tab\tc", 5).indent == 16);
  CHECK(excerptOf("é = x", 6).indent == 4);
  CHECK(excerptOf("漢字 = x", 10).indent == 7);
  CHECK(excerptOf("größe = x", 1).width == 5);
  CHECK(excerptOf("\xff x", 3).indent == 5);
  CHECK(excerptOf("\ufeffint x", 8).indent == 4);
}

TEST_CASE("a long line is cut down around the caret") {
  std::string padding(1000, '+');
  Excerpt excerpt = excerptOf(padding + "here" + padding, 1001);
  CHECK(excerpt.text.size() < 200);
  CHECK(excerpt.text.starts_with("...+"));
  CHECK(excerpt.text.ends_with("+..."));
  CHECK(excerpt.text.substr(excerpt.indent, excerpt.width) == "here");
}

TEST_CASE("lines end as they do for the compiler") {
  test::ScratchFolder folder;
  std::string file = folder.write("a.cl", "one\r\ntwo\r\rfour\n\n  six");
  SourceFiles sources;
  CHECK(sources.excerptAt({file, 1, 1})->text == "one");
  CHECK(sources.excerptAt({file, 4, 1})->text == "four");
  CHECK(sources.excerptAt({file, 6, 0})->indent == 2);
  CHECK_FALSE(sources.excerptAt({file, 7, 1}));
  CHECK_FALSE(sources.excerptAt({file, 0, 0}));
  CHECK_FALSE(sources.excerptAt({folder.path(), 1, 1}));
}

TEST_CASE("advancing counts the bytes of line breaks") {
  test::ScratchFolder folder;
  std::string file = folder.write("a.cl", "one\r\ntwo\nend");
  SourceFiles sources;
  CHECK(sources.advance({file, 1, 2}, 2) == Position{file, 1, 4});
  CHECK(sources.advance({file, 1, 2}, 4) == Position{file, 2, 1});
  CHECK(sources.advance({file, 1, 1}, 12) == Position{file, 3, 4});
}

} // namespace
} // namespace gpuproof::report
