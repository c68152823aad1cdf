"""File formats: readers yield plain records, and writers take them."""
