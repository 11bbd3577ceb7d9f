#include "text/scanner.h"

#include <doctest/doctest.h>

#include <cstring>
#include <string>

namespace shelfwise {
namespace {

Scan scan(const std::vector<std::string>& documents, int batchSize, int threads, bool names) {
  Scanner scanner({.names = names, .spans = true});
  for (int first = 0; first < sizeOf(documents); first += batchSize) {
    std::string bytes;
    Ints ends;
    for (int i = first; i < std::min(first + batchSize, sizeOf(documents)); ++i) {
      ends.push_back(sizeOf(bytes += documents[i]));
    }
    // What follows the last document must not be read as a part of it.
    bytes += std::string(kMargin + 4, 'z');
    Ints text(bytes.size() / 4);
    std::memcpy(text.data(), bytes.data(), 4 * text.size());
    scanner.add(text, ends, threads);
  }
  return scanner.finish();
}

std::vector<std::string> randomTexts(const std::vector<std::string>& parts) {
  Random random(1);
  std::vector<std::string> documents(3000);
  for (std::string& text : documents) {
    for (int i = random.below(60); i > 0; --i) text += parts[random.below(sizeOf(parts))];
  }
  return documents;
}

TEST_CASE("words are the runs of letters without a digit, in lower case") {
  const auto documents = randomTexts({"a", "B", "cdefg", "HIJKLMNO", "7", " ", " ", ", ", "\n"});
  std::vector<std::string> expected;
  for (const std::string& text : documents) {
    std::string word;
    for (const char character : text + " ") {
      if (character >= '0') {
        word += static_cast<char>(character | 0x20);
        continue;
      }
      if (!word.empty() && word.size() <= 64 && word.find('7') == word.npos)
        expected.push_back(word);
      word.clear();
    }
  }
  const Scan found = scan(documents, 1000, 1, false);
  std::vector<std::string> words;
  for (const int entry : found.entries.terms) {
    const auto units = found.units.begin();
    words.emplace_back(units + found.starts[formOf(entry)],
                       units + found.starts[formOf(entry) + 1]);
  }
  CHECK(words == expected);
  std::ranges::sort(expected);
  CHECK(std::unique(expected.begin(), expected.end()) - expected.begin() == found.entries.size);
}

TEST_CASE("threads and batches leave no trace, on text that tries every rule for names") {
  ThreadPool::shared().grow(3);
  const auto documents = randomTexts({"a", "R", "Go", "US", "NET", "js", "3", "word", " ", " ", ".",
                                      "-", "+", "#", "/", "'", "s", "\n"});
  const Scan one = scan(documents, 3000, 1, true);
  const Scan many = scan(documents, 1700, 3, true);
  for (const FormKind kind : {kName, kLeading, kSigned}) {
    CHECK(std::ranges::count(one.kinds, kind) > 0);
  }
  CHECK(one.entries.terms == many.entries.terms);
  CHECK(one.entries.offsets == many.entries.offsets);
  CHECK(one.spans == many.spans);
  CHECK(one.units == many.units);
  CHECK(one.hashes == many.hashes);
  CHECK(one.uses == many.uses);
}

}  // namespace
}  // namespace shelfwise
