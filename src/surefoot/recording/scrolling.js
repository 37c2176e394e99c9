// For an exported script. Call it before a scroll. What it gives waits until the page is still,
// and the short timers that the scroll set off have fired.
() => {
  const [SHORT_TIMER, CHAIN, STILL_FRAMES, PATIENCE] = [1500, 3, 4, 5000];
  const later = window.setTimeout;
  let [due, stillFrames, depth] = [0, 0, 0];
  const onScroll = () => (stillFrames = 0);
  addEventListener("scroll", onScroll, true);
  window.setTimeout = (callback, delay = 0, ...rest) => {
    const own = depth + 1; // a timer that keeps setting itself is a clock
    const caused = depth ? own <= CHAIN : stillFrames < STILL_FRAMES;
    if (!caused || delay > SHORT_TIMER || typeof callback !== "function") {
      return later(callback, delay, ...rest);
    }
    due = Math.max(due, performance.now() + +delay);
    return later(() => {
      depth = own;
      later(() => (depth = 0)); // after its promises
      callback(...rest);
    }, delay);
  };
  const nextFrame = () => new Promise((done) => (requestAnimationFrame(done), later(done, 100)));
  return async () => {
    const deadline = performance.now() + PATIENCE;
    for (let quiet = 0; quiet < STILL_FRAMES && performance.now() < deadline; stillFrames++) {
      await nextFrame();
      quiet = stillFrames && performance.now() > due ? quiet + 1 : 0;
    }
    window.setTimeout = later;
    removeEventListener("scroll", onScroll, true);
  };
};
