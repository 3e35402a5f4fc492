// Draws the element that a fault is about as one cell in a row, in SVG.
#include "report/html/Drawings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <set>

namespace gpuproof::report::html {
namespace {

using result::Finding;

// In pixels. The font is monospaced, so that a text's width follows from its length.
constexpr int CharacterWidth = 8;
constexpr int CellHeight = 30;
constexpr int NarrowestCell = 36;
constexpr int GapWidth = 26;
constexpr int PointerHeight = 40;
constexpr int Margin = 4;

constexpr int64_t Neighbours = 2;

int widthOf(llvm::StringRef text) {
  return CharacterWidth * static_cast<int>(printable(text).size());
}

Attribute number(const char *name, int value) { return {name, std::to_string(value)}; }

Markup label(llvm::StringRef classes, int x, int y, llvm::StringRef text) {
  return element("text", classes, text, {number("x", x), number("y", y)});
}

class CellRow {
public:
  explicit CellRow(const Finding &finding)
      : finding(finding), touched(*finding.element),
        isStray(finding.kind == result::FindingKind(ir::Check::Bounds)) {
    for (const result::Site &site : finding.sites())
      if (site.step)
        steps.push_back(*site.step);
  }

  Markup draw() {
    if (touched.array.empty())
      drawCell(touched.name, true, false);
    else
      drawArray();
    // There is room for one thread above the row and one below.
    for (const result::Step &step : llvm::ArrayRef(steps).take_front(2))
      drawPointer(colorOf(step.thread),
                  actorOf(finding, step.thread) + " " + verbOf(finding, step).str(),
                  step.thread == steps.front().thread);
    if (steps.empty())
      drawPointer("nobody", "no thread writes", true);

    int width = right + Margin;
    int height = PointerHeight + CellHeight + (steps.size() > 1 ? PointerHeight : Margin);
    Markup picture = element("svg", "", shapes,
                             {{"viewBox", llvm::formatv("0 0 {0} {1}", width, height)},
                              number("width", width),
                              {"role", "img"},
                              {"aria-label", describe(finding).message}});
    return element("figure", "cells", picture + element("figcaption", "", caption()));
  }

private:
  bool isOutside(int64_t index) const {
    if (touched.length)
      return index < 0 || index >= *touched.length;
    return isStray && index < 0;
  }

  bool surelyExists(int64_t index) const {
    return index >= 0 && (touched.length ? index < *touched.length : index <= touched.index);
  }

  /// Both ends of the array, and the element with its neighbours.
  std::set<int64_t> indicesToShow() const {
    std::set<int64_t> indices = {0, touched.index};
    if (touched.length > 0)
      indices.insert(*touched.length - 1);
    for (int64_t step = -Neighbours; step <= Neighbours; ++step)
      for (int64_t around : {touched.index, nearestInside()})
        if (int64_t index = 0; llvm::AddOverflow(around, step, index) == 0 && surelyExists(index))
          indices.insert(index);
    return indices;
  }

  int64_t nearestInside() const {
    if (!isOutside(touched.index))
      return touched.index;
    return touched.index < 0 ? 0 : *touched.length - 1;
  }

  void drawArray() {
    std::optional<int64_t> previous;
    for (int64_t index : indicesToShow()) {
      if (previous && index - 1 != *previous)
        drawGap();
      drawCell(std::to_string(index), index == touched.index, isOutside(index));
      previous = index;
    }
    if (!touched.length)
      drawGap();
  }

  void drawGap() {
    shapes += label("gap", right + GapWidth / 2, PointerHeight + CellHeight / 2, "\u2026");
    right += GapWidth;
  }

  void drawCell(const std::string &text, bool isTouched, bool liesOutside) {
    int width = std::max(NarrowestCell, widthOf(text) + 2 * CharacterWidth);
    std::string classes = isTouched ? "touched" : "plain";
    if (liesOutside || (isTouched && steps.empty()))
      classes += " missing";
    shapes += element("rect", classes, {},
                      {number("x", right + 1), number("y", PointerHeight),
                       number("width", width - 2), number("height", CellHeight), number("rx", 4)});
    shapes += label(classes, right + width / 2, PointerHeight + CellHeight / 2, text);
    if (isTouched)
      target = right + width / 2;
    right += width;
  }

  void drawPointer(const char *color, const std::string &text, bool isAbove) {
    int away = isAbove ? -1 : 1;
    int tip = PointerHeight + (isAbove ? 0 : CellHeight) + 2 * away;
    std::string arrow =
        llvm::formatv("M{0} {1}l5 {2}h-4v{2}h-2v{3}h-4z", target, tip, 8 * away, -8 * away);
    int half = widthOf(text) / 2;
    int centre = std::max(target, Margin + half);
    shapes +=
        element("g", color,
                element("path", "", {}, {{"d", arrow}}) + label("", centre, tip + 27 * away, text));
    right = std::max(right, centre + half);
  }

  Markup caption() const {
    Markup name = element("code", "", touched.name);
    if (touched.array.empty())
      return name;
    Markup array = element("code", "", touched.array);
    if (touched.length)
      array += llvm::formatv(", which has {0} element{1}", *touched.length,
                             *touched.length == 1 ? "" : "s")
                   .str();
    return name + (isOutside(touched.index) ? " lies outside " : " in ") + array;
  }

  const Finding &finding;
  const result::Element &touched;
  bool isStray;
  std::vector<result::Step> steps;
  Markup shapes;
  /// Of what is drawn so far.
  int right = Margin;
  /// The middle of the touched cell.
  int target = 0;
};

} // namespace

Markup drawCells(const Finding &finding) {
  return finding.element ? CellRow(finding).draw() : Markup();
}

} // namespace gpuproof::report::html
