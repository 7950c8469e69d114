"""The Review and Compare panels tabs."""
