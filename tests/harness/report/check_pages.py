"""Uses the pages that page_test.cpp wrote into a folder, as a person at a keyboard would."""

import sys
from contextlib import closing
from pathlib import Path

from chromium import Chromium

ROWS = "#differences tbody tr"


def check_search(tab: Chromium) -> None:
    assert (tab.text("#matches"), tab.count(ROWS)) == ("250 of 250 rows", 100)
    tab.on("#more", "click()")
    assert tab.count(ROWS) == 200
    tab.press("/")
    tab.type("velocity 17")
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
    tab.press("ArrowDown", "Enter")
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


def problems(tab: Chromium) -> list[object]:
    urls = [event["request"]["url"] for event in tab.seen("Network.requestWillBeSent")]
    fetched = [url for url in urls[1:] if not url.startswith("data:")]
    return fetched + tab.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")


def main(folder: Path) -> None:
    checks = {"suite": check_suite, "hostile": check_hostile, "bench": check_bench, "large": check_large}
    with closing(Chromium()) as tab:
        for name, check in checks.items():
            tab.open(folder / f"{name}.html")
            assert not problems(tab), (name, problems(tab))
            check(tab)
            assert not problems(tab), (name, problems(tab))
        # The watch itself must be able to fire.
        (folder / "noisy.html").write_text("<img src=absent.png><script>console.error('noise')</script>")
        tab.open(folder / "noisy.html")
        assert (folder / "absent.png").as_uri() in problems(tab) and "noise" in str(problems(tab))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
