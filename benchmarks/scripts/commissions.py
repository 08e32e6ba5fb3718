import polars as pl

sales = pl.scan_csv("sales.csv", try_parse_dates=True).filter(pl.col("status") == "paid")
sales = sales.with_columns(net=pl.col("quantity") * pl.col("price") * (1 - pl.col("discount").fill_null(0)))
sales = pl.scan_csv("reps.csv").join(sales, on="rep_id", how="inner")
plain = pl.col("net") * pl.col("rate")
sales = sales.with_columns(earned=pl.when(pl.col("net") > 1000).then(plain * 1.5).otherwise(plain))

reps = sales.group_by("team", "rep_id").agg(
    sold=pl.col("net").sum(), earned=pl.col("earned").sum(), best=pl.col("net").max()
)
bonus = pl.when(pl.col("sold") >= 45000).then(250).otherwise(0)
reps = reps.with_columns(
    payout=(pl.col("earned") + bonus).round(2), share=pl.col("sold") / pl.col("sold").sum().over("team")
).collect()
reps.select("team", "rep_id", "best", "payout", "share").sort("team", "rep_id").write_parquet("payouts.parquet")
reps.group_by("team").agg(pl.col("payout").sum(), reps=pl.len()).sort("team").write_csv("teams.csv")
