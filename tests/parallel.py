"""A little parallel text of our own, written by a model."""

from annotations.formats.core.options import Options
from annotations.permissions import OPERATOR
from annotations.services.imports.importing import InputFile, import_sources

PAIRS = [
    ("We live in Paris.", "Nous vivons à Paris."),
    ("We live in Lyon.", "Nous vivons à Lyon."),
    ("It sits in the box.", "Il reste dans la boîte."),
    ("They talked during the night.", "Ils ont parlé au cours de la nuit."),
    ("I believe in you.", "Je te crois."),
]
GERMAN = """name = "German"
code = "de"
[contractions]
im = "in dem"
[dictionary]
in = ["in", "auf"]
for = ["für"]
"""


def source(name, content):
    data = content.encode() if isinstance(content, str) else content
    return InputFile.of_bytes(name, data)


def sides(pairs):
    return ["".join(f"{pair[side]}\n" for pair in pairs) for side in (0, 1)]


def load_pairs(pairs=PAIRS, corpus="debates", language="", **names):
    sources = map(source, (f"{corpus}.en", f"{corpus}.fr"), sides(pairs))
    options = Options(paired=True, language=language)
    return import_sources(
        OPERATOR, list(sources), lambda note: None, options=options, origin="a test", corpus=corpus, **names
    )
