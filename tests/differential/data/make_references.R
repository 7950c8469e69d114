# Simulates a small paired study and saves what R makes of it. Run it in this folder.
# The saved files are from R 4.2.2, limma 3.54.1 and edgeR 3.40.2; the tests allow 1e-4 in t.
suppressPackageStartupMessages(library(edgeR))
set.seed(1)
save <- function(table, name) write.csv(table, gzfile(paste0(name, ".csv.gz")), row.names = FALSE)
top <- function(fit, name) {
  table <- topTable(eBayes(fit), coef = ncol(fit), n = Inf, sort.by = "none")
  save(signif(table[c("logFC", "t", "P.Value", "adj.P.Val")], 8), name)
}

genes <- 300
group <- factor(rep(c("normal", "tumour"), each = 6))
patient <- factor(rep(1:6, 2))
change <- c(rnorm(60, 1, 1), rep(0, genes - 60))
logs <- rnorm(genes, 4, 2) + outer(change, group == "tumour") +
  matrix(rnorm(genes * 6, 0, 0.4), genes)[, patient]
depths <- rep(runif(12, 0.5, 2), each = genes)
counts <- matrix(rnbinom(genes * 12, mu = exp(logs) * depths, size = rgamma(genes, 8)), genes)
save(counts, "counts")

kept <- counts[rowSums(counts >= 10) >= 6, ]
scaled <- calcNormFactors(DGEList(kept, lib.size = colSums(counts)))
save(data.frame(filtered = scaled$samples$norm.factors, all = calcNormFactors(counts)), "tmm")
top(lmFit(voom(kept, model.matrix(~group))), "voom_published")
top(lmFit(voom(scaled, model.matrix(~group))), "voom_tmm")
top(lmFit(voom(scaled, model.matrix(~ patient + group))), "voom_paired")

values <- round(logs + rnorm(genes * 12) * sqrt(1 / rgamma(genes, 3)), 2)
values[sample(length(values), 300)] <- NA
save(values, "logs")
top(lmFit(values, model.matrix(~group)), "limma_missing")
top(suppressWarnings(lmFit(values, model.matrix(~ patient + group))), "limma_missing_paired")

three <- factor(rep(1:3, 4))
complete <- values[complete.cases(values), ]
fit <- eBayes(lmFit(complete, model.matrix(~three)))
save(signif(topTable(fit, coef = 2:3, n = Inf, sort.by = "none")["F"], 8), "limma_f")

smooth <- lowess(rowMeans(complete), apply(complete, 1, sd), f = 0.5)
save(signif(data.frame(smooth), 10), "lowess")
