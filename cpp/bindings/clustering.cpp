#include "bindings/bind.h"
#include "clustering/centres.h"
#include "clustering/cluster_count.h"
#include "clustering/distinctive_terms.h"
#include "clustering/pipelines.h"
#include "topics/channel.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(clustering) {
  bindFunction("pointsOfCounts", [](const Bags& bags) {
    return std::make_shared<Points>(Points::ofCounts(bags.counts, bags.split));
  });
  bindFunction("pointsOfVectors", [](const Matrix& vectors) {
    return std::make_shared<Points>(Points::ofVectors(vectors));
  });
  bindFunction("pointOfDocuments", [](const Points& points) { return points.pointOf; });
  bindFunction("firstDocuments", [](const Points& points) { return points.firstDocuments; });
  bindFunction("fingerprintCounts", [](const SparseMatrix& rows) { return fingerprints(rows); });
  bindFunction("fingerprintVectors", [](const Matrix& rows) { return fingerprints(rows); });

  bindTask("reduce",
           [](Context& context, const Points& points, int size) -> Task<std::shared_ptr<Points>> {
             co_return std::make_shared<Points>(co_await reduce(context, points, size));
           });
  bindTask("searchClusterCount", [](Context& context, const Points& points, int most) {
    return searchClusterCount(context, points.vectors, most);
  });
  bindTask("clusterByKMeans", clusterByKMeans);
  bindTask("clusterByConsensus", clusterByConsensus);
  bindTask("agglomerate", agglomerate);
  bindFunction("distinctiveTerms", distinctiveTerms);

  bindFunction("makeCentres", [](const Points& points, const Ints& assignments, int clusters) {
    return std::make_shared<Centres>(points, assignments, clusters);
  });
  bindFunction("loadCentres", [](const Tensors& tensors, int width, int clusters, bool ofTerms) {
    return std::make_shared<Centres>(Centres::load(tensors, width, clusters, ofTerms));
  });
  bindFunction("fitsOf", [](const Centres& centres, const Points& points, const Ints& assignments) {
    return centres.fits(points, assignments);
  });
  bindTask("placeCounts",
           [](Context& context, const Centres& centres, const SparseMatrix& rows, Ints known) {
             return centres.place(context, rows, std::move(known));
           });
  bindTask("placeVectors",
           [](Context& context, const Centres& centres, const Matrix& rows, Ints known) {
             return centres.place(context, rows, std::move(known));
           });
}

}  // namespace shelfwise::bindings
