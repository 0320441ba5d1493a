# The explorer: the files in page/ become one HTML template, which is compiled in as bytes.
set(styles style.css controls.css chart.css)
# A module comes after those it imports, because they are joined into one and the imports dropped.
set(scripts
  data.js dom.js chart.js curves.js vectors.js table.js neurons.js boundary.js learning.js depth.js
  main.js)

function(read_page_files variable)
  set(joined "")
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    file(READ page/${name} text)
    string(APPEND joined "${text}")
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(page index.html)
read_page_files(table activations.html)
read_page_files(style ${styles})
read_page_files(script ${scripts})
string(REGEX REPLACE "\nimport [^;]*;" "" script "${script}")
string(REPLACE "<!-- {{table}} -->" "${table}" page "${page}")
string(REPLACE "<!-- {{style}} -->" "<style>\n${style}</style>" page "${page}")
string(REPLACE "<!-- {{script}} -->" "<script type=\"module\">\n${script}</script>" page "${page}")
string(HEX "${page}" bytes)
string(REGEX REPLACE "(..)" "'\\\\x\\1',\n" bytes "${bytes}")
file(CONFIGURE OUTPUT page_bytes.inc CONTENT "@bytes@" @ONLY)

add_library(tapegrad_explorer STATIC curves.cpp depth.cpp explorer.cpp learning.cpp)
target_include_directories(tapegrad_explorer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tapegrad_explorer PUBLIC tapegrad_lab PRIVATE nlohmann_json::nlohmann_json)
