"""Annotated data as a whole: any format in or out, splits, and checks."""
