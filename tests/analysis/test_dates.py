from datetime import date, timedelta

import pytest

from spacy_ssa import SsaError
from spacy_ssa.analysis.comparison import in_reading_order
from spacy_ssa.analysis.dates import in_periods, read_dates


@pytest.mark.parametrize(
    "cell",
    [
        *("2018-07-31", "2018-07-31 19:20:58", "2018-07-31T19:20:58.000+02:00", "20180731"),
        *("31-Jul-18", "July 31, 2018", "31st July 2018", "31. Juli 2018", "31 de julio de 2018"),
        *("31/07/2018", "7/31/18 4:05 PM", "31.07.2018", "1533038400", "43312"),
        "Reviewed in the United States on July 31, 2018",
    ],
)
def test_dates_are_read_as_people_write_them(cell):
    assert read_dates([cell, "", "n/a"], "d") == [date(2018, 7, 31), None, None]


def test_one_telling_date_settles_the_column_and_else_the_user_is_asked():
    assert read_dates(["03/04/2025", "13/04/2025"], "d")[0] == date(2025, 4, 3)
    assert read_dates(["03/04/2025", "04/13/2025"], "d")[0] == date(2025, 3, 4)
    assert read_dates(["03/04/2025"], "d", "mdy") == [date(2025, 3, 4)]
    with pytest.raises(SsaError, match="03/04/2025. Give --date-order"):
        read_dates(["03/04/2025"], "d")


@pytest.mark.parametrize(
    ("n_days", "first"),
    [(14, "1 Jan 2025"), (90, "30 Dec 2024"), (700, "Jan 2025"), (2000, "Q1 2025")],
)
def test_the_period_suits_the_span_whatever_stray_date_there_is(n_days, first):
    days = [date(2025, 1, 1) + timedelta(n * n_days // 900) for n in range(900)]
    periods = in_periods([date(1970, 1, 1), *days])
    assert (periods.labels[0], periods.numbers[0], periods.numbers[1]) == (first, -1, 0)


@pytest.mark.parametrize(
    "values",
    [
        ["2025-9", "2025-10", ""],
        ["Dec 2024", "March 2025", "Apr 2025"],
        ["16-May-18", "2-Jun-18", "1-Jul-18"],
        ["March", "April"],
        ["apple", "Pear"],
    ],
)
def test_groups_are_in_the_order_that_people_expect(values):
    assert in_reading_order(values[::-1]) == values
