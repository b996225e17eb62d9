"""Running notebooks through papermill, and their HTML reports."""
