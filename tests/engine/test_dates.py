from datetime import date, datetime

from minesweeper.engine.wording import date_text


def test_a_date_has_its_year_only_if_that_is_not_this_one():
    assert date_text(date.today().replace(month=4, day=8)) == "8 Apr"
    assert date_text(datetime(2020, 12, 31, 23, 59)) == "31 Dec 2020"
