"""The Jupyter kernel."""

import re
from typing import Any, ClassVar

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel

from . import _display, _engines, _native
from ._display import Shown
from ._errors import CheckError, Error, Report

Reply = dict[str, Any]


class Cell(_engines.Listener):
    """Sends what a cell says to the notebook, as it happens."""

    def __init__(self, kernel: "CgtKernel") -> None:
        self.kernel = kernel
        self.is_silent = self.may_ask = False
        self.error: Report | None = None
        # The last result is the cell's own, so each is held back until something follows it.
        self.latest: Shown | None = None

    def send(self, kind: str, **content: Any) -> None:
        if not self.is_silent:
            self.kernel.send_response(self.kernel.iopub_socket, kind, content)

    def flush(self, kind: str = "display_data", **content: Any) -> None:
        if self.latest is not None:
            self.send(kind, data=self.latest.bundle(), metadata={}, **content)
        self.latest = None

    def write(self, stream: str, text: str) -> None:
        self.flush()
        self.send("stream", name=stream, text=text + "\n")

    def result(self, shown: Shown) -> None:
        self.flush()
        self.latest = shown

    def printed(self, text: str) -> None:
        self.write("stdout", text)

    def doubted(self, warning: Report) -> None:
        self.write("stderr", warning.report)

    def failed(self, error: Report) -> None:
        if isinstance(error, CheckError):
            self.write("stderr", error.report)
        else:
            self.error = error

    def ask(self, prompt: str) -> str | None:
        self.flush()
        return str(self.kernel.raw_input(prompt)) if self.may_ask else None


class CgtKernel(Kernel):
    implementation = "cgt"
    implementation_version = _native.VERSION
    banner = f"cgt {_native.VERSION}. Type :help for help."
    language_info: ClassVar[Reply] = {  # type: ignore[misc]
        "name": "cgt",
        "version": _native.VERSION,
        "mimetype": "text/x-cgt",
        "file_extension": ".cgt",
        # Its comments, strings and blocks are the nearest that editors know.
        "codemirror_mode": "julia",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.cell = Cell(self)
        self.engine = _engines.start(self.cell)

    @property
    def kernel_info(self) -> Reply:
        """ipykernel would claim a debugger if Python has one, and subshells that only its own kernel has."""
        return dict(super().kernel_info) | {"debugger": False, "supported_features": []}

    async def do_execute(self, code: str, silent: bool, *_: Any, allow_stdin: bool = False, **__: Any) -> Reply:
        cell = self.cell
        cell.is_silent, cell.may_ask, cell.error = silent, allow_stdin, None
        self._allow_stdin = allow_stdin
        try:
            if code.lstrip().startswith(":"):
                cell.printed(self.engine.command(code.strip()[1:]))
            else:
                self.engine.run(f"In[{self.execution_count}]", code, _display.LONGEST)
        except Error as error:
            cell.error = error
        except KeyboardInterrupt:
            return self.failure("KeyboardInterrupt", "interrupted", "Interrupted. Your variables are kept.")
        if cell.error is not None:
            return self.failure(type(cell.error).__name__, cell.error.message, f"  error: {cell.error.report}")
        cell.flush("execute_result", execution_count=self.execution_count)
        return {"status": "ok", "execution_count": self.execution_count, "payload": [], "user_expressions": {}}

    def failure(self, name: str, message: str, report: str) -> Reply:
        content = {"ename": name, "evalue": message, "traceback": report.split("\n")}
        self.cell.flush()
        self.cell.send("error", **content)
        return {"status": "error", "execution_count": self.execution_count, **content}

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        start, matches = self.engine.complete(code[:cursor_pos])
        return {"status": "ok", "matches": matches, "cursor_start": start, "cursor_end": cursor_pos, "metadata": {}}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> Reply:
        """Help on the name at the cursor, or else on the call that it is in, or else on the sign before it."""
        before = code[:cursor_pos]
        at_cursor = [it[0] for it in re.finditer(r"\w+", code) if it.start() <= cursor_pos <= it.end()]
        words = [*at_cursor, *re.findall(r"(\w+)\([^()]*$", before), before.rstrip()[-1:]]
        page = next(filter(None, map(self.engine.help, words)), None)
        return {"status": "ok", "found": page is not None, "data": {"text/plain": page} if page else {}, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        return {"status": "incomplete", "indent": "  "} if _native.is_unfinished(code) else {"status": "complete"}


if __name__ == "__main__":
    IPKernelApp.launch_instance(kernel_class=CgtKernel)
