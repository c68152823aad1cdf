"""Finding the word that translates a preposition, in a pair of sentences."""
