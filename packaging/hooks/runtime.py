"""Runs in the frozen program before ``main.py``."""

import multiprocessing
import os
import sys

# A child that a library starts must do its job, and not open another window.
multiprocessing.freeze_support()

# The loader has read this path by now. Programs that are started from here, such as the PDF viewer,
# must not find the bundle's libraries, and a worker process sets the path up again for itself.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

# PyDESeq2 imports matplotlib, which in a frozen program would list every font at every start.
os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
