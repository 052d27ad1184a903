"""Results as a notebook draws them."""

from typing import NamedTuple

LONGEST = 200_000
"""The bytes after which a result is cut."""
_LONGEST_FORMULA = 5000
_WORDS = ("string", "function", "ruleset", "tex")
_STYLE = """<style>
.working table, .working :is(tr, td) { background: none !important; border-collapse: collapse; margin-left: 1em; }
.working td { padding: 0 0.5em !important; text-align: left !important; }
.working td:is(.r, .d) { text-align: right !important; }
.working .ruled td { border-top: 1px solid !important; }
</style>
"""


class Shown(NamedTuple):
    text: str
    latex: str
    html: str | None
    svg: str | None
    kind: str

    def bundle(self) -> dict[str, str]:
        """Its forms by their media types."""
        forms = {"text/plain": self.text}
        if self.html is not None and self.html != self.svg:
            # MathJax would take the text between two dollars for a formula.
            style = _STYLE if 'class="working"' in self.html else ""
            forms["text/html"] = f'<div class="tex2jax_ignore mathjax_ignore">{style}{self.html}</div>'
        elif self.svg is not None:
            forms["image/svg+xml"] = self.svg
        # A box holds a string, in commands for text that MathJax does not know.
        elif self.kind not in _WORDS and len(self.latex) <= _LONGEST_FORMULA and "\\mbox" not in self.latex:
            forms["text/latex"] = "$" + self.latex.replace("\\ast", "{\\ast}") + "$"
        return forms
