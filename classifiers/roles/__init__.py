"""O'Hara and Wiebe's method, which takes the sense of a preposition to be the role of its phrase."""
