#include "lsp/DocumentView.h"

#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace gpuproof::lsp {

std::vector<std::pair<const Verification::Kernel *, bool>> DocumentView::kernels() const {
  std::vector<std::pair<const Verification::Kernel *, bool>> all;
  for (const Document &source : llvm::make_second_range(documents))
    if (source.verification && source.verification->hasReported())
      for (const Verification::Kernel &kernel : source.verification->kernels)
        all.emplace_back(&kernel, &source == &document);
  llvm::stable_sort(all, [](const auto &a, const auto &b) {
    auto key = [](const report::KernelReport &result) {
      return std::tuple(result.position, result.name, report::describeSizes(result));
    };
    return key(a.first->result) < key(b.first->result);
  });
  return all;
}

std::vector<DocumentView::Verdict> DocumentView::verdicts() {
  std::vector<Verdict> shown;
  for (auto [kernel, isOwn] : kernels())
    if (isOwn || holds(kernel->result.position))
      shown.push_back({kernel->result, anchorOf(kernel->result.position)});
  return shown;
}

std::vector<DocumentView::Finding> DocumentView::findings() {
  std::vector<Finding> shown;
  for (auto [kernel, isOwn] : kernels())
    for (const result::Finding &finding : kernel->result.findings)
      if (const gpuproof::Position *site = siteOf(finding.primary); site != nullptr || isOwn)
        shown.push_back(
            {*kernel, finding, anchorOf(site != nullptr ? *site : kernel->result.position)});
  return shown;
}

const std::string &DocumentView::canonicalPathOf(const std::string &path) {
  if (auto open = documents.find(path); open != documents.end())
    return open->second.canonicalPath;
  return canonical(path);
}

const DocumentView::File *DocumentView::fileAt(const std::string &path) {
  auto [entry, isNew] = files.try_emplace(canonicalPathOf(path));
  if (isNew)
    entry->second = load(entry->first);
  return entry->second.get();
}

std::unique_ptr<DocumentView::File> DocumentView::load(const std::string &path) const {
  // The same file may be open by two names.
  if (path == document.canonicalPath)
    return std::make_unique<File>(document.uri, document.text);
  for (const Document &open : llvm::make_second_range(documents))
    if (path == open.canonicalPath)
      return std::make_unique<File>(open.uri, open.text);
  // A `#line` directive can name anything, and a device or a pipe may never end.
  if (!llvm::sys::fs::is_regular_file(path))
    return nullptr;
  auto buffer = llvm::MemoryBuffer::getFile(path);
  std::optional<URIForFile> uri = llvm::expectedToOptional(URIForFile::fromFile(path));
  if (!buffer || !uri)
    return nullptr;
  return std::make_unique<File>(
      *uri, Text((*buffer)->getBuffer().str(), capabilities.encoding, Text::Origin::Disk));
}

std::optional<Location> DocumentView::locate(const gpuproof::Position &position) {
  const File *file = fileAt(position.file);
  if (file == nullptr)
    return std::nullopt;
  return Location(file->uri, file->text.rangeOf(file->syntax().extentAt(file->offsetOf(position))));
}

Range DocumentView::anchorOf(const gpuproof::Position &position) {
  if (holds(position))
    return locate(position)->range;
  std::optional<Span> include;
  if (fileAt(position.file) != nullptr)
    include = fileAt(document.uri.file().str())->syntax().includeOf(position.file);
  return document.text.rangeOf(include.value_or(document.text.lineAround(0)));
}

const gpuproof::Position *DocumentView::siteOf(const result::Site &remark) {
  if (holds(remark.position))
    return &remark.position;
  for (const result::Call &call : remark.calls)
    if (holds(call.position))
      return &call.position;
  return nullptr;
}

} // namespace gpuproof::lsp
