import polars as pl

DEFAULT_COMMISSION = 0.1
COMMISSION_CAP = 180


def days_between(first, last):
    return (pl.col(last) - pl.col(first)).dt.total_days()


def main():
    bookings = pl.read_csv("bookings.csv", try_parse_dates=True, infer_schema_length=None)
    channels = pl.read_csv("channels.csv", infer_schema_length=None)

    # A stay of a week or more has one free night.
    nights = pl.col("nights")
    gross = pl.when(nights >= 7).then(nights - 1).otherwise(nights) * pl.col("rate")
    commission = pl.min_horizontal(gross * pl.col("commission").fill_null(DEFAULT_COMMISSION), COMMISSION_CAP)
    stays = (
        bookings.with_columns(
            pl.col("channel").str.strip_chars().str.to_lowercase().str.replace_all(" ", "-"),
            nights=days_between("arrival", "departure"),
        )
        .filter(pl.col("reference").str.starts_with("BK"), nights.is_between(1, 21))
        .join(channels, left_on="channel", right_on="code", how="left")
        .with_columns(net=(gross - commission).round(2))
    )

    weeks = (
        stays.group_by("hotel", week=pl.col("arrival").dt.truncate("1w"))
        .agg(nights.sum(), pl.col("net").sum().round(2), families=(pl.col("guests") > 2).sum())
        .sort("hotel", "week")
        .with_columns(four_weeks=nights.rolling_sum(4).over("hotel"))
    )
    weeks.write_parquet("weeks.parquet")

    checks = stays.filter(days_between("booked_on", "arrival") <= 2, pl.col("net") > 600)
    checks.select("reference", "hotel", "arrival", "channel", "net").write_csv("card_checks.csv", quote_style="always")


if __name__ == "__main__":
    main()
