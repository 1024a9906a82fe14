"""Firefox and WebKit, through Selenium."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from tests import needs
from tests.kit.browser import PATIENCE_MS, camera_script

REJECT_THIRD_PARTY_COOKIES = 1


@contextmanager
def firefox(*scripts, **preferences):
    """With the scripted camera, and every third-party cookie blocked, partitioned or not."""
    options = webdriver.FirefoxOptions()
    program = Path(needs.program("firefox", "firefox-esr")).resolve()
    # conda-forge keeps the real program beside a wrapper.
    options.binary_location = str(next(program.parent.glob("FirefoxApp/firefox"), program))
    options.enable_bidi = True
    options.add_argument("--headless")
    options.set_preference("network.cookie.cookieBehavior", REJECT_THIRD_PARTY_COOKIES)
    for name, value in preferences.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(needs.program("geckodriver"))) as driver:
        driver.script.pin(f"() => {{ {camera_script()} }}")
        for script in scripts:
            driver.script.pin(script)
        yield driver


def until(driver, condition):
    return WebDriverWait(driver, PATIENCE_MS / 1000, 0.3, [WebDriverException]).until(condition)


def shown(driver, text, tags="self::button or self::a"):
    path = f'//*[{tags}][normalize-space()="{text}" or span[normalize-space()="{text}"]]'
    return until(driver, lambda _: next((e for e in driver.find_elements(By.XPATH, path) if e.text == text), None))


def try_until(driver, text):
    """On a busy machine a try can time out, and a student then tries again."""

    def passed(_):
        buttons = {button.text: button for button in driver.find_elements(By.CSS_SELECTOR, "button.primary")}
        if "Try again" in buttons:
            buttons["Try again"].click()
        return buttons.get(text)

    return until(driver, passed)


@contextmanager
def webkit():
    """WebKitGTK, which is Safari's engine and not Safari. It needs a screen, and takes no script ahead of a page."""
    program, screen = needs.program("WebKitWebDriver"), needs.program("Xvfb")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    for argument in ("--automation", "--cookies-policy=no-third-party", "--enable-media-stream=true"):
        options.add_argument(argument)
    with subprocess.Popen([screen, "-displayfd", "1", "-screen", "0", "1280x800x24"], stdout=subprocess.PIPE) as xvfb:
        try:
            env = os.environ | {"DISPLAY": f":{int(xvfb.stdout.readline())}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(program, env=env)) as driver:
                yield driver
        finally:
            xvfb.terminate()
