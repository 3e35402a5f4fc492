// Draws what the threads of a witness do, line by line beside the source.
#include "report/html/Drawings.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

namespace gpuproof::report::html {
namespace {

using result::Finding;
using result::Operation;

/// Lines between two that matter are shown if there are no more than this.
constexpr unsigned LongestGap = 8;
constexpr size_t LongestMarkedLine = 200;

/// Whether the step stands for the reads or writes of a copy, and not for the call that starts it.
bool isInFlight(const Finding &finding, const result::Step &step) {
  return step.isCopy() && finding.element;
}

/// Something to say at a line: in a thread's lane, or else under the line.
struct Mark {
  std::optional<size_t> thread;
  Markup text;
  /// Of the word to highlight. It is 0 for a call or a loop, which only lead to what matters.
  unsigned column = 0;
};

struct Line;

/// The lines that matter in the kernel, or in the function that one line calls.
struct Frame {
  std::string function;
  /// Sorted by position, which has no column.
  std::vector<Line> lines;
};

struct Line {
  Position position;
  std::vector<Mark> marks = {};
  std::vector<Frame> callees = {};
};

Line &lineOf(Frame &frame, const Position &position) {
  Position start = {position.file, position.line};
  auto line = std::ranges::lower_bound(frame.lines, start, {}, &Line::position);
  return line != frame.lines.end() && line->position == start ? *line
                                                              : *frame.lines.insert(line, {start});
}

Frame &calleeOf(Line &line, const std::string &function) {
  auto frame = std::ranges::find(line.callees, function, &Frame::function);
  return frame != line.callees.end() ? *frame : line.callees.emplace_back(Frame{function, {}});
}

/// Which of the positions, from the outermost call inwards, is in the loop's own function.
/// Functions do not interleave, so it is the first one that follows the loop in the text.
size_t depthOf(const Position &loop, llvm::ArrayRef<Position> path) {
  auto distance = [&](const Position &position) {
    return position.file == loop.file && position.line >= loop.line ? position.line - loop.line
                                                                    : UINT_MAX;
  };
  return std::ranges::min_element(path, {}, distance) - path.begin();
}

class Timeline {
public:
  Timeline(const Finding &finding, const Description &description, const Position &start,
           SourceFiles &sources)
      : finding(finding), sources(sources), file(start.file),
        lanes(finding.witness ? finding.witness->threads.size() : 0) {
    if (start.line > 0)
      lineOf(kernel, start);
    for (const Remark &remark : description.remarks())
      add(remark);
  }

  Markup draw() {
    Markup heads;
    for (size_t thread = 0; thread < lanes.size(); ++thread)
      heads += element("div", laneClasses(thread),
                       element("b", "", actorOf(finding, thread)) +
                           (lanes[thread].hasSteps ? "" : " is elsewhere"));
    if (!lanes.empty())
      rows += element("div", "row heads", element("div", "source") + heads);
    drawFrame(kernel, 0);
    return element("div", "timeline", rows);
  }

private:
  struct Lane {
    /// Its steps that are still to be drawn.
    unsigned pending = 0;
    bool hasSteps = false;
    bool isCopy = false;
  };

  void add(const Remark &remark) {
    std::optional<size_t> thread;
    if (remark.step)
      thread = remark.step->thread;
    std::vector<Position> path;
    path.reserve(remark.calls.size() + 1);
    for (const result::Call &call : llvm::reverse(remark.calls))
      path.push_back(call.position);
    path.push_back(remark.position);

    Frame *frame = &kernel;
    for (auto [depth, position] : llvm::enumerate(path)) {
      // The iterations are those in which the thread ends up, and not those in which it parts.
      if (thread && remark.step->operation != Operation::Branch)
        for (const auto &[loop, number] : finding.witness->threads[*thread].iterations)
          if (depthOf(loop, path) == depth)
            lineOf(*frame, loop).marks.push_back({thread, ordinal(number + 1) + " iteration"});
      Line &line = lineOf(*frame, position);
      if (depth == remark.calls.size())
        line.marks.push_back({thread, textOf(remark), std::max(position.column, 1U)});
      else
        frame = &calleeOf(line, remark.calls[remark.calls.size() - 1 - depth].callee);
    }
    if (thread)
      lanes[*thread] = {lanes[*thread].pending + 1, true, isInFlight(finding, *remark.step)};
  }

  Markup textOf(const Remark &remark) const {
    if (!remark.step)
      return remark.message;
    Markup text = verbOf(finding, *remark.step);
    if (finding.element)
      text += " " + element("code", "", finding.element->name);
    return text;
  }

  /// A lane is drawn up to the thread's last step, and that of a copy goes on while it is in
  /// flight.
  std::string laneClasses(size_t thread) const {
    const Lane &lane = lanes[thread];
    const char *state = lane.pending > 0                ? " running"
                        : lane.isCopy || !lane.hasSteps ? " away"
                                                        : "";
    return std::string("lane ") + colorOf(thread) + state;
  }

  Markup drawLanes(llvm::ArrayRef<Mark> marks) {
    Markup cells;
    for (size_t thread = 0; thread < lanes.size(); ++thread) {
      std::string classes = laneClasses(thread);
      Markup chips;
      for (const Mark &mark : marks) {
        if (mark.thread != thread)
          continue;
        chips += element("span", mark.column > 0 ? "step" : "passing", mark.text);
        if (mark.column > 0 && --lanes[thread].pending == 0 && !lanes[thread].isCopy)
          classes += " last";
      }
      cells += element("div", classes, chips);
    }
    return cells;
  }

