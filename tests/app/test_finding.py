"""Finding and judging on the review screen: what the server says, and then what the page does with it."""

import wave
from itertools import pairwise

import pytest

from igtassist.project import recent
from tests import toy
from tests.app.driving import OPEN, call, click, press, request, saved, settled, typed, until
from tests.app.test_review_screen import with_recording

LOOKUP = {"model": None, "engine": "lookup"}
SIZES = [(1366, 650), (683, 650), (683, 325)]  # the last is the first at 200%


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def story(path, sentences=12, glossed=8, seed=0):
    return written(path, toy.toolbox(toy.sentences(sentences, seed), glossed))


def search(address, text, field="any", **more):
    return call(address, "search", text=text, field=field, **more)


def test_our_own_guesses_are_listed_apart_and_never_counted(example, serve):
    address = serve(example("eaf"))
    shown = call(address, "detail", spot=[OPEN + 5, 1])["shown"]
    stem = shown["morphemes"][shown["stem"]]
    assert (stem["form"], stem["uses"], stem["total"], shown["examples"]) == ("at", 0, 0, [])
    found = search(address, "at", "morpheme")
    assert [hit["status"] for hit in found["hits"]] == ["suggested"] * 3 and not found["analyses"]
    call(address, "accept", words=[typed([OPEN + 6, 1], "at-lar-dan", "steed-PL-ABL")])
    found = search(address, "at", "morpheme")
    assert [hit["status"] for hit in found["hits"]] == ["human", "suggested", "suggested"]
    assert found["analyses"] == [{"morphs": "", "gloss": "steed", "uses": 1}]


def test_a_gloss_from_the_translation_names_its_word_and_counts_the_other_sentences(example, serve):
    path = example("txt")
    path.write_text(path.read_text("utf-8").replace("feared the horses", "feared them"), "utf-8")
    shown = call(serve(path), "detail", spot=[OPEN + 5, 1])["shown"]
    borrowing = shown["borrowing"]
    assert (borrowing["word"], borrowing["letters"], borrowing["match"]) == ("horses", "at", "start")
    # Two more sentences have this stem, and one has another word that begins with its letters.
    assert (borrowing["sentences"], borrowing["agreeing"]) == (3, 1)
    assert "attention" not in shown


def test_the_papers_engines_keep_their_attention_maps(example, serve, visit):
    address = serve(example("txt"))
    row = serve.workspace.sitting.board.rows[OPEN]
    row.glosser.settings = type(row.glosser.settings)(engine="translation-attention")
    assert visit(address).locator(".heat span").count() == len(row.offers[0][0].attention) > 0


def test_a_morpheme_from_the_dictionary_says_so(example, serve, tmp_path):
    words = written(tmp_path / "lists" / "words.csv", "form,gloss\nat,horse\n")
    shown = call(serve(example("txt"), lexicon=[words]), "detail", spot=[OPEN + 5, 1])["shown"]
    found = [(m["gloss"], m["inDictionary"], bool(m["uses"])) for m in shown["morphemes"]]
    assert found == [("horse", True, False), ("PL", False, True)] and not shown["borrowing"]


def test_files_that_are_only_learned_from_are_counted_and_listed(serve, tmp_path):
    teacher = written(tmp_path / "old" / "teacher.txt", toy.backslash(toy.sentences(70, seed=1)))
    address = serve(story(tmp_path / "a.txt"), train=[teacher], **LOOKUP)
    past = call(address, "detail", spot=[0, len(toy.sentences(1)[0].words) - 1])["shown"]["morphemes"][-1]
    pages = [search(address, "-be", "concordance", start=start)["hits"] for start in (0, 50)]
    hits = [hit for page in pages for hit in page if hit["status"] == "human"]
    assert past["uses"] == len(hits) == 78
    assert [hit["where"] for hit in hits if not hit["spot"]] == [f"teacher.txt · {n}" for n in range(1, 71)]


def test_a_text_that_is_there_twice_is_counted_once_and_corrected_in_both(serve, tmp_path):
    lines = toy.sentences(4)
    written(tmp_path / "texts" / "a.txt", toy.toolbox(lines))
    written(tmp_path / "texts" / "b.txt", toy.backslash(lines))
    address = serve(tmp_path / "texts", **LOOKUP)
    assert search(address, "PST", "gloss")["total"] == 4
    correction = typed([4, 0], lines[0].forms[0], "other")
    assert [0, 0] in [hit["spot"] for hit in call(address, "like", word=correction)["hits"]]
    call(address, "accept", words=[correction])
    assert [hit["spot"] for hit in search(address, "other", "gloss")["hits"]] == [[4, 0]]
    assert search(address, "PST", "gloss")["total"] == 4


