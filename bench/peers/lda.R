# lda.R FILE TERMS TOPICS SWEEPS ALPHA ETA. FILE has a line of term numbers for each document.
library(lda)
args <- commandArgs(trailingOnly = TRUE)
terms <- as.integer(args[2])
topics <- as.integer(args[3])
alpha <- as.numeric(args[5])
eta <- as.numeric(args[6])
documents <- lapply(strsplit(readLines(args[1]), " "), function(ids) rbind(as.integer(ids), 1L))

set.seed(1)
seconds <- system.time(
  fit <- lda.collapsed.gibbs.sampler(
    documents, topics, as.character(seq_len(terms)), as.integer(args[4]), alpha, eta
  )
)[["user.self"]]

# The collapsed joint: the evidence of each row of counts under a symmetric Dirichlet.
evidence <- function(counts, prior) {
  total <- ncol(counts) * prior
  sum(lgamma(counts[counts > 0] + prior) - lgamma(prior)) +
    sum(lgamma(total) - lgamma(rowSums(counts) + total))
}
joint <- evidence(fit$topics, eta) + evidence(t(fit$document_sums), alpha)
cat(sprintf('{"seconds": %f, "quality": %f}\n', seconds, joint / sum(fit$topics)))
