#include "recommenders/content/topic_terms.h"

#include <algorithm>
#include <utility>

#include "kernels/vector.h"

namespace shelfwise {

ContentTopics forgetRemoved(const LdaModel& model, const Ints& columns, const Content& content,
                            int trainedItems, int leastItems) {
  /// Sums of means over sweeps are not exact.
  constexpr float kSlack = 0.05F;
  Floats tokens(content.counts.columns);
  Ints items(content.counts.columns);
  for (int item = 0; item < trainedItems; ++item) {
    addScaled(tokens, 1, content.counts.row(item));
    for (const int term : content.counts.row(item).indices) ++items[term];
  }

  ContentTopics kept;
  std::vector<SparseMatrix> channels;
  for (int channel = 0, first = 0; channel < model.channels(); ++channel) {
    const SparseMatrix& old = model.termTopics(channel);
    const auto columnOf = [&](int term) { return columns.at(first + term); };
    Ints order = sequence(old.rows);
    std::erase_if(order, [&](int term) { return columnOf(term) < 0; });
    std::ranges::sort(order, {}, columnOf);
    SparseMatrix& rows = channels.emplace_back(model.topics());
    for (const int term : order) {
      const int column = columnOf(term);
      const float total = sum(old.row(term).values);
      const bool loses = total > tokens[column] + kSlack;
      if (items[column] < (loses ? leastItems : 1)) continue;
      rows.appendRow(old.row(term));
      if (loses) scale(rows.rowValues(rows.rows - 1), tokens[column] / total);
      kept.columns.push_back(column);
    }
    first += old.rows;
  }
  kept.model =
      std::make_shared<LdaModel>(model.alpha(), model.tensors().floats("eta"), std::move(channels));
  return kept;
}

}  // namespace shelfwise
