from datetime import date

import polars as pl

invoices = pl.read_csv("invoices.csv", try_parse_dates=True)
payments = pl.read_csv("payments.csv").filter(~pl.col("bounced")).group_by("invoice").agg(pl.col("paid").sum())
owed = invoices.join(payments, on="invoice", how="left")
owed = owed.with_columns(balance=(pl.col("amount") - pl.col("paid").fill_null(0)).round(2)).filter(
    pl.col("balance") > 0
)
late = (date(2024, 12, 31) - pl.col("due")).dt.total_days()
age = pl.when(late <= 0).then(pl.lit("current")).when(late <= 90).then(pl.lit("late")).otherwise(pl.lit("old"))
owed = owed.with_columns(late=late, age=age)
owed.select("invoice", "region", "balance", "late", "age").sort(
    "balance", "invoice", descending=[True, False]
).write_csv("open.csv")

ages = owed.group_by("region", "age").agg(owed=pl.col("balance").sum().round(2), oldest=pl.col("due").min())
ages.sort("region", "age").with_columns(running=pl.col("owed").cum_sum()).write_csv("ageing.csv")
