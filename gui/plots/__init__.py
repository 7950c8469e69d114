"""The canvas, and the marks that figures draw on it."""
