"""The arithmetic of experiments. Importing one of these modules loads NumPy and SciPy."""