def test_a_field_finds_whole_units_and_runs_of_them(example, serve):
    address = serve(example("txt"), **LOOKUP)
    assert {hit["analyses"][0]["morphs"] for hit in search(address, "KÖY", "concordance")["hits"]} == {"köy"}
    assert search(address, "-de", "concordance")["field"] == "morpheme"
    assert search(address, "village", "concordance")["total"] == 0
    assert search(address, "village", "concordance")["wholes"] == {"gloss": search(address, "köy", "morpheme")["total"]}
    runs = (("küçük bir", "word"), ("köy-de", "morpheme"), ("village-LOC", "gloss"))
    assert [search(address, *run)["hits"][0]["spot"] for run in runs] == [[0, 1], [0, 3], [0, 3]]
    assert search(address, "küçük bi", "word")["total"] == 0


def test_the_examples_are_of_the_stem_though_a_clitic_is_longer(serve, tmp_path):
    glossed = "\\t ukbi magodi\n\\m uk-bi ma=godi\n\\g drive-pst say=rep\n\\l They say he drove.\n\n"
    other = "\\t sagodi\n\\m sa=godi\n\\g go=rep\n\\l He goes.\n\n"
    path = written(tmp_path / "a.txt", glossed + other * 4 + "\\t ukgodi\n\\m uk=godi\n\\g drive=rep\n\\l He drives.\n")
    examples = call(serve(path, **LOOKUP), "detail", spot=[5, 0])["shown"]["examples"]
    assert [example["spot"] for example in examples] == [[0, 0]]


def test_a_sentence_is_gone_to_by_the_users_own_number(serve, tmp_path):
    text = toy.flextext(toy.sentences(4))
    for name in ("1", "2.1", "2.2", "3"):
        text = text.replace("<phrase><words>", f'<phrase><item type="segnum" lang="en">{name}</item><words>', 1)
    written(tmp_path / "texts" / "a.flextext", text)
    story(tmp_path / "texts" / "b.txt", seed=1)
    address = serve(tmp_path / "texts", **LOOKUP)
    found = [call(address, "sentence", text=0, called=name)["spot"][0] for name in ("3", "2", "2.2", "STORY.001")]
    assert found == [3, 1, 2, 5] and call(address, "sentence", text=4, called="7")["spot"][0] == 11
    assert (
        "no sentence 4 in a.flextext, which goes from 1 to 3" in call(address, "sentence", text=0, called="4")["error"]
    )


def test_the_place_is_kept_in_the_right_one_of_two_files_of_one_name(serve, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for seed, name in enumerate(("2019", "2020")):
        story(folder / name / "a.txt", seed=seed)
    call(serve(folder, **LOOKUP), "detail", spot=[3, 1])
    serve.stop()
    assert recent.place_in([folder]).file == str(folder / "2019" / "a.txt")
    address = serve(folder, **LOOKUP)
    assert call(address, "order", useful=False)["place"] == [3, 1]
    assert [text["title"] for text in call(address, "texts")["texts"]] == ["Story (2019/a.txt)", "Story (2020/a.txt)"]


def test_the_most_useful_order_follows_the_decisions(serve, tmp_path):
    address = serve(story(tmp_path / "a.txt", sentences=70, glossed=2), **LOOKUP)
    call(address, "order", useful=True)
    settled_row = call(address, "rows", start=0)["rows"][25]
    words = [typed([settled_row["number"], at], word["form"], "x") for at, word in enumerate(settled_row["words"])]
    call(address, "accept", words=words)
    assert settled_row["number"] not in [row["number"] for row in call(address, "rows", start=0)["rows"]]


def silence(path, seconds):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * seconds)


@pytest.mark.parametrize(
    ("link", "reason"), [("film.mpg", "Browsers cannot play film.mpg"), ("C:/old/lost.wav", "lost.wav is neither")]
)
def test_a_sentence_that_cannot_be_played_says_why(example, serve, tmp_path, link, reason):
    (tmp_path / "film.mpg").write_bytes(b"film")
    address = serve(with_recording(example("eaf"), link), **LOOKUP)
    assert reason in call(address, "rows", start=0)["rows"][0]["silence"]
    assert request(address, "media/0")[0] == 404


