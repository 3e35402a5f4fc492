// Vector clocks that are cheap to copy, since most threads know the same.
#include "interpreter/Clock.h"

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

Time Clock::Entry::of(size_t party) const {
  return ofParty && party < ofParty->size() ? std::max(ofAll, (*ofParty)[party]) : ofAll;
}

bool Clock::Entry::includes(const Entry &other) const {
  if (ofAll < other.ofAll || latest < other.latest)
    return false;
  if (ofAll >= other.latest || ofParty == other.ofParty)
    return true;
  for (size_t party = 0; party < other.ofParty->size(); ++party)
    if (of(party) < (*other.ofParty)[party])
      return false;
  return true;
}

void Clock::Entry::join(const Entry &other) {
  if (other.includes(*this)) {
    *this = other;
    return;
  }
  ofAll = std::max(ofAll, other.ofAll);
  latest = std::max(latest, other.latest);
  if (other.latest <= ofAll || ofParty == other.ofParty)
    return;
  std::vector<Time> &times = unshare(ofParty);
  times.resize(std::max(times.size(), other.ofParty->size()));
  for (size_t party = 0; party < other.ofParty->size(); ++party)
    times[party] = std::max(times[party], (*other.ofParty)[party]);
}

const Clock::Entry *Clock::find(Domain domain) const {
  if (!entries)
    return nullptr;
  const auto found = std::ranges::lower_bound(*entries, domain, {}, &Entry::domain);
  return found != entries->end() && found->domain == domain ? &*found : nullptr;
}

Clock::Entry &Clock::edit(Domain domain) {
  std::vector<Entry> &all = unshare(entries);
  const auto found = std::ranges::lower_bound(all, domain, {}, &Entry::domain);
  return found != all.end() && found->domain == domain ? *found : *all.insert(found, {domain});
}

bool Clock::covers(const Moment &moment) const {
  const Entry *const entry = find(moment.domain);
  return entry != nullptr &&
         moment.time < (moment.party == Moment::Anyone ? entry->latest : entry->of(moment.party));
}

void Clock::raise(const Moment &moment) {
  Entry &entry = edit(moment.domain);
  std::vector<Time> &times = unshare(entry.ofParty);
  times.resize(std::max<size_t>(times.size(), moment.party + 1));
  times[moment.party] = std::max(times[moment.party], moment.time);
  entry.latest = std::max(entry.latest, moment.time);
}

void Clock::raise(Domain domain, Time time) {
  if (const Entry *const known = find(domain); time <= (known != nullptr ? known->ofAll : 0))
    return;
  edit(domain).join({.domain = domain, .ofAll = time, .latest = time});
}

bool Clock::includes(const Clock &other) const {
  return entries == other.entries || !other.entries ||
         std::ranges::all_of(*other.entries, [&](const Entry &theirs) {
           const Entry *const mine = find(theirs.domain);
           return mine != nullptr && mine->includes(theirs);
         });
}

void Clock::join(const Clock &other) {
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
