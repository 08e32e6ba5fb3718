"""The REST reader, against the worker's own web API."""

from parity.flow.carried import API_URL
from parity.flow.case import Settings
from parity.strategies import frames
from parity.strategies.draw import Draw, generates

_JSON_TYPES = ("Int64", "String", "Boolean")
_MOST_ROWS = 9  # each page is a request


@generates("rest_api_reader", inputs=[0], weight=0.06)
def rest_api_reader(g: Draw) -> Settings:
    table = frames.table(g, _JSON_TYPES)
    table["data"] = [cells[:_MOST_ROWS] for cells in table["data"]]
    pagination = _pagination(g)
    record_path = g.option(("data", "", "result.rows"))
    if pagination.get("cursor_location") == "body":
        record_path = record_path or "data"  # a bare list has no place for the cursor
    api: Settings = {"record_path": record_path, "pagination": dict(pagination)}
    path = g.carry(f"files/{g.node_id}/api.json", {"format": "api", "table": table, "api": api})
    request = {"url": API_URL + path, "record_path": record_path, "pagination": pagination}
    request |= _request(g)
    if g.flag():
        api["secret"] = "api_token"
        request["auth"] = {"secret_name": api["secret"], **_auth(g)}
    settings: Settings = {"rest_api_settings": request}
    if g.sometimes("stale-settings"):  # the columns of the sample that the Designer fetched
        settings["fields"] = table["columns"][:2]
    return settings


def _request(g: Draw) -> Settings:
    request: Settings = {"method": g.option(("GET", "POST")), "timeout_seconds": g.pick((30.0, 10.0))}
    request["max_retries"] = g.pick((3, 0))
    if g.flag():
        request["headers"] = {"X-Team": g.pick(("sales", "it's", 'q"t'))}
    if g.flag():
        request["query_params"] = {"q": g.text()}
    if request["method"] == "POST" or g.sometimes("stale-settings"):
        request["json_body"] = g.option(({"q": g.text(), "all": True, "since": None}, None, [1, 2]))
    return request


def _auth(g: Draw) -> Settings:
    kind = g.option(("bearer", "api_key", "basic"))
    if kind == "api_key":
        name, location = g.pick(("X-API-Key", "key")), g.option(("header", "query"))
        return {"auth_type": kind, "api_key_name": name, "api_key_location": location}
    if kind == "basic":
        return {"auth_type": kind, "basic_username": "ann"}
    return {"auth_type": kind}


def _pagination(g: Draw) -> Settings:
    kind = g.option(("none", "offset", "page", "cursor"))
    settings: Settings = {"pagination_type": kind}
    if kind == "none":
        return settings
    if kind == "offset":
        settings["offset_param"] = g.pick(("offset", "skip"))
        settings["limit_param"] = g.pick(("limit", "take"))
        settings["page_size"] = g.pick((2, 3, 100))
    elif kind == "page":
        settings["page_param"] = g.pick(("page", "p"))
        settings["start_page"] = g.pick((1, 0))
        settings["page_size"] = g.pick((100, 2))
    else:
        in_header = g.flag()
        settings["cursor_param"] = g.pick(("cursor", "after"))
        settings["cursor_location"] = "header" if in_header else "body"
        settings["cursor_response_path"] = "X-Next" if in_header else "meta.next"
        settings["initial_cursor"] = g.pick(("", "1"))
    settings["max_pages"] = g.option((1_000, 2))
    settings["max_records"] = g.option((None, 3))
    settings["page_delay_seconds"] = g.option((0.0, 0.0, 0.001))
    return settings
