"""Fixtures that give a test a real API server. Import them, and mark the test `live`."""

import pytest

from dgdaudit.live.control_plane import control_plane

_shared = []


@pytest.fixture(scope="session")
def plane(request):
    """One server for the whole session, so clean up what you make."""
    # Each module that imports a fixture gets its own copy of it; the list is what they share.
    if not _shared:
        running = control_plane(audit_log=True)
        _shared.append(running.__enter__())
        request.config.add_cleanup(lambda: running.__exit__(None, None, None))
    return _shared[0]


@pytest.fixture
def own_plane():
    with control_plane(audit_log=True) as fresh:
        yield fresh
