"""Take only the Qt plugins in use. The others would bring GTK, OpenGL and network code along."""

import re
from pathlib import PurePath

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

USED_PLUGINS = [
    r"platforms/(lib)?q(xcb|wayland|wayland-generic|offscreen|windows|cocoa)\.",
    r"platforminputcontexts/lib(compose|ibus)",
    r"platformthemes/libqxdgdesktopportal",
    r"wayland-(shell-integration/libxdg-shell|decoration-client/)",
    r"imageformats/(lib)?q(ico|jpeg|svg)\.",
    r"iconengines/",
]

hiddenimports, _plugins, datas = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _plugins
    if re.search("|".join(USED_PLUGINS), PurePath(source).as_posix())
]
