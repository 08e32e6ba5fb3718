"""A help desk's, a school's and a charity's flow, with invented inputs and right scripts. All are model-written."""

import random
from datetime import date, datetime, timedelta

from realistic_more import Flows, Inputs, Step, _day, _parameter

from parity.flow.case import Case, Edge

_PAPERS = {"algebra": 80, "biology": 120, "history": 60, "french": 75}
_TAG_TOTALS = """\
SELECT tag, COUNT(*) AS tickets, SUM(breached) AS breaches, MAX(hours) AS slowest
FROM input_1
WHERE tag <> ''
GROUP BY tag
HAVING COUNT(*) >= 5"""


def help_desk(case: Case) -> None:
    tickets = Step.read(case, "tickets").where('not(contains(lowercase([subject]), "out of office"))')
    tickets = tickets.join_on(Step.read(case, "targets"), "inner", queue="team", priority="priority")
    tickets = tickets.formula("hours", "round(datetime_diff_seconds([solved_at], [opened_at]) / 3600 - [on_hold], 2)")
    tickets = tickets.formula("breached", "if [hours] > [target_hours] or [reopens] >= 3 then 1 else 0 endif")

    split = {"column_to_split": "tags", "output_column_name": "tag", "split_fixed_value": ";"}
    tags = tickets.then("text_to_rows", {"text_to_rows_input": split})
    tags = tags.formula("tag", "lowercase(trim([tag]))").unique()
    tags = tags.then("sql_query", {"sql_query_input": {"sql_code": _TAG_TOTALS}})
    tags.sort("-breaches", "tag").then("sample", {"sample_size": 8}).write("worst_tags.csv")

    stale = tickets.where(
        'is_empty([solved_at]) and [priority] in (1, 2) and [opened_at] < to_datetime("2024-09-23 09:00:00")'
    )
    stale.write("stale.parquet")


def help_desk_inputs(dice: random.Random) -> Inputs:
    queues, promised = ["accounts", "network", "workplace"], {1: 4, 2: 12, 3: 40, 4: 96}
    topics = "vpn password printer laptop email wifi licence onboarding phone backup badge".split()
    subjects = ["Problem with {}", "RE: {} request", "Urgent: {} not working", "Question about {}"] * 5
    tickets = []
    for number in range(9001, 9381):
        priority, tags = dice.choice([1, 2, 2, 3, 3, 3, 4]), dice.choices(topics, k=dice.choice([1, 1, 2, 2, 3]))
        opened = datetime(2024, 9, 1) + timedelta(seconds=dice.randrange(30 * 86400))
        on_hold = dice.choice([0.0] * 5 + [0.5, 2.25, 16.0])
        solved = opened + timedelta(seconds=int(3600 * (on_hold + promised[priority] * dice.uniform(0.1, 1.3))))
        text = dice.choice([";", "; "]).join(dice.choice([tag] * 5 + [tag.upper()]) for tag in tags)
        tickets.append(
            {
                "ticket_id": number,
                "queue": "triage" if dice.random() < 0.03 else dice.choice(queues),
                "priority": priority,
                "subject": dice.choice([*subjects, "Out of Office: {}"]).format(tags[0]),
                "tags": dice.choice([text] * 18 + [f"{text};", None]),
                "opened_at": opened,
                "solved_at": solved if dice.random() < 0.9 else None,
                "on_hold": on_hold,
                "reopens": dice.choice([0] * 20 + [1, 1, 1, 2, 4]),
            }
        )
    targets = [
        {"team": queue, "priority": priority, "target_hours": hours + 2 * place}
        for place, queue in enumerate(queues)
        for priority, hours in promised.items()
    ]
    return {"tickets": tickets, "targets": targets}


