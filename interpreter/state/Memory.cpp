#include "interpreter/state/Memory.h"

namespace gpuproof::interpreter {
namespace {

template <typename PageAt> Chunk gather(Address address, unsigned size, PageAt pageAt) {
  Chunk chunk{size};
  for (unsigned byte = 0; byte < size;) {
    const Page &page = pageAt(address + byte);
    for (unsigned at = (address + byte) % PageBytes; at < PageBytes && byte < size; ++at, ++byte) {
      chunk.bits |= uint64_t{page.bytes[at]} << (8 * byte);
      chunk.unknown |= (page.unknown >> at & 1) << byte;
    }
  }
  return chunk;
}

} // namespace

Page &Memory::pageAt(Address address) {
  return pages.at(address, [&](Page &page) {
    input->fill(page, llvm::alignDown(address, PageBytes), instance);
  });
}

Chunk Memory::read(Address address, unsigned size) {
  return gather(address, size, [this](Address at) -> const Page & { return pageAt(at); });
}

Chunk Memory::readAtLaunch(Address address, unsigned size) const {
  return gather(address, size, [this](Address at) {
    Page page{};
    input->fill(page, llvm::alignDown(at, PageBytes), instance);
    return page;
  });
}

void Memory::write(Address address, Chunk chunk) {
  for (unsigned byte = 0; byte < chunk.size;) {
    Page &page = pageAt(address + byte);
    for (unsigned at = (address + byte) % PageBytes; at < PageBytes && byte < chunk.size;
         ++at, ++byte) {
      page.bytes[at] = chunk.bits >> (8 * byte);
      page.unknown &= ~(uint64_t{1} << at);
      page.unknown |= (uint64_t{chunk.unknown} >> byte & 1) << at;
    }
  }
}

void Memory::describe(ir::Table<ir::ObjectId, Contents> &contents) const {
  pages.forEach([&](Address start, const Page &atEnd) {
    Page atLaunch{};
    input->fill(atLaunch, start, instance);
    for (unsigned at = 0; at < PageBytes; ++at) {
      const auto byteOf = [&](const Page &page) {
        return (page.unknown >> at & 1) != 0 ? std::nullopt : std::optional(page.bytes[at]);
      };
      contents[objectOf(start)].bytes[offsetOf(start) + at] = {byteOf(atLaunch), byteOf(atEnd)};
    }
  });
}

Taint Memory::taintAt(Address byte) {
  const Marks &page = marks.at(byte);
  return {static_cast<uint8_t>(~page.definedBits[byte % PageBytes]),
          page.sources[byte % PageBytes]};
}

void Memory::setTaint(Address address, unsigned size, Taint taint) {
  for (Address byte = address; byte < address + size; ++byte, taint.bits >>= 8) {
    Marks &page = marks.at(byte);
    page.definedBits[byte % PageBytes] = ~taint.bits;
    page.sources[byte % PageBytes] = taint.source;
  }
}

void Memory::forget(ir::ObjectId object, uint64_t bytes) {
  for (uint64_t offset = 0; offset < bytes; offset += PageBytes)
    marks.at(startOf(object) + offset) = {};
}

void Memory::reset(uint64_t newInstance) {
  marks.clear();
  pages.clear();
  instance = newInstance;
}

} // namespace gpuproof::interpreter
