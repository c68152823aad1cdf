"""Writes. Pages, endpoints, commands and tasks that do the same thing call the same service."""
