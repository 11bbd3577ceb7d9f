#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "core/context.h"
#include "core/sparse_matrix.h"
#include "topics/document_counts.h"
#include "topics/token_layout.h"

namespace shelfwise {

/// Collapsed Gibbs sampling over channels. A token of term w in channel c of document d draws
///
///     p(k) ∝ (n[d,k] + α[k]) · (n[c,w,k] + η[c]) / (n[c,k] + V[c]·η[c])
///
/// with itself left out of the counts. Tokens are taken term by term, so that the second factor is
/// set up once for many of them. Only n[c,k], a sum over the whole corpus, is ever out of date: a
/// cell of the layout sees the moves of the other cells in its diagonal once they have all ended.
class GibbsSampler {
 public:
  /// `pinnedTopics` has, for each term of the layout, the topic that its tokens stay in, or −1.
  GibbsSampler(const TokenLayout& layout, const Floats& alpha, Floats eta, Ints pinnedTopics);

  /// Gives each token its first topic: a random one, unless `firstTopics` has another.
  Task<> start(Context& context, Random random, const SparseMatrix* firstTopics = nullptr);
  /// Draws each token's topic again.
  Task<> sweep(Context& context, Random random);

  const TokenLayout& layout() const { return layout_; }
  int topics() const { return topics_; }
  std::span<const float> alpha() const { return std::span(alpha_).first(topics_); }
  void setAlpha(std::span<const float> alpha);
  const Floats& eta() const { return eta_; }

  /// n[c,k].
  int total(int channel, int topic) const { return totals_[channel * width_ + topic]; }
  int topicOf(int token) const { return topicOfToken_[token]; }
  /// Calls `visit(topic, n[d,k])` for each topic that the document has.
  template <class Visit>
  void forEachTopicOf(int document, Visit visit) const {
    std::visit([&](const auto& counts) { counts.forEach(document, visit); }, documentCounts_);
  }

 private:
  /// Where a visit finds n[c,w,k]: in row `first` of `termCounts_`, or else by counting
  /// `rareTopics_` from `first` up to `end`. Its own tokens' copies start at `own`.
  struct TermCounts {
    int first = -1;
    int end = 0;
    int own = 0;

    bool hasRow() const { return end == 0; }
  };

  /// One thread's working arrays. `totals` and `inverses` have a row for each channel.
  struct Scratch {
    Ints totals;
    /// 1 / (n[c,k] + V[c]·η[c]), and 0 in the padding.
    Floats inverses;
    Ints termCounts;
    Floats weights;
    Floats sums;
    /// What this thread's cells have added to the totals in this diagonal.
    Ints moves;
    /// Takes what the touches read, so that the compiler keeps them.
    int touched = 0;
  };

  float priorTotal(int channel) const;
  double workPerCell() const;
  template <class DocumentCounts>
  void sampleCell(int cell, DocumentCounts& documents, Random random, Scratch& scratch);
  template <class DocumentCounts>
  [[gnu::always_inline]] inline void sampleVisit(TokenLayout::Visit visit, int* termCounts,
                                                 DocumentCounts& documents, Random& random,
                                                 Scratch& scratch);

  const TokenLayout& layout_;
  int topics_;
  /// The length of a row of topics, padding included.
  int width_;
  Floats alpha_;
  Floats eta_;
  Ints pinnedTopics_;

  std::vector<std::uint16_t> topicOfToken_;
  std::variant<DenseDocumentCounts, SparseDocumentCounts> documentCounts_;
  /// n[c,w,k] for the frequent terms. A rare term is counted from its tokens at each visit, which
  /// is quicker than fetching a row of zeros and keeps memory in proportion to the corpus.
  Ints termCounts_;
  /// A copy of the rare terms' topics, term by term.
  std::vector<std::uint16_t> rareTopics_;
  /// For each of the layout's cells.
  std::vector<std::vector<TermCounts>> countsOfVisit_;
  Ints totals_;
  std::vector<Scratch> scratch_;
};

}  // namespace shelfwise