def test_a_toolbox_record_plays_the_sound_that_it_names(serve, visit, tmp_path):
    silence(tmp_path / "my story.wav", 8)
    text = toy.toolbox(toy.sentences(4), 2).replace("story.002\n", "story.002\n\\wav my story.wav 3.0 5.5\n")
    page = visit(address := serve(written(tmp_path / "a.txt", text), **LOOKUP))
    assert call(address, "rows", start=0)["rows"][2]["audio"] == [3.0, 5.5]
    page.keyboard.press("p")
    until(lambda: page.locator("#player").evaluate("audio => audio.played.length"))
    assert page.locator("#player").evaluate("audio => audio.played.start(0)") == pytest.approx(3.0, abs=0.1)
    press(page, "ArrowDown", "p")
    assert page.text_content("#message") == "The file names no recording for this sentence."


def cursor(page):
    return page.locator(".current").evaluate("word => [+word.closest('.sentence').dataset.number, +word.dataset.index]")


def is_seen(page, selector):
    """Whether nothing covers or cuts off an element."""
    return page.locator(selector).first.evaluate(
        """node => {
            const { top, bottom, left, width } = node.getBoundingClientRect();
            return [top + 3, bottom - 3].every((y) => node.contains(document.elementFromPoint(left + width / 2, y)));
        }"""
    )


def places(page):
    return page.locator(".actions button, .bar button").evaluate_all(
        "buttons => buttons.map((button) => JSON.stringify(button.getBoundingClientRect()))"
    )


def test_the_word_stays_in_view_and_the_buttons_in_place_at_each_size(example, serve, visit):
    page = visit(address := serve(example("flextext")))
    for number, (width, height) in enumerate(SIZES):
        page.set_viewport_size({"width": width, "height": height})
        before = places(page)
        page.locator("#details").evaluate("details => details.scrollTop = 999")
        press(page, "Enter")
        assert is_seen(page, "#word") and is_seen(page, ".offer .pick")
        call(address, "accept", words=[typed([OPEN + 5, 1], "at-lar", f"steed{'s' * number}-PL")])
        page.wait_for_selector("#next-changed:enabled")
        for key in ("k", "o", "o", "y", "e"):
            press(page, key)
            until(lambda: is_seen(page, ".current"))
            assert places(page) == before and is_seen(page, "#word")
        assert is_seen(page, "#glosses") and is_seen(page, "#save-editing")
        press(page, "Escape", "Escape", "Escape")


def test_pages_turn_both_ways_and_take_the_cursor_along(serve, visit, tmp_path):
    page = visit(serve(story(tmp_path / "a.txt", sentences=50, glossed=48), **LOOKUP))
    page.set_viewport_size({"width": 1366, "height": 1200})
    for key, end in (("PageUp", 0), ("PageDown", 49)):
        spots = [cursor(page)]
        while spots[-2:-1] != spots[-1:]:
            press(page, key)
            spots.append(cursor(page))
            assert is_seen(page, ".current")
        rows = [row for row, _ in spots]
        assert spots == sorted(spots, reverse=key == "PageUp") and rows[-1] == end
        assert max(abs(one - other) for one, other in pairwise(rows)) < 12


def test_only_words_in_view_are_decided(serve, visit, tmp_path):
    lines = toy.sentences(9)
    long = toy.Line([word for line in lines * 2 for word in line.words], "All of it.", "")
    page = visit(serve(written(tmp_path / "a.txt", toy.backslash([*lines, long], len(lines))), **LOOKUP))
    page.set_viewport_size({"width": 683, "height": 450})
    for key in ("Enter", "s", "x", "1"):
        until(lambda: is_seen(page, ".current"))
        page.locator("#text").evaluate("text => text.scrollTop = 0")
        press(page, key)
        assert page.text_content("#count").startswith("0 of") and "out of view" in page.text_content("#message")
    press(page, "s")
    assert 1 < int(page.text_content("#count").split()[0]) == cursor(page)[1] < len(long.words) / 2


