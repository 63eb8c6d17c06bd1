"""Patterns that are planted are found, and those that are not are not claimed."""

import random
from dataclasses import replace

import pytest

from spacy_ssa.analysis.findings import Link, caveats_of, findings_of

REMARKS = {"-wifi|drops": -0.5, "-staff|rude": -2, "-parking|costly": 0, "+breakfast|tasty": 0.5}
CATEGORIES = {"Wifi": [], "Staff": [], "Parking": [], "Breakfast": []}


@pytest.fixture(scope="module")
def reviews(review):
    """Wifi fails from April. Parking is Hill's problem, and comes with rude staff."""
    draw, found = random.Random(0), []
    for number in range(900):
        month, hotel, is_rude = (
            number % 6 + 1,
            draw.choice(["Hill", "Quay", "Quay"]),
            draw.random() < 0.2,
        )
        chances = (
            0.3 if month > 3 else 0.05,
            is_rude,
            (0.3 if hotel == "Hill" else 0.05) * (1 + 2 * is_rude),
            0.3,
        )
        remarks = [remark for remark, p in zip(REMARKS, chances, strict=True) if draw.random() < p]
        stars = round(4 + sum(map(REMARKS.get, remarks)) + draw.gauss(0, 0.5), 1)
        found.append(
            review(
                *remarks,
                id=number,
                date=f"2025-{month:02}-{number % 28 + 1:02}",
                stars=max(stars, 0),
                hotel=hotel,
            )
        )
    return found


def sentences(found):
    return [
        "".join(p.words if isinstance(p, Link) else p for p in own) for own in findings_of(found)
    ]


def test_a_riser_comes_first_and_alone(study, reviews):
    found = study(reviews, categories=CATEGORIES)
    first, *rest = found.trends.trends
    assert (found.name_of(first.signal), first.change.kind) == ("Wifi", "rose")
    assert first.change.inside == pytest.approx(0.3, abs=0.05)
    assert not any(trend.change for trend in rest)


def test_each_effect_allows_for_the_other_themes(study, reviews):
    found = study(reviews, categories=CATEGORIES)
    drivers = {found.name_of(driver.signal): driver for driver in found.drivers.drivers}
    assert list(drivers) == ["Staff", "Wifi", "Parking", "Breakfast"]
    for name, effect in zip(CATEGORIES, REMARKS.values(), strict=True):
        assert drivers[name].effect == pytest.approx(effect, abs=0.15)
        assert drivers[name].low < drivers[name].effect < drivers[name].high
        assert drivers[name].is_clear == bool(effect)


def test_groups_are_compared_by_share(study, reviews):
    found = study(reviews, categories=CATEGORIES, split_by=("hotel",))
    marked = {
        found.name_of(c.signal): c.marks.tolist()
        for c in found.comparisons[0].contrasts
        if c.marks.any()
    }
    assert marked == {"Parking": [1, -1]}
    assert sentences(found)[-1].startswith("For hotel “Hill”, ")


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_columns_show_nothing(study, reviews, seed):
    kept = random.Random(seed).sample([row.kept for row in reviews], len(reviews))
    shuffled = [replace(row, kept=own) for row, own in zip(reviews, kept, strict=True)]
    claims = sentences(study(shuffled, categories=CATEGORIES, split_by=("hotel",)))[3:]
    assert [claim[:3] for claim in claims] == ["No "] * 3


def test_a_small_group_gets_no_claim(study, review):
    rows = [review("-staff|rude", id=n, hotel="Hill") for n in range(10)]
    rows += [review("+pool|warm", id=n, hotel="Quay") for n in range(90)]
    assert not any(c.marks.any() for c in study(rows, split_by=("hotel",)).comparisons[0].contrasts)
    assert sentences(study(rows[:20]))[-1] == "These are too few reviews for firm conclusions."


def test_ambiguous_dates_are_asked_about(study, review):
    rows = [review("-staff|rude", date="03/04/2025"), review(date="05/06/2025")]
    assert "--date-order" in study(rows).caveats[-1]
    assert study(rows, date_order="dmy").trends.periods.labels[0] == "31 Mar 2025"


def test_it_says_what_became_of_the_other_rows(study, review):
    spanish = replace(review(), text="La maleta llegó rota y sucia otra vez.")
    rows = [review("-staff|rude"), review("-staff|rude"), spanish]
    rows += [replace(review(), text=" "), replace(review(), problem="too long")]
    assert list(caveats_of(study(rows)))[:4] == [
        "Left out as empty: 1 row.",
        "Not analysed: 1 row.",
        "Duplicates of another row: 1. They are counted.",
        "Not in the model's language, and so unreliable: about 1 row.",
    ]
