#include "layer/JournalWriter.h"

#include <cstring>
#include <stdexcept>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gpuproof::layer {
namespace {

// Segments double in size, since most processes launch little.
constexpr size_t FirstSegmentSize = size_t{64} << 10;
constexpr size_t LastSegmentSize = size_t{2} << 20;

void require(bool succeeded) {
  if (!succeeded)
    throw std::runtime_error("cannot write the journal");
}

/// To pass the limit on a file's size, or to touch a page for which the disk has no room, would
/// raise a signal in the program.
void allocate(const Descriptor &file, size_t size) {
  rlimit limit = {};
  require(getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur);
  int error = EINTR;
  while (error == EINTR)
    error = posix_fallocate(file.get(), 0, static_cast<off_t>(size));
  require(error == 0);
}

char *map(const Descriptor &file, size_t size) {
  void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  require(start != MAP_FAILED);
  return static_cast<char *>(start);
}

} // namespace

class Segment {
public:
  Segment(const std::string &path, size_t size) : size(size) {
    const Descriptor file(path, O_RDWR | O_CREAT | O_EXCL);
    allocate(file, size);
    start = map(file, size);
    header().process = getpid();
    header().used = sizeof(journal::SegmentHeader);
  }
  Segment(const Segment &) = delete;
  Segment &operator=(const Segment &) = delete;

  ~Segment() {
    if (header().process == getpid())
      header().isClosed = true;
    munmap(start, size);
  }

  journal::SegmentHeader &header() const {
    return *reinterpret_cast<journal::SegmentHeader *>(start);
  }

  char *start;
  const size_t size;
};

void OpenEntry::setError(int32_t error) const {
  std::memcpy(header + offsetof(journal::EntryHeader, error), &error, sizeof(error));
}

JournalWriter::JournalWriter(std::string folder) : folder(std::move(folder) + '/') {
  const Descriptor file(this->folder + journal::Status::FileName, O_RDWR);
  shared = reinterpret_cast<journal::Status *>(map(file, sizeof(journal::Status)));
}

OpenEntry JournalWriter::append(const journal::Entry &entry) {
  journal::EntryHeader header = {};
  encoded.assign(sizeof(header), '\0');
  recording::encode(entry, encoded);
  header.size = encoded.size() - sizeof(header);
  std::memcpy(encoded.data(), &header, sizeof(header));

  if (!segment || segment->header().used + encoded.size() > segment->size) {
    const size_t size = segment ? std::min(2 * segment->size, LastSegmentSize) : FirstSegmentSize;
    segment.reset();
    segment = std::make_shared<Segment>(folder + journal::segmentName(shared->segments++),
                                        size + encoded.size());
  }
  std::atomic<uint64_t> &used = segment->header().used;
  char *place = segment->start + used;
  std::ranges::copy(encoded, place);
  used.store(used + encoded.size(), std::memory_order_release);
  return {segment, place};
}

bool JournalWriter::exists(const std::string &name) const {
  return access((folder + name).c_str(), F_OK) == 0;
}

void JournalWriter::replace(const std::string &name, std::string_view bytes) const {
  const std::string path = folder + name;
  const std::string draft = path + journal::DraftMark + std::to_string(syscall(SYS_gettid));
  const Descriptor file(draft, O_WRONLY | O_CREAT | O_TRUNC);
  allocate(file, bytes.size());
  require(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  require(rename(draft.c_str(), path.c_str()) == 0);
}

} // namespace gpuproof::layer
