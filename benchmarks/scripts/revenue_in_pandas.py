import pandas as pd

sales = pd.read_csv("sales.csv", parse_dates=["day"]).query("status == 'paid' and day.dt.year == 2024")
sales["net"] = sales["price"] * (1 - sales["discount"].fillna(0)) * sales["quantity"]
sales["month"] = sales["day"].dt.month

months = sales.groupby(["region", "month"], as_index=False).agg(orders=("net", "size"), revenue=("net", "sum"))
months["ytd"] = months.groupby("region")["revenue"].cumsum()
months.round(2).to_csv("monthly.csv", index=False)

regions = sales.groupby("region", as_index=False).agg(revenue=("net", "sum"), basket=("net", "mean"))
regions["revenue"] = regions["revenue"].round(2)
regions["rank"] = regions["revenue"].rank(method="dense")
regions.sort_values("revenue", ascending=False).to_csv("regions.csv", index=False)
