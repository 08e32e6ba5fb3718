from datetime import date

import polars as pl


def run_etl_pipeline(review_limit=5000):
    claims = (
        pl.read_csv("claims.csv", try_parse_dates=True, infer_schema_length=None)
        .unique()
        .filter(~pl.col("status").is_in(["withdrawn", "rejected"]), pl.col("loss_date") >= date(2024, 1, 1))
        .with_columns(
            pl.col("policy_no").str.replace_all(" ", "").str.to_uppercase(),
            pl.col("cause").str.strip_chars().str.to_lowercase(),
        )
    )
    policies = pl.read_csv("policies.csv", try_parse_dates=True, infer_schema_length=None)
    terms = pl.read_csv("terms.csv", infer_schema_length=None)
    due = (
        claims.join(policies, left_on="policy_no", right_on="policy", how="inner")
        .filter(pl.col("loss_date") >= pl.col("cover_from"), pl.col("loss_date") <= pl.col("cover_to"))
        .join(terms, left_on=["product", "cause"], right_on=["product", "peril"], how="left")
        .with_columns(payable=(pl.col("claimed") - pl.col("deductible").fill_null(250)).round(2))
        .filter(pl.col("payable") > 0)
    )

    review = due.with_columns(delay=(pl.col("reported") - pl.col("loss_date")).dt.total_days())
    review = review.filter((pl.col("payable") >= review_limit) | (pl.col("delay") > 30))
    review = review.select("claim_id", "policy_no", "product", "cause", "payable", "delay")
    review.sort("payable", "claim_id", descending=[True, False]).write_csv("review.csv", quote_style="always")

    months = due.group_by("product", month=pl.col("loss_date").dt.strftime("%Y-%m")).agg(
        reserve=pl.col("payable").sum().round(2), claims=pl.col("claim_id").count(), largest=pl.col("payable").max()
    )
    months = months.sort("product", "month").with_columns(to_date=pl.col("reserve").cum_sum().over("product"))
    months.filter(pl.col("reserve") > 10000).write_parquet("heavy_months.parquet")


if __name__ == "__main__":
    run_etl_pipeline()
