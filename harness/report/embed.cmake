# Joins the files of the folder PAGE into one page, and writes its bytes to OUTPUT as a C++ initialiser.
file(READ ${PAGE}/page.html html)
file(GLOB sheets RELATIVE ${PAGE} ${PAGE}/*.css)
foreach(sheet IN LISTS sheets)
  file(READ ${PAGE}/${sheet} css)
  string(REPLACE "<link rel=\"stylesheet\" href=\"${sheet}\">" "<style>\n${css}</style>" html "${html}")
endforeach()

# The modules become one: a page in a single file has nothing to import from. Their names are all distinct.
file(GLOB modules ${PAGE}/*.js)
list(REMOVE_ITEM modules ${PAGE}/main.js)
set(script "")
foreach(module IN LISTS modules ITEMS ${PAGE}/main.js)
  file(READ ${module} source)
  string(REGEX REPLACE "\nimport [^;]*;" "" source "\n${source}")
  string(REPLACE "\nexport " "\n" source "${source}")
  string(APPEND script "${source}")
endforeach()
string(REPLACE " src=\"main.js\">" ">${script}" html "${html}")

string(HEX "${html}" hex)
string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "${bytes}\n")
