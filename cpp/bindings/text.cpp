#include "bindings/bind.h"
#include "text/counts.h"
#include "text/reading.h"
#include "text/scanner.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(text) {
  bindFunction("makeScanner",
               [](ScanOptions options) { return std::make_shared<Scanner>(options); });
  bindFunction("scanBatch", [](Scanner& scanner, const Ints& text, const Ints& ends, int threads) {
    return scanner.add(text, ends, threads);
  });
  bindFunction("finishScan", [](Scanner& scanner) { return scanner.finish(); });
  bindTask("countDocuments", countDocuments);
  bindTask("findPassages", findPassages);
  bindTask("readDocuments", readDocuments);
  bindTask("countTerms", countTerms);
  bindTask("findCopies", findCopies);
  bindFunction("spelledOut", spelledOut);
  bindFunction("thinRows", thinRows);
}

}  // namespace shelfwise::bindings
