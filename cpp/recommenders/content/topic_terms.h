#pragma once

#include <memory>

#include "recommenders/content/content.h"
#include "topics/lda_model.h"

namespace shelfwise {

/// Topics over some of the content's terms.
struct ContentTopics {
  std::shared_ptr<LdaModel> model;
  /// The column of each of the model's terms, in rising order.
  Ints columns;

  SHELFWISE_FIELDS(model, columns)
};

/// Takes out of the topics what removed and replaced items put in. Otherwise a term's tokens in the
/// topics, less those in the items, would spell them out.
///
/// `columns` has the new column of each of the model's terms, or −1. No term keeps more tokens than
/// the first `trainedItems` still have. One that loses some, and is left in fewer than
/// `leastItems`, goes, since training would not have taken it.
ContentTopics forgetRemoved(const LdaModel& model, const Ints& columns, const Content& content,
                            int trainedItems, int leastItems);

}  // namespace shelfwise
