// Waiting by cause: for the document, the work that an action set off, and what that changed.

const LOAD_GRACE = 1000; // how long the load event is waited for, once the document is parsed
const LONGEST_ANIMATION = 1500;
const DOWNLOAD_START = 10000;
const PAINT_ONLY =
  /color|shadow|outline|border|background|fill|stroke|decoration|^(offset|computedOffset|easing|composite)$/i;

let settledAt = 0;
let stirred = true; // the page has changed since a frame was last drawn
let scrolledAt = -Infinity;
const changeWatcher = new MutationObserver((records) => {
  if (records.some((record) => record.target !== overlay)) stirred = true;
});

/** Changes are watched only from an input until the page is at rest, since watching costs. */
function watchChanges() {
  changeWatcher.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
  });
}

/** The frame after the load event need not be waited for again, once it has been drawn. */
function onLoad() {
  requestAnimationFrame(() => {
    watchChanges();
    stirred = false;
  });
}

/** Tell both worlds of input that has no trusted event. */
function noteInput() {
  watchChanges();
  stirred = true;
  dispatchEvent(new Event("surefoot:input"));
}

/** @type {number[]} when each was asked for; the protocol tells of one only once it is answered */
let downloadsAsked = [];

/** @param {Event} event */
function onNavigate(event) {
  if (Reflect.get(event, "downloadRequest") !== null) downloadsAsked.push(performance.now());
}

function onDownloadBegun() {
  downloadsAsked.shift();
}

function onScroll() {
  scrolledAt = performance.now();
}

// In a frame that forbids scripts no timer fires, and nothing needs waiting for.
function runsScripts() {
  return !matchMedia("(scripting: none)").matches;
}

/** @returns {Promise<unknown>} */
function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(0);
  });
}

/** After the next frame is drawn; a hidden frame draws none. */
async function nextFrame() {
  if (!runsScripts()) return;
  await new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
  await nextTask();
}

function navigationTiming() {
  const [timing] = performance.getEntriesByType("navigation");
  return /** @type {PerformanceNavigationTiming | undefined} */ (timing);
}

function isParsing() {
  if (document.readyState === "complete") return false;
  const timing = navigationTiming();
  if (!timing?.domContentLoadedEventEnd) return !settledAt;
  return performance.now() - timing.domContentLoadedEventEnd < LOAD_GRACE;
}

/** Whether something finite is moving, appearing or going. A spinner or a ripple is not. */
function isAnimating() {
  return document
    .getAnimations()
    .concat([...shadowRoots].flatMap((root) => root.getAnimations()))
    .some((animation) => {
      const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
      if (animation.playState !== "running" || !effect?.target || effect.pseudoElement)
        return false;
      if (Number(effect.getComputedTiming().endTime) > LONGEST_ANIMATION) return false;
      if (animation.startTime !== null && Number(animation.startTime) < settledAt - 50)
        return false;
      if (
        effect
          .getKeyframes()
          .every((frame) => Object.keys(frame).every((key) => PAINT_ONLY.test(key)))
      )
        return false;
      const { target } = effect;
      return !!target.textContent?.trim() || getComputedStyle(target).pointerEvents !== "none";
    });
}

/** Resolves a frame after the document next changes, or at the limit. @param {number} limit */
async function nextChange(limit) {
  /** @type {MutationObserver | undefined} */
  let watcher;
  await new Promise((resolve) => {
    watcher = new MutationObserver(resolve);
    watcher.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    if (runsScripts()) setTimeout(resolve, limit);
    else resolve(0);
  });
  watcher?.disconnect();
  await nextFrame();
}

/** Let the page's next timer or animation end, if one will within the limit.
 * @param {number} limit @returns {Promise<boolean>} whether there was one */
async function awaitDue(limit) {
  const animations = document.getAnimations().filter(({ playState }) => playState === "running");
  const due = Math.min(
    +askPage(window, "due") || Infinity,
    ...animations.map(
      ({ effect, currentTime }) =>
        Number(effect?.getComputedTiming().endTime) - Number(currentTime),
    ),
  );
  if (!(due <= limit) || !runsScripts()) return false;
  await new Promise((resolve) => setTimeout(resolve, due));
  await nextFrame();
  return true;
}

/** @param {number} patience in milliseconds */
async function settle(patience) {
  if (!runsScripts()) return { waited: false, loading: document.readyState === "loading" };
  const start = performance.now();
  let [waited, restless, work] = [false, 0, ""];
  await nextTask();
  for (;;) {
    const now = performance.now();
    work = askPage(window, "work", settledAt);
    const scrolling = now - scrolledAt < 40 && now - start < LONGEST_ANIMATION;
    downloadsAsked = downloadsAsked.filter((asked) => now - asked < DOWNLOAD_START);
    if (work === "busy" || downloadsAsked.length || isParsing() || scrolling || isAnimating()) {
      if (now - start > patience) {
        work = "overdue";
        break;
      }
      [waited, restless] = [true, 0];
      watchChanges();
      await new Promise((resolve) => setTimeout(resolve, 4));
    } else if (stirred && restless++ < 3) {
      // Observers of size and visibility, and scroll handlers, run with the next frame.
      stirred = false;
      await nextFrame();
    } else {
      break;
    }
  }
  changeWatcher.disconnect();
  stirred = false;
  settledAt = performance.now();
  return { waited, loading: work === "overdue" || document.readyState === "loading" };
}
