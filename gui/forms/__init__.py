"""Forms generated from settings classes."""
