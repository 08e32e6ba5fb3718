from datetime import date

import polars as pl

DAILY_FINE = 0.35
FINE_CAP = 12
LOST_AFTER_DAYS = 60


def scan(name):
    return pl.scan_csv(name, try_parse_dates=True, infer_schema_length=None)


def run_etl_pipeline(as_of="2024-11-30"):
    items = scan("items.csv").filter(~pl.col("shelf_mark").str.starts_with("JUV"))
    days_late = (pl.col("returned").fill_null(date.fromisoformat(as_of)) - pl.col("due")).dt.total_days()
    fine = (
        pl.when(pl.col("days_late") >= LOST_AFTER_DAYS)
        .then(pl.col("price").fill_null(20) + 4.5)
        .otherwise((pl.col("days_late") * DAILY_FINE).clip(upper_bound=FINE_CAP))
    )
    overdue = (
        scan("loans.csv")
        .filter(pl.col("due").is_between(date(2024, 6, 1), date(2024, 11, 15)))
        .with_columns(days_late=days_late)
        .filter(pl.col("days_late") > 3)
        .join(scan("exemptions.csv"), on=["card", "branch"], how="anti")
        .join(items, on="barcode", how="inner")
        .with_columns(fine=fine.round(2))
    )

    readers = overdue.group_by("card").agg(
        owed=pl.col("fine").sum().round(2), items=pl.col("barcode").n_unique(), longest=pl.col("days_late").max()
    )
    reminders = (
        readers.filter((pl.col("owed") >= 15) | (pl.col("items") >= 3))
        .with_columns(pl.col("card").cast(pl.String).str.pad_start(8, "0"))
        .sort("owed", "card", descending=[True, False])
        .head(25)
    )
    reminders.collect().write_csv("reminders.csv", quote_style="always")


if __name__ == "__main__":
    run_etl_pipeline()
