import polars as pl

shifts = pl.scan_csv("shifts.csv", try_parse_dates=True)
shifts = shifts.with_columns(hours=(pl.col("end") - pl.col("start")).dt.total_seconds() / 3600)
weeks = (
    shifts.filter(pl.col("hours") >= 0.5)
    .group_by("employee", week=pl.col("start").dt.week())
    .agg(pl.col("hours").sum())
)
staff = pl.scan_csv("staff.csv").with_columns(pl.col("unit").str.replace_all("-", " "))
extra = pl.when(pl.col("hours") > 40).then(pl.col("hours") - 40).otherwise(0)
weeks = weeks.join(staff, on="employee", how="inner")
weeks = weeks.with_columns(pay=((pl.col("hours") + extra * 0.5) * pl.col("wage")).round(2)).collect()
weeks.select("employee", "week", "unit", "pay").sort("employee", "week").write_csv("payslips.csv")

units = weeks.group_by("unit", "week").agg(pl.col("pay").sum().round(2), people=pl.col("employee").n_unique())
units.with_columns(rank=pl.col("pay").rank("min").over("week")).sort("week", "unit").write_csv("units.csv")
