"""The pipe, its factories and scorer, and loading one."""
