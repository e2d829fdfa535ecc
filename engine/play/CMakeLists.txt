ghostnote_library(gn_play PUBLIC gn_clock)
# Plain -O2 leaves its loops scalar, with a branch for each cell.
set_source_files_properties(density.cpp PROPERTIES COMPILE_OPTIONS "-ftree-vectorize;-fno-trapping-math")
