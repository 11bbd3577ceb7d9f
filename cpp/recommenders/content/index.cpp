#include "recommenders/content/index.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// Topics and directions that were learnt from this many items are trusted by half.
constexpr float kHalfTrusted = 100;
constexpr float kLongestHub = 4;
constexpr float kMostWithoutVectors = 0.1F;

void appendFamilies(SparseMatrix& to, SparseRow counts, const Ints& families) {
  for (int at = 0; at < counts.size(); ++at) {
    const int family = families[counts.indices[at]];
    if (at > 0 && to.indices.back() == family) {
      to.values.back() += counts.values[at];
    } else {
      to.append(family, counts.values[at]);
    }
  }
  to.endRow();
}

SparseMatrix itemsByWord(const Sequences& titles) {
  Ints items;
  for (int item = 0; item < titles.documents(); ++item) {
    items.insert(items.end(), titles.length(item), item);
  }
  const auto words = std::span(titles.terms).subspan(titles.offsets.front(), items.size());
  return fromEntries(titles.size, titles.documents(), {words.begin(), words.end()}, items,
                     Floats(items.size(), 1));
}

/// An item with these very counts, or −1.
int twinOf(const ContentIndex& index, SparseRow counts) {
  if (counts.empty()) return -1;
  const int rarest = std::ranges::min(counts.indices, {},
                                      [&](int term) { return index.terms.postings(term).size(); });
  for (const int item : index.terms.postings(rarest).indices) {
    const SparseRow other = index.content->counts.row(item);
    if (std::ranges::equal(other.indices, counts.indices) &&
        std::ranges::equal(other.values, counts.values)) {
      return item;
    }
  }
  return -1;
}

}  // namespace

Task<IndexPtr> ContentIndex::of(Context& context, ContentPtr content, IndexOptions options) {
  const SparseMatrix& counts = content->counts;
  auto index = std::make_shared<ContentIndex>();
  index->terms = co_await TermSpace::of(context, counts, options.refined, options.names);
  if (options.refined) {
    require(sizeOf(options.families) == counts.columns, "each term has a family");
    SparseMatrix byFamily(counts.columns);
    byFamily.indices.reserve(counts.indices.size());
    byFamily.values.reserve(counts.indices.size());
    for (int item = 0; item < counts.rows; ++item) {
      appendFamilies(byFamily, counts.row(item), options.families);
    }
    index->families = co_await TermSpace::of(context, byFamily, true, options.names);
  }
  if (options.refined) index->latent = co_await LatentSpace::of(context, counts, index->terms);
  index->topics = TopicSpace(content->mixtures);
  index->vectors = VectorSpace(content->vectors);
  index->byTitleWord = itemsByWord(content->titles);
  co_await context.spend(8.0 * sizeOf(content->vectors.values) + 100 * kScalarWork * counts.rows);

  const auto documents = static_cast<float>(index->terms.documents());
  index->meanLength = std::max(sum(counts.values) / std::max(documents, 1.0F), 1.0F);
  index->hubness.resize(counts.rows);
  index->relativeLengths.resize(counts.rows);
  const auto measure = [&](int begin, int end, int /*thread*/) {
    for (int item = begin; item < end; ++item) {
      const SparseRow row = counts.row(item);
      index->hubness[item] = index->hubnessOf(row, index->terms.place(row));
      index->relativeLengths[item] = sum(row.values) / index->meanLength;
    }
  };
  co_await context.forRanges(counts.rows, 4 * kScalarWork * counts.entries() / (counts.rows + 1),
                             measure);

  float trained = 0;
  float withoutVectors = 0;
  for (int item = 0; item < counts.rows; ++item) {
    index->titled += content->titles.length(item) > 0 ? 1 : 0;
    if (counts.row(item).empty()) continue;
    trained += item < options.trainedItems ? 1 : 0;
    withoutVectors += index->vectors.has(item) ? 0 : 1;
  }
  index->topicTrust = trained / (trained + kHalfTrusted) * trained / std::max(documents, 1.0F);
  index->latentTrust = documents / (documents + kHalfTrusted / 10);
  index->lacksVectors = withoutVectors > kMostWithoutVectors * documents;
  index->content = std::move(content);
  index->options = std::move(options);
  co_return index;
}

float ContentIndex::hubnessOf(SparseRow counts, SparseRow placed) const {
  return terms.hubness(placed) * std::min(sum(counts.values) / meanLength, kLongestHub);
}

Placed ContentIndex::place(const Content& source, int row) const {
  const SparseRow counts = source.counts.row(row);
  const int unknown = source.unknown.empty() ? 0 : source.unknown[row];
  Placed placed;
  placed.terms = terms.place(counts, unknown);
  placed.hubness = hubnessOf(counts, placed.terms);
  placed.topics = topics.place(source.mixtures.loads.row(row));
  placed.vector = vectors.place(source.vectors.row(row));
  if (options.refined) {
    SparseMatrix byFamily;
    appendFamilies(byFamily, counts, options.families);
    placed.families = families.place(byFamily.row(0), unknown);
    placed.latent.resize(latent.points().columns);
    latent.place(placed.terms, placed.latent);
  }
  return placed;
}

IndexedItems IndexedItems::with(const Content& queries) const {
  const Content& content = *index_->content;
  require(queries.counts.columns == content.counts.columns &&
              queries.mixtures.prior.size() == content.mixtures.prior.size(),
          "query documents are read as the items were");
  SparseMatrix loads(queries.mixtures.loads.columns);
  for (int row = 0; row < queries.items(); ++row) {
    const int twin = twinOf(*index_, queries.counts.row(row));
    loads.appendRow(twin < 0 ? queries.mixtures.loads.row(row) : content.mixtures.loads.row(twin));
  }
  IndexedItems result(index_);
  result.queries_ = std::make_shared<Content>(queries);
  result.queries_->mixtures.loads = std::move(loads);
  return result;
}

Matrix IndexedItems::mixturesOf(std::span<const int> items) const {
  Matrix result(sizeOf(items), sizeOf(index_->content->mixtures.prior));
  for (int at = 0; at < result.rows; ++at) {
    sourceOf(items[at]).mixtures.write(rowOf(items[at]), result.row(at));
  }
  return result;
}

}  // namespace shelfwise
