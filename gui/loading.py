"""Import the analysis libraries behind the first screen. These functions run in a worker."""

import gc
import pkgutil
from functools import cache
from typing import TYPE_CHECKING

from analysis.catalogue import ANALYSES
from analysis.progress import checkpoint
from gui.pages import PAGES

if TYPE_CHECKING:
    from gui.pages.page import Page


def load_page(title: str) -> type[Page]:
    """Return a page's class, having imported all that building it needs."""
    page_type = pkgutil.resolve_name(PAGES[title])
    for name in page_type.analyses:
        checkpoint()
        ANALYSES[name].settings_type()
    return page_type


@cache
def load_libraries() -> None:
    """Import what the main job needs, while the user is still choosing files."""
    for title in ("Data", "Panel", "Validation"):
        checkpoint()
        load_page(title)
    from analysis.gene_registry import registry

    registry()
    # Modules never become garbage, and searching them for it would stall the window.
    gc.freeze()
