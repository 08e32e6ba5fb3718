"""A laboratory's, a library's and a hotel's flow, with invented inputs and right scripts. All are model-written."""

import random
from datetime import date, datetime, timedelta

from realistic_more import Flows, Inputs, Step, _day, _parameter

from parity.flow.case import Case


def lab_results(case: Case) -> None:
    _parameter(case, "call_minutes", "integer", "90")
    results = Step.read(case, "results").unique().keep("status", "in", "final, corrected")
    results = results.formula("analyte", "uppercase(trim([analyte]))")
    results = results.join_on(Step.read(case, "ranges"), "left", analyte="test", sex="sex")
    results = results.formula(
        "flag",
        'if is_empty([high]) then "unrated" '
        'elseif [value] >= [high] * 1.5 or [value] <= [low] * 0.5 then "critical" '
        'elseif [value] > [high] then "high" elseif [value] < [low] then "low" else "normal" endif',
    )

    calls = results.formula("minutes", "round(datetime_diff_seconds([reported_at], [taken_at]) / 60, 1)")
    calls = calls.where('[flag] = "critical" and [minutes] > ${call_minutes}')
    calls = calls.select("sample_id", "ward", "analyte", "value", "minutes")
    calls.sort("-minutes", "sample_id").write("slow_calls.csv")

    counts = {"index_columns": ["ward"], "pivot_column": "flag", "value_col": "sample_id", "aggregations": ["count"]}
    results.then("pivot", {"pivot_input": counts}).sort("ward").write("ward_flags.csv")


def lab_results_inputs(dice: random.Random) -> Inputs:
    normal = {"HB": (12.1, 16.4), "CREA": (53.0, 104.0), "ALT": (9.0, 41.0), "FERR": (24.0, 290.0)}
    results = []
    for sample in range(880001, 880361):
        analyte = "TSH" if dice.random() < 0.03 else dice.choice(list(normal))
        low, high = normal.get(analyte, (0.4, 4.0))
        taken = datetime(2024, 10, 7) + timedelta(seconds=dice.randrange(14 * 86400))
        status = dice.choice(["final"] * 15 + ["corrected", "preliminary", "cancelled"])
        value = round((low + high) / 2 * dice.lognormvariate(0, 0.5), 2)
        results.append(
            {
                "sample_id": sample,
                "ward": dice.choice(["Cardiology", "Emergency", "Intensive care", "Oncology", "Surgery"]),
                "sex": dice.choice(["F", "M"] * 20 + [None]),
                "analyte": dice.choice([str.upper] * 6 + [str.title, "{} ".format])(analyte),
                "value": None if status == "cancelled" else value,
                "taken_at": taken,
                "reported_at": taken + timedelta(seconds=dice.randrange(1200, 11000)),
                "status": status,
            }
        )
    ranges = [
        {"test": test, "sex": sex, "low": round(low * scale, 1), "high": round(high * scale, 1)}
        for test, (low, high) in normal.items()
        for sex, scale in (("F", 0.94), ("M", 1.07))
    ]
    return {"results": results + dice.sample(results, 7), "ranges": ranges}


def library_fines(case: Case) -> None:
    _parameter(case, "as_of", "string", "2024-11-30")
    loans = Step.read(case, "loans").keep("due", "between", "2024-06-01", "2024-11-15")
    loans = loans.join_on(Step.read(case, "exemptions"), "anti", card="card", branch="branch")
    loans = loans.join_on(Step.read(case, "items"), "inner", barcode="barcode")
    late = loans.formula("days_late", "date_diff_days(ifnull([returned], to_date(${as_of})), [due])")
    late = late.where('[days_late] > 3 and not(starts_with([shelf_mark], "JUV"))')
    late = late.formula(
        "fine",
        "round(if [days_late] >= 60 then ifnull([price], 20) + 4.5 "
        "elseif [days_late] * 0.35 > 12 then 12 else [days_late] * 0.35 endif, 2)",
    )

    readers = late.group("card", owed="sum fine", items="n_unique barcode", longest="max days_late")
    readers = readers.formula("owed", "round([owed], 2)").where("[owed] >= 15 or [items] >= 3")
    readers = readers.formula("card", 'pad_left(to_string([card]), 8, "0")')
    readers.sort("-owed", "card").then("sample", {"sample_size": 25}).write("reminders.csv")


