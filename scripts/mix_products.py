"""Add DMASTE a second time to what the teacher labelled.

A small encoder learns that corpus's conventions more slowly than the teacher does.
"""

import shutil
from pathlib import Path

import typer

from scripts.mix import products, write


def mix(data: Path, distilled: Path, output: Path) -> None:
    shutil.copytree(distilled, output, dirs_exist_ok=True)
    write(products(data), output / "products.json")


if __name__ == "__main__":
    typer.run(mix)
