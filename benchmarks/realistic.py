"""Flows as a data engineer builds them, each with a right script in scripts/. All are model-written."""

import shutil
from collections.abc import Callable
from pathlib import Path

from realistic_data import write_inputs

from parity.flow.case import Case, Edge, Node, Port, Settings
from parity.storage import to_yaml

SCRIPTS = Path(__file__).with_name("scripts")
TEMPLATES = ("order_enrichment", "product_fuzzy_match", "survey_results_pivot", "web_analytics_funnel")


class Table:
    """One node's output, below which each method puts another node."""

    def __init__(self, case: Case, kind: str, settings: Settings, inputs: list[Edge]) -> None:
        self.case, self.port = case, Port(len(case.nodes) + 1)
        case.nodes.append(Node(self.port.node, kind, settings, inputs))

    @classmethod
    def read(cls, case: Case, name: str) -> "Table":
        file = {"path": f"{name}.csv", "file_type": "csv", "table_settings": {"file_type": "csv"}}
        return cls(case, "read", {"received_file": file}, [])

    def then(self, kind: str, settings: Settings, *others: Edge) -> "Table":
        return Table(self.case, kind, settings, [Edge(self.port), *others])

    def where(self, formula: str) -> "Table":
        return self.then("filter", {"filter_input": {"mode": "advanced", "advanced_filter": formula}})

    def formula(self, name: str, text: str) -> "Table":
        return self.then("formula", {"function": {"field": {"name": name, "data_type": "Auto"}, "function": text}})

    def group(self, *keys: str, **aggregates: str) -> "Table":
        """Each aggregate is a function and a column, as in "sum net"."""
        rows = [{"old_name": key, "agg": "groupby", "new_name": key} for key in keys]
        for name, text in aggregates.items():
            function, column = text.split()
            rows.append({"old_name": column, "agg": function, "new_name": name})
        return self.then("group_by", {"groupby_input": {"agg_cols": rows}})

    def window(self, name: str, function: str, column: str, over: str = "", order: str = "", **more: object) -> "Table":
        settings = {
            "partition_by": over.split(),
            "order_by": [{"column": key, "how": "asc"} for key in order.split()],
            "window_functions": [{"column": column, "function": function, "new_column_name": name, **more}],
        }
        return self.then("window_functions", {"window_input": settings})

    def join(self, right: "Table", key: str, how: str) -> "Table":
        settings = {
            "join_mapping": [{"left_col": key, "right_col": key}],
            "left_select": {"select": []},
            "right_select": {"select": [{"old_name": key, "keep": False}]},
            "how": how,
        }
        return self.then("join", {"join_input": settings, "auto_generate_selection": True}, Edge(right.port, "right"))

    def sort(self, *keys: str) -> "Table":
        """A minus before a key sorts it downwards."""
        rows = [{"column": key.lstrip("-"), "how": "desc" if key[0] == "-" else "asc"} for key in keys]
        return self.then("sort", {"sort_input": rows})

    def select(self, *names: str) -> "Table":
        return self.then("select", {"select_input": [{"old_name": name} for name in names], "keep_missing": False})

    def write(self, name: str) -> None:
        kind = name.rpartition(".")[2]
        settings = {"name": name, "directory": ".", "file_type": kind, "write_mode": "overwrite"}
        self.then("output", {"output_settings": settings | {"table_settings": {"file_type": kind}}})


def _paid_sales(case: Case) -> Table:
    sales = Table.read(case, "sales").where('[status] = "paid"')
    return sales.formula("net", "[quantity] * [price] * (1 - ifnull([discount], 0))")


def revenue(case: Case) -> None:
    sales = _paid_sales(case).where('[day] >= to_date("2024-01-01") and [day] <= to_date("2024-12-31")')
    months = sales.formula("month", "month([day])").group("region", "month", revenue="sum net", orders="count order_id")
    months = months.window("ytd", "cum_sum", "revenue", over="region", order="month")
    months = months.formula("revenue", "round([revenue], 2)").formula("ytd", "round([ytd], 2)")
    months.sort("region", "month").write("monthly.csv")
    regions = sales.group("region", revenue="sum net", basket="mean net").formula("revenue", "round([revenue], 2)")
    regions.window("rank", "rank", "revenue", rank_method="dense").sort("-revenue").write("regions.csv")


def commissions(case: Case) -> None:
    sales = _paid_sales(case).join(Table.read(case, "reps"), "rep_id", "inner")
    sales = sales.formula("earned", "if [net] > 1000 then [net] * [rate] * 1.5 else [net] * [rate] endif")
    reps = sales.group("team", "rep_id", sold="sum net", earned="sum earned", best="max net")
    reps = reps.formula("bonus", "if [sold] >= 45000 then 250 else 0 endif")
    reps = reps.formula("payout", "round([earned] + [bonus], 2)").window("team_sold", "sum", "sold", over="team")
    reps = reps.formula("share", "[sold] / [team_sold]")
    reps.select("team", "rep_id", "best", "payout", "share").sort("team", "rep_id").write("payouts.parquet")
    reps.group("team", payout="sum payout", reps="count rep_id").sort("team").write("teams.csv")


