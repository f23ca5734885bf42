"""The table of named-op cases. Each module is one family, and has a list `CASES` of `Case` and `Refusal`."""

import importlib
import pkgutil

CASES = [
    case
    for module in pkgutil.iter_modules(__path__)
    for case in importlib.import_module(f"{__name__}.{module.name}").CASES
]
