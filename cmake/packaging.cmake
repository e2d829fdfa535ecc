# `cmake --install` and `cpack -G DEB`. The trainer is a package of its own, so that a stage rig
# never pulls in LibTorch. Paths are fixed: the programs find share/ghostnote from bin/.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME stage)
set(CPACK_COMPONENTS_ALL stage)
install(TARGETS ghostnote DESTINATION bin)
install(PROGRAMS scripts/ghostnote-synth DESTINATION bin)
install(DIRECTORY configs models DESTINATION share/ghostnote PATTERN recipes EXCLUDE)
install(DIRECTORY control/clients DESTINATION share/ghostnote PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/ghostnote PATTERN ghostnote.1 EXCLUDE)
install(FILES README.md DESTINATION share/doc/ghostnote)
install(FILES LICENSE DESTINATION share/doc/ghostnote RENAME copyright)
install(FILES docs/ghostnote.1 DESTINATION share/man/man1)
install(FILES systemd/ghostnote.service systemd/ghostnote-jack.service
              systemd/ghostnote-synth.service DESTINATION lib/systemd/system)
install(FILES systemd/user/ghostnote.service DESTINATION lib/systemd/user)
install(FILES systemd/ghostnote.sysusers DESTINATION lib/sysusers.d RENAME ghostnote.conf)
if(GHOSTNOTE_TRAINER)
  list(APPEND CPACK_COMPONENTS_ALL train)
  install(TARGETS ghostnote-train DESTINATION bin COMPONENT train)
  install(DIRECTORY configs/recipes DESTINATION share/ghostnote/configs COMPONENT train)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ghostnote project")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
# It can't read another processor's libraries; scripts/package-arm gives GHOSTNOTE_LIBRARY_DEPENDS.
if(NOT CMAKE_CROSSCOMPILING)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

set(CPACK_DEBIAN_STAGE_PACKAGE_NAME ghostnote)
set(CPACK_DEBIAN_STAGE_DESCRIPTION
    "Ghostnote hears what a performer plays, and plays MIDI drums that fit, on JACK.")
string(JOIN ", " CPACK_DEBIAN_STAGE_PACKAGE_DEPENDS "systemd | systemd-sysusers"
       ${GHOSTNOTE_LIBRARY_DEPENDS})
set(CPACK_DEBIAN_STAGE_PACKAGE_RECOMMENDS "jackd2, fluidsynth, timgm6mb-soundfont")
set(CPACK_DEBIAN_STAGE_PACKAGE_SUGGESTS "pipewire-jack, puredata")
file(GLOB CPACK_DEBIAN_STAGE_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/debian/*)

set(CPACK_DEBIAN_TRAIN_PACKAGE_NAME ghostnote-train)
set(CPACK_DEBIAN_TRAIN_DESCRIPTION "Trains, fine-tunes and evaluates Ghostnote's models.")
# Debian's LibTorch would make do with the reference BLAS, on which training is many times slower.
set(CPACK_DEBIAN_TRAIN_PACKAGE_DEPENDS "ghostnote (= ${PROJECT_VERSION}), libopenblas0-openmp")
include(CPack)
