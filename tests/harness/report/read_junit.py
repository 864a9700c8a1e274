"""Prints a line for each case of a JUnit file, and fails if its counts are wrong or its names repeat."""

import sys
from xml.etree import ElementTree

(suite,) = ElementTree.parse(sys.argv[1]).getroot()
cases = suite.findall("testcase")
names = [f"{case.attrib['classname']}/{case.attrib['name']}" for case in cases]
assert len(set(names)) == len(cases) == int(suite.attrib["tests"])
for tag, count in (("failure", "failures"), ("error", "errors"), ("skipped", "skipped")):
    assert len(suite.findall(f"testcase/{tag}")) == int(suite.attrib[count]), count
for name, case in zip(names, cases):
    print(name, *(f"{part.tag}: {part.attrib['message']}" for part in case if part.tag != "system-out"))
