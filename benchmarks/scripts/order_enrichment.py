import polars as pl


def run_etl_pipeline():
    orders = pl.scan_csv("orders.csv", try_parse_dates=True)
    products = pl.scan_csv("products.csv").rename({"name": "product_name"})
    orders = orders.join(products, on="product_id", how="left")
    orders = orders.with_columns(total_price=pl.col("quantity") * pl.col("unit_price"))
    return orders.select(
        "order_id", "customer_id", "product_name", "category", "quantity", "unit_price", "total_price", "order_date"
    )


if __name__ == "__main__":
    run_etl_pipeline()
