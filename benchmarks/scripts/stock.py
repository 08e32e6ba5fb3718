import polars as pl

receipts = pl.read_csv("receipts.csv", try_parse_dates=True)
issues = pl.read_csv("issues.csv", try_parse_dates=True).with_columns(pl.col("units") * -1)
moves = pl.concat([receipts, issues]).sort("day", "move")
moves = moves.with_columns(
    value=pl.col("units") * pl.col("cost"),
    level=pl.col("units").cum_sum().over("sku"),
    recent=pl.col("cost").rolling_mean(3).over("sku"),
)
short = moves.filter(pl.col("level") < 0).select("sku", "day", "move", "level", "recent")
short.sort("sku", "move").write_csv("short.csv", quote_style="always")  # the engine writes a null as ""

quarter = pl.col("day").dt.year() * 10 + pl.col("day").dt.quarter()
quarters = moves.group_by("sku", quarter=quarter).agg(pl.col("value").sum()).sort("sku", "quarter")
quarters = quarters.with_columns(held=pl.col("value").cum_sum().over("sku"))
quarters.filter(pl.col("held").abs() > 500).write_parquet("value.parquet")
