import polars as pl


def run_etl_pipeline():
    answers = pl.read_csv("survey_responses.csv").group_by("respondent_id", "question").agg(pl.col("rating").mean())
    return answers.pivot("question", index="respondent_id", values="rating", sort_columns=True)


if __name__ == "__main__":
    run_etl_pipeline()
