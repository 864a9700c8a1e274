"""Uses the pages that page_test.cpp wrote into a folder, as a person at a keyboard would."""

import sys
from contextlib import closing
from pathlib import Path

from chromium import Chromium

ROWS = "#differences tbody tr"


def search(tab: Chromium, query: str) -> None:
    tab.press("/")
    tab.on("#search", "select()")
    tab.type(query)


def is_on_screen(tab: Chromium, selector: str) -> bool:
    return bool(0 <= round(tab.on(selector, "getBoundingClientRect().top")) < tab.evaluate("innerHeight"))


def check_search(tab: Chromium) -> None:
    assert (tab.text("#matches"), tab.count(ROWS)) == ("250 of 250 rows", 100)
    tab.on("#more", "click()")
    assert tab.count(ROWS) == 200
    search(tab, "entity 23")
    assert tab.count(ROWS) == 1 and "Entity 23 " in tab.text("#map-readout")
    search(tab, "velocity 17")
    assert tab.count(ROWS) == 1 and tab.text(ROWS).startswith("17Velocity.y1.5")
    tab.type(" nothing")
    assert (tab.text("#matches"), tab.count(ROWS)) == ("0 of 250 rows", 0)


def check_scrubber(tab: Chromium) -> None:
    assert tab.text("#tick") == "tick 412" and "in both" in tab.text("#map-readout")
    first = tab.on("canvas", "toDataURL()")
    tab.on("#scrubber", "focus()")
    tab.press("ArrowRight", "ArrowRight")
    assert tab.text("#tick") == "tick 414 (+2)" and " vs " in tab.text("#map-readout")
    assert tab.text("#timeline .count:nth-of-type(4)") == "2"
    later = tab.on("canvas", "toDataURL()")
    tab.on("#zoom-in", "click()")
    assert len({first, later, tab.on("canvas", "toDataURL()")}) == 3


def check_grid(tab: Chromium) -> None:
    tab.on("#theme", "focus()")
    tab.press("Tab", "Tab", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight")
    assert tab.text("#grid .readout") == "swarm, pacing waived: the fade is known"
    tab.press("ArrowRight", "Enter")
    assert "swarm diverged" in tab.text("#finding h2") and "Health.y" in tab.text(ROWS)
    assert tab.evaluate("document.activeElement.id") == "view"
    tab.press("Escape", "ArrowDown", "Enter")
    assert "presentation: there is no present hook" in tab.text("#skips[open]")
    assert "drift passed" in tab.text("#finding h2") and tab.count(".guilty") == 0


def check_themes(tab: Chromium) -> None:
    background = "getComputedStyle(document.body).backgroundColor"
    tab.prefer("light")
    light = tab.evaluate(background)
    tab.prefer("dark")
    assert tab.evaluate(background) != light
    tab.on("#theme", "click()")
    assert tab.evaluate(background) == light


def check_suite(tab: Chromium) -> None:
    assert "shooter diverged at tick 412, in system Collide" in tab.text("#finding h2")
    assert tab.text("#schedule .guilty strong") == "Collide"
    assert tab.text("#costs tbody th") == "Collide"
    for check in (check_search, check_scrubber, check_grid, check_themes):
        check(tab)


def check_hostile(tab: Chromium) -> None:
    assert (tab.count("img"), tab.count("script")) == (0, 2)
    for part in "#grid #finding #timeline #map #differences #schedule #costs #coverage".split():
        assert "<img src=x onerror=alert(1)>" in tab.text(part) and "\x1b" not in tab.text(part), part


def check_bench(tab: Chromium) -> None:
    assert "25.0%" in tab.text("#budget tbody tr") and "Move" in tab.text("#costs")


def check_large(tab: Chromium) -> None:
    assert "100,000 entities differ. Only the first" in tab.text("#differences .hint")
    assert "more are not in this page" in tab.text("#matches")
    assert tab.count("*") < 3000, "the size of the document must not follow the entities"
    tab.press("/")
    tab.type("1017")
    assert tab.count(ROWS) == 1
    tab.on("#scrubber", "focus()")
    tab.press("End")
    assert tab.text("#map-readout").startswith("Tick 451")


def check_real(tab: Chromium) -> None:
    """A page that the tool wrote. The runs part at tick 1 of 150, and later one run has an entity more."""
    assert [tab.text(f"#timeline .lane-name:nth-of-type({n}) small") for n in (1, 3)] == [
        "from tick 1",
        "from tick 82–97",
    ]
    tab.on("#scrubber", "focus()")
    tab.press("End")
    assert tab.text("#tick") == "tick 150 (+149)"
    assert tab.text("#differences .hint").startswith("At tick 150, 2 entities differ")
    assert tab.text("#map-readout").startswith("Tick 150: 2 entities differ")
    assert tab.text("#timeline .count") == "2" and "absent" in tab.text("#differences tbody")
    # The second entity is the furthest to the right.
    tab.evaluate("""{ const canvas = document.querySelector("canvas"), box = canvas.getBoundingClientRect();
        canvas.dispatchEvent(new MouseEvent("click", {clientX: box.right - 22, clientY: box.top + box.height / 2}))
        }""")
    assert tab.on("#search", "value") == "entity 2" and tab.count(ROWS) == tab.count(ROWS + ".chosen") > 0


def check_many(tab: Chromium) -> None:
    assert "number-3 diverged" in tab.text("#finding h2") and is_on_screen(tab, "#finding h2")
    tab.evaluate("location.hash = '#40'")
    tab.settle()
    assert "number-40 diverged" in tab.text("#finding h2") and is_on_screen(tab, "#finding h2")
    tab.resize(375, 600)
    assert tab.on("#grid tbody th", "offsetWidth") < tab.on("#grid .scroll", "clientWidth") / 2
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    tab.on("#grid td button", "focus()")
    tab.press("Enter")
    assert is_on_screen(tab, "#finding h2") and is_on_screen(tab, ":focus")
    tab.press("Escape")
    assert is_on_screen(tab, "#grid :focus")


def problems(tab: Chromium) -> list[object]:
    urls = [event["request"]["url"] for event in tab.seen("Network.requestWillBeSent")]
    fetched = [url for url in urls[1:] if not url.startswith("data:")]
    return fetched + tab.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")


def main(folder: Path) -> None:
    checks = {"suite": check_suite, "hostile": check_hostile, "bench": check_bench, "large": check_large}
    checks |= {"real": check_real, "many": check_many}
    with closing(Chromium()) as tab:
        for name, check in checks.items():
            tab.open(folder / f"{name}.html", "#3" if name == "many" else "")
            assert not problems(tab), (name, problems(tab))
            check(tab)
            assert not problems(tab), (name, problems(tab))
        # The watch itself must be able to fire.
        (folder / "noisy.html").write_text("<img src=absent.png><script>console.error('noise')</script>")
        tab.open(folder / "noisy.html")
        assert (folder / "absent.png").as_uri() in problems(tab) and "noise" in str(problems(tab))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
