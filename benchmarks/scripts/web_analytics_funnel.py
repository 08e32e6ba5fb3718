import polars as pl


def run_etl_pipeline():
    views = pl.scan_csv("page_views.csv").filter(pl.col("device") == "mobile")
    pages = views.group_by("page").agg(
        visit_count=pl.col("event_id").count(), unique_visitors=pl.col("user_id").n_unique()
    )
    return {"node_5": pages.sort("visit_count", descending=True), "node_6": views.select(number_of_records=pl.len())}


if __name__ == "__main__":
    run_etl_pipeline()
