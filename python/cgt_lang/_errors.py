"""Errors and warnings."""


class Report(Exception):
    """Its text is the whole report, as the program would print it."""

    message: str = ""
    """The cause, in one line."""
    help: str | None = None
    """What to do about it."""
    line: int | None = None
    column: int | None = None
    """Where it is, from 1, if it is in some text."""

    @property
    def report(self) -> str:
        return str(self)


class Error(Report):
    """A statement or a call has failed. The session keeps its variables."""


class LimitError(Error):
    """It needs more time, memory or depth than it may have."""


class Interrupted(Error):
    """Another thread called `Session.interrupt`."""


class CheckError(Error, AssertionError):
    """A `check` did not pass."""


class Doubt(Report, UserWarning):
    """Something has two readings, or is only seen and not proved."""


_KINDS = {"Limit": LimitError, "Interrupted": Interrupted, "Check": CheckError, "Doubt": Doubt}


def _in_python(advice: str) -> str:
    return advice.replace("with --timeout", "with `timeout`").replace("with --max-memory", "with `max_memory`")


def exception(cause: str, report: str, message: str, advice: str | None, place: tuple[int, int] | None) -> Report:
    made: Report = _KINDS.get(cause, Error)(_in_python(report.strip().removeprefix("error: ")))
    made.message, made.help = message, advice and _in_python(advice)
    made.line, made.column = place or (None, None)
    return made
