#include "recommenders/content/reasons.h"

#include "kernels/vector.h"
#include "recommenders/content/similarity.h"

namespace shelfwise {

SharedTerms sharedTerms(const IndexedItems& items, SparseRow history, int item) {
  const SparseVector own = items.place(item).terms;
  const std::size_t size = own.indices.size();
  SharedTerms shared{own.indices, Floats(size), Ints(size, -1)};
  Floats largest(size);
  const Floats shares = sharesOf(history);
  for (int entry = 0; entry < history.size(); ++entry) {
    const SparseVector other = items.place(history.indices[entry]).terms;
    for (int at = 0, from = 0; at < sizeOf(own.indices); ++at) {
      while (from < sizeOf(other.indices) && other.indices[from] < own.indices[at]) ++from;
      if (from == sizeOf(other.indices) || other.indices[from] != own.indices[at]) continue;
      const float part = shares[entry] * own.values[at] * other.values[from];
      shared.weights[at] += part;
      if (part <= largest[at]) continue;
      largest[at] = part;
      shared.sources[at] = history.indices[entry];
    }
  }
  return shared;
}

Floats meanMixture(const IndexedItems& items, SparseRow history) {
  const Floats shares = sharesOf(history);
  Floats mean(items.index().content->mixtures.prior.size());
  for (int at = 0; at < history.size(); ++at) {
    const SparseRow loads = items.loadsOf(history.indices[at]);
    if (const float total = sum(loads.values); total > 0)
      addScaled(mean, shares[at] / total, loads);
  }
  return mean;
}

}  // namespace shelfwise
