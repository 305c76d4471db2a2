"""Talking to the app, as its page does and as a user does."""

import http.client
import json
import time
from urllib.parse import urlsplit

import igtassist
from igtassist.igt import leipzig

OPEN = 100  # the first sentence of the example that is not glossed: Dün dedemle göle gittik.
SUFFIXES = ["flextext", "eaf", "txt"]


def request(address, path="", body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    url = path if path.startswith("/") else parts.path + path
    connection.request(
        "GET" if body is None else "POST",
        url,
        None if body is None else json.dumps(body),
        {"Content-Type": "application/json"} | headers,
    )
    with connection.getresponse() as response:
        return response.status, response.read()


def call(address, name, /, **body):
    status, answer = request(address, f"api/{name}", body)
    assert status == 200, answer
    return json.loads(answer)


def until(find):
    """The first value that is true."""
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


def wait_for(address, condition):
    return until(lambda: (status := call(address, "status").get("status")) and condition(status) and status)


def finished(address, name, /, **body):
    """The app's state after some work."""
    assert "error" not in call(address, name, **body)
    return until(lambda: not (state := call(address, "state"))["job"] and state)


def typed(spot, morphs, gloss, *cells):
    return {"spot": spot, "typed": {"morphs": morphs, "gloss": gloss, "cells": cells}}


def sentence(path, number):
    sentences = [sentence for text in igtassist.read(path) for sentence in text.sentences]
    return [word for word in sentences[number].words if word.is_word]


def new_words(path):
    return [word for sentence in igtassist.read(path)[-1].sentences[-20:] for word in sentence.words if word.is_word]


def lines(word):
    return leipzig.segmentation(word.morphemes), leipzig.gloss_of(word)


def press(page, *keys):
    """Each key after the one before has had its effect."""
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def settled(page):
    page.wait_for_selector("body:not([data-busy])")


def click(page, label):
    page.get_by_role("button", name=label).locator("visible=true").first.click()
    settled(page)


def retype(page, morphs, gloss):
    press(page, "e")
    page.fill("#morphs", morphs)
    page.fill("#glosses", gloss)


def saved(page):
    settled(page)
    page.wait_for_selector("#saved.done")


def choose(page, label, *names):
    """Press a button, and then some in the dialog that it opens."""
    click(page, label)
    for name in names:
        page.locator("#question").get_by_role("button", name=name).first.click()
    page.wait_for_selector("#question", state="hidden")
    settled(page)
