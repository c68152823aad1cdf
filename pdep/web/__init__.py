"""Pages: a module for each screen."""
