"""scikit-learn, from raw text to the result.

scikit.py counts | k-means | nmf | ward    times one of them on 20-newsgroups.
scikit.py FILE SEEDS METHOD...             gives each method's mean NMI on the texts and labels in FILE.
"""

import json
import sys
import time

import data
import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize

TERMS = {"stop_words": "english", "min_df": 3, "max_features": 20_000}
PAIRS = {"analyzer": "char", "ngram_range": (2, 2), "stop_words": None}


def weigh(texts, **terms):
    return TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **TERMS | terms).fit_transform(texts)


def cluster(method, x, clusters, seed):
    if method == "nmf":
        return NMF(clusters, init="nndsvda", random_state=seed).fit_transform(x).argmax(axis=1)
    if method != "plain-k-means":
        x = normalize(TruncatedSVD(100, random_state=seed).fit_transform(x))
    if method == "ward":
        return AgglomerativeClustering(clusters).fit_predict(x)
    return KMeans(clusters, n_init=10, random_state=seed).fit_predict(x)


def speed(work):
    posts = data.documents("20-newsgroups")
    texts = [post["text"] for post in posts]
    start = time.process_time()
    if work == "counts":
        CountVectorizer(**TERMS).fit_transform(texts)
        return {"seconds": time.process_time() - start}
    found = cluster(work, weigh(texts), 20, 1)
    seconds = time.process_time() - start
    quality = normalized_mutual_info_score([post["label"] for post in posts], found)
    return {"seconds": seconds, "quality": quality}


def quality(path, seeds, *methods):
    with open(path, encoding="utf-8") as file:
        given = json.load(file)
    labels = given["labels"]
    x = weigh(given["texts"], **PAIRS if given["pairs"] else {"stop_words": given["stopWords"]})

    def score(method, seed):
        return normalized_mutual_info_score(labels, cluster(method, x, len(set(labels)), seed))

    return {m: float(np.mean([score(m, seed + 1) for seed in range(int(seeds))])) for m in methods}


print(json.dumps(speed(sys.argv[1]) if len(sys.argv) == 2 else quality(*sys.argv[1:])))
