"""The arithmetic behind sketches, classes and proposed pattern boxes."""
