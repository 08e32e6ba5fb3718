"""Invented inputs for the realistic flows: a shop's orders, its invoices, its stock and its staff."""

import random
from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl

REGIONS = ["North", "South", "East", "West"]
FIRST_DAY = date(2023, 11, 1)


def write_inputs(folder: Path, orders: int = 900, seed: int = 1) -> None:
    dice = random.Random(seed)

    def money(low: float, high: float) -> float:
        return round(dice.uniform(low, high), 2)

    def day() -> date:
        return FIRST_DAY + timedelta(days=dice.randrange(480))

    def write(name: str, rows: list[dict[str, object]]) -> None:
        pl.DataFrame(rows, infer_schema_length=None).write_csv(folder / f"{name}.csv")

    prices = {product: money(2, 400) for product in range(1, 31)}
    write(
        "sales",
        [
            {
                "order_id": number,
                "day": day(),
                "customer_id": dice.randrange(1, 71),
                "rep_id": dice.randrange(1, 14),
                "region": dice.choice(REGIONS),
                "quantity": dice.randrange(1, 9),
                "price": prices[dice.randrange(1, 31)],
                "discount": dice.choice([0.0, 0.0, 0.05, 0.1, 0.25, None]),
                "status": dice.choice(["paid"] * 7 + ["returned", "cancelled"]),
            }
            for number in range(1, orders + 1)
        ],
    )
    segments = ["retail", "trade", "online"]
    write(
        "customers",
        [{"customer_id": n, "name": f" Shop no. {n} ", "segment": dice.choice(segments)} for n in range(4, 81)],
    )
    write("reps", [{"rep_id": n, "team": "ABC"[n % 3], "rate": dice.choice([0.03, 0.045, 0.06])} for n in range(1, 13)])

    invoices, payments = [], []
    for number in range(1, orders // 4):
        parts = [money(10, 900) for _ in range(dice.randrange(1, 6))]
        invoices.append(
            {"invoice": number, "region": dice.choice(REGIONS), "due": day(), "amount": round(sum(parts), 2)}
        )
        paid = parts if dice.random() < 0.6 else parts[1:]
        payments += [{"invoice": number, "paid": part, "bounced": dice.random() < 0.05} for part in paid]
    write("invoices", invoices)
    write("payments", dice.sample(payments, len(payments)))

    for name, first in (("receipts", 1), ("issues", orders)):
        moves = range(first, first + orders // 6)
        write(
            name,
            [
                {
                    "move": n,
                    "day": day(),
                    "sku": f"S-{dice.randrange(9)}",
                    "units": dice.randrange(1, 40),
                    "cost": money(1, 30),
                }
                for n in moves
            ],
        )

    shifts = []
    for number in range(orders // 2):
        start = datetime(2024, 3, 4, 6) + timedelta(days=dice.randrange(28), minutes=dice.randrange(600))
        end = start + timedelta(minutes=dice.randrange(5, 700))
        shifts.append({"shift": number, "employee": f"E{dice.randrange(16):02}", "start": start, "end": end})
    write("shifts", shifts)
    units = ["ware-house-a", "ware-house-b", "front-desk"]
    write("staff", [{"employee": f"E{n:02}", "unit": dice.choice(units), "wage": money(14, 32)} for n in range(15)])
