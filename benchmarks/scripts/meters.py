from datetime import datetime

import polars as pl


def run_etl_pipeline(spike_factor=1.5):
    sites = pl.read_csv("sites.csv", infer_schema_length=None)
    sites = sites.with_columns(pl.col("town").str.strip_chars().str.to_titlecase())
    rates = pl.read_csv("rates.csv", infer_schema_length=None)
    kwh = pl.col("watt_hours") / 1000
    readings = (
        pl.read_csv("readings.csv", try_parse_dates=True, infer_schema_length=None)
        .unique()
        .filter(pl.col("quality").is_in(["actual", "estimated"]))
        .filter(pl.col("read_at") >= datetime(2024, 2, 1), pl.col("read_at") < datetime(2024, 2, 15))
        .with_columns(
            pl.col("meter").str.strip_chars().str.replace_all(".", "", literal=True),
            band=pl.when(kwh <= 5).then(pl.lit("base")).otherwise(pl.lit("high")),
        )
        .join(sites, left_on="meter", right_on="serial", how="inner")
        .join(rates, on=["contract", "band"], how="left")
        .with_columns(cost=kwh * pl.col("rate").fill_null(0.4))
    )

    days = readings.group_by("meter", day=pl.col("read_at").dt.strftime("%F")).agg(used=pl.col("watt_hours").sum())
    days = days.sort("meter", "day").with_columns(usual=pl.col("used").rolling_mean(3).over("meter"))
    days.filter(pl.col("used") > pl.col("usual") * spike_factor).write_csv("spikes.csv", quote_style="always")

    bills = readings.group_by("town", "meter").agg(
        used=pl.col("watt_hours").sum(), cost=pl.col("cost").sum(), last_read=pl.col("read_at").max()
    )
    bills = bills.filter(pl.col("used") >= 150000).with_columns(town_cost=pl.col("cost").sum().over("town"))
    bills.sort("town", "meter").write_parquet("large_users.parquet")


if __name__ == "__main__":
    run_etl_pipeline()
