#include "bindings/bind.h"
#include "clustering/agglomerate.h"
#include "clustering/balance.h"
#include "clustering/centres.h"
#include "clustering/cluster_count.h"
#include "clustering/consensus.h"
#include "clustering/distinctive_terms.h"
#include "clustering/k_means.h"
#include "clustering/new_groups.h"
#include "clustering/seeds.h"

namespace shelfwise::bindings {
namespace {

template <class Result>
Task<std::shared_ptr<Result>> shared(Task<Result> task) {
  co_return std::make_shared<Result>(co_await task);
}

void bindPoints() {
  bindFunction("makePoints",
               [](const Documents& documents, const Ints& copyOf, bool centres, float share) {
                 return std::make_shared<DistinctPoints>(documents, copyOf, centres, share);
               });
  bindFunction("pointOfDocuments", [](const DistinctPoints& points) { return points.pointOf; });
  bindFunction("firstDocuments",
               [](const DistinctPoints& points) { return points.firstDocuments; });
  bindFunction("selectPoints", [](const Points& points, const Ints& rows) {
    return std::make_shared<Points>(points.select(rows));
  });
  bindFunction("fingerprints", [](const Documents& documents) {
    return fingerprints(Rows(documents.counts, documents.vectors));
  });
  bindTask("weighVectors", weighVectors);
  bindTask("reduce", [](Context& context, const Points& points, int dimensions) {
    return shared(reduce(context, points, dimensions));
  });
  bindTask("survey", [](Context& context, const Points& points, int least) {
    return shared(Survey::of(context, points, least));
  });
  bindFunction("usualDirections", usualDirections);
  bindFunction("surveyBytes", surveyBytes);
}

void bindCentres() {
  bindFunction("makeCentres", [](const DistinctPoints& points, const Ints& groups, int count,
                                 Rule rule) {
    return std::make_shared<Centres>(Centres(points.weighting, rule).with(points, groups, count));
  });
  bindFunction("moreCentres",
               [](const Centres& centres, const Points& points, const Ints& groups, int count) {
                 return std::make_shared<Centres>(centres.with(points, groups, count));
               });
  bindFunction("widenCentres",
               [](const Centres& centres, const Ints& columns, int terms, int split) {
                 return std::make_shared<Centres>(centres.widened(columns, terms, split));
               });
  bindFunction("loadCentres", [](const Tensors& tensors, int terms, int dimensions, int count) {
    return std::make_shared<Centres>(Centres::load(tensors, terms, dimensions, count));
  });
  bindFunction("pointsFor", [](const Centres& centres, const Documents& documents) {
    return std::make_shared<Points>(centres.weighting().apply(documents));
  });
  bindTask("placePoints", [](Context& context, const Centres& centres, const Points& points,
                             Ints wanted, const Ints& clusterOfCentre) {
    return centres.place(context, points, std::move(wanted), clusterOfCentre);
  });
  bindTask("measureMembers",
           [](Context& context, const Centres& centres, const Points& points, Ints groups) {
             return centres.measure(context, points, std::move(groups));
           });
  bindTask("findNewGroups", findNewGroups);
}

}  // namespace

EMSCRIPTEN_BINDINGS(clustering) {
  bindPoints();
  bindCentres();
  bindTask("searchClusterCount", searchClusterCount);
  bindTask("clusterByConsensus", clusterByConsensus);
  bindTask(
      "clusterByKMeans",
      [](Context& context, const Points& points, int clusters, int restarts,
         int passes) -> Task<Ints> {
        const KMeansOptions options{clusters, restarts, passes, 0, "clustering"};
        co_return (co_await kMeans(context, points.rows(), points.weights, options)).assignments;
      });
  bindTask("agglomerate", agglomerate);
  bindTask("agglomerateWithin", agglomerateWithin);
  bindFunction("unmatchedSeeds", unmatchedSeeds);
  bindTask("followSeeds", followSeeds);
  bindFunction("distinctiveTerms", distinctiveTerms);
}

}  // namespace shelfwise::bindings
