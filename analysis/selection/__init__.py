"""Gene selectors: scikit-learn estimators, listed in one registry."""
