// The contents of the objects that a launch, a block or a thread has to itself.
#pragma once

#include "interpreter/state/Input.h"

namespace gpuproof::interpreter {

class Memory {
public:
  Memory(const Input &input, Footprint &footprint)
      : input(&input), pages(footprint), marks(footprint) {}

  Chunk read(Address address, unsigned size);
  void write(Address address, Chunk chunk);
  /// What `read` would have given before any write.
  Chunk readAtLaunch(Address address, unsigned size) const;
  /// Adds the bytes of each page that has been read or written.
  void describe(ir::Table<ir::ObjectId, Contents> &contents) const;

  // Of objects that start undefined. `write` leaves these to its caller.
  /// The source is 0 if nothing has written the byte.
  Taint taintAt(Address byte);
  void setTaint(Address address, unsigned size, Taint taint);
  /// As if nothing had written the object.
  void forget(ir::ObjectId object, uint64_t bytes);

  /// Starts afresh as the memory of another block or thread.
  void reset(uint64_t newInstance);

private:
  struct Marks {
    std::array<uint8_t, PageBytes> definedBits;
    std::array<SourceId, PageBytes> sources;
  };

  Page &pageAt(Address address);

  const Input *input;
  PageTable<Page> pages;
  PageTable<Marks> marks;
  uint64_t instance = 0;
};

} // namespace gpuproof::interpreter
