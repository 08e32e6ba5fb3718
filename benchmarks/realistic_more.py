"""Four more realistic flows, each with invented inputs and a right script in scripts/. All are model-written.

The inputs are clean: no row lies exactly on a limit, and most keys match.
"""

import random
from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl
from realistic import Table

from parity.flow.case import Case, Edge, Settings
from parity.storage import to_yaml

Inputs = dict[str, list[dict[str, object]]]
Flows = dict[Callable[[Case], None], Callable[[random.Random], Inputs]]


class Step(Table):
    """A table that also has basic filters, de-duplication and joins on any keys."""

    def then(self, kind: str, settings: Settings, *others: Edge) -> "Step":
        return Step(self.case, kind, settings, [Edge(self.port), *others])

    def keep(self, field: str, operator: str, value: str = "", value2: str | None = None) -> "Step":
        condition = {"field": field, "operator": operator, "value": value, "value2": value2}
        return self.then("filter", {"filter_input": {"mode": "basic", "basic_filter": condition}})

    def unique(self, *columns: str, strategy: str = "any") -> "Step":
        return self.then("unique", {"unique_input": {"columns": list(columns) or None, "strategy": strategy}})

    def join_on(self, right: Table, how: str, **keys: str) -> "Step":
        """Each keyword is a key on the left, and its value is the key on the right."""
        settings = {
            "join_mapping": [{"left_col": ours, "right_col": theirs} for ours, theirs in keys.items()],
            "left_select": {"select": []},
            "right_select": {"select": [{"old_name": key, "keep": False} for key in keys.values()]},
            "how": how,
        }
        return self.then("join", {"join_input": settings, "auto_generate_selection": True}, Edge(right.port, "right"))


def _parameter(case: Case, name: str, kind: str, default: str) -> None:
    case.settings["parameters"] = [{"name": name, "type": kind, "default_value": default}]


def _day(dice: random.Random, first: date, days: int, *limits: date) -> date:
    span = (first + timedelta(days=offset) for offset in range(days))
    return dice.choice([day for day in span if day not in limits])


def claims(case: Case) -> None:
    _parameter(case, "review_limit", "integer", "5000")
    filed = Step.read(case, "claims").unique().keep("status", "not_in", "withdrawn, rejected")
    filed = filed.keep("loss_date", "greater_than_or_equals", "2024-01-01")
    filed = filed.formula("policy_no", 'uppercase(replace([policy_no], " ", ""))')
    covered = filed.join_on(Step.read(case, "policies"), "inner", policy_no="policy")
    covered = covered.where("[loss_date] >= [cover_from] and [loss_date] <= [cover_to]")
    covered = covered.formula("cause", "lowercase(trim([cause]))")
    covered = covered.join_on(Step.read(case, "terms"), "left", product="product", cause="peril")
    due = covered.formula("payable", "round([claimed] - ifnull([deductible], 250), 2)")
    due = due.keep("payable", "greater_than", "0")

    review = due.formula("delay", "date_diff_days([reported], [loss_date])")
    review = review.where("[payable] >= ${review_limit} or [delay] > 30")
    review = review.select("claim_id", "policy_no", "product", "cause", "payable", "delay")
    review.sort("-payable", "claim_id").write("review.csv")

    months = due.formula("month", 'format_date([loss_date], "%Y-%m")')
    months = months.group("product", "month", reserve="sum payable", claims="count claim_id", largest="max payable")
    months = months.formula("reserve", "round([reserve], 2)")
    months = months.window("to_date", "cum_sum", "reserve", over="product", order="month")
    months.keep("reserve", "greater_than", "10000").sort("product", "month").write("heavy_months.parquet")


def claims_inputs(dice: random.Random) -> Inputs:
    products, perils = ["home", "motor", "travel"], ["fire", "theft", "water", "collision"]
    starts = {number: _day(dice, date(2023, 8, 1), 240) for number in range(1000, 1150)}
    policies = [
        {"policy": f"PL{n}", "product": dice.choice(products), "cover_from": start, "cover_to": start + timedelta(364)}
        for n, start in starts.items()
    ]
    filed = []
    for claim in range(1, 381):
        number = dice.randrange(1000, 1153)
        start = starts.get(number, date(2024, 2, 1))
        loss = _day(dice, start - timedelta(10), 390, start, start + timedelta(364), date(2024, 1, 1))
        filed.append(
            {
                "claim_id": claim,
                "policy_no": dice.choice(["PL{}"] * 6 + ["pl{}", "PL {}"]).format(number),
                "loss_date": loss,
                "reported": loss + timedelta(dice.choice([*range(20), 38, 52])),
                "cause": dice.choice([str.lower, str.title, "{} ".format])(dice.choice(perils)),
                "claimed": round(dice.lognormvariate(7.2, 1), 2),
                "status": dice.choice(["open"] * 4 + ["settled"] * 6 + ["withdrawn", "rejected"]),
            }
        )
    terms = [
        {"product": product, "peril": peril, "deductible": dice.choice([100, 150, 300, 500])}
        for product in products
        for peril in perils
    ]
    return {"claims": filed + dice.sample(filed, 6), "policies": policies, "terms": terms[:-1]}


