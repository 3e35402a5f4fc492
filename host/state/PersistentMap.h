// A map from small numbers that is cheap to copy, and to compare with a copy that has changed.
#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLExtras.h"

#include <array>

namespace gpuproof::host {

/// A trie whose copies share all that they do not edit. A key that is absent has the value `V()`.
template <typename Key, typename V> class PersistentMap {
public:
  PersistentMap() {} // NOLINT(modernize-use-equals-default): the link's own is explicit.

  V lookup(Key key) const {
    const Node *node = root.get();
    for (auto rest = static_cast<uint32_t>(key); node != nullptr && rest != 0; rest /= Fanout)
      node = node->children[--rest % Fanout].get();
    return node != nullptr ? node->value : V();
  }

  /// The reference lasts until the map is copied or edited again.
  V &edit(Key key) {
    Node *node = &own(root);
    for (auto rest = static_cast<uint32_t>(key); rest != 0; rest /= Fanout)
      node = &own(node->children[--rest % Fanout]);
    return node->value;
  }

  void erase(Key key) {
    if (lookup(key) != V())
      erase(root, static_cast<uint32_t>(key));
  }

  /// The keys whose values differ, in a time that grows with the edits since the maps were one.
  llvm::SmallVector<Key> differencesFrom(const PersistentMap &other) const {
    llvm::SmallVector<Key> keys;
    compare(root.get(), other.root.get(), 0, 1, keys);
    llvm::sort(keys);
    return keys;
  }

private:
  static constexpr uint32_t Fanout = 8;

  struct Node;
  using Link = llvm::IntrusiveRefCntPtr<Node>;
  struct Node : llvm::RefCountedBase<Node> {
    V value = {};
    std::array<Link, Fanout> children;
  };

  static Node &own(Link &link) {
    if (!link)
      link = new Node();
    else if (link->UseCount() > 1)
      link = new Node(*link);
    return *link;
  }

  static void erase(Link &link, uint32_t rest) {
    Node &node = own(link);
    if (rest == 0)
      node.value = V();
    else
      erase(node.children[(rest - 1) % Fanout], (rest - 1) / Fanout);
    if (node.value == V() && llvm::none_of(node.children, [](const Link &each) { return !!each; }))
      link = nullptr;
  }

  static void compare(const Node *a, const Node *b, uint64_t key, uint64_t weight,
                      llvm::SmallVector<Key> &keys) {
    if (a == b)
      return;
    if ((a != nullptr ? a->value : V()) != (b != nullptr ? b->value : V()))
      keys.push_back(static_cast<Key>(key));
    for (uint32_t digit = 0; digit < Fanout; ++digit)
      compare(a != nullptr ? a->children[digit].get() : nullptr,
              b != nullptr ? b->children[digit].get() : nullptr, key + ((digit + 1) * weight),
              weight * Fanout, keys);
  }

  Link root;
};

} // namespace gpuproof::host
