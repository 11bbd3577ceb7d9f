#include <emscripten/heap.h>
#include <malloc.h>

#include "bindings/bind.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(core) {
  bindFunction("tensorsOf", [](const Model& model) { return model.tensors(); });
  bindFunction("startThreads", [](int threads) { ThreadPool::shared().grow(threads); });
  bindFunction("runningThreads", [] { return ThreadPool::shared().running(); });
  // NOLINTBEGIN(concurrency-mt-unsafe): Emscripten's mallinfo takes the allocator's lock.
  bindFunction("usedBytes", [] { return static_cast<double>(mallinfo().uordblks); });
  bindFunction("peakBytes", [] { return static_cast<double>(mallinfo().usmblks); });
  // NOLINTEND(concurrency-mt-unsafe)
  bindFunction("heapBytes", [] { return static_cast<double>(emscripten_get_heap_size()); });

  bindFunction("fromEntries", fromEntries);
  bindFunction("columnCounts", columnCounts);
  bindFunction("selectRows", [](const SparseMatrix& matrix, const Ints& rows) {
    return selectRows(matrix, rows);
  });
  bindFunction("selectColumns", [](const SparseMatrix& matrix, const Ints& columns) {
    return selectColumns(matrix, columns);
  });
}

}  // namespace shelfwise::bindings
