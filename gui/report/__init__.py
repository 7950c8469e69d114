"""Paginated PDF reports, made of the same sections that the window shows."""
