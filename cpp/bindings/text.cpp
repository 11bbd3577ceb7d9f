#include "bindings/bind.h"
#include "text/counts.h"
#include "text/reading.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(text) {
  bindTask("countDocuments", countDocuments);
  bindTask("findPassages", findPassages);
  bindTask("readDocuments", readDocuments);
  bindTask("countTerms", countTerms);
  bindTask("findCopies", findCopies);
  bindFunction("spelledOut", spelledOut);
  bindFunction("thinRows", thinRows);
}

}  // namespace shelfwise::bindings
