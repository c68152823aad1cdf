"""NLTK's WordNet reader, without the seconds that it spends on starting."""

import warnings
from pathlib import Path

import nltk.data
from nltk.corpus.reader.wordnet import WordNetCorpusReader


class Reader(WordNetCorpusReader):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        # NLTK reads only below the folders on its path.
        nltk.data.path.append(str(folder))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(str(folder), omw_reader=None)

    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need the map between versions of WordNet."""
