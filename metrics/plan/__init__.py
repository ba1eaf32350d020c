"""The full pilot: a frozen plan, sampled footage, an estimator for each source of evidence, and a verdict."""
