"""Reading a page in the browser, and working it by keyboard."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait


def texts(page, selector):
    visible = "[...document.querySelectorAll(arguments[0])].filter((element) => element.checkVisibility())"
    return page.execute_script(f"return {visible}.map((element) => element.innerText ?? element.textContent)", selector)


def listed(page):
    return texts(page, ".about > code")


def find(page, selector):
    return page.find_element("css selector", selector)


def wait_until(page, condition):
    WebDriverWait(page, 30, 0.02).until(lambda _: condition())


def press(page, *keys):
    ActionChains(page).send_keys(*keys).perform()


def tab_to(page, selector):
    """Returns how many times Tab was pressed."""
    for presses in range(1, 30):
        press(page, Keys.TAB)
        if page.execute_script("return document.activeElement.matches(arguments[0])", selector):
            return presses
    pytest.fail(f"the keyboard does not reach {selector}")
