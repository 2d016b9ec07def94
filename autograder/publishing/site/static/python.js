// The page's Python. It lives in a worker, so that Stop can end it whatever it is doing.
const python = {
  address: new URL("worker.js", document.currentScript.src),
  worker: null,
  isReady: false,
  waiting: [], // the worker replies in the order in which it was asked

  // It takes some seconds, so the page calls this as soon as the reader enters an editor.
  start() {
    if (this.worker || location.protocol === "file:") return;
    this.worker = new Worker(this.address, { type: "module" });
    this.worker.onerror = ({ message }) =>
      this.end({ error: message ?? "its script did not load" });
    this.worker.onmessage = ({ data }) => {
      if (data.error) this.end(data);
      else if (data.verdict) this.waiting.shift()(data);
      else this.isReady = true;
    };
  },

  // Resolves to { verdict }, { error } or { wasRunning }, which means that it was stopped.
  check(request) {
    this.start();
    this.worker.postMessage(request);
    return new Promise((resolve) => this.waiting.push(resolve));
  },

  end(reply) {
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    Object.assign(this, { worker: null, isReady: false });
    for (const resolve of this.waiting.splice(0)) resolve(reply);
  },

  // Only the first in line was running. The others are not to blame.
  stop() {
    if (this.isReady) this.waiting.shift()?.({ wasRunning: true });
    this.end({ wasRunning: false });
    this.start(); // so that it is ready by the time the loop has been fixed
  },
};