def library_fines_inputs(dice: random.Random) -> Inputs:
    branches = ["Central", "Harbour", "Northgate"]
    cards = {card: dice.choice(branches) for card in dice.sample(range(4000, 990000), 70)}
    items = [
        {
            "barcode": f"B{number}",
            "shelf_mark": f"{dice.choice(['FIC', 'FIC', 'NON', 'DVD', 'JUV'])} {dice.randrange(100, 999)}",
            "price": None if dice.random() < 0.05 else dice.randrange(6, 45) + dice.choice([0.5, 0.95, 0.99]),
        }
        for number in range(31000, 31220)
    ]
    loans = []
    for number in range(1, 461):
        card, due = dice.choice(list(cards)), _day(dice, date(2024, 5, 10), 200)
        returned = due + timedelta(int(dice.expovariate(1 / 22)) - 10)
        loans.append(
            {
                "loan_id": number,
                "card": card,
                "branch": cards[card] if dice.random() < 0.8 else dice.choice(branches),
                "barcode": f"B{dice.randrange(31000, 31226)}",
                "due": due,
                "returned": returned if returned < date(2024, 11, 30) and dice.random() < 0.95 else None,
            }
        )
    exemptions = [
        {"card": card, "branch": cards[card], "reason": dice.choice(["housebound", "staff", "school"])}
        for card in dice.sample(list(cards), 9)
    ]
    return {"loans": loans, "items": items, "exemptions": exemptions}


_HOTEL_WEEKS = """\
output_df = input_df.group_by("hotel", pl.col("arrival").dt.truncate("1w").alias("week")).agg(
    pl.col("nights").sum(),
    pl.col("net").sum().round(2),
    (pl.col("guests") > 2).sum().alias("families"),
)"""


def hotel_stays(case: Case) -> None:
    stays = Step.read(case, "bookings").keep("reference", "starts_with", "BK")
    stays = stays.formula("nights", "date_diff_days([departure], [arrival])").keep("nights", "between", "1", "21")
    stays = stays.formula("channel", 'replace(lowercase(trim([channel])), " ", "-")')
    stays = stays.join_on(Step.read(case, "channels"), "left", channel="code")
    stays = stays.formula("gross", "if [nights] >= 7 then ([nights] - 1) * [rate] else [nights] * [rate] endif")
    stays = stays.formula("net", "round([gross] - least([gross] * ifnull([commission], 0.1), 180), 2)")

    weeks = stays.then("polars_code", {"polars_code_input": {"polars_code": _HOTEL_WEEKS}})
    weeks = weeks.window("four_weeks", "rolling_sum", "nights", over="hotel", order="week", window_size=4)
    weeks.sort("hotel", "week").write("weeks.parquet")

    checks = stays.where("date_diff_days([arrival], [booked_on]) <= 2 and [net] > 600")
    checks.select("reference", "hotel", "arrival", "channel", "net").write("card_checks.csv")


def hotel_stays_inputs(dice: random.Random) -> Inputs:
    hotels = {"Dune Lodge": 96, "The Granary": 134, "Quayside": 188}
    channels = ["direct"] * 5 + ["Direct ", "Travel Agent", "travel-agent", "Web Portal", "web portal", "Walk In"]
    bookings = []
    for number in range(52001, 52421):
        hotel, arrival = dice.choice(list(hotels)), _day(dice, date(2024, 5, 1), 120)
        bookings.append(
            {
                "reference": f"{dice.choice(['BK'] * 18 + ['CX', 'HSE'])}-{number}",
                "hotel": hotel,
                "channel": dice.choice(channels),
                "booked_on": arrival - timedelta(int(dice.expovariate(1 / 18))),
                "arrival": arrival,
                "departure": arrival + timedelta(dice.choice([1, 2, 2, 3, 3, 4, 5] * 3 + [0, 7, 10, 14, 30])),
                "guests": dice.choice([1, 2, 2, 2, 3, 4] * 4 + [None]),
                "rate": round(hotels[hotel] * dice.uniform(0.8, 1.45), 2),
            }
        )
    commissions = {"direct": 0.0, "travel-agent": 0.12, "web-portal": 0.175, "corporate": 0.05}
    return {"bookings": bookings, "channels": [{"code": code, "commission": cut} for code, cut in commissions.items()]}


THIRD_FLOWS: Flows = {
    lab_results: lab_results_inputs,
    library_fines: library_fines_inputs,
    hotel_stays: hotel_stays_inputs,
}
