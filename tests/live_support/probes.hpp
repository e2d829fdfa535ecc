// JACK clients for tests: one that plays and can be timebase master, and one that records. The
// stock tools drift, hang or misreport. Times are the transport's frames.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "daemon/jack/jack_client.hpp"
#include "tests/support/sim_rig.hpp"

namespace ghostnote {

// A client of the test server with one MIDI port, called `midi`.
class Probe {
 public:
  virtual ~Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;

  // Waits for the other port to be there.
  void connect(const std::string& other);
  bool connected() const { return jack_port_connected(port_) > 0; }
  jack_client_t* client() const { return client_; }
  std::int64_t frame() const { return frame_; }
  bool rolling() const { return rolling_; }
  void wait_until(std::int64_t transport_frame) const;
  void wait_cycles(int count) const;

 protected:
  Probe(const std::string& name, JackPortFlags direction);
  void activate();
  void close() { handle_.reset(); }
  virtual void cycle(void* buffer, std::int64_t from, std::int64_t until) = 0;

  std::mutex mutex_;  // Held in `cycle`: a probe need not be real-time.

 private:
  JackHandle handle_;
  jack_client_t* client_ = handle_.get();  // Callbacks read it while `handle_` is being closed.
  jack_port_t* port_;
  std::atomic<std::int64_t> frame_{0};
  std::atomic<std::int64_t> cycles_{0};
  std::atomic<bool> rolling_{false};
};

class Feeder : public Probe {
 public:
  explicit Feeder(const std::string& name = "feeder");
  ~Feeder() override { close(); }

  // With no frame, in the next cycle. Otherwise when the rolling transport gets there.
  void send(MidiMessage message, std::int64_t frame = -1);
  void lead(Master master);

 private:
  void cycle(void* buffer, std::int64_t from, std::int64_t until) override;

  std::multimap<std::int64_t, MidiMessage> waiting_;
  Master master_;
};

class Taper : public Probe {
 public:
  explicit Taper(const std::string& name = "recorder");
  ~Taper() override { close(); }

  std::vector<Sent> events();
  // The note-ons, of any voice if it is -1.
  std::vector<Sent> hits(int voice = -1, std::int64_t from = 0, std::int64_t until = 1LL << 60);
  void clear();

 private:
  void cycle(void* buffer, std::int64_t from, std::int64_t until) override;

  std::vector<Sent> events_;
};

}  // namespace ghostnote
