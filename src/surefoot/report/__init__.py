"""The debug folder and its HTML report."""
