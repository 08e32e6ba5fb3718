from datetime import datetime

import polars as pl

STALE_BEFORE = datetime(2024, 9, 23, 9)


def main():
    targets = pl.read_csv("targets.csv", infer_schema_length=None).rename({"team": "queue"})
    elapsed = (pl.col("solved_at") - pl.col("opened_at")).dt.total_seconds() / 3600
    breached = (pl.col("hours") > pl.col("target_hours")) | (pl.col("reopens") >= 3)
    tickets = (
        pl.read_csv("tickets.csv", try_parse_dates=True, infer_schema_length=None)
        .filter(~pl.col("subject").str.to_lowercase().str.contains("out of office", literal=True))
        .join(targets, on=["queue", "priority"], how="inner")
        .with_columns(hours=(elapsed - pl.col("on_hold")).round(2))
        .with_columns(breached=breached.fill_null(False).cast(pl.Int32))
    )

    # A tag that was typed twice on a ticket counts once.
    tagged = (
        tickets.with_columns(tag=pl.col("tags").str.split(";"))
        .explode("tag", empty_as_null=True)
        .with_columns(pl.col("tag").str.strip_chars().str.to_lowercase())
        .filter(pl.col("tag") != "")
        .unique()
    )
    worst = (
        tagged.group_by("tag")
        .agg(tickets=pl.len(), breaches=pl.col("breached").sum(), slowest=pl.col("hours").max())
        .filter(pl.col("tickets") >= 5)
        .sort("breaches", "tag", descending=[True, False])
        .head(8)
    )
    worst.write_csv("worst_tags.csv", quote_style="always")

    unsolved = tickets.filter(pl.col("solved_at").is_null())
    stale = unsolved.filter(pl.col("priority").is_in([1, 2]), pl.col("opened_at") < STALE_BEFORE)
    stale.write_parquet("stale.parquet")


if __name__ == "__main__":
    main()