  static Markup highlighted(llvm::StringRef text, std::vector<Mark> marks) {
    llvm::erase_if(marks, [](const Mark &mark) { return mark.column == 0; });
    std::ranges::stable_sort(marks, {}, &Mark::column);
    if (text.size() > LongestMarkedLine)
      return excerptOf(text, marks.empty() ? 1 : marks.front().column).text;
    Markup code;
    size_t done = 0;
    for (const Mark &mark : marks) {
      size_t start = mark.column - 1;
      if (start < done)
        continue;
      bool isShared = std::ranges::count(marks, mark.column, &Mark::column) > 1;
      size_t end = start + std::max<size_t>(wordLength(text, mark.column), 1);
      code += text.slice(done, start) +
              element("mark", mark.thread && !isShared ? colorOf(*mark.thread) : "",
                      text.slice(start, end));
      done = end;
    }
    return code + text.substr(done);
  }

  void drawRow(llvm::StringRef classes, const std::string &number, const Markup &content,
               unsigned depth, llvm::ArrayRef<Mark> marks = {}) {
    Markup source =
        element("span", "number", number) +
        element("div", depth > 0 ? "text nested" : "text", content,
                depth > 0 ? std::vector<Attribute>{{"style", "--depth:" + std::to_string(depth)}}
                          : std::vector<Attribute>());
    rows += element("div", classes, element("div", "source", source) + drawLanes(marks));
  }

  void drawLine(const Line &line, unsigned depth) {
    std::optional<llvm::StringRef> text = sources.lineAt(line.position);
    Markup content = text ? element("code", "", highlighted(*text, line.marks))
                          : element("i", "", "source not available");
    bool matters = !line.callees.empty();
    for (const Mark &mark : line.marks) {
      matters |= mark.column > 0;
      if (!mark.thread && !mark.text.empty())
        content += element("p", "remark", mark.text);
    }
    drawRow(matters ? "row hit" : "row",
            line.position.line > 0 ? std::to_string(line.position.line) : "", content, depth,
            line.marks);
    for (const Frame &callee : line.callees)
      drawFrame(callee, depth + 1);
  }

  void drawFrame(const Frame &frame, unsigned depth) {
    const Position *previous = nullptr;
    for (const Line &line : frame.lines) {
      const Position &position = line.position;
      if (previous != nullptr && previous->file == position.file)
        drawGap(*previous, position.line, depth);
      else if (previous != nullptr || depth > 0 || position.file != file)
        drawRow("row aside", "", captionOf(frame, position.file), depth);
      drawLine(line, depth);
      previous = &position;
    }
    // What follows the last line often is the wait or barrier that comes too late.
    if (Position next = {previous->file, previous->line + 1};
        depth == 0 && !sources.lineAt(next).value_or("").trim().empty())
      drawLine({next}, depth);
  }

  Markup captionOf(const Frame &frame, const std::string &inFile) const {
    if (frame.function.empty())
      return inFile;
    return "in " + element("code", "", frame.function) + (inFile == file ? "" : ", " + inFile);
  }

  void drawGap(const Position &after, unsigned before, unsigned depth) {
    bool isCut = before - after.line - 1 > LongestGap;
    for (unsigned number = after.line + 1; number < before; ++number) {
      if (sources.lineAt({after.file, number}))
        drawLine({{after.file, number}}, depth);
      if (isCut && number == after.line + 1) {
        drawRow("row aside", "\u22ee", counted(before - after.line - 4, "line"), depth);
        number = before - 3;
      }
    }
  }

  const Finding &finding;
  SourceFiles &sources;
  std::string file;
  std::vector<Lane> lanes;
  Frame kernel;
  Markup rows;
};

} // namespace

Markup drawTimeline(const Finding &finding, const Description &description, const Position &start,
                    SourceFiles &sources) {
  return Timeline(finding, description, start, sources).draw();
}

std::string actorOf(const Finding &finding, size_t thread) {
  for (const result::Site &site : finding.sites())
    if (site.step && site.step->thread == thread && isInFlight(finding, *site.step))
      return "async copy" + describeBlock(*finding.witness, thread);
  return describeThread(*finding.witness, thread);
}

llvm::StringRef verbOf(const Finding &finding, const result::Step &step) {
  using enum Operation;
  const llvm::StringRef access = step.writes ? "writes" : "reads";
  switch (step.operation) {
  case Access:
  case WarpAccess:
    return access;
  case WorkGroupCopy:
  case AsyncCopy:
    return isInFlight(finding, step) ? access : "starts this copy";
  case MbarrierInit:
    return finding.element ? "initialises" : "initialises this mbarrier";
  case Atomic:
  case MbarrierArrive:
    return "atomically accesses";
  case MbarrierWait:
    return finding.element ? "atomically accesses" : "waits at this barrier";
  case Index:
    return "indexes";
  case Assert:
    return "finds this false";
  case Barrier:
  case NamedBarrier:
    return "waits at this barrier";
  case Broadcast:
  case Shuffle:
  case Vote:
  case Match:
  case Scan:
  case Collective:
    return "is at the collective";
  case WaitForCopy:
    return "waits for a copy";
  case Branch:
    return "goes the other way";
  case Exit:
    return "goes the other way, and exits";
  }
  llvm_unreachable("invalid operation");
}

const char *colorOf(size_t thread) { return thread % 2 == 0 ? "first" : "second"; }

} // namespace gpuproof::report::html
