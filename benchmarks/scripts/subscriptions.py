from datetime import date

import polars as pl


def run_etl_pipeline(as_of="2024-09-30"):
    day = date.fromisoformat(as_of)
    active = (
        pl.read_csv("subscriptions.csv", try_parse_dates=True, infer_schema_length=None)
        .sort("changed_at", "change_id")
        .unique("subscription", keep="last")
        .filter(pl.col("started") <= day, pl.col("ended").is_null() | (pl.col("ended") > day))
        .with_columns(
            pl.col("email").str.strip_chars().str.to_lowercase(),
            pl.col("plan").str.to_lowercase().str.replace_all(" ", "_"),
        )
        .filter(~pl.col("email").str.contains("@staff", literal=True))
    )
    prices = pl.read_csv("prices.csv", infer_schema_length=None)
    priced = active.join(prices, left_on=["plan", "currency"], right_on=["plan_code", "currency"], how="inner")
    listed = pl.col("seats") * pl.col("seat_price") * pl.col("to_euro")
    priced = priced.with_columns(mrr=pl.when(listed >= 500).then(listed * 0.9).otherwise(listed).round(2))

    plans = priced.group_by("currency", "plan").agg(
        pl.col("mrr").sum().round(2), pl.col("seats").sum(), customers=pl.col("email").n_unique()
    )
    plans = plans.with_columns(currency_mrr=pl.col("mrr").sum().over("currency"))
    plans.sort("currency", "plan").write_csv("plans.csv", quote_style="always")

    accounts = priced.group_by("email").agg(pl.col("mrr").sum().round(2), since=pl.col("started").min())
    accounts = accounts.filter(pl.col("mrr") > 750, pl.col("since") < date(2024, 1, 1))
    accounts = accounts.sort("mrr", "email", descending=[True, False])
    accounts.write_csv("key_accounts.csv", quote_style="always")


if __name__ == "__main__":
    run_etl_pipeline()
