"""`spec.restart`, run to its end: every component's pods carry the restart's id."""

from dgdaudit.model.objects import Json, dig

_ENDED = ("Completed", "Failed", "Superseded")


def ended_restart(dgd: Json, *, rolling: bool) -> Json | None:
    """The DGD's `status.restart` in the end. A rolling update supersedes a restart that has not finished."""
    wanted, status = dig(dgd, "spec", "restart", "id"), dig(dgd, "status", "restart") or {}
    if status.get("phase") in _ENDED and wanted in (None, "", status.get("observedID")):
        return status
    return {"observedID": wanted, "phase": "Superseded" if rolling else "Completed"} if wanted else None


def restart_stamp(dgd: Json, status: Json | None) -> str | None:
    """The id to put on every component, or None where each keeps what it has."""
    if status is None or (dig(dgd, "spec", "restart", "id") and status["phase"] != "Completed"):
        return None
    return status.get("observedID")
