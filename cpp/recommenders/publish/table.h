#pragma once

#include <span>
#include <vector>

#include "recommenders/publish/bits.h"

namespace shelfwise {

/// What a reader must know to unpack a table.
struct TableLayout {
  int entries = 0;
  int countBits = 0;
  int signBits = 0;
  /// The levels in one step down a row.
  int stride = 0;

  SHELFWISE_FIELDS(entries, countBits, signBits, stride)
};

/// Each item's neighbours and their weights. A row is written largest first, so its order is exact
/// and a weight takes only the few bits of its drop from the last.
class Table {
 public:
  static constexpr int kLongestRow = 255;

  /// Rows get room in proportion to `shares`, and at most `longest` entries.
  Table(Floats shares, double bits, int longest, int stride, bool isSigned);

  /// Offers a row's `values`, of which those with the largest `merits` above 0 are kept. `items`
  /// says whose they are, unless there is one for every item. Threads may set different rows.
  void setRow(int row, std::span<const float> values, std::span<const float> merits,
              std::span<const int> items = {});

  /// Writes as much as fits in `bits`, or nothing if no entry does.
  TableLayout write(BitWriter& writer, double bits) const;

  /// About what one entry takes.
  static double entryBits(int items);

 private:
  struct Entry {
    int item;
    float value;
  };

  int lengthOf(int row, double room) const;
  TableLayout layoutFor(double room) const;
  double bitsFor(double room) const;
  int stepsOf(float value) const;

  Floats shares_;
  /// An upper bound on the mean length of a row.
  double mostRoom_;
  int longest_;
  int stride_;
  int signBits_;
  int indexBits_;
  /// By falling merit.
  std::vector<std::vector<Entry>> rows_;
};

}  // namespace shelfwise
