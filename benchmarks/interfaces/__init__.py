"""One module for each way of using Panelsmith; its ``rows(size, files)`` times every feature."""
