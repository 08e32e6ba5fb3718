"""Headless Chromium, in which the pages are read."""

import os

import pytest
from programs import require
from selenium import webdriver

OFFLINE = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium", "google-chrome")
    flags = [*OFFLINE.split(), "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    for flag in flags:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(require("chromedriver"))) as browser:
        yield browser


@pytest.fixture
def open_page(chromium):
    def opened(file, view="", width=1280):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        chromium.get("about:blank")
        chromium.get(file.as_uri() + view)
        return chromium

    yield opened
    assert chromium.get_log("browser") == []  # an error of the script, or a fetch that the policy refused
