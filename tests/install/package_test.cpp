// The installed copy and the packages, away from the checkout.
#include <gmock/gmock.h>

#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

fs::path install_into(const TempFolder& folder) {
  const Ran install({"cmake", "--install", GHOSTNOTE_BINARY_DIR, "--prefix", folder / "usr"});
  EXPECT_EQ(install.status, 0) << install.output;
  return folder / "usr";
}

fs::path package_named(const TempFolder& folder, const std::string& name) {
  for (const auto& file : fs::directory_iterator(folder.path())) {
    if (file.path().filename().string().starts_with(name + "_")) return file.path();
  }
  throw std::runtime_error("cpack made no " + name);
}

TEST(Install, ACopyFindsItsOwnFilesWhereverItIsMoved) {
  const TempFolder folder;
  const fs::path moved = folder / "some where";
  rename(install_into(folder), moved);
  const std::vector<std::string> render{moved / "bin/ghostnote",
                                        "render",
                                        moved / "share/ghostnote/configs/parts/bass.mid",
                                        "-c",
                                        moved / "share/ghostnote/configs/rigs/pi.yaml",
                                        "-o",
                                        folder / "drums.mid"};
  EXPECT_EQ(Ran(render).status, 0);
  EXPECT_GT(file_size(folder / "drums.mid"), 500);

  fs::remove(moved / "share/ghostnote/models/groove.safetensors");
  EXPECT_THAT(Ran(render).output, HasSubstr("groove.safetensors is not in " + moved.string()));
}

TEST(Install, TheStagePackageIsWholeAndNeedsNoLibTorch) {
  const TempFolder folder;
  const Ran cpack({"cpack", "-G", "DEB", "--config", GHOSTNOTE_BINARY_DIR "/CPackConfig.cmake",
                   "-B", folder.path()});
  ASSERT_EQ(cpack.status, 0) << cpack.output;
  const fs::path stage = package_named(folder, "ghostnote");
  const std::string depends = Ran({"dpkg-deb", "--field", stage, "Depends"}).output;
  EXPECT_THAT(depends, testing::AllOf(HasSubstr("libjack"), HasSubstr("liblo7"),
                                      HasSubstr("systemd-sysusers"), Not(HasSubstr("torch"))));
  const std::string files = Ran({"dpkg-deb", "--contents", stage}).output;
  for (const std::string file :
       {"bin/ghostnote", "bin/ghostnote-synth", "share/ghostnote/models/causal.safetensors",
        "share/ghostnote/configs/rigs/pi.yaml", "share/ghostnote/clients/pd/",
        "share/ghostnote/clients/max/", "share/doc/ghostnote/docs/pi.md",
        "share/doc/ghostnote/copyright", "share/man/man1/ghostnote.1",
        "lib/systemd/system/ghostnote-jack.service", "lib/systemd/user/ghostnote.service",
        "lib/sysusers.d/ghostnote.conf"}) {
    EXPECT_THAT(files, HasSubstr("./usr/" + file + "\n"));
  }
  EXPECT_THAT(files, Not(HasSubstr("bin/ghostnote-train")));

  if (GHOSTNOTE_TRAINER != 0) {
    const fs::path trainer = package_named(folder, "ghostnote-train");
    EXPECT_THAT(Ran({"dpkg-deb", "--field", trainer, "Depends"}).output,
                testing::AllOf(HasSubstr("libtorch"), HasSubstr("libopenblas"),
                               HasSubstr("ghostnote (= ")));
    EXPECT_THAT(Ran({"dpkg-deb", "--contents", trainer}).output, HasSubstr("recipes/causal.yaml"));
  }
}

// systemd looks for a unit's program in /usr, so copies of the units are pointed at ours.
TEST(Install, SystemdAcceptsTheUnits) {
  const TempFolder folder;
  const fs::path prefix = install_into(folder);
  for (const std::string scope : {"system", "user"}) {
    std::vector<std::string> verify{"systemd-analyze", "--" + scope, "--man=no", "verify"};
    for (const auto& unit : fs::directory_iterator(prefix / "lib/systemd" / scope)) {
      const std::string to_ours =
          "s|^ExecStart=(pw-jack )?ghostnote|ExecStart=" + (prefix / "bin/ghostnote").string() +
          "|";
      ASSERT_EQ(Ran({"sed", "-Ei", to_ours, unit.path()}).status, 0);
      verify.push_back(unit.path());
    }
    const Ran verified(verify, {"XDG_RUNTIME_DIR=" + folder.path().string()});
    EXPECT_EQ(verified.status, 0) << verified.output;
    EXPECT_THAT(verified.output, Not(HasSubstr("ghostnote")));
  }
}

}  // namespace
}  // namespace ghostnote
