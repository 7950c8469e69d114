"""Stand in for PyInstaller's hook, which takes all of Arrow with its headers and cloud clients."""

from PyInstaller.compat import is_win
from PyInstaller.utils.hooks import collect_delvewheel_libs_directory

# Arrow's compiled modules import these, out of PyInstaller's sight.
hiddenimports = ["pyarrow.compute", "pyarrow.pandas_compat", "pyarrow.vendored.version"]
if is_win:
    datas, binaries = collect_delvewheel_libs_directory("pyarrow")
