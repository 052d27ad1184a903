"""Exact combinatorial game theory.

>>> import cgt_lang as cgt
>>> cgt.eval("<0, *1 | *2>")
^*3
>>> cgt.domineering(2, 3).temperature()
Fraction(5, 4)

Every built-in function of the language is a function here, a method of every value, and a method of `Session`.
"""


# Nothing is made until it is asked for, so that the `cgt` command starts quickly.
def __getattr__(name: str) -> object:
    import importlib

    if name.startswith("_") and name not in ("__all__", "__version__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module("._exports", __name__).find(name, globals())


def __dir__() -> "list[str]":
    __getattr__("__all__")
    return sorted(globals())
