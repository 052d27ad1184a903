"""The project's tables and scripts of cases, through the module."""

import warnings
from pathlib import Path

import pytest

import cgt_lang as cgt

CASES = Path(__file__).parents[2] / "tests/cases"


def outcome(code, capsys):
    """The last thing that the code shows, and whether it warns."""
    session = cgt.Session()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            value = session.eval(code)
            shown = capsys.readouterr().out.rstrip() if value is None else session.str(value)
        except cgt.Error:
            return ["error"]
    return [shown, *["warning"][: len(warned)]]


@pytest.mark.parametrize("path", sorted(CASES.glob("*.tsv")), ids=lambda path: path.name)
def test_each_row_gives_what_it_says(path, capsys):
    rows = [row.split("\t") for row in path.read_text(encoding="utf-8").split("\n") if row and not row.startswith("#")]
    assert [[code, *outcome(code, capsys)] for code, *_ in rows] == rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", sorted(CASES.glob("*.cgt")), ids=lambda path: path.name)
def test_every_check_passes(path):
    assert cgt.Session().eval(path.read_text(encoding="utf-8") + '\n"no check raised"') == "no check raised"
