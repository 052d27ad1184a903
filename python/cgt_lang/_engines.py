"""The native sessions, and who hears what they say."""

import os
import warnings
from weakref import WeakValueDictionary

from ._display import Shown
from ._errors import Report
from ._native import Engine


class Listener:
    """Does what a Python program would expect."""

    def result(self, shown: Shown) -> None:
        """Only the working of `explain` comes here, since other results are returned."""
        print(shown.text)

    def printed(self, text: str) -> None:
        print(text)

    def doubted(self, warning: Report) -> None:
        warnings.warn(warning, stacklevel=3)  # type: ignore[call-overload]

    def failed(self, error: Report) -> None:
        raise error

    def ask(self, prompt: str) -> str | None:
        return input(prompt)


by_token: WeakValueDictionary[str, Engine] = WeakValueDictionary()


def start(listener: Listener, token: str | None = None) -> Engine:
    engine = Engine(listener, token or os.urandom(16).hex())
    by_token[engine.token] = engine
    return engine


usual = start(Listener(), "usual")
"""The session of the module's own functions. It has the same token in every process."""