def subscriptions(case: Case) -> None:
    _parameter(case, "as_of", "string", "2024-09-30")
    latest = Step.read(case, "subscriptions").sort("changed_at", "change_id").unique("subscription", strategy="last")
    active = latest.where("[started] <= to_date(${as_of}) and (is_empty([ended]) or [ended] > to_date(${as_of}))")
    active = active.formula("email", "lowercase(trim([email]))").keep("email", "not_contains", "@staff")
    active = active.formula("plan", 'replace(lowercase([plan]), " ", "_")')
    priced = active.join_on(Step.read(case, "prices"), "inner", plan="plan_code", currency="currency")
    priced = priced.formula("listed", "[seats] * [seat_price] * [to_euro]")
    priced = priced.formula("mrr", "round(if [listed] >= 500 then [listed] * 0.9 else [listed] endif, 2)")

    plans = priced.group("currency", "plan", mrr="sum mrr", seats="sum seats", customers="n_unique email")
    plans = plans.formula("mrr", "round([mrr], 2)").window("currency_mrr", "sum", "mrr", over="currency")
    plans.sort("currency", "plan").write("plans.csv")
    accounts = priced.group("email", mrr="sum mrr", since="min started").formula("mrr", "round([mrr], 2)")
    accounts = accounts.where('[mrr] > 750 and [since] < to_date("2024-01-01")')
    accounts.sort("-mrr", "email").write("key_accounts.csv")


def subscriptions_inputs(dice: random.Random) -> Inputs:
    plans, rates = {"Starter": 7.9, "Team Plus": 14.9, "Business": 23.9}, {"EUR": 1.0, "USD": 0.92, "GBP": 1.17}
    limits = date(2024, 9, 30), date(2024, 1, 1)
    changes: list[dict[str, object]] = []
    for number in range(1, 241):
        started, currency = _day(dice, date(2023, 1, 1), 700, *limits), dice.choice(list(rates))
        email = f"billing{dice.randrange(130)}@{'staff' if dice.random() < 0.04 else 'client'}.example"
        changed = datetime(started.year, started.month, started.day, 8)
        for _ in range(dice.choice([1, 1, 2, 3])):
            changed += timedelta(seconds=dice.randrange(3600, 2_000_000))
            changes.append(
                {
                    "change_id": len(changes) + 1,
                    "subscription": f"SUB-{number:04}",
                    "changed_at": changed,
                    "email": dice.choice([email] * 6 + [email.capitalize(), f"{email} "]),
                    "plan": "Legacy" if dice.random() < 0.02 else dice.choice(list(plans)),
                    "currency": currency,
                    "seats": dice.randrange(1, 60),
                    "started": started,
                    "ended": _day(dice, started + timedelta(90), 400, *limits) if dice.random() < 0.3 else None,
                }
            )
    prices = [
        {"plan_code": plan.lower().replace(" ", "_"), "currency": currency, "seat_price": price, "to_euro": rate}
        for plan, price in plans.items()
        for currency, rate in rates.items()
    ]
    return {"subscriptions": dice.sample(changes, len(changes)), "prices": prices}


def shipping(case: Case) -> None:
    _parameter(case, "grace_hours", "integer", "2")
    parcels = Step.read(case, "parcels").keep("shipped_at", "between", "2024-05-01 00:00:00", "2024-05-31 18:00:00")
    parcels = parcels.formula("tracking", 'replace(uppercase([tracking]), "-", "")')
    parcels = parcels.formula("billed_kg", "greatest([weight_kg], [volume_cm3] / 5000)")
    parcels = parcels.keep("billed_kg", "less_than_or_equals", "30")
    parcels = parcels.join_on(Step.read(case, "tariffs"), "inner", carrier="carrier", zone="to_zone")
    scans = Step.read(case, "scans").keep("event", "equals", "delivered").group("barcode", delivered="min scanned_at")
    parcels = parcels.join_on(scans, "left", tracking="barcode")
    parcels = parcels.formula("freight", "round([base] + [per_kg] * [billed_kg], 2)")
    parcels = parcels.formula("hours", "datetime_diff_seconds([delivered], [shipped_at]) / 3600")
    parcels = parcels.formula(
        "outcome",
        'if is_empty([delivered]) then "missing" '
        'elseif [hours] > [promised_hours] + ${grace_hours} then "late" else "on time" endif',
    )

    refunds = parcels.where('[outcome] != "on time" and [freight] >= 7.5')
    refunds.select("tracking", "carrier", "outcome", "hours", "freight").sort("tracking").write("refunds.csv")
    lanes = parcels.group("carrier", "zone", freight="sum freight", arrived="count delivered", slowest="max hours")
    lanes = lanes.formula("freight", "round([freight], 2)").keep("freight", "greater_than_or_equals", "250")
    lanes = lanes.window("rank", "rank", "slowest", over="zone", rank_method="min")
    lanes.sort("zone", "carrier").write("lanes.parquet")


