"""What a FlatBuffers schema fixes about the bytes, as facts for the evolution rules."""

import re

_DECLARATION = re.compile(r"\b(table|struct|enum|union)\s+(\w+)([^{]*)\{([^}]*)\}")
_SETTING = re.compile(r"\b(namespace|root_type|file_identifier)\s+([^;]+);")


def facts(filename, source):
    source = re.sub(r"//.*", "", source)
    found = {filename: dict(_SETTING.findall(source))}
    for kind, name, header, body in _DECLARATION.findall(source):
        members = [_tidy(m) for m in re.split(";" if ";" in body else ",", body) if m.strip()]
        own = found[f"{filename} {name}"] = {"kind": _tidy(f"{kind} {header}")}
        if kind == "struct":  # Its size is part of the format, so it cannot even grow.
            own["fields"] = members
            continue
        for position, member in enumerate(members):
            # A field may be retired, as long as it keeps its place.
            own[re.match(r"\w+", member)[0]] = f"{position}. {member.removesuffix('(deprecated)')}"
        if kind == "table":
            own["requires"] = [
                m.partition(":")[0] for m in members if re.search(r"\(.*required", m)
            ]
    return found


def _tidy(text):
    return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.split()))
