"""Renew the manual's pictures from the real app. It needs the `test` extra and Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))
from tests.app.driving import click, press  # noqa: E402

with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
    command = [sys.executable, "-m", "igtassist", "app", "--no-browser"]
    environment = os.environ | {"HOME": home, "IGTASSIST_CACHE": home}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as app:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), chromium_sandbox=False)
        page = browser.new_page(viewport={"width": 1200, "height": 500})
        page.goto(app.stdout.readline().strip())
        page.wait_for_selector("#plugins .card")
        page.screenshot(path=ROOT / "docs/start.png")
        page.set_viewport_size({"width": 1200, "height": 1300})
        click(page, "Open the example")
        page.mouse.move(0, 0)
        page.screenshot(path=ROOT / "docs/project.png")
        page.set_viewport_size({"width": 1200, "height": 800})
        click(page, "Review")
        press(page, "Enter", "Enter", "Enter", "n")
        page.wait_for_selector("#saved.done")
        page.screenshot(path=ROOT / "docs/review.png")
        press(page, "v")
        page.locator("#question").screenshot(path=ROOT / "docs/copy.png")
        click(page, "Cancel")
        click(page, "Project")
        click(page, "Publish…")
        page.get_by_role("textbox", name="Sentences").fill("12, 20-25, gloss:ABL")
        page.locator("#question").screenshot(path=ROOT / "docs/publish.png")
        click(page, "Cancel")
        click(page, "Quit")
