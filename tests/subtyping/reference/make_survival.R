# Writes a simulated cohort and R's survival results for it. Run it in this folder.
# The saved files came from R 4.2.2 and survival 3.5-3; the tests allow a relative error of 1e-6.
library(survival)
set.seed(7)
n <- 90
d <- data.frame(
  sample = sprintf("S%03d", seq_len(n) - 1),
  arm = sample(c("a", "b", "c"), n, TRUE),
  age = round(rnorm(n, 60, 9)),
  sex = sample(c("f", "m"), n, TRUE)
)
# Whole months give many ties, and some times of 0.
death <- rweibull(n, ifelse(d$arm == "c", 3, 1), 20 * exp(-0.03 * (d$age - 60) - (d$arm == "b")))
seen <- runif(n, 0, 60)
d$time <- floor(pmin(death, seen))
d$event <- as.integer(death <= seen)
save <- function(table, name) write.csv(table, paste0(name, ".csv"), row.names = FALSE, na = "")
save(d, "simulated_patients")

fit <- survfit(Surv(time, event) ~ arm, d, conf.type = "log-log")
group <- rep(c("a", "b", "c"), fit$strata)
save(data.frame(group, time = fit$time, at_risk = fit$n.risk, survival = fit$surv,
                low = fit$lower, high = fit$upper), "curves")
medians <- summary(fit)$table
save(data.frame(median = medians[, "median"], low = medians[, "0.95LCL"],
                high = medians[, "0.95UCL"]), "medians")

sets <- list(c("a", "b", "c"), c("a", "b"), c("a", "c"), c("b", "c"))
chi2 <- sapply(sets, function(s) survdiff(Surv(time, event) ~ arm, d[d$arm %in% s, ])$chisq)
p <- pchisq(chi2, lengths(sets) - 1, lower.tail = FALSE)
save(data.frame(logrank_chi2 = chi2, p_value = p, adjusted_p = c(NA, p.adjust(p[-1], "BH"))),
     "log_rank")

model <- coxph(Surv(time, event) ~ arm + age + sex, d)
s <- summary(model)
save(data.frame(hazard_ratio = s$conf.int[, 1], low = s$conf.int[, 3], high = s$conf.int[, 4],
                p_value = s$coefficients[, 5], standard_error = s$coefficients[, 3]), "cox")
z <- cox.zph(model)$table
save(data.frame(chi_squared = z[, 1], degrees_of_freedom = z[, 2], p_value = z[, 3]),
     "proportionality")
