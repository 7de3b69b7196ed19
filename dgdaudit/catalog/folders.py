"""Where shipped data and downloads live."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a checkout has it beside the package.
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

RELEASES = _DATA / "releases"
CASES = _DATA / "cases"


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("DGDAUDIT_CACHE") or platformdirs.user_cache_path("dgdaudit"))
