"""People, and the secrets that stand for them."""

import hashlib

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models


class Role(models.TextChoices):
    """Each role has the rights of those before it."""

    READER = "reader"
    LEXICOGRAPHER = "lexicographer"
    EDITOR = "editor"
    ADMIN = "admin"


class User(AbstractBaseUser):
    username = models.CharField("name", max_length=100, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=20, choices=Role, default=Role.READER)
    is_active = models.BooleanField(default=True)

    USERNAME_FIELD = "username"
    objects = BaseUserManager()


class Secret(models.Model):
    """Only the hash is kept, so a copy of the database lets no one in."""

    user = models.ForeignKey(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of {self.user}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # The secrets are 256 random bits, so a slow hash would add nothing.
        return hashlib.sha256(secret.encode()).hexdigest()


class Token(Secret):
    prefix = models.CharField(max_length=8, help_text="Enough of the token to recognise it by.")


class SignInLink(Secret):
    pass