def receivables(case: Case) -> None:
    invoices = Table.read(case, "invoices")
    payments = Table.read(case, "payments").where("[bounced] = false").group("invoice", paid="sum paid")
    owed = invoices.join(payments, "invoice", "left").formula("balance", "round([amount] - ifnull([paid], 0), 2)")
    owed = owed.where("[balance] > 0").formula("late", 'date_diff_days(to_date("2024-12-31"), [due])')
    owed = owed.formula("age", 'if [late] <= 0 then "current" elseif [late] <= 90 then "late" else "old" endif')
    owed.select("invoice", "region", "balance", "late", "age").sort("-balance", "invoice").write("open.csv")
    ages = owed.group("region", "age", owed="sum balance", oldest="min due").formula("owed", "round([owed], 2)")
    ages.window("running", "cum_sum", "owed", order="region age").sort("region", "age").write("ageing.csv")


def best_customers(case: Case) -> None:
    sales, customers = _paid_sales(case), Table.read(case, "customers").formula("name", "uppercase(trim([name]))")
    totals = sales.group(
        "customer_id", spent="sum net", orders="count order_id", last="max day", reps="n_unique rep_id"
    )
    best = totals.where("[orders] >= 5").join(customers, "customer_id", "left").sort("-spent", "customer_id")
    best = best.then("sample", {"sample_size": 20}).formula("average", "round([spent] / [orders], 2)")
    best.sort("-spent", "customer_id").write("best.csv")
    customers.join(totals, "customer_id", "anti").sort("customer_id").write("idle.csv")
    segments = totals.join(customers, "customer_id", "inner").group("segment", spent="sum spent", spread="std spent")
    segments.sort("segment").write("segments.csv")


def stock(case: Case) -> None:
    receipts, issues = Table.read(case, "receipts"), Table.read(case, "issues").formula("units", "[units] * -1")
    moves = receipts.then("union", {"union_input": {"mode": "relaxed"}}, Edge(issues.port))
    moves = moves.formula("value", "[units] * [cost]").window("level", "cum_sum", "units", over="sku", order="day move")
    moves = moves.window("recent", "rolling_mean", "cost", over="sku", order="day move", window_size=3)
    moves.where("[level] < 0").select("sku", "day", "move", "level", "recent").sort("sku", "move").write("short.csv")
    quarters = moves.formula("quarter", "year([day]) * 10 + quarter([day])").group("sku", "quarter", value="sum value")
    quarters = quarters.window("held", "cum_sum", "value", over="sku", order="quarter")
    quarters.where("abs([held]) > 500").sort("sku", "quarter").write("value.parquet")


def payroll(case: Case) -> None:
    shifts = Table.read(case, "shifts").formula("hours", "datetime_diff_seconds([end], [start]) / 3600")
    weeks = shifts.where("[hours] >= 0.5").formula("week", "week([start])").group("employee", "week", hours="sum hours")
    staff = Table.read(case, "staff").formula("unit", 'replace([unit], "-", " ")')
    weeks = weeks.join(staff, "employee", "inner").formula("extra", "if [hours] > 40 then [hours] - 40 else 0 endif")
    weeks = weeks.formula("pay", "round(([hours] + [extra] * 0.5) * [wage], 2)")
    weeks.select("employee", "week", "unit", "pay").sort("employee", "week").write("payslips.csv")
    units = weeks.group("unit", "week", pay="sum pay", people="n_unique employee").formula("pay", "round([pay], 2)")
    units.window("rank", "rank", "pay", over="week", rank_method="min").sort("week", "unit").write("units.csv")


FLOWS: list[Callable[[Case], None]] = [revenue, commissions, receivables, best_customers, stock, payroll]


def write_flows(folder: Path, templates: Path | None = None, orders: int = 900, seed: int = 1) -> list[Path]:
    """Each flow in a folder of its own, beside its inputs. `templates` is Flowfile's folder data/templates."""
    flows = []
    for build in FLOWS:
        build(case := Case([], {"execution_location": "local"}))
        flows.append(flow := folder / build.__name__ / f"{build.__name__}.yaml")
        flow.parent.mkdir(parents=True)
        write_inputs(flow.parent, orders, seed)
        flow.write_text(to_yaml(case.to_flow()))
    return flows + [write_template(folder, templates, name) for name in TEMPLATES if templates]


def write_template(folder: Path, templates: Path, name: str) -> Path:
    flow = folder / name / f"{name}.yaml"
    flow.parent.mkdir(parents=True)
    for table in templates.rglob("*.csv"):
        shutil.copyfile(table, flow.with_name(table.name))
    flow.write_text(next(templates.rglob(flow.name)).read_text().replace("__TEMPLATE_DATA_DIR__/", ""))
    return flow


def right_script(flow: Path) -> str:
    return (SCRIPTS / f"{flow.stem}.py").read_text()
