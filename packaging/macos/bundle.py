"""Building TacticLens.app and its zip, and on a Mac its disk image."""

import plistlib
import sys
from pathlib import Path

import icons
from common import VERSION, run, say
from launcher import build_launcher, remove_headers
from stage import stage
from targets import OLDEST_MACOS, Target

from macos import macho, signing

APP = "TacticLens.app"
PROGRAM = "Contents/MacOS/TacticLens"
RUNTIME = "Contents/Resources/runtime"
IDENTIFIER = "org.tacticlens.TacticLens"
STUDY_TYPE = "org.tacticlens.study"
TABLE_TYPES = ["public.delimited-values-text", "public.plain-text", "public.spreadsheet", "public.zip-archive"]
INFO = {
    "CFBundleName": "TacticLens",
    "CFBundleExecutable": "TacticLens",
    "CFBundleIdentifier": IDENTIFIER,
    "CFBundlePackageType": "APPL",
    "CFBundleInfoDictionaryVersion": "6.0",
    "CFBundleDevelopmentRegion": "en",
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "CFBundleIconFile": "TacticLens.icns",
    "LSMinimumSystemVersion": OLDEST_MACOS,
    "LSApplicationCategoryType": "public.app-category.education",
    "NSPrincipalClass": "NSApplication",
    "NSHighResolutionCapable": True,
    "NSHumanReadableCopyright": "© The TacticLens developers. MIT licence.",
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "TacticLens study",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "TacticLens.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [STUDY_TYPE],
        },
        # These can be dropped on the Dock icon, but a double-click still opens them elsewhere.
        {
            "CFBundleTypeName": "Log or scores",
            "CFBundleTypeRole": "Viewer",
            "LSHandlerRank": "None",
            "LSItemContentTypes": TABLE_TYPES,
        },
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": STUDY_TYPE,
            "UTTypeDescription": "TacticLens study",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["tacticlens"]},
        }
    ],
}


def build(target: Target, download: Path, work: Path, fast: bool) -> None:
    app = work / "volume" / APP
    stage(target, app / RUNTIME)
    for path in list(macho.binaries(app)):
        macho.keep_only(target.processor, path)
    # The padding leaves room for a signature's load command.
    build_launcher(target, app / RUNTIME, app / PROGRAM, "-Wl,-headerpad,0x1000")
    remove_headers(app / RUNTIME)
    icons.write_icns(app / "Contents/Resources/TacticLens.icns")
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(INFO))
    signing.sign(app)

    if sys.platform == "darwin":
        _make_disk_image(app, download.with_suffix(".dmg"))
    say("compressing the application")
    run("zip", "--quiet", "--recurse-paths", "--symlinks", "-4" if fast else "-9", download, APP, cwd=app.parent)


def _make_disk_image(app: Path, image: Path) -> None:
    (app.parent / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-ov", "-volname", "TacticLens", "-format", "ULMO", "-srcfolder", app.parent, image)
    signing.notarize(image, app)
