// The contents of the objects that a launch, a block or a thread has to itself.
#pragma once

#include "interpreter/state/Input.h"

namespace gpuproof::interpreter {

class Memory {
public:
  Memory(const Input &input, Footprint &footprint) : input(&input), pages(footprint) {}

  Chunk read(Address address, unsigned size);
  void write(Address address, Chunk chunk);
  /// What `read` would have given before any write.
  Chunk readAtLaunch(Address address, unsigned size) const;
  /// Adds the bytes of each page that has been read or written.
  void describe(ir::Table<ir::ObjectId, Contents> &contents) const;
  /// Starts afresh as the memory of another block or thread.
  void reset(uint64_t newInstance);

private:
  Page &pageAt(Address address);

  const Input *input;
  PageTable<Page> pages;
  uint64_t instance = 0;
};

} // namespace gpuproof::interpreter
