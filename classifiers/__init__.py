"""Language and learning. Nothing here needs Django, so it all works in a notebook."""
