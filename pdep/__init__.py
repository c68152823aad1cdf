"""The Django project and every way in: pages, REST, jobs and commands."""

__version__ = "0.1.0"
