"""The window, its figures and the PDF reports."""
