#include "recommenders/publish/table.h"

#include <bit>
#include <utility>

#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// A weight this far below its row's first changes no list.
constexpr float kNegligible = 1e-3F;
/// Short rows leave room that the others may take.
constexpr double kSpareRoom = 1.5;

int bitsToHold(int value) { return std::bit_width(static_cast<unsigned>(value)); }

}  // namespace

Table::Table(Floats shares, double bits, int longest, int stride, bool isSigned)
    : shares_(std::move(shares)),
      mostRoom_(kSpareRoom * bits / sizeOf(shares_) / entryBits(sizeOf(shares_))),
      longest_(longest),
      stride_(stride),
      signBits_(isSigned ? 1 : 0),
      indexBits_(bitsToHold(sizeOf(shares_) - 1)),
      rows_(shares_.size()) {
  scale(shares_, static_cast<float>(shares_.size()) / sum(shares_));
}

double Table::entryBits(int items) { return bitsToHold(items - 1) + 2; }

void Table::setRow(int row, std::span<const float> values, std::span<const float> merits,
                   std::span<const int> items) {
  const int most = static_cast<int>(std::min<double>(longest_, mostRoom_ * shares_[row] + 1));
  const Ints best = topK(merits, most);
  for (const int at : best) {
    if (!(merits[at] > std::max(kNegligible * merits[best.front()], 1e-9F))) break;
    rows_[row].push_back({items.empty() ? at : items[at], values[at]});
  }
}

int Table::lengthOf(int row, double room) const {
  // Rows with equal shares grow one at a time, so that the room is used to the last few bytes.
  const double stagger = row * 0.6180339887;
  const double length = room * shares_[row] + (stagger - std::floor(stagger));
  return static_cast<int>(std::min<double>(sizeOf(rows_[row]), length));
}

int Table::stepsOf(float value) const {
  return std::min(levelOf(std::abs(value)) + stride_ / 2, 2 * kLevelOfOne - 1) / stride_;
}

TableLayout Table::layoutFor(double room) const {
  TableLayout layout{0, 0, signBits_, stride_};
  for (int row = 0; row < sizeOf(rows_); ++row) {
    layout.entries += lengthOf(row, room);
    layout.countBits = std::max(layout.countBits, bitsToHold(lengthOf(row, room)));
  }
  return layout;
}

double Table::bitsFor(double room) const {
  const TableLayout layout = layoutFor(room);
  double bits =
      1.0 * layout.countBits * sizeOf(rows_) + 1.0 * layout.entries * (indexBits_ + signBits_ + 1);
  for (int row = 0; row < sizeOf(rows_); ++row) {
    const int length = lengthOf(row, room);
    if (length == 0) continue;
    float largest = 0;
    float least = std::abs(rows_[row].front().value);
    for (const Entry& entry : std::span(rows_[row]).first(length)) {
      largest = std::max(largest, std::abs(entry.value));
      least = std::min(least, std::abs(entry.value));
    }
    bits += kLevelBits + stepsOf(largest) - stepsOf(least);
  }
  return bits;
}

TableLayout Table::write(BitWriter& writer, double bits) const {
  double room = 0;
  double step = std::min(mostRoom_ + 1, 64.0 * longest_);
  for (int halving = 0; halving < 18; ++halving, step /= 2) {
    if (bitsFor(room + step) <= bits) room += step;
  }
  const TableLayout layout = layoutFor(room);
  for (int row = 0; row < sizeOf(rows_); ++row) {
    Floats sizes(lengthOf(row, room));
    for (int at = 0; at < sizeOf(sizes); ++at) sizes[at] = std::abs(rows_[row][at].value);
    writer.write(sizeOf(sizes), layout.countBits);
    if (sizes.empty()) continue;
    int steps = stepsOf(maximum(sizes));
    writer.write(steps * stride_, kLevelBits);
    for (const int at : topK(sizes, sizeOf(sizes))) {
      for (const int own = stepsOf(sizes[at]); steps > own; --steps) writer.write(1, 1);
      writer.write(0, 1);
      writer.write(rows_[row][at].item, indexBits_);
      writer.write(rows_[row][at].value < 0 ? 1 : 0, signBits_);
    }
  }
  return layout;
}

}  // namespace shelfwise
