"""The list of ONNX's operators in the manual, from the importer's own table."""

from __future__ import annotations

import ctypes
import os
import re
import textwrap


def listed(page: str) -> str:
    export = ctypes.CDLL(os.environ["NATIVEOPS_LIBRARY"]).nd_onnx_operators
    export.restype = ctypes.c_char_p
    names = textwrap.fill(f"The operators: {', '.join(export().decode().split())}.", 120)
    return re.sub(r"(?<=writes the list. -->\n).*?(?=\n\n)", names, page, flags=re.S)
