#!/usr/bin/env python
"""`python manage.py X` is `pdep X`."""

from pdep.cli import main

if __name__ == "__main__":
    main()
