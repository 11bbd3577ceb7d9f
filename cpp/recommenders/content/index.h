#pragma once

#include <memory>

#include "recommenders/content/content.h"
#include "recommenders/content/spaces.h"

namespace shelfwise {

struct IndexOptions {
  /// Adds what `auto` reads beyond plain tf-idf: refined weights, families and the latent space.
  bool refined = false;
  /// If refined, each term's family: words that begin alike share one. The numbers never fall.
  Ints families;
  /// Terms such as C++ and Go, which say what a text is about more surely than other words.
  Ints names;
  /// The topics were fitted on this many first items.
  int trainedItems = 0;

  SHELFWISE_FIELDS(refined, families, names, trainedItems)
};

/// An item or a query document, in each of the index's spaces.
struct Placed {
  SparseVector terms;
  SparseVector families;
  float hubness = 0;
  TopicSpace::Point topics;
  Floats latent;
  Floats vector;
};

/// All that is worked out from a catalogue's content. It follows from the content alone, so it does
/// not depend on the changes that led there.
struct ContentIndex : Model {
  ContentPtr content;
  IndexOptions options;
  TermSpace terms;
  TermSpace families;
  TopicSpace topics;
  LatentSpace latent;
  VectorSpace vectors;
  Floats hubness;
  /// Each item's number of words and tags, over the mean.
  Floats relativeLengths;
  float meanLength = 1;
  /// Title words × items.
  SparseMatrix byTitleWord;
  /// The items that have a title, or a text that stands in for one.
  int titled = 0;
  /// From 0 to 1. Small catalogues give poor topics and directions, and topics go stale.
  float topicTrust = 0;
  float latentTrust = 0;
  /// Whether so many items with terms lack a vector that the others would crowd them out.
  bool lacksVectors = false;

  static Task<std::shared_ptr<ContentIndex>> of(Context& context, ContentPtr content,
                                                IndexOptions options);
  Tensors tensors() const override { return content->tensors(); }

  int items() const { return content->items(); }
  bool hasTerms(int item) const { return !content->counts.row(item).empty(); }
  Placed place(const Content& source, int row) const;
  /// A short item that is near many others is at the heart of a subject. Only a long one is a hub.
  float hubnessOf(SparseRow counts, SparseRow placed) const;
};

using IndexPtr = std::shared_ptr<ContentIndex>;

/// The catalogue's items, followed by a query's own documents. Those can be in a history, but are
/// never ranked, so the index does not change for them.
class IndexedItems {
 public:
  explicit IndexedItems(IndexPtr index) : index_(std::move(index)) {}
  IndexedItems with(const Content& queries) const;

  const ContentIndex& index() const { return *index_; }
  int size() const { return index_->items() + (queries_ ? queries_->items() : 0); }
  /// The content that has an item, and its row there.
  const Content& sourceOf(int item) const {
    return item < index_->items() ? *index_->content : *queries_;
  }
  int rowOf(int item) const { return item < index_->items() ? item : item - index_->items(); }

  Placed place(int item) const { return index_->place(sourceOf(item), rowOf(item)); }
  SparseRow countsOf(int item) const { return sourceOf(item).counts.row(rowOf(item)); }
  SparseRow loadsOf(int item) const { return sourceOf(item).mixtures.loads.row(rowOf(item)); }
  std::span<const int> textOf(int item) const { return sourceOf(item).texts.document(rowOf(item)); }
  /// θ of each.
  Matrix mixturesOf(std::span<const int> items) const;

 private:
  IndexPtr index_;
  ContentPtr queries_;
};

}  // namespace shelfwise
