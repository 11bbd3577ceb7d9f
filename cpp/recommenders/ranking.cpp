#include "recommenders/ranking.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"
#include "recommenders/dislikes.h"
#include "recommenders/diversity.h"
#include "recommenders/validation.h"

namespace shelfwise {
namespace {

/// The prior, or kNoScore where the filter leaves an item out.
Floats allowedPopularity(const Floats& prior, const Filter& filter) {
  Floats shares(prior.size(), kNoScore);
  const auto allow = [&](int item) { shares[item] = prior[item] >= 0 ? prior[item] : kNoScore; };
  if (filter.among) {
    std::ranges::for_each(*filter.among, allow);
  } else {
    for (int item = 0; item < sizeOf(prior); ++item) allow(item);
  }
  for (const int item : filter.exclude) shares[item] = kNoScore;
  return shares;
}

/// Fills the ranking up to `count` by popularity, with scores that stay below `ceiling`.
void appendFallbacks(Ranking& ranking, Floats popularity, float ceiling, int count) {
  for (const int item : ranking.items) popularity[item] = kNoScore;
  for (const int item : topK(popularity, count - sizeOf(ranking.items))) {
    ranking.items.push_back(item);
    ranking.scores.push_back(ceiling - (1 - popularity[item]));
    ++ranking.fallbacks;
  }
}

Ranking rankOne(const Recommender& model, const Queries& queries, int query, Floats popularity,
                std::span<float> scores, int count) {
  const History history = queries.histories->row(query);
  const SparseRow dislikes = queries.dislikes.row(query);
  if (history.empty()) std::ranges::fill(scores, kNoScore);
  if (!allFinite(scores)) {
    std::ranges::replace_if(scores, [](float score) { return !std::isfinite(score); }, kNoScore);
  }
  if (!dislikes.empty()) applyDislikes(model, history, dislikes, scores);

  for (const int item : dislikes.indices) popularity[item] = kNoScore;
  if (!queries.includeHistory) {
    for (const int item : history.indices) popularity[item] = kNoScore;
  }
  for (int item = 0; item < sizeOf(scores); ++item) {
    scores[item] = popularity[item] == kNoScore ? kNoScore : scores[item];
  }

  Ranking ranking;
  ranking.items = queries.diversity > 0
                      ? diverseTopK(model, history, scores, count, queries.diversity)
                      : topK(scores, count);
  for (const int item : ranking.items) ranking.scores.push_back(scores[item]);
  if (sizeOf(ranking.items) < count) {
    // The gap of 1 keeps the most popular of the rest from tying with the last scored item.
    const float ceiling = ranking.items.empty() ? 1 : std::ranges::min(ranking.scores) - 1;
    appendFallbacks(ranking, std::move(popularity), ceiling, count);
  }
  return ranking;
}

void scoreCandidates(const Recommender& model, const Queries& queries, int query,
                     const Ints& candidates, std::span<float> scores) {
  if (queries.dislikes.row(query).empty()) {
    model.scoreAmong(queries.histories->row(query), candidates, scores);
  } else {
    model.score(queries.histories->row(query), scores);  // All scores size the dislikes' penalty.
  }
}

float finiteOrZero(float score) { return std::isfinite(score) ? score : 0; }

Ranking rankNeighbours(const Recommender& model, int item, Floats& cosines, Floats popularity,
                       float diversity, int count) {
  popularity[item] = kNoScore;
  cosines[item] = 0;
  Ranking ranking;
  if (std::ranges::all_of(cosines, [](float cosine) { return cosine == 0; })) {
    appendFallbacks(ranking, std::move(popularity), 0, count);
    std::ranges::fill(ranking.scores, 0.0F);
    return ranking;
  }
  if (!allFinite(cosines)) std::ranges::transform(cosines, cosines.begin(), finiteOrZero);
  for (int other = 0; other < sizeOf(cosines); ++other) {
    cosines[other] = popularity[other] == kNoScore ? kNoScore : cosines[other];
  }
  const float weight = 1;
  ranking.items = diversity > 0
                      ? diverseTopK(model, {{&item, 1}, {&weight, 1}}, cosines, count, diversity)
                      : topK(cosines, count);
  for (const int other : ranking.items) ranking.scores.push_back(cosines[other]);
  return ranking;
}

}  // namespace

Task<std::vector<Ranking>> rank(Context& context, const Recommender& model, const Floats& prior,
                                const Queries& queries, const Filter& filter) {
  const int items = model.items();
  const int total = queries.histories->sets.rows;
  require(sizeOf(prior) == items && queries.histories->sets.columns == items,
          "one catalogue is ranked");
  const Floats popularity = allowedPopularity(prior, filter);
  std::vector<Ranking> rankings(total);
  const int batch = scoringBatch(items);
  const auto rankRange = [&](int begin, int end, int /*thread*/) {
    Matrix scores(std::min(batch, end - begin), items);
    for (int first = begin; first < end; first += batch) {
      const int size = std::min(batch, end - first);
      if (!filter.among)
        model.scoreBatch(*queries.histories, first, scores.view().rowRange(0, size));
      for (int i = 0; i < size; ++i) {
        if (filter.among) scoreCandidates(model, queries, first + i, *filter.among, scores.row(i));
        rankings[first + i] =
            rankOne(model, queries, first + i, popularity, scores.row(i), filter.count);
      }
    }
  };
  const double perQuery = 1.0 / std::max(total, 1);
  const double passes = (queries.dislikes.entries() > 0 ? 2 : 1) + (queries.diversity > 0 ? 10 : 0);
  const double work = passes * model.scoringWork(queries.histories->sets.entries() * perQuery) +
                      kScalarWork * items;
  co_await context.forRanges(total, work, rankRange, batch);
  co_return rankings;
}

Ranking rankPopular(const Floats& prior, const Filter& filter) {
  Ranking ranking;
  ranking.items = topK(allowedPopularity(prior, filter), filter.count);
  for (const int item : ranking.items) ranking.scores.push_back(prior[item]);
  return ranking;
}

Ranking rankMatches(const Floats& scores, const Floats& prior, const Filter& filter) {
  Floats allowed = allowedPopularity(prior, filter);
  require(allowed.size() == scores.size(), "one catalogue is ranked");
  for (int item = 0; item < sizeOf(scores); ++item) {
    allowed[item] = allowed[item] == kNoScore ? kNoScore : scores[item];
  }
  Ranking ranking;
  ranking.items = topK(allowed, filter.count);
  for (const int item : ranking.items) ranking.scores.push_back(scores[item]);
  return ranking;
}

Task<std::vector<Ranking>> rankSimilar(Context& context, const Recommender& model,
                                       const Floats& prior, const Ints& items, float diversity,
                                       const Filter& filter) {
  require(sizeOf(prior) == model.items(), "one catalogue is ranked");
  const Floats popularity = allowedPopularity(prior, filter);
  const Ints all = sequence(model.items());
  std::vector<Ranking> rankings(items.size());
  const auto rankRange = [&](int begin, int end, int /*thread*/) {
    Floats cosines(all.size());
    for (int at = begin; at < end; ++at) {
      model.cosines(items[at], all, cosines);
      rankings[at] = rankNeighbours(model, items[at], cosines, popularity, diversity, filter.count);
    }
  };
  const double work = (diversity > 0 ? 10 : 1) * model.scoringWork(1) + kScalarWork * sizeOf(all);
  co_await context.forRanges(sizeOf(items), work, rankRange);
  co_return rankings;
}

Task<Floats> explainScore(Context& context, const Recommender& model, const Log& histories,
                          int item) {
  const History history = histories.row(0);
  if (history.empty()) co_return Floats();
  Floats shares = model.contributions(history, item);
  if (shares.empty()) {
    const auto scoreWithout = [&](int leftOut) {
      const Log rest = histories.filtered(model.items(), [&](int /*user*/, int at) {
        const int own = histories.entries().indices[at];
        return own == leftOut ? -1 : own;
      });
      Floats scores(model.items());
      model.scoreAmong(rest.sets.rows > 0 ? rest.row(0) : History(), {&item, 1}, scores);
      return finiteOrZero(scores[item]);
    };
    const float whole = scoreWithout(-1);
    shares.resize(history.size());
    const auto measure = [&](int begin, int end, int /*thread*/) {
      for (int at = begin; at < end; ++at) shares[at] = whole - scoreWithout(history.indices[at]);
    };
    co_await context.forRanges(history.size(), model.scoringWork(history.size()), measure);
  }
  std::ranges::transform(shares, shares.begin(), finiteOrZero);
  co_return shares;
}

}  // namespace shelfwise