def test_an_example_names_its_source_and_there_is_a_way_back(example, serve, visit):
    page = visit(serve(example("flextext")))
    for go_back in (lambda: press(page, "b"), lambda: click(page, "Back"), page.go_back):
        title, name = page.text_content(".example .where").split(" · ")
        page.locator(".example").first.click()
        settled(page)
        assert page.text_content(".sentence:has(.current) .label") == name and cursor(page)[0] < OPEN
        go_back()
        page.wait_for_selector(f"[data-number='{OPEN}'] .current")
        settled(page)
    assert title in ("Köyde bir gün", "Pazarda", "Çoban ve kurt") and page.is_disabled("#back")


def test_the_arrows_move_among_hits_and_enter_does_not_repeat_a_click(example, serve, visit):
    page = visit(serve(example("txt")))
    page.locator(".sources .link").last.click()
    settled(page)
    assert page.text_content("#finder h2") == "Concordance of dün"
    page.locator("#finder .analysis").click()
    settled(page)
    press(page, "Enter")
    assert page.text_content("#count").startswith("1 of") and page.locator("#finder .analysis.main").count()
    press(page, "f")
    page.keyboard.type("the village")
    press(page, "Enter", "ArrowDown", "ArrowDown", "ArrowUp")
    assert page.locator("#finder .hit mark").first.text_content() == "The village"
    assert not page.locator("#finder .hit b").count()
    names = [where.split(" · ")[1] for where in page.locator("#finder .where").all_text_contents()]
    for keys, name in ((["Enter"], names[1]), (["ArrowDown", "Enter"], names[2])):
        press(page, *keys)
        assert page.text_content(".sentence:has(.current) .label") == name


def test_the_lists_and_the_order_keep_up(example, serve, visit):
    path = example("txt")
    page = visit(serve(path))
    press(page, "o", "t")
    click(page, "accept")
    page.wait_for_selector("#finder .hit:has-text('68 to review')")
    saved(page)
    path.write_bytes(path.read_bytes().replace(b"small village", b"tiny village"))
    page.wait_for_selector("#message:has-text('read again')")
    assert "Most useful" in page.text_content("#order")
    page.reload()
    page.wait_for_selector("#order:has-text('Most useful')")


def test_in_arabic_the_lines_run_from_the_right_and_its_question_mark_opens_the_help(serve, visit, tmp_path):
    glossed = "\\t الولد أكل\n\\m ال-ولد أكل\n\\p art-n v\n\\g DEF-boy ate\n\\l The boy ate.\n\n"
    page = visit(serve(written(tmp_path / "a.txt", glossed * 3 + "\\t الولد\n\\l The boy.\n"), **LOOKUP))
    first, second = (cell.bounding_box()["x"] for cell in page.locator("#evidence tr:first-child td").all())
    assert first > second
    page.dispatch_event("body", "keydown", {"key": "؟"})
    page.wait_for_selector("#help[open]")


@pytest.mark.parametrize("text", ["It is far.", "nowhere"], ids=["a hit that is only learned from", "no hit"])
def test_an_enter_that_is_meant_for_a_search_decides_no_word(example, serve, visit, tmp_path, text):
    more = written(tmp_path / "more/old.txt", "\\t Göl uzak.\n\\m göl uzak\n\\g lagoon far\n\\l It is far.\n")
    page = visit(serve(example("txt"), model=None, engine="lookup", train=[more], language="tr"))
    page.fill("#query", text)
    press(page, "Enter", "Enter")
    assert page.text_content("#count").startswith("0 of")
    assert ("only learned from" in page.text_content("#message")) == (text != "nowhere")


def test_a_selection_across_words_is_copied_as_its_own_line(example, serve, visit):
    page = visit(serve(example("txt")))
    copied = page.evaluate("""() => {
        const [first, second] = document.querySelectorAll(".sentence .morphs bdi");
        getSelection().setBaseAndExtent(first.firstChild, 1, second.firstChild, second.textContent.length);
        const event = new ClipboardEvent("copy", {clipboardData: new DataTransfer(), bubbles: true});
        first.dispatchEvent(event);
        return [event.clipboardData.getData("text/plain"), `${first.textContent.slice(1)} ${second.textContent}`];
    }""")
    assert copied[0] == copied[1]


def test_a_word_is_found_as_its_morpheme_line_shows_it(example, serve):
    address = serve(example("txt"))
    assert search(address, "köy-de", "word")["total"] == search(address, "köy-de", "morpheme")["total"] > 0
