"""The language resources, and the cache that they are fetched into when first needed."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from classifiers.core.sources import (
    CondaPackage,
    InstalledCorpus,
    InstalledPackage,
    Progress,
    Source,
    SourceError,
    ZipDownload,
)


class ResourceError(Exception):
    """A language resource could not be had. The message says why, and what to do."""


@dataclass(frozen=True)
class LanguageResource:
    title: str
    release: str
    """Name and version, which also name its folder in the cache."""
    landmark: str
    """A file that every true copy has."""
    sources: tuple[Source, ...]
    """In the order in which they are tried."""
    optional: bool = False
    """Parsing does not need it."""

    @property
    def path(self) -> Path:
        return cache() / self.release

    @property
    def present(self) -> bool:
        return os.path.isfile(self.path / self.landmark)  # noqa: PTH113 - Path's raises on a closed folder


def _nltk(corpus: str, sha256: str) -> tuple[Source, ...]:
    address = f"https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{corpus}.zip"
    return (
        InstalledCorpus(corpus),
        ZipDownload(address, sha256, folder=corpus),
        CondaPackage("nltk_data ==2019.07.04", folder=f"lib/nltk_data/corpora/{corpus}"),
    )


_MODEL = "en_core_web_sm-3.8.0"

RESOURCES: dict[str, LanguageResource] = {
    "parser": LanguageResource(
        title="spaCy's English model",
        release=_MODEL,
        landmark="config.cfg",
        sources=(
            InstalledPackage("en_core_web_sm", folder=f"en_core_web_sm/{_MODEL}"),
            ZipDownload(
                f"https://github.com/explosion/spacy-models/releases/download/{_MODEL}/{_MODEL}-py3-none-any.whl",
                sha256="1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
                folder=f"en_core_web_sm/{_MODEL}",
            ),
            CondaPackage(
                "spacy-model-en_core_web_sm ==3.8.0", folder=f"site-packages/en_core_web_sm/{_MODEL}"
            ),
        ),
    ),
    "wordnet": LanguageResource(
        title="WordNet",
        release="wordnet-3.0",
        landmark="data.noun",
        sources=_nltk("wordnet", "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"),
    ),
    "verbnet": LanguageResource(
        title="VerbNet",
        release="verbnet-3.3",
        landmark="put-9.1.xml",
        sources=_nltk("verbnet3", "fa0136a7699c52f0bd532dc5adc0914745aa4369a52ae1465cb11841060ec1de"),
        optional=True,
    ),
    "framenet": LanguageResource(
        title="FrameNet",
        release="framenet-1.7",
        landmark="luIndex.xml",
        sources=_nltk("framenet_v17", "22f6aad6fb799ba4dbed0440714e1118442ad7d7345351de37428581284f471c"),
        optional=True,
    ),
    "treebank": LanguageResource(
        title="NLTK's sample of the Penn Treebank",
        release="treebank-sample",
        landmark="combined/wsj_0001.mrg",
        sources=_nltk("treebank", "9da92d76c3666cfb6cddeaed0f7e86b344cce0f0928a286d439e555f19c37399"),
        optional=True,
    ),
}


def cache() -> Path:
    """The folder that holds the resources: `PDEP_CACHE`, or the platform's place for caches."""
    chosen = os.environ.get("PDEP_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_cache_path("pdep-workbench")


def missing() -> list[str]:
    """The names of the resources that parsing needs, and that are still to be fetched."""
    return [name for name, resource in RESOURCES.items() if not (resource.optional or resource.present)]


def fetch_missing(progress: Callable[[str], None] | None = None) -> None:
    for name in missing():
        fetch(name, progress)


def locate(name: str) -> Path:
    """The resource's folder, fetched first if need be."""
    fetch(name)
    return RESOURCES[name].path


def fetch(name: str, progress: Callable[[str], None] | None = None) -> None:
    provide(RESOURCES[name], progress)


def provide(resource: LanguageResource, progress: Callable[[str], None] | None = None) -> None:
    """Put a resource in the cache unless it is there. Any number of processes may call this at once.

    `progress` is called with short status lines. It may raise to cancel.
    """
    if resource.present:
        return

    from filelock import FileLock, Timeout

    report = progress or (lambda status: None)
    try:
        resource.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(cache() / f"{resource.release}.lock")
        while not resource.present:
            try:
                with lock.acquire(timeout=2):
                    if not resource.present:
                        _install(resource, report)
            except Timeout:
                report(f"Waiting for another process to fetch {resource.title}")
    except OSError as error:
        raise ResourceError(
            f"Could not store {resource.title} in {cache()}: {error.strerror or error}. "
            "Set PDEP_CACHE to a folder that you can write to and that has room."
        ) from error


def _install(resource: LanguageResource, progress: Progress) -> None:
    failures = []
    for source in resource.sources:
        if len(resource.sources) > 1:
            progress(f"Looking for {resource.title} in {source.title}")
        try:
            _copy(resource, source, progress)
        except SourceError as error:
            failures.append(f"  {source.title}: {error}\n")
        else:
            return
    raise ResourceError(
        f"Could not get {resource.title}. These were tried:\n{''.join(failures)}"
        f"Check the network connection and try again, or copy the folder {resource.release} "
        f"from another machine's cache into {cache()}."
    )


def _copy(resource: LanguageResource, source: Source, progress: Progress) -> None:
    """Gather the files beside their place, then move them there in one step."""
    # The name is fixed, so that what a killed process left behind goes with the next attempt.
    scratch = cache() / f"{resource.release}.partial"
    shutil.rmtree(scratch, ignore_errors=True)
    gathered = scratch / "files"
    try:
        gathered.mkdir(parents=True)
        for name, content in source.files(scratch, progress):
            (gathered / name).parent.mkdir(parents=True, exist_ok=True)
            (gathered / name).write_bytes(content)
        if not (gathered / resource.landmark).is_file():
            raise SourceError(f"it does not hold {resource.release}")
        for path in (gathered, *gathered.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        shutil.rmtree(resource.path, ignore_errors=True)
        _rename(gathered, resource.path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _rename(folder: Path, target: Path) -> None:
    """Windows refuses while any file in the folder is open, as new ones briefly are in a virus scanner."""
    for pause in (0.1, 0.2, 0.5, 1, 2, 4):
        with suppress(PermissionError):
            folder.rename(target)
            return
        time.sleep(pause)
    folder.rename(target)
