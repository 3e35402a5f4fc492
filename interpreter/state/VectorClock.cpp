#include "interpreter/state/VectorClock.h"

#include <algorithm>
#include <utility>

namespace gpuproof::interpreter {
namespace {

template <typename T> T &unshare(std::shared_ptr<T> &pointer) {
  if (!pointer)
    pointer = std::make_shared<T>();
  else if (pointer.use_count() > 1)
    pointer = std::make_shared<T>(*pointer);
  return *pointer;
}

} // namespace

Time VectorClock::Entry::of(size_t agent) const {
  return ofAgent && agent < ofAgent->size() ? std::max(ofAll, (*ofAgent)[agent]) : ofAll;
}

bool VectorClock::Entry::includes(const Entry &other) const {
  if (ofAll < other.ofAll || latest < other.latest)
    return false;
  if (ofAll >= other.latest || ofAgent == other.ofAgent)
    return true;
  for (size_t agent = 0; agent < other.ofAgent->size(); ++agent)
    if (of(agent) < (*other.ofAgent)[agent])
      return false;
  return true;
}

void VectorClock::Entry::join(const Entry &other) {
  if (other.includes(*this)) {
    *this = other;
    return;
  }
  ofAll = std::max(ofAll, other.ofAll);
  latest = std::max(latest, other.latest);
  if (other.latest <= ofAll || ofAgent == other.ofAgent)
    return;
  std::vector<Time> &times = unshare(ofAgent);
  times.resize(std::max(times.size(), other.ofAgent->size()));
  for (size_t agent = 0; agent < other.ofAgent->size(); ++agent)
    times[agent] = std::max(times[agent], (*other.ofAgent)[agent]);
}

const VectorClock::Entry *VectorClock::find(Domain domain) const {
  if (!entries)
    return nullptr;
  const auto found = std::ranges::lower_bound(*entries, domain, {}, &Entry::domain);
  return found != entries->end() && found->domain == domain ? &*found : nullptr;
}

VectorClock::Entry &VectorClock::edit(Domain domain) {
  std::vector<Entry> &all = unshare(entries);
  const auto found = std::ranges::lower_bound(all, domain, {}, &Entry::domain);
  return found != all.end() && found->domain == domain ? *found : *all.insert(found, {domain});
}

bool VectorClock::covers(const Epoch &epoch) const {
  const Entry *const entry = find(epoch.domain);
  return entry != nullptr &&
         epoch.time < (epoch.agent == Epoch::Anyone ? entry->latest : entry->of(epoch.agent));
}

void VectorClock::raise(const Epoch &epoch) {
  Entry &entry = edit(epoch.domain);
  std::vector<Time> &times = unshare(entry.ofAgent);
  times.resize(std::max<size_t>(times.size(), epoch.agent + 1));
  times[epoch.agent] = std::max(times[epoch.agent], epoch.time);
  entry.latest = std::max(entry.latest, epoch.time);
}

void VectorClock::raise(Domain domain, Time time) {
  if (const Entry *const known = find(domain); time <= (known != nullptr ? known->ofAll : 0))
    return;
  edit(domain).join({.domain = domain, .ofAll = time, .latest = time});
}

bool VectorClock::includes(const VectorClock &other) const {
  return entries == other.entries || !other.entries ||
         std::ranges::all_of(*other.entries, [&](const Entry &theirs) {
           const Entry *const mine = find(theirs.domain);
           return mine != nullptr && mine->includes(theirs);
         });
}

void VectorClock::join(const VectorClock &other) {
  if (other.includes(*this)) {
    entries = other.entries;
    return;
  }
  if (includes(other))
    return;
  // The shorter goes into the longer, so that few entries have to be inserted.
  const auto shorter = entries->size() < other.entries->size()
                           ? std::exchange(entries, other.entries)
                           : other.entries;
  for (const Entry &entry : *shorter)
    edit(entry.domain).join(entry);
}

} // namespace gpuproof::interpreter
