from annotations.models.corpora import Corpus, Instance, Sentence
from annotations.models.dictionary import Entry, Inventory, Mark, PatternBox, Sense
from annotations.models.features import FoundWord, StoredParse, WordValues
from annotations.models.files import FileChunk
from annotations.models.history import Change, Edit, Notice
from annotations.models.jobs import Job, Step, Worker
from annotations.models.learning import Fit, Prediction, Skip, TrainedModel
from annotations.models.people import Role, SignInLink, Token, User
from annotations.models.tags import Answer, Note, Tag
from annotations.models.teams import Assignment, Batch, SavedQuery

__all__ = [
    "Answer",
    "Assignment",
    "Batch",
    "Change",
    "Corpus",
    "Edit",
    "Entry",
    "FileChunk",
    "Fit",
    "FoundWord",
    "Instance",
    "Inventory",
    "Job",
    "Mark",
    "Note",
    "Notice",
    "PatternBox",
    "Prediction",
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
    "WordValues",
    "Worker",
]
