import duckdb

duckdb.sql("""
    create or replace table sales as
    select *, month(day) as month, price * (1 - coalesce(discount, 0)) * quantity as net
    from 'sales.csv' where status = 'paid' and year(day) = 2024
""")
duckdb.sql("""
    select region, month, count(*) as orders, round(sum(net), 2) as revenue,
        round(sum(sum(net)) over (partition by region order by month), 2) as ytd
    from sales group by region, month order by region, month
""").write_csv("monthly.csv")
duckdb.sql("""
    select region, round(sum(net), 2) as revenue, avg(net) as basket, dense_rank() over (order by revenue) as rank
    from sales group by region order by revenue desc
""").write_csv("regions.csv")
