"""Draw the bundled models' speed against their accuracy, from the tables in the docs.

python -m benchmarks.chart
"""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"


def first_table(page: str, heading: str) -> list[list[str]]:
    section = (DOCS / page).read_text("utf-8").partition(f"\n## {heading}\n")[2]
    lines = re.findall(r"(?m)(?:^\|.*\n)+", section)[0].splitlines()
    return [[cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines]


def points() -> dict[str, tuple[float, float]]:
    """Each model's sentences a second, and its mean recall."""
    (_, *models), _, (_, *recalls), *_ = first_table("model-card.md", "On text that people wrote")
    speeds = {name: rate for name, rate, *_ in first_table("speed.md", "Throughput")}
    return {
        model: (float(speeds[model]), float(recall))
        for model, recall in zip(models, recalls, strict=True)
    }


def main() -> None:
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.add_subplot(
        xlabel="Sentences a second, on torch and two cores", ylabel="Mean recall on English text"
    )
    for model, place in points().items():
        axes.plot(*place, "o", color="tab:orange" if model.startswith("xx") else "tab:blue")
        axes.annotate(model, place, xytext=(7, -3), textcoords="offset points")
    axes.margins(0.12)
    axes.set_xlim(left=0)
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}):
        figure.savefig(DOCS / "images" / "models.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
