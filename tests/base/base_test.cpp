#include <gmock/gmock.h>

#include <mutex>
#include <thread>

#include "engine/base/files.hpp"
#include "engine/base/queue.hpp"
#include "engine/base/snapshot.hpp"
#include "tests/support/realtime_detector.hpp"
#include "tests/support/temp_folder.hpp"

namespace ghostnote {
namespace {

template <typename Action>
int violations_of(Action action) {
  const RealtimeDetector detector;
  action();
  return detector.violations();
}

TEST(RealtimeDetector, FiresOnAllocatingLockingPrintingAndWaiting) {
  if (!RealtimeDetector::available()) GTEST_SKIP() << "a sanitizer has the same functions";
  std::mutex mutex;
  EXPECT_EQ(violations_of([] {}), 0);
  EXPECT_GT(violations_of([] { const std::vector<int> numbers(100); }), 0);
  EXPECT_GT(violations_of([&] { const std::lock_guard lock(mutex); }), 0);
  EXPECT_GT(violations_of([] { std::cerr << "printed\n"; }), 0);
  EXPECT_GT(violations_of([] { std::this_thread::sleep_for(std::chrono::microseconds(1)); }), 0);
}

TEST(Threads, AQueueKeepsOrderAndASnapshotIsWhole) {
  constexpr int kCount = 20000;
  Queue<int> queue(kCount);
  Snapshot<std::array<int, 64>> snapshot;
  const std::jthread writer([&] {
    for (int number = 1; number <= kCount; ++number) {
      snapshot.draft().fill(number);
      snapshot.publish();
      queue.push(number);
    }
  });
  for (int expected = 1; expected <= kCount; std::this_thread::yield()) {
    queue.drain([&](int number) { EXPECT_EQ(number, expected++); });
    snapshot.refresh();
    ASSERT_EQ(snapshot.current().front(), snapshot.current().back());
    ASSERT_GE(snapshot.current().front(), expected - 1);
  }
}

TEST(Queue, CountsWhatItDrops) {
  Queue<int> queue(3);
  for (int number = 0; number < 5; ++number) queue.push(number);
  EXPECT_EQ(queue.size(), 3);
  EXPECT_EQ(queue.dropped(), 2);
}

TEST(Files, AWriteGoesThroughALinkAndErrorsNameThePath) {
  const TempFolder folder;
  std::filesystem::create_symlink(folder.write("real", "old"), folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "real", 3), "new");
  EXPECT_THAT([&] { read_file(folder / "real", 2); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("real: larger")));
  EXPECT_THAT([&] { write_file(folder / "no/file", ""); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("no/file: No such")));
}

}  // namespace
}  // namespace ghostnote
