"""Signing: ad hoc, unless MACOS_IDENTITY names a Developer ID certificate in this Mac's keychain."""

import os
import sys
from pathlib import Path

from common import check, run

from macos import macho

# The one entitlement lets numba run the code it compiles.
ENTITLEMENTS = Path(__file__).parent / "entitlements.plist"
IDENTITY = os.environ.get("MACOS_IDENTITY")
# The keychain in which `notarytool store-credentials tacticlens` was run.
NOTARY_KEYCHAIN = os.environ.get("MACOS_NOTARY_KEYCHAIN")


def sign(app: Path) -> None:
    if sys.platform != "darwin":
        import apple_platform

        apple_platform.sign(str(app))
        return
    command: list[str | Path] = ["codesign", "--force", "--sign", IDENTITY or "-"]
    if IDENTITY:
        command += ["--timestamp", "--options", "runtime", "--entitlements", ENTITLEMENTS]
    # From the inside out, as the bundle's seal covers its libraries.
    run(*command, *macho.binaries(app / "Contents" / "Resources"))
    run(*command, app)


def notarize(image: Path, app: Path) -> None:
    """Apple's approval of the image covers the application in it, so its ticket is stapled to both."""
    if IDENTITY:
        run("codesign", "--sign", IDENTITY, "--timestamp", image)
    if IDENTITY and NOTARY_KEYCHAIN:
        credentials = ("--keychain", NOTARY_KEYCHAIN, "--keychain-profile", "tacticlens")
        answer = run("xcrun", "notarytool", "submit", image, *credentials, "--wait")
        check("status: Accepted" in answer, f"Apple accepts the disk image\n{answer[-300:]}")
        for path in (image, app):
            run("xcrun", "stapler", "staple", path)
