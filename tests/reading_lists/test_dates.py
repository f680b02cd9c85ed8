import pytest


def table(*dates):
    rows = (f'https://example.org/{n},"{date}"' for n, date in enumerate(dates))
    return "\n".join(["url,added", *rows])


@pytest.mark.parametrize(
    "date",
    [
        "1709640000",
        "1709640000000",
        "1709640000000000",
        "1709640000.0",
        "1,709,640,000",
        "1.70964E+09",
        "1,70964E+12",
        "45356.5",
        "20240305",
        "2024/3/5",
        "2024-03-04 23:30:00 -0100",
        "2024-03-05 12:00:00 UTC",
        "2024年3月5日",
        "05.03.24 12:00",
        "5-Mar-24",
        "5. März 2024",
        "March 4th, 2024 at 11:00PM PST",
        "Mon, 4 Mar 2024 21:30:00 EST",
        "Wed Mar 06 2024 00:30:00 GMT+0100 (Central European Time)",
        "Tue Mar 05 12:00:00 +0000 2024",
    ],
)
def test_a_date_is_read_however_it_is_spelt(read, date):
    assert read(table(date)).entries[0].added == "2024-03-05"


@pytest.mark.parametrize(
    ("other", "day"), [("13/02/2024", "2024-02-01"), ("2/13/24 9:00 AM", "2024-01-02")]
)
def test_another_date_settles_the_order_of_day_and_month(read, other, day):
    assert [entry.added for entry in read(table("01/02/2024", other)).entries] == [
        day,
        "2024-02-13",
    ]


@pytest.mark.parametrize(
    ("date", "cause"),
    [
        ("01/02/2024", "unknown order"),
        ("1.71E+09", "rounded"),
        ("2019", "unknown form"),
        ("2024-02-30", "unknown form"),
        ("yesterday", "unknown form"),
    ],
)
def test_a_doubtful_date_is_left_out_with_a_warning(read, date, cause):
    found = read(table(date))

    [warning] = found.warnings
    assert found.entries[0].added is None
    assert cause in warning
    assert date in warning


def test_a_date_of_zero_is_absent(read):
    found = read(table("0", "", "1970-01-01T00:00:00Z"))

    assert ({entry.added for entry in found.entries}, found.warnings) == ({None}, ())
