from annotations.models.corpora import Corpus, Instance, Sentence
from annotations.models.dictionary import Inventory, PatternBox, Sense
from annotations.models.features import FoundWord, StoredParse, WordValues
from annotations.models.files import FileChunk
from annotations.models.history import Change, Edit
from annotations.models.jobs import Job, Step, Worker
from annotations.models.learning import Fit, Prediction, Skip, TrainedModel
from annotations.models.people import Role, SignInLink, Token, User
from annotations.models.tags import Answer, Tag

__all__ = [
    "Answer",
    "Change",
    "Corpus",
    "Edit",
    "FileChunk",
    "Fit",
    "FoundWord",
    "Instance",
    "Inventory",
    "Job",
    "PatternBox",
    "Prediction",
    "Role",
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
