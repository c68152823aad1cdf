from annotations.models.corpora import Corpus, Instance, Sentence
from annotations.models.dictionary import Entry, Inventory, Mark, PatternBox, Sense
from annotations.models.features import FoundWord, StoredParse, Vector, WordValues
from annotations.models.files import FileChunk
from annotations.models.history import Change, Edit, Notice
from annotations.models.jobs import Job, Step, Worker
from annotations.models.learning import Backlog, Cluster, Fit, HeldOut, Prediction, Skip, TrainedModel
from annotations.models.people import Role, SignInLink, Token, User
from annotations.models.releases import Release, ReleaseFile
from annotations.models.tags import Answer, Note, Tag
from annotations.models.teams import Assignment, Batch, SavedQuery
from annotations.models.texts import Document, Frequency, Occurrence, Passage, Population

__all__ = [
    "Answer",
    "Assignment",
    "Backlog",
    "Batch",
    "Change",
    "Cluster",
    "Corpus",
    "Document",
    "Edit",
    "Entry",
    "FileChunk",
    "Fit",
    "FoundWord",
    "Frequency",
    "HeldOut",
    "Instance",
    "Inventory",
    "Job",
    "Mark",
    "Note",
    "Notice",
    "Occurrence",
    "Passage",
    "PatternBox",
    "Population",
    "Prediction",
    "Release",
    "ReleaseFile",
    "Role",
    "SavedQuery",
    "Sense",
    "Sentence",
    "SignInLink",
    "Skip",
    "Step",
    "StoredParse",
    "Tag",
    "Token",
    "TrainedModel",
    "User",
    "Vector",
    "WordValues",
    "Worker",
]
