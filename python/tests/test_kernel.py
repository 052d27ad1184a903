from pathlib import Path
from typing import ClassVar

import jupyter_kernel_test
import nbclient
import nbformat
import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


class TestKernel(jupyter_kernel_test.KernelTests):
    kernel_name = language_name = "cgt"
    file_extension = ".cgt"
    code_hello_world = 'print("hello, world")'
    code_stderr = "2^10"
    code_generate_error = "1 / 0"
    code_inspect_sample = "temperature"
    completion_samples: ClassVar = [
        {"text": '"↑🎲" + birthd', "matches": {"birthday"}},
        {"text": ":he", "matches": {":help"}},
    ]
    complete_code_samples: ClassVar = ["1", "def f(x)\n x\nend"]
    incomplete_code_samples: ClassVar = ["{0 |", "def f(x)"]
    code_execute_result: ClassVar = [
        {"code": "*3 * *5", "result": "*15"},
        {"code": "1/2", "mime": "text/latex", "result": "$\\frac{1}{2}$"},
    ]
    code_display_data: ClassVar = [
        {"code": "thermograph(+-1); 0", "mime": "image/svg+xml"},
        {"code": "table([[1]]); 0", "mime": "text/html"},
    ]

    def said(self, code, **options):
        messages = []
        self.kc.execute_interactive(code, output_hook=messages.append, timeout=60, **options)
        return str([message["content"] for message in messages if message["msg_type"] != "execute_input"])

    def test_it_claims_no_debugger(self):
        content = self.kc.kernel_info(reply=True, timeout=60)["content"]
        assert not content["debugger"] and "debugger" not in content["supported_features"]

    def test_an_interrupt_keeps_the_variables(self):
        def interrupt(message):
            if message["msg_type"] == "stream":
                self.km.interrupt_kernel()

        reply = self.kc.execute_interactive("G = ^; print(1); while true do end", output_hook=interrupt, timeout=60)
        assert reply["content"]["ename"] == "KeyboardInterrupt"
        assert "'^^'" in self.said("G + G", stop_on_error=False)

    def test_play_asks_for_its_moves(self):
        moves = iter(["2 to 1", "1"])
        assert "You win!" in self.said(
            "play(nim(1, 2))", allow_stdin=True, stdin_hook=lambda _: self.kc.input(next(moves))
        )
        assert "left unfinished" in self.said("play(nim(1, 2))", allow_stdin=False)

    def test_commands_and_checks_answer(self):
        assert "mex(values...)" in self.said(":help mex")
        assert "too small" in self.said("check {0|1} == 0; print(5)")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.name)
def test_an_example_notebook_runs_and_draws(path):
    notebook = nbclient.execute(nbformat.read(path, as_version=4))
    kinds = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert kinds >= {"text/latex", "text/html", "image/svg+xml"}
