import polars as pl

PAPERS = ["algebra", "biology", "history", "french"]


def run_etl_pipeline(pass_mark=55.0):
    papers = pl.read_csv("papers.csv", infer_schema_length=None)
    percent = pl.col("percent")
    marks = (
        pl.read_csv("marks.csv", infer_schema_length=None)
        .unpivot(PAPERS, index=["student", "form"])
        .drop_nulls("value")
        .join(papers, left_on="variable", right_on="paper", how="inner")
        .with_columns(percent=((pl.col("value") + pl.col("moderation")) / pl.col("out_of") * 100).round(1))
    )

    # The best three of each form in each paper, and whoever ties with them.
    sitting = ["form", "variable"]
    prizes = (
        marks.with_columns(place=percent.rank("max").over(sitting), sat=percent.count().over(sitting))
        .filter(pl.col("sat") - pl.col("place") < 3, percent >= 80)
        .sort(*sitting, "percent", "student", descending=[False, False, True, False])
    )
    prizes.write_csv("prizes.csv", quote_style="always")

    credits = pl.col("credits")
    earned = pl.when(percent >= pass_mark).then(credits).when(percent >= 45).then(credits / 2).otherwise(0)
    students = (
        marks.with_columns(earned=earned)
        .group_by("form", "student")
        .agg(pl.col("earned").sum(), papers=pl.len(), weakest=percent.min())
    )
    students.filter((pl.col("earned") < 10) | (pl.col("weakest") < 30)).write_parquet("resits.parquet")


if __name__ == "__main__":
    run_etl_pipeline()
