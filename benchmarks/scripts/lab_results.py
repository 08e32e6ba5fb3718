import polars as pl


def run_etl_pipeline(call_minutes=90):
    ranges = pl.read_csv("ranges.csv", infer_schema_length=None).rename({"test": "analyte"})
    value, low, high = pl.col("value"), pl.col("low"), pl.col("high")
    flag = (
        pl.when(high.is_null())
        .then(pl.lit("unrated"))
        .when((value >= high * 1.5) | (value <= low * 0.5))
        .then(pl.lit("critical"))
        .when(value > high)
        .then(pl.lit("high"))
        .when(value < low)
        .then(pl.lit("low"))
        .otherwise(pl.lit("normal"))
    )
    results = (
        pl.read_csv("results.csv", try_parse_dates=True, infer_schema_length=None)
        .filter(pl.col("status").is_in(["final", "corrected"]))
        .unique()
        .with_columns(pl.col("analyte").str.strip_chars().str.to_uppercase())
        .join(ranges, on=["analyte", "sex"], how="left")
        .with_columns(flag=flag)
    )

    waited = (pl.col("reported_at") - pl.col("taken_at")).dt.total_seconds()
    calls = (
        results.filter(pl.col("flag") == "critical")
        .select("sample_id", "ward", "analyte", "value", minutes=(waited / 60).round(1))
        .filter(pl.col("minutes") > call_minutes)
    )
    calls.sort("minutes", "sample_id", descending=[True, False]).write_csv("slow_calls.csv", quote_style="always")

    # One column for each flag that occurs.
    flags = sorted(results["flag"].unique())
    wards = results.group_by("ward").agg(
        pl.col("sample_id").filter(pl.col("flag") == name).count().alias(name) for name in flags
    )
    wards.sort("ward").write_csv("ward_flags.csv", quote_style="always")


if __name__ == "__main__":
    run_etl_pipeline()
