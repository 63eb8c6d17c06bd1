"""Making the bundled models. This is not part of the installed package."""
