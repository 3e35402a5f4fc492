#include "recorder/Collector.h"

#include "recorder/BinaryCache.h"
#include "recording/Encoding.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fcntl.h>
#include <unistd.h>

namespace gpuproof::recorder {
namespace {

namespace fs = std::filesystem;
namespace journal = recording::journal;
using llvm::sys::fs::mapped_file_region;

/// Null if it is absent, or shorter than that.
mapped_file_region mapFile(const fs::path &path, size_t leastSize) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0)
    return {};
  const llvm::scope_exit closer([&] { close(file); });
  std::error_code error;
  const size_t size = fs::file_size(path, error);
  if (error || size < leastSize)
    return {};
  return {file, mapped_file_region::readwrite, size, 0, error};
}

const journal::SegmentHeader &headerOf(const mapped_file_region &segment) {
  return *reinterpret_cast<const journal::SegmentHeader *>(segment.const_data());
}

/// One that has ended has no mappings, even before its parent has waited for it.
bool isRunning(int32_t process) {
  const auto maps = llvm::MemoryBuffer::getFileAsStream("/proc/" + llvm::Twine(process) + "/maps");
  return maps && (*maps)->getBufferSize() > 0;
}

bool isWellFormed(const recording::Launch &launch) {
  return launch.globalOffset.size() == launch.globalSize.size();
}

} // namespace

llvm::Expected<std::unique_ptr<Collector>> Collector::create(bool refusesBinaries) {
  std::error_code error;
  const fs::path temporary = fs::temp_directory_path(error);
  if (error)
    return llvm::errorCodeToError(error);
  std::string folder = fs::absolute(temporary / "gpuproof-XXXXXX", error);
  if (!mkdtemp(folder.data()))
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  std::unique_ptr<Collector> collector(new Collector(folder));

  const fs::path statusPath = collector->path / journal::Status::FileName;
  llvm::raw_fd_ostream out(statusPath.native(), error);
  if (!error) {
    out.write_zeros(sizeof(journal::Status));
    out.close();
    error = out.error();
    out.clear_error();
  }
  collector->statusFile = mapFile(statusPath, sizeof(journal::Status));
  if (!collector->statusFile)
    return llvm::errorCodeToError(error ? error : llvm::errnoAsErrorCode());
  error = makeBinaryCache((collector->path / journal::BinaryItem::Prefix).parent_path());
  if (error)
    return llvm::errorCodeToError(error);
  collector->status().refusesBinaries = refusesBinaries;
  return collector;
}

Collector::~Collector() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

journal::Status &Collector::status() const {
  return *reinterpret_cast<journal::Status *>(statusFile.data());
}

void Collector::noticeSegments() {
  for (const uint32_t count = status().segments; segmentsNoticed < count;)
    pending.push_back(segmentsNoticed++);
}

bool Collector::collectSome() {
  noticeSegments();
  // A process closes its segments in order. So if the newest are looked at first, the last that is
  // seen to be closed has none before it, and the launches of a process are folded in their order.
  std::optional<uint32_t> oldest;
  for (const uint32_t number : llvm::reverse(pending))
    if (const mapped_file_region segment =
            mapFile(path / journal::segmentName(number), sizeof(journal::SegmentHeader));
        segment && headerOf(segment).isClosed)
      oldest = number;
  if (oldest) {
    collect(*oldest);
    llvm::erase(pending, *oldest);
  }
  return oldest.has_value();
}

void Collector::collect(uint32_t number) {
  const fs::path file = path / journal::segmentName(number);
  // A process that could not make it has said so.
  const mapped_file_region segment = mapFile(file, sizeof(journal::SegmentHeader));
  if (!segment)
    return;
  const journal::SegmentHeader &header = headerOf(segment);
  isStillRunning |= !header.isClosed && isRunning(header.process);
  addEntries(
      llvm::StringRef(segment.const_data(), segment.size()).slice(sizeof(header), header.used));
  unlink(file.c_str());
}

void Collector::addEntries(llvm::StringRef entries) {
  while (!entries.empty()) {
    journal::EntryHeader header = {};
    std::memcpy(&header, entries.data(), std::min(sizeof(header), entries.size()));
    entries = entries.substr(sizeof(header));
    auto entry = recording::Decoder::decode<journal::Entry>(entries.take_front(header.size));
    if (!entry || !isWellFormed(entry->launch)) {
      status().isIncomplete = true;
      return;
    }
    entry->launch.error = header.error;
    kernels[entry->kernel].add(std::move(entry->launch));
    entries = entries.substr(header.size);
  }
}

template <typename Item> std::optional<Item> Collector::load(const std::string &name) const {
  const auto bytes = llvm::MemoryBuffer::getFile((path / name).native());
  std::optional<Item> item;
  if (bytes)
    item = recording::Decoder::decode<Item>((*bytes)->getBuffer());
  if (!item)
    status().isIncomplete = true;
  return item;
}

std::vector<recording::Gap> Collector::findGaps() const {
  std::vector<recording::Gap> gaps;
  std::error_code error;
  for (const fs::directory_entry &file : fs::directory_iterator(path, error))
    if (const std::string name = file.path().filename();
        name.starts_with(journal::GapItem::Prefix) && !llvm::is_contained(name, journal::DraftMark))
      if (const auto item = load<journal::GapItem>(name))
        gaps.push_back(item->gap);
  if (error || status().isIncomplete)
    gaps.push_back({recording::Gap::Cause::Resources});
  if (isStillRunning)
    gaps.push_back({recording::Gap::Cause::StillRunning});
  llvm::sort(gaps);
  return gaps;
}

recording::Recording Collector::finish() {
  noticeSegments();
  for (const uint32_t segment : std::exchange(pending, {}))
    collect(segment);

  std::map<journal::Key, std::vector<recording::Kernel>> byBuild;
  for (const auto &[key, launches] : kernels)
    if (const auto item = load<journal::KernelItem>(journal::itemName<journal::KernelItem>(key)))
      launches.finish(
          byBuild[item->build].emplace_back(recording::Kernel{item->name, item->maxWorkGroupSize}));

  std::map<recording::Device, std::vector<recording::Program>> byDevice;
  for (auto &[key, launched] : byBuild)
    if (auto build = load<journal::Build>(journal::itemName<journal::Build>(key))) {
      llvm::sort(launched);
      byDevice[build->device].push_back(
          {0, std::move(build->units), std::move(build->linkOptions), std::move(launched)});
    }

  recording::Recording result{.gaps = findGaps()};
  for (auto &[device, programs] : byDevice) {
    // By name first, so that an edit does not move a program in the file.
    std::ranges::sort(programs, {}, [](const recording::Program &program) {
      return std::tie(program.kernels.front().name, program);
    });
    for (recording::Program &program : programs)
      result.programs.emplace_back(std::move(program)).device = result.devices.size();
    result.devices.push_back(device);
  }
  return result;
}

} // namespace gpuproof::recorder
