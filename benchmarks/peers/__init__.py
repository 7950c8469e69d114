"""One module for each area; its ``races()`` yields a ``Race`` for each peer."""
