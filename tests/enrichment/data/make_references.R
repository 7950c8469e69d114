# Saves R's one-sided Fisher tests of some overlaps with a list of 40 genes out of 1,000.
# The saved file is from R 4.2.2; the test allows a relative 1e-8.
sets <- data.frame(size = c(1, 10, 10, 40, 50, 200, 600, 25), overlap = c(1, 0, 3, 40, 2, 20, 30, 12))
sets$p_value <- mapply(function(size, overlap) {
  table <- matrix(c(overlap, size - overlap, 40 - overlap, 960 - size + overlap), 2)
  fisher.test(table, alternative = "greater")$p.value
}, sets$size, sets$overlap)
sets$adjusted_p <- p.adjust(sets$p_value, "BH")
write.csv(sets, "fisher.csv", row.names = FALSE)
