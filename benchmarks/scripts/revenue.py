from datetime import date

import polars as pl

sales = pl.scan_csv("sales.csv", try_parse_dates=True).filter(pl.col("status") == "paid")
sales = sales.with_columns(net=pl.col("quantity") * pl.col("price") * (1 - pl.col("discount").fill_null(0)))
sales = sales.filter((pl.col("day") >= date(2024, 1, 1)) & (pl.col("day") <= date(2024, 12, 31)))

months = sales.group_by("region", month=pl.col("day").dt.month()).agg(revenue=pl.col("net").sum(), orders=pl.len())
months = months.sort("region", "month").with_columns(ytd=pl.col("revenue").cum_sum().over("region"))
months.with_columns(pl.col("revenue").round(2), pl.col("ytd").round(2)).collect().write_csv("monthly.csv")

regions = sales.group_by("region").agg(revenue=pl.col("net").sum().round(2), basket=pl.col("net").mean())
regions = regions.with_columns(rank=pl.col("revenue").rank("dense"))
regions.sort("revenue", descending=True).collect().write_csv("regions.csv")
