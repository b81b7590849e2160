nivis_library(flakes PUBLIC nivis_scene)
