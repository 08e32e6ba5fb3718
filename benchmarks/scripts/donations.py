from datetime import date

import polars as pl

TAX_YEAR_START = date(2024, 4, 6)
YEAR_END = date(2024, 12, 31)


def read(name):
    return pl.read_csv(name, try_parse_dates=True, infer_schema_length=None)


def main():
    amount = pl.col("amount")
    # Legacies have an appeal code that ends in -LG, and are reported elsewhere.
    gifts = pl.concat([read("online.csv"), read("postal.csv")], how="diagonal_relaxed").filter(
        pl.col("given_on") >= TAX_YEAR_START, amount >= 2, ~pl.col("appeal").str.ends_with("-LG")
    )

    lapsed = (
        gifts.join(read("opt_outs.csv"), left_on="donor", right_on="supporter", how="anti")
        .group_by("donor")
        .agg(given=amount.sum().round(2), gifts=pl.len(), latest=pl.col("given_on").max())
        .filter(pl.col("gifts") >= 3, (YEAR_END - pl.col("latest")).dt.total_days() > 60)
    )
    lapsed.sort("latest", "donor").write_parquet("lapsed.parquet")

    matched = pl.when(amount >= 20).then(pl.min_horizontal(amount * 0.5, 150)).otherwise(0).round(2)
    area = pl.col("postcode").str.replace_all(" ", "").str.to_uppercase().str.head(3)
    areas = (
        gifts.with_columns(area=area, matched=matched)
        .group_by("area", "appeal")
        .agg(pl.col("matched").sum(), donors=pl.col("donor").n_unique(), posted=pl.col("batch").count())
    )
    areas.filter(pl.col("donors") > 4).write_parquet("areas.parquet")


if __name__ == "__main__":
    main()
