"""The exports of annotation tools, and sheets that people fill in."""
