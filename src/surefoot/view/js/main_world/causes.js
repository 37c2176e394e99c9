// Runs among the page's own scripts, and answers what the observer's isolated world cannot see:
// which work is under way, and which elements have listeners. The page may have replaced any
// builtin, so this uses few.
(() => {
  const KEY = Symbol.for("surefoot");
  const page = /** @type {any} */ (window);
  if (page[KEY]) return;

  const SHORT_TIMER = 1500;
  const BRIEF_TIMER = 60; // a redraw that is put off; a search waits longer for the next key
  const FRAME = 200;
  const FIRST_REQUEST = 4000; // patience with a request that no input caused
  const INPUT_REQUEST = 10000;
  const REPEATING = 900; // the same work, again and again for this long, is a clock or a poll

  /** @typedef {{root: number, byInput: boolean, idle: boolean}} Cause */
  /** @typedef {{cause: Cause, until: number, request: boolean, key: string, news?: boolean, due?: number, brief?: boolean}} Work */

  const { apply, ownKeys } = Reflect;
  const now = performance.now.bind(performance);
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
  const { composedPath } = Event.prototype;
  const sourceOf = Function.prototype.toString;
  const Reply = CustomEvent;

  /** @type {Work[]} */
  let pending = [];
  /** @type {Record<string, {first: number, last: number}>} */
  let chains = Object.create(null);
  let chainCount = 0;
  /** @type {Cause | null} */
  let running = null;
  let lastInput = -Infinity;
  let inputCause = {};
  let lateTouch = -Infinity; // when a field's text or caret was last used outside an input's own task
  /** @type {Record<string, boolean>} */
  const endpoints = Object.create(null);
  let newsAt = 0; // when a request to an endpoint not used before last began or ended

  // A cause lasts through its callback's microtasks, until the next task.
  const nextTask = new MessageChannel();
  const post = nextTask.port1.postMessage.bind(nextTask.port1);
  nextTask.port2.onmessage = () => (running = null);
  /** @param {Cause} cause */
  function enter(cause) {
    if (!running) post(0);
    running = cause;
  }

  /** @param {string} key @param {number} [pause] after which it begins anew @returns {Cause} */
  function causeOf(key, pause = SHORT_TIMER) {
    const time = now();
    const byInput = time - lastInput < 200;
    const cause = running ?? { root: byInput ? lastInput : time, byInput, idle: false };
    if (!key) return cause;
    const chain = chains[key];
    if (!chain || time - chain.last > pause || (cause.byInput && cause.root > chain.first)) {
      if (!chain && ++chainCount > 2000) [chains, chainCount] = [Object.create(null), 0];
      chains[key] = { first: time, last: -Infinity };
      return cause;
    }
    // An application that is still getting somewhere reuses one scheduler for all its work.
    const since = newsAt > chain.first && time - cause.root < INPUT_REQUEST ? newsAt : chain.first;
    return time - since > REPEATING ? { ...cause, idle: true } : cause;
  }

  /**
   * @param {string} key @param {number} [patience] left out for a request
   * @param {boolean} [tight] if it repeats, it does so at once, as an animation or a long poll does;
   *   a scheduler that is used now and then is no clock
   */
  function begin(key, patience, tight = patience === undefined) {
    const cause = causeOf(key, tight ? FRAME / 2 : SHORT_TIMER);
    const request = patience === undefined;
    const until = now() + (patience ?? (cause.byInput ? INPUT_REQUEST : FIRST_REQUEST));
    /** @type {Work} */
    const work = { cause, until, request, key };
    if (pending.length > 1000) prune();
    if (!cause.idle) pending[pending.length] = work;
    return work;
  }

  function prune() {
    const [all, time] = [pending, now()];
    pending = [];
    for (let i = all.length > 1000 ? 500 : 0; i < all.length; i++) {
      if (all[i].until > time || all[i].request) pending[pending.length] = all[i];
    }
  }

  /** @param {Work | undefined} work */
  function drop(work) {
    if (work) [work.until, work.request] = [0, false];
  }

  /** @param {Work} work */
  function end(work) {
    drop(work);
    if (chains[work.key]) chains[work.key].last = now();
    if (work.news) newsAt = now();
    enter(work.cause);
  }

  /**
   * A proxy keeps the function's name and its native look.
   * @param {any} owner @param {string} name
   * @param {(call: (args?: any[]) => any, args: any[], self: any) => any} around
   */
  function wrap(owner, name, around) {
    if (typeof owner?.[name] !== "function") return;
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) =>
        around((changed = args) => apply(original, self, changed), args, self),
    });
  }

  /**
   * @param {string} name
   * @param {Record<number, Work>} live by timer id
   * @param {(delay: number) => number} patienceFor 0 for a timer that is not worth waiting for
   */
  function wrapTimer(name, live, patienceFor) {
    const repeats = name === "setInterval";
    wrap(page, name, (call, [callback, ...rest]) => {
      if (typeof callback !== "function") return call();
      const delay = +rest[0] || 0;
      const key = delay + apply(sourceOf, callback, []).slice(0, 200);
      const work = begin(key, patienceFor(delay), delay < 50);
      work.due = now() + delay;
      work.brief = !repeats && delay <= BRIEF_TIMER && work.cause.byInput;
      /** @this {unknown} @param {unknown[]} args */
      function fire(...args) {
        const idle = work.cause.idle || !patienceFor(delay) || (repeats && now() > work.until);
        work.due = now() + delay;
        if (!repeats) {
          delete live[id];
          end(work);
        }
        enter({ ...work.cause, idle });
        return apply(callback, this, args);
      }
      const id = call([fire, ...rest]);
      live[id] = work;
      return id;
    });
  }

  /** @param {string} name @param {Record<number, Work>} live */
  function wrapClear(name, live) {
    wrap(page, name, (call, [id]) => {
      drop(live[id]);
      delete live[id];
      return call();
    });
  }

  const [timers, frames] = [Object.create(null), Object.create(null)];
  wrapTimer("setTimeout", timers, (delay) => (delay <= SHORT_TIMER ? delay + 1000 : 0));
  wrapTimer("setInterval", timers, (delay) =>
    delay <= (causeOf("").byInput ? 500 : 50) ? SHORT_TIMER : 0,
  );
  wrapTimer("requestAnimationFrame", frames, () => FRAME);
  wrapClear("clearTimeout", timers);
  wrapClear("clearInterval", timers);
  wrapClear("cancelAnimationFrame", frames);

  /** @param {any} owner @param {string} name @param {(args: any[]) => Work} start */
  function wrapPromise(owner, name, start) {
    wrap(owner, name, (call, args) => {
      const promise = call();
      if (typeof promise?.finally !== "function") return promise;
      const work = start(args);
      return promise.finally(() => end(work));
    });
  }

  /** @param {any} address */
  const requestKey = (address) => `${address?.url ?? address}`.split("?")[0];
  // A long chain of requests to one endpoint is a poll only if nobody's input began it.
  /** @param {any} address */
  function beginRequest(address) {
    const cause = causeOf("");
    const key = requestKey(address);
    const endpoint = key.replace(/[^/]*\d[^/]*/g, "");
    const news = !cause.idle && !endpoints[endpoint];
    if (news) [endpoints[endpoint], newsAt] = [true, now()];
    const work = begin(cause.byInput && now() - cause.root < FIRST_REQUEST ? "" : key);
    work.news = news;
    return work;
  }

  wrapPromise(page, "fetch", ([address]) => beginRequest(address));
  for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
    wrapPromise(page.Response?.prototype, name, () => begin(""));
  }
  wrapPromise(page.ReadableStreamDefaultReader?.prototype, "read", () => begin("read", 1000));
  wrapPromise(page.Blob?.prototype, "text", () => begin("", 1000));

  const ADDRESS = Symbol();
  wrap(page.XMLHttpRequest?.prototype, "open", (call, args, request) => {
    request[ADDRESS] = args[1];
    return call();
  });
  wrap(page.XMLHttpRequest?.prototype, "send", (call, _, request) => {
    const result = call();
    if (request.readyState === 4) return result;
    const work = beginRequest(request[ADDRESS]);
    apply(listen, request, ["readystatechange", () => request.readyState === 4 && end(work)]);
    apply(listen, request, ["loadend", () => drop(work)]);
    return result;
  });

  // A message sent on a socket is a request; its replies come in a burst, which ends in silence.
  const EXCHANGE = Symbol();
  wrap(page.WebSocket?.prototype, "send", (call, _, socket) => {
    if (!socket[EXCHANGE]) {
      apply(listen, socket, ["message", () => heard(socket[EXCHANGE]), true]);
    }
    const work = begin("socket", 1000);
    if (!socket[EXCHANGE] || !work.cause.idle) {
      drop(socket[EXCHANGE]);
      socket[EXCHANGE] = work;
    }
    return call();
  });
  /** @param {Work} work */
  function heard(work) {
    const awaited = now() < work.until && now() - work.cause.root < FIRST_REQUEST;
    if (awaited) work.until = now() + 300;
    enter({ ...work.cause, idle: work.cause.idle || !awaited });
  }

  // Frameworks spread a render over tasks that they post to themselves.
  wrap(page.MessagePort?.prototype, "postMessage", (call) => {
    begin("", 8).brief = true;
    return call();
  });

  /** @param {() => unknown} call */
  const touch = (call) => (running !== inputCause && (lateTouch = now()), call());
  for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement]) {
    const value = Object.getOwnPropertyDescriptor(prototype, "value") ?? {};
    for (const name of ["get", "set"]) wrap(value, name, touch);
    Reflect.defineProperty(prototype, "value", value);
    wrap(prototype, "setSelectionRange", touch);
  }

  /** @param {string} kind @param {string | number} detail */
  const reply = (kind, detail) =>
    apply(dispatch, page, [new Reply(`surefoot:${kind}`, { detail })]);

  /** @param {any} event Its detail is the time before which work does not count. */
  function onWorkQuestion(event) {
    prune();
    let state = "quiet";
    for (let i = 0; i < pending.length && state !== "busy"; i++) {
      const { until, request, cause } = pending[i];
      if (until > now() && cause.root >= event.detail) state = "busy";
      else if (request && cause.root >= lastInput) state = "overdue";
    }
    reply("work", state);
  }

  /** Whether work that input put off briefly is to come, or has touched a field. @param {any} event */
  function onBriefQuestion({ detail: since }) {
    let state = lateTouch >= since ? "touched" : "";
    for (let i = 0; i < pending.length; i++) {
      const { brief, until, cause } = pending[i];
      if (brief && cause.root >= since) state = until > now() ? "busy" : state || "done";
    }
    reply("brief", state);
  }

  /** How soon the next timer fires, however long it was set for. */
  function onDueQuestion() {
    let due = Infinity;
    for (const id in timers) if (timers[id].due < due) due = timers[id].due;
    reply("due", due > now() ? due - now() : 1);
  }

  /** @type {((target: EventTarget) => Record<string, any[]>) | undefined} */
  let listenersOf;
  const PRESSES = "click dblclick contextmenu mousedown mouseup pointerdown drop".split(" ");

  /** React, Solid and Svelte listen at the root, and keep each handler on its element. @param {any} target */
  function keptHandlers(target) {
    let names = "";
    const keys = /** @type {any[]} */ (target === page ? [] : ownKeys(target));
    for (let i = 0; i < keys.length; i++) {
      const key = keys[i];
      if (key.description === "events" || key.startsWith?.("__reactProps$")) {
        for (const name in target[key])
          if (typeof target[key][name] === "function") names += `${name} `;
      } else if (typeof key === "string" && /^(\$\$|__)[a-z]+$/.test(key) && target[key]) {
        names += `${key} `;
      }
    }
    return names;
  }

  /** Its types, jQuery's selectors a line each, and after each NUL a handler's source. @param {Event} event */
  function onListenerQuestion(event) {
    if (!listenersOf) return;
    const target = apply(composedPath, event, [])[0];
    const listeners = listenersOf(target);
    let answer = keptHandlers(target);
    for (const type in listeners) if (typeof listeners[type] === "object") answer += `${type} `;
    // Inside a closed root, this corrects the answer that the window gave about the host.
    if (!answer && event.currentTarget === page) return;
    const delegated = page.jQuery?._data?.(target, "events");
    let sources = ""; // a listener that captures is there to watch, not to act
    for (let i = 0; i < PRESSES.length; i++) {
      const named = delegated?.[PRESSES[i]] ?? [];
      const own = listeners[PRESSES[i]] ?? [];
      for (let j = 0; j < named.length; j++) answer += `\n${named[j].selector ?? ""}`;
      for (let j = 0; j < own.length && j < 50; j++)
        if (typeof own[j].listener === "function" && !own[j].useCapture)
          sources += `\0${apply(sourceOf, own[j].listener, [])}`;
    }
    reply("listeners", answer + sources);
  }

  /** Whether any script would hear of text typed into the target. @param {Event} event */
  function onTypingQuestion(event) {
    if (!listenersOf) return;
    const path = apply(composedPath, event, []);
    const types = ["keydown", "keypress", "keyup", "beforeinput", "textInput", "input"];
    for (let i = 0; i < path.length; i++) {
      const all = listenersOf(path[i]);
      for (let j = 0; j < types.length; j++) {
        const found = all[types[j]] ?? [];
        for (let k = 0; k < found.length; k++) if (found[k].listener !== onInput) return;
      }
    }
    reply("typing", "unheard");
  }

  const internals = new WeakMap();
  const internalsOf = internals.get.bind(internals);
  const noteInternals = internals.set.bind(internals);
  /** @type {Record<string, boolean>} */
  const tagsWithInternals = Object.create(null);
  wrap(page.HTMLElement?.prototype, "attachInternals", (call, _, element) => {
    noteInternals(element, call());
    tagsWithInternals[element.localName] = true;
    return internalsOf(element);
  });

  /** Of the window, the tags that have internals; of an element, what they say. @param {Event} event */
  function onInternalsQuestion(event) {
    const target = apply(composedPath, event, [])[0];
    const own = internalsOf(target);
    let answer = "";
    if (target === page) for (const tag in tagsWithInternals) answer += `${tag} `;
    for (const name in own)
      if (name[0] === "a" || name === "role")
        if (typeof own[name] === "string") answer += `${name} ${own[name]}\n`;
    reply("internals", answer);
  }

  /** @param {Event} event */
  function onInput(event) {
    // Choosing in a native list or date field has no trusted events.
    if (!event.isTrusted && event.type !== "surefoot:input") return;
    lastInput = now();
    enter((inputCause = { root: lastInput, byInput: true, idle: false }));
  }

  /** @param {EventTarget} root */
  function answerIn(root) {
    apply(listen, root, ["surefoot:listeners?", onListenerQuestion, true]);
    apply(listen, root, ["surefoot:internals?", onInternalsQuestion, true]);
  }

  function attach() {
    answerIn(page);
    apply(listen, page, ["surefoot:work?", onWorkQuestion]);
    apply(listen, page, ["surefoot:brief?", onBriefQuestion]);
    apply(listen, page, ["surefoot:due?", onDueQuestion]);
    apply(listen, page, ["surefoot:typing?", onTypingQuestion, true]);
    const inputs =
      "pointerdown pointerup pointerover keydown keyup input drop wheel surefoot:input";
    for (const type of inputs.split(" ")) {
      apply(listen, page, [type, onInput, { capture: true, passive: true }]);
    }
  }
  attach();

  /** @param {typeof listenersOf} lent The inspector's getEventListeners. */
  const lend = (lent) => (listenersOf = lent);
  Object.defineProperty(page, KEY, { value: Object.freeze({ lend, answerIn }) });

  // document.open() removes every listener of the window.
  if (page.MutationObserver?.prototype?.observe) {
    new MutationObserver(attach).observe(document, { childList: true });
  }
})();
