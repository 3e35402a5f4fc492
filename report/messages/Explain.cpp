// Lays out a topic for a terminal, or as Markdown.
#include "report/messages/Topics.h"

#include "report/messages/Phrases.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::report {
namespace {

constexpr size_t TopicWidth = 80;

using Layout = llvm::function_ref<std::string(llvm::StringRef)>;

std::string layOut(const Topic &topic, Layout prose, Layout code) {
  std::vector<std::string> parts = {prose(topic.meaning), code(topic.example.trim())};
  if (!topic.corrected.empty())
    parts.insert(parts.end(), {prose(topic.remedy), code(topic.corrected.trim())});
  parts.push_back(prose(topic.acceptance));
  return llvm::join(parts, "\n\n") + "\n";
}

std::string wrapped(llvm::StringRef text) { return llvm::join(wrap(text, TopicWidth), "\n"); }

std::string indented(llvm::StringRef code) {
  return "    " + llvm::join(llvm::split(code, '\n'), "\n    ");
}

} // namespace

llvm::StringRef Topic::name() const {
  return std::visit([](const auto &alternative) { return report::nameOf(alternative); }, subject);
}

std::optional<std::string> explain(llvm::StringRef name) {
  for (const Topic &topic : topics())
    if (topic.name() == name)
      return (name + ": " + topic.title + "\n\n" + layOut(topic, wrapped, indented)).str();
  return std::nullopt;
}

std::string listTopics() {
  std::string list;
  for (const Topic &topic : topics())
    list += llvm::formatv("{0,-13}{1}\n", topic.name(), topic.title);
  return list;
}

std::string asMarkdown(const Topic &topic) {
  return layOut(
      topic, [](llvm::StringRef text) { return text.str(); },
      [&](llvm::StringRef code) {
        const char *language = topic.language == ir::Language::Cuda ? "cuda" : "opencl";
        return llvm::formatv("```{0}\n{1}\n```", language, code).str();
      });
}

} // namespace gpuproof::report