def exam_marks(case: Case) -> None:
    _parameter(case, "pass_mark", "float", "55.0")
    columns = {"index_columns": ["student", "form"], "value_columns": list(_PAPERS)}
    marks = Step.read(case, "marks").then("unpivot", {"unpivot_input": columns}).keep("value", "is_not_null")
    marks = marks.join_on(Step.read(case, "papers"), "inner", variable="paper")
    marks = marks.formula("percent", "round((([value] + [moderation]) / [out_of]) * 100, 1)")

    prizes = marks.window("place", "rank", "percent", over="form variable", rank_method="max")
    prizes = prizes.window("sat", "count", "percent", over="form variable")
    prizes = prizes.where("[place] + 3 > [sat] and [percent] >= 80")
    prizes.sort("form", "variable", "-percent", "student").write("prizes.csv")

    earned = marks.formula(
        "earned", "if [percent] >= ${pass_mark} then [credits] elseif [percent] >= 45 then [credits] / 2 else 0 endif"
    )
    students = earned.group("form", "student", earned="sum earned", papers="count variable", weakest="min percent")
    students.where("[earned] < 10 or [weakest] < 30").write("resits.parquet")


def exam_marks_inputs(dice: random.Random) -> Inputs:
    marks = []
    for number in range(1, 261):
        ability = dice.gauss(0.65, 0.13)
        row: dict[str, object] = {"student": f"S24{number:03}", "form": dice.choice(["5A", "5B", "5C", "5D"])}
        for paper, out_of in _PAPERS.items():
            points = round(out_of * min(max(dice.gauss(ability, 0.1), 0.05), 0.96))
            row[paper] = points if dice.random() < 0.94 else None
        marks.append(row)
    papers = [
        {"paper": paper, "out_of": out_of, "moderation": moderation, "credits": credits}
        for (paper, out_of), moderation, credits in zip(_PAPERS.items(), (2, -3, 0, 1), (6, 6, 4, 3), strict=True)
    ]
    return {"marks": marks, "papers": papers}


def donations(case: Case) -> None:
    online, postal = Step.read(case, "online"), Step.read(case, "postal")
    gifts = online.then("union", {"union_input": {"mode": "relaxed"}}, Edge(postal.port))
    gifts = gifts.where('[given_on] >= to_date("2024-04-06") and [amount] >= 2 and right([appeal], 3) != "-LG"')
    gifts = gifts.formula(
        "matched", "round(if [amount] * 0.5 > 150 then 150 elseif [amount] >= 20 then [amount] * 0.5 else 0 endif, 2)"
    )

    donors = gifts.group("donor", given="sum amount", gifts="count amount", latest="max given_on")
    donors = donors.join_on(Step.read(case, "opt_outs"), "anti", donor="supporter")
    donors = donors.where('[gifts] >= 3 and date_diff_days(to_date("2024-12-31"), [latest]) > 60')
    donors.formula("given", "round([given], 2)").sort("latest", "donor").write("lapsed.parquet")

    areas = gifts.formula("area", 'left(uppercase(replace([postcode], " ", "")), 3)')
    areas = areas.group("area", "appeal", matched="sum matched", donors="n_unique donor", posted="count batch")
    areas.keep("donors", "greater_than", "4").write("areas.parquet")


def donations_inputs(dice: random.Random) -> Inputs:
    homes = {
        donor: f"{dice.choice(['BS1', 'BS7', 'BA2', 'GL5', 'TA1'])} {dice.randrange(1, 10)}{dice.choice('ADHJ')}X"
        for donor in range(20001, 20131)
    }

    def gift() -> dict[str, object]:
        donor = dice.choice(list(homes))
        home = homes[donor]
        return {
            "donor": donor,
            "postcode": dice.choice([home] * 15 + [home.lower(), home.replace(" ", ""), f" {home}", None]),
            "appeal": dice.choice(["SPRING24", "RIVERS24", "WINTER24"] * 5 + ["WILLS-LG"]),
            "given_on": _day(dice, date(2024, 2, 1), 330),
            "amount": dice.choice([5.0, 10.0, 25.0, 50.0, *(round(dice.lognormvariate(3.4, 1.5), 2) for _ in "abc")]),
        }

    opt_outs = [{"supporter": donor, "since": _day(dice, date(2022, 1, 1), 900)} for donor in dice.sample([*homes], 18)]
    return {
        "online": [gift() for _ in range(320)],
        "postal": [gift() | {"batch": 700 + number // 20} for number in range(160)],
        "opt_outs": opt_outs,
    }


FOURTH_FLOWS: Flows = {help_desk: help_desk_inputs, exam_marks: exam_marks_inputs, donations: donations_inputs}
