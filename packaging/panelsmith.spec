# PyInstaller's recipe for all three systems. build.py runs it.
import sys

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)

import contents
import licences
from product import APP, ICON, NAME, NOTICES, PACKAGING, ROOT, TITLE, VERSION, WINDOWED_NAME

analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    binaries=contents.display_libraries(),
    # Several libraries read their own version from their metadata.
    datas=[*contents.own_data(), *copy_metadata(NAME, recursive=True)],
    hiddenimports=contents.own_modules(),
    excludes=contents.EXCLUDED_MODULES,
    hookspath=[str(PACKAGING / "hooks")],
    runtime_hooks=[str(PACKAGING / "hooks" / "runtime.py")],
    # PyDESeq2 imports matplotlib, but nothing is drawn with it.
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    module_collection_mode=dict.fromkeys(contents.REPLACEABLE_PACKAGES, "py"),
)
binaries = contents.with_pythons_libraries(contents.without_unused(analysis.binaries))
NOTICES.write_text(licences.notices(source for _, source, _ in binaries), "utf-8")
modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(
        modules,
        analysis.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=console,
        exclude_binaries=True,
        icon=str(ICON) if sys.platform == "win32" else None,
        upx=False,
    )


programs = [program(NAME, console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(WINDOWED_NAME, console=False))
folder = COLLECT(*programs, binaries, contents.without_unused(analysis.datas), name=NAME, upx=False)

if sys.platform == "darwin":
    identifier = f"org.{NAME}.{TITLE}"
    BUNDLE(
        folder,
        name=APP.name,
        icon=str(ICON),
        version=VERSION,
        bundle_identifier=identifier,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeName": f"{TITLE} project",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [f"{identifier}.project"],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": f"{identifier}.project",
                    "UTTypeDescription": f"{TITLE} project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [NAME]},
                }
            ],
        },
    )
