import polars as pl
from pl_fuzzy_frame_match import FuzzyMapping, fuzzy_match_dfs


def run_etl_pipeline():
    ours = pl.scan_csv("internal_products.csv").rename({"id": "internal_id", "product_name": "internal_name"})
    theirs = pl.scan_csv("supplier_products.csv").rename({"product_name": "supplier_name"})
    mapping = FuzzyMapping("internal_name", "supplier_name", threshold_score=80, fuzzy_type="levenshtein")
    matches = fuzzy_match_dfs(ours, theirs, [mapping])
    return matches.filter(pl.col("internal_name_vs_supplier_name_levenshtein") >= 80)


if __name__ == "__main__":
    run_etl_pipeline()
