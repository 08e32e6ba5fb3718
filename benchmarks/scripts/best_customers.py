import polars as pl

sales = pl.scan_csv("sales.csv", try_parse_dates=True).filter(pl.col("status") == "paid")
sales = sales.with_columns(net=pl.col("quantity") * pl.col("price") * (1 - pl.col("discount").fill_null(0)))
customers = pl.read_csv("customers.csv").with_columns(pl.col("name").str.strip_chars().str.to_uppercase())
totals = (
    sales.group_by("customer_id")
    .agg(spent=pl.col("net").sum(), orders=pl.len(), last=pl.col("day").max(), reps=pl.col("rep_id").n_unique())
    .collect()
)

best = totals.filter(pl.col("orders") >= 5).join(customers, on="customer_id", how="left")
best = best.sort("spent", "customer_id", descending=[True, False]).head(20)
best.with_columns(average=(pl.col("spent") / pl.col("orders")).round(2)).write_csv("best.csv", quote_style="always")
customers.join(totals, on="customer_id", how="anti").sort("customer_id").write_csv("idle.csv")

segments = totals.join(customers, on="customer_id", how="inner").group_by("segment")
segments.agg(pl.col("spent").sum(), spread=pl.col("spent").std()).sort("segment").write_csv("segments.csv")
