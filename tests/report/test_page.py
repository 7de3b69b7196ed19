import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from dgdaudit.report.formats import Format, render
from tests.report.reports import everything, fleet

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")


def start_chromium(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if as_root else [])):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(DRIVER))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_chromium(tmp_path_factory.mktemp("profile")) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    def open_page(report):
        (tmp_path / "report.html").write_text(render(report, Format.HTML), encoding="utf-8")
        browser.get((tmp_path / "report.html").as_uri())
        return browser

    yield open_page
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def test_filters_narrow_a_thousand_dgds(show):
    page = show(fleet(1000))

    def shown():
        visible = page.execute_script("return document.querySelectorAll('tbody tr:not([hidden])').length")
        assert find(page, "#shown").text == f"{visible:,} of 1,000 DGDs"
        return visible

    assert shown() == 1000
    Select(find(page, "[name=change]")).select_by_value("health-check-on")
    assert shown() == 999
    assert "hash-runtime-version" not in find(page, "#groups").text
    Select(find(page, "[name=namespace]")).select_by_value("team-0")
    assert shown() == 142
    find(page, "[value=rolls]").click()
    assert shown() == 0


def test_the_keyboard_finds_a_dgd_and_opens_its_differences_side_by_side(show):
    page = show(fleet(30))

    def press(*keys):
        webdriver.ActionChains(page).send_keys(*keys).perform()

    press("/", "model-2", Keys.TAB, Keys.TAB, Keys.TAB)
    assert page.switch_to.active_element.text == "team-2/model-2"
    press(Keys.ARROW_DOWN, Keys.ENTER)
    assert page.switch_to.active_element.text == "team-6/model-20"
    old, new = find(page, ".details .old"), find(page, ".details .new")
    assert (old.text, new.text) == ('"0000014a"', '"0000014b"')
    assert old.rect["y"] == new.rect["y"]
    assert old.rect["x"] < new.rect["x"]
    press(Keys.ESCAPE)
    assert not page.find_elements(By.CSS_SELECTOR, ".details")


def test_a_group_draws_its_examples_when_opened(show):
    page = show(fleet(30))
    find(page, ".group summary").click()
    WebDriverWait(page, 10).until(lambda _: find(page, ".group button")).click()
    assert len(page.find_elements(By.CSS_SELECTOR, ".group .difference")) == 29


def test_names_and_values_stay_text(show):
    hostile = '</script><!--<img src=x id="injected">$title'
    page = show(everything(hostile))
    find(page, "tbody button").click()
    assert not page.find_elements(By.CSS_SELECTOR, "img, #injected")
    assert f"refused: {hostile}" in find(page, ".details").text
    assert find(page, "tbody button").text == f"{hostile}/{hostile}"
