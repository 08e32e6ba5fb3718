from datetime import datetime

import polars as pl


def run_etl_pipeline(grace_hours=2):
    deliveries = (
        pl.scan_csv("scans.csv", try_parse_dates=True, infer_schema_length=None)
        .filter(pl.col("event") == "delivered")
        .group_by("barcode")
        .agg(delivered=pl.col("scanned_at").min())
    )
    tariffs = pl.scan_csv("tariffs.csv", infer_schema_length=None)
    outcome = (
        pl.when(pl.col("delivered").is_null())
        .then(pl.lit("missing"))
        .when(pl.col("hours") > pl.col("promised_hours") + grace_hours)
        .then(pl.lit("late"))
        .otherwise(pl.lit("on time"))
    )
    parcels = (
        pl.scan_csv("parcels.csv", try_parse_dates=True, infer_schema_length=None)
        .filter(pl.col("shipped_at") >= datetime(2024, 5, 1), pl.col("shipped_at") <= datetime(2024, 5, 31, 18))
        .with_columns(
            pl.col("tracking").str.to_uppercase().str.replace_all("-", ""),
            billed_kg=pl.max_horizontal("weight_kg", pl.col("volume_cm3") / 5000),
        )
        .filter(pl.col("billed_kg") <= 30)
        .join(tariffs, left_on=["carrier", "zone"], right_on=["carrier", "to_zone"], how="inner")
        .join(deliveries, left_on="tracking", right_on="barcode", how="left")
        .with_columns(
            freight=(pl.col("base") + pl.col("per_kg") * pl.col("billed_kg")).round(2),
            hours=(pl.col("delivered") - pl.col("shipped_at")).dt.total_seconds() / 3600,
        )
        .with_columns(outcome=outcome)
        .collect()
    )

    refunds = parcels.filter(pl.col("outcome") != "on time", pl.col("freight") >= 7.5)
    refunds = refunds.select("tracking", "carrier", "outcome", "hours", "freight")
    refunds.sort("tracking").write_csv("refunds.csv", quote_style="always")

    lanes = parcels.group_by("carrier", "zone").agg(
        pl.col("freight").sum().round(2), arrived=pl.col("delivered").count(), slowest=pl.col("hours").max()
    )
    lanes = lanes.filter(pl.col("freight") >= 250).with_columns(rank=pl.col("slowest").rank("min").over("zone"))
    lanes.sort("zone", "carrier").write_parquet("lanes.parquet")


if __name__ == "__main__":
    run_etl_pipeline()
