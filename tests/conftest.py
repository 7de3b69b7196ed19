import pytest
from hypothesis import settings

from dgdaudit.model.release import Release

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test marked `change` runs again with each named change switched off, and must then fail."""
    outcome = yield
    arguments = {name: pyfuncitem.funcargs[name] for name in pyfuncitem._fixtureinfo.argnames}
    has = Release.has
    for change in (name for mark in pyfuncitem.iter_markers("change") for name in mark.args):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Release, "has", lambda release, name, off=change: has(release, name) and name != off)
            try:
                pyfuncitem.obj(**arguments)
            except (Exception, pytest.fail.Exception):
                continue
        pytest.fail(f"still passes with {change} switched off")
    return outcome
