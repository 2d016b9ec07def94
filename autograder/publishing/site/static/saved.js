// What the reader has written, read and scored. It stays in this browser, and is sent nowhere.
const saved = {
  key: (name) => `before-you-fit:v1:${name}`,
  refused: new Map(), // what the browser would not store lasts until the page is closed

  read(name) {
    try {
      return this.refused.get(name) ?? JSON.parse(localStorage.getItem(this.key(name))) ?? {};
    } catch {
      return {};
    }
  },

  // False if the browser refuses: its storage is switched off, or full.
  write(name, value) {
    try {
      localStorage.setItem(this.key(name), JSON.stringify(value));
      this.refused.delete(name);
      return true;
    } catch {
      this.refused.set(name, value);
      return false;
    }
  },

  // When another tab has written it, or Back returns to a page that was kept asleep.
  onChange(name, listener) {
    addEventListener("storage", ({ key }) => key === this.key(name) && listener());
    addEventListener("pageshow", ({ persisted }) => persisted && listener());
  },
};