def shipping_inputs(dice: random.Random) -> Inputs:
    carriers, promises = ["Heron", "Kite", "Swift"], {"local": 24, "national": 48, "europe": 96}
    parcels, scans = [], []
    for number in range(70001, 70341):
        zone = "islands" if dice.random() < 0.02 else dice.choice(list(promises))
        shipped = datetime(2024, 4, 27) + timedelta(seconds=dice.randrange(38 * 86400))
        parcels.append(
            {
                "tracking": dice.choice(["NL{}X"] * 5 + ["NL-{}-X", "nl{}x"]).format(number),
                "carrier": dice.choice(carriers),
                "zone": zone,
                "shipped_at": shipped,
                "weight_kg": round(dice.uniform(0.2, 32), 3),
                "volume_cm3": dice.randrange(1000, 90000),
            }
        )
        arrived = shipped + timedelta(seconds=int(promises.get(zone, 72) * 3600 * dice.uniform(0.4, 1.25)))
        events = [("sorted", shipped + timedelta(hours=3))] if dice.random() < 0.3 else []
        events += [("delivered", arrived + timedelta(minutes=4 * n)) for n in range(dice.choice([0, 2] + [1] * 25))]
        scans += [{"barcode": f"NL{number}X", "event": event, "scanned_at": time} for event, time in events]
    tariffs = [
        {
            "carrier": carrier,
            "to_zone": zone,
            "base": round(dice.uniform(3, 5) + hours / 24, 2),
            "per_kg": round(dice.uniform(0.2, 0.6), 2),
            "promised_hours": hours,
        }
        for carrier in carriers
        for zone, hours in promises.items()
    ]
    return {"parcels": parcels, "scans": scans, "tariffs": tariffs}


def meters(case: Case) -> None:
    _parameter(case, "spike_factor", "float", "1.5")
    readings = Step.read(case, "readings").unique().keep("quality", "in", "actual, estimated")
    readings = readings.where(
        '[read_at] >= to_datetime("2024-02-01 00:00:00") and [read_at] < to_datetime("2024-02-15 00:00:00")'
    )
    readings = readings.formula("meter", 'replace(trim([meter]), ".", "")').formula("kwh", "[watt_hours] / 1000")
    readings = readings.formula("band", 'if [kwh] <= 5 then "base" else "high" endif')
    sites = Step.read(case, "sites").formula("town", "titlecase(trim([town]))")
    readings = readings.join_on(sites, "inner", meter="serial")
    readings = readings.join_on(Step.read(case, "rates"), "left", contract="contract", band="band")
    readings = readings.formula("cost", "[kwh] * ifnull([rate], 0.4)").formula("day", 'format_date([read_at], "%F")')

    days = readings.group("meter", "day", used="sum watt_hours")
    days = days.window("usual", "rolling_mean", "used", over="meter", order="day", window_size=3)
    days.where("[used] > [usual] * ${spike_factor}").sort("meter", "day").write("spikes.csv")
    bills = readings.group("town", "meter", used="sum watt_hours", cost="sum cost", last_read="max read_at")
    bills = bills.keep("used", "greater_than_or_equals", "150000").window("town_cost", "sum", "cost", over="town")
    bills.sort("town", "meter").write("large_users.parquet")


def meters_inputs(dice: random.Random) -> Inputs:
    readings = []
    for number in range(101, 113):
        usual = dice.uniform(2500, 7500)
        for half_day in range(36):
            readings.append(
                {
                    "meter": dice.choice(["EM{}"] * 8 + ["EM.{}", " EM{}"]).format(number),
                    "read_at": datetime(2024, 1, 30, 6) + timedelta(hours=12 * half_day, seconds=dice.randrange(900)),
                    "watt_hours": int(usual * dice.uniform(0.65, 1.35) * dice.choice([1] * 19 + [4])),
                    "quality": dice.choice(["actual"] * 20 + ["estimated"] * 3 + ["faulty"]),
                }
            )
    contracts, towns = ["fixed", "flex", "green"], ["ashford", "EAST MARSH", "Lowbridge "]
    sites = [{"serial": f"EM{n}", "town": dice.choice(towns), "contract": contracts[n % 3]} for n in range(102, 115)]
    rates = [
        {"contract": contract, "band": band, "rate": round(dice.uniform(0.2, 0.38), 3)}
        for contract in contracts
        for band in ("base", "high")
    ]
    return {"readings": readings + dice.sample(readings, 8), "sites": sites, "rates": rates}


MORE_FLOWS: Flows = {
    claims: claims_inputs,
    subscriptions: subscriptions_inputs,
    shipping: shipping_inputs,
    meters: meters_inputs,
}


def write_each(flows: Flows, folder: Path) -> list[Path]:
    """Each flow in a folder of its own, beside its inputs."""
    paths = []
    for build, invent in flows.items():
        build(case := Case([], {"execution_location": "local"}))
        paths.append(flow := folder / build.__name__ / f"{build.__name__}.yaml")
        flow.parent.mkdir(parents=True)
        for name, rows in invent(random.Random(1)).items():
            table = pl.DataFrame(rows, infer_schema_length=None)
            table.write_csv(flow.with_name(f"{name}.csv"), datetime_format="%Y-%m-%d %H:%M:%S")
        flow.write_text(to_yaml(case.to_flow()))
    return paths
