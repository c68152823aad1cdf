"""NLTK's WordNet reader, made to read only what it is asked for.

As it comes, it spends seconds on indexing all of WordNet before the first answer. The methods below
replace private ones, so a test compares this reader's answers with those of NLTK's own.
"""

import io
import threading
import warnings
from pathlib import Path
from typing import Any

import nltk.data
from nltk.corpus.reader.wordnet import ADJ, ADJ_SAT, WordNetCorpusReader


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        self._seeking = threading.RLock()
        # NLTK reads only below the folders on its path.
        nltk.data.path.append(str(folder))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(str(folder), omw_reader=None)

    def open(self, file: str) -> io.TextIOWrapper:
        """The file in memory, where forked workers do not move each other's place in it."""
        with self.abspath(file).open() as stream:
            return io.TextIOWrapper(io.BytesIO(stream.read()), encoding="utf-8")

    def synset_from_pos_and_offset(self, pos: str, offset: int) -> Any:
        """One thread at a time, since they share their place in the file."""
        with self._seeking:
            return super().synset_from_pos_and_offset(pos, offset)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need the map between versions of WordNet."""

    def _scan_satellites(self) -> None:
        """The index below does not tell satellites from other adjectives."""

    def _load_lemma_pos_offset_map(self) -> None:
        entries = {}
        for part, name in self._FILEMAP.items():
            # The lines that begin with a space are the licence.
            lines = self.open(f"index.{name}").read().splitlines()
            entries[part] = {line.partition(" ")[0]: line for line in lines if not line.startswith(" ")}
        self._lemma_pos_offset_map = _Index(entries)

    def _synset_from_pos_and_line(self, pos: str, data_file_line: str) -> Any:
        """Leave out the gloss, which is slow to take apart and makes no feature."""
        return super()._synset_from_pos_and_line(pos, data_file_line.partition("|")[0] + "|")


class _Index(dict[str, dict[str, list[int]]]):
    """Lemma → part of speech → offsets of synsets. A lemma's lines are parsed when it is looked up."""

    def __init__(self, entries: dict[str, dict[str, str]]) -> None:
        self._entries = entries

    def __contains__(self, lemma: object) -> bool:
        return any(lemma in lines for lines in self._entries.values())

    def __missing__(self, lemma: str) -> dict[str, list[int]]:
        offsets = self[lemma] = {}
        for part, lines in self._entries.items():
            if lemma in lines:
                _, _, count, *fields = lines[lemma].split()
                offsets[part] = [int(offset) for offset in fields[-int(count) :]]
        if ADJ in offsets:
            offsets[ADJ_SAT] = offsets[ADJ]
        return offsets
