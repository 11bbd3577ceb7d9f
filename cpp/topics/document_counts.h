#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "core/matrix.h"
#include "kernels/lanes.h"

// n[d,k], the tokens of document d in topic k, in two forms, each with its own way to draw from
//
//     p(k) ∝ (n[d,k] + α[k]) · q[k],   q[k] = (n[w,k] + η) / (n[k] + V·η).
//
// Both test first whether the token stays where it is, since most do and that needs no search.

namespace shelfwise {

/// What a draw needs to know of one token.
struct Draw {
  int document;
  int topic;
  /// q[topic], with the token left out of the counts.
  float ownWeight;
  /// q, with 0 at `topic` and in the padding, which is at least one value long.
  const float* weights;
  const float* alpha;
  /// Σ α[k] · weights[k].
  float priorMass;
  float uniform;
  /// Room for as many values as `weights`.
  float* sums;
};

/// A row for each document: the faster form for few topics.
class DenseDocumentCounts {
 public:
  DenseDocumentCounts(const Ints& lengths, int topics)
      : width_(roundUp(topics)), counts_(cellCount(sizeOf(lengths), width_)) {}

  void add(int document, int topic) { ++counts_[document * width_ + topic]; }

  /// Reads both ends of the document's counts, which brings them into the cache.
  int touch(int document) const {
    return counts_[document * width_] | counts_[document * width_ + width_ - 1];
  }

  /// Draws the token's topic, and moves it there.
  [[gnu::always_inline]] int redraw(const Draw& draw) {
    int* counts = counts_.data() + static_cast<std::ptrdiff_t>(draw.document) * width_;
    Float4 sum = {};
    for (int k = 0; k < width_; k += kLanes) {
      sum += (toFloats(load(counts + k)) + load(draw.alpha + k)) * load(draw.weights + k);
      store(draw.sums + k, sum);
    }
    const float stay =
        (static_cast<float>(counts[draw.topic] - 1) + draw.alpha[draw.topic]) * draw.ownWeight;
    const float target = draw.uniform * (stay + sumLanes(sum)) - stay;
    if (target < 0) return draw.topic;
    const int topic = findInLanes(draw.sums, width_, target);
    if (topic < 0) return draw.topic;
    --counts[draw.topic];
    ++counts[topic];
    return topic;
  }

  /// Calls `visit(topic, count)` for each topic that the document has.
  template <class Visit>
  void forEach(int document, Visit visit) const {
    for (int topic = 0; topic < width_; ++topic) {
      if (const int count = counts_[document * width_ + topic]; count > 0) visit(topic, count);
    }
  }

 private:
  int width_;
  Ints counts_;
};

/// A list of its topics for each document. A draw splits p into n[d,k]·q[k], which is as short as
/// the list, and α[k]·q[k], whose sum is known and which is seldom searched (Yu et al., 2015).
class SparseDocumentCounts {
 public:
  /// Whether an entry has the bits for any count in such a document.
  static bool canHold(int length, int topics) { return bitsFor(length) + bitsFor(topics) < 32; }

  SparseDocumentCounts(const Ints& lengths, int topics)
      : topics_(topics), shift_(bitsFor(topics)), lists_(lengths.size()) {
    int entries = 0;
    for (int document = 0; document < sizeOf(lengths); ++document) {
      lists_[document].start = entries;
      entries += roundUp(std::min(lengths[document], topics));
    }
    entries_.assign(entries, topics);
  }

  void add(int document, int topic) { add(lists_[document], topic); }

  int touch(int document) const {
    const List list = lists_[document];
    return entries_[list.start] | entries_[list.start + list.size - 1];
  }

  [[gnu::always_inline]] int redraw(const Draw& draw) {
    List& list = lists_[draw.document];
    int* entries = entries_.data() + list.start;
    const int size = (list.size + kLanes - 1) & -kLanes;
    const int shift = shift_;
    const int mask = (1 << shift) - 1;
    const float* weights = draw.weights;

    Float4 sum = {};
    Int4 places = {0, 1, 2, 3};
    Int4 ownPlace = {};
    int at = 0;
    do {
      const Int4 group = load(entries + at);
      const Int4 topics = group & mask;
      sum += toFloats(group >> shift) *
             Float4{weights[topics[0]], weights[topics[1]], weights[topics[2]], weights[topics[3]]};
      store(draw.sums + at, sum);
      ownPlace |= places & (topics == draw.topic);
      places += kLanes;
      at += kLanes;
    } while (at < size);
    const int own = orLanes(ownPlace);
    const float stay =
        (static_cast<float>((entries[own] >> shift) - 1) + draw.alpha[draw.topic]) * draw.ownWeight;
    const float listMass = sumLanes(sum);
    const float target = draw.uniform * (stay + draw.priorMass + listMass) - stay;
    if (target < 0) return draw.topic;

    if (target < listMass) {
      const int place = findInLanes(draw.sums, size, target);
      if (place < 0) return draw.topic;
      const int topic = entries[place] & mask;
      entries[place] += 1 << shift;
      remove(list, own);
      return topic;
    }
    const int topic = findInPrior(draw, target - listMass);
    if (topic < 0) return draw.topic;
    remove(list, own);
    add(list, topic);
    return topic;
  }

  template <class Visit>
  void forEach(int document, Visit visit) const {
    const List list = lists_[document];
    for (int at = list.start; at < list.start + list.size; ++at) {
      visit(topicOf(entries_[at]), entries_[at] >> shift_);
    }
  }

 private:
  /// An entry is count << shift | topic. Spare ones, up to a multiple of four, are 0 of topic K.
  struct List {
    int start = 0;
    int size = 0;
  };

  static int bitsFor(int value) { return std::bit_width(static_cast<unsigned>(value)); }

  int topicOf(int entry) const { return entry & ((1 << shift_) - 1); }

  [[gnu::always_inline]] int findInPrior(const Draw& draw, float target) const {
    constexpr int kStretch = 32;
    const int width = roundUp(topics_);
    for (int first = 0; first < width; first += kStretch) {
      const int size = std::min(kStretch, width - first);
      Float4 sum = {};
      for (int k = 0; k < size; k += kLanes) {
        sum += load(draw.alpha + first + k) * load(draw.weights + first + k);
        store(draw.sums + k, sum);
      }
      const float mass = sumLanes(sum);
      if (target < mass) {
        const int found = findInLanes(draw.sums, size, target);
        return found < 0 ? -1 : first + found;
      }
      target -= mass;
    }
    return -1;
  }

  void add(List& list, int topic) {
    int* entries = entries_.data() + list.start;
    int place = 0;
    while (place < list.size && topicOf(entries[place]) != topic) ++place;
    if (place == list.size) entries[list.size++] = topic;
    entries[place] += 1 << shift_;
  }

  /// Without a branch, since whether the entry empties cannot be predicted.
  [[gnu::always_inline]] void remove(List& list, int place) {
    int* entries = entries_.data() + list.start;
    const int less = entries[place] - (1 << shift_);
    const int isEmptied = -static_cast<int>(less >> shift_ == 0);
    const int last = entries[list.size - 1];
    entries[place] = less ^ ((less ^ last) & isEmptied);
    entries[list.size - 1] ^= (entries[list.size - 1] ^ topics_) & isEmptied;
    list.size += isEmptied;
  }

  int topics_;
  int shift_;
  std::vector<List> lists_;
  Ints entries_;
};

}  // namespace shelfwise
