"""The facts of the header that programs rely on. Run it to add the new ones to the list, which only ever grows."""

import re

from abi import DECLARED, HEADER, ROOT

LIST = ROOT / "packaging/interface.txt"


def facts():
    code = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.S)
    found = [f"function {name}({', '.join(taken)}) -> {result}" for name, (result, taken) in DECLARED.items()]
    found += [f"constant {name} = {value}" for name, value in re.findall(r"^#define (\w+) (.+)$", code, re.M)]
    found += [f"type {declaration}" for declaration in re.findall(r"^typedef ([^{;]+);", code, re.M)]
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", code, re.S):
        found += [f"field {name} {place}: {field.strip()}" for place, field in enumerate(body.split(";")[:-1])]
    return found


def listed():
    return [line for line in LIST.read_text().splitlines() if not line.startswith("#")]


def unlisted():
    known = set(listed())
    return [fact for fact in facts() if fact not in known]


if __name__ == "__main__":
    LIST.write_text(LIST.read_text() + "".join(f"{fact}\n" for fact in unlisted()))
