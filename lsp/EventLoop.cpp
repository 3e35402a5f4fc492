#include "lsp/EventLoop.h"

namespace gpuproof::lsp {

void EventLoop::post(Callback callback, std::chrono::milliseconds delay) {
  std::scoped_lock lock(mutex);
  callbacks.emplace(Clock::now() + delay, std::move(callback));
  posted.notify_one();
}

void EventLoop::spawn(Callback work) {
  std::erase_if(spawned, [](const std::future<void> &each) {
    return each.wait_for(Clock::duration::zero()) == std::future_status::ready;
  });
  spawned.push_back(std::async(std::launch::async, std::move(work)));
}

void EventLoop::run() {
  while (!hasQuit)
    takeNext()();
}

EventLoop::Callback EventLoop::takeNext() {
  std::unique_lock lock(mutex);
  posted.wait(lock, [&] { return !callbacks.empty(); });
  while (callbacks.begin()->first > Clock::now())
    posted.wait_until(lock, callbacks.begin()->first);
  return std::move(callbacks.extract(callbacks.begin()).mapped());
}

} // namespace gpuproof::lsp
