// One answer on a page: its editor, its buttons, and what its last check said.
class Answer {
  constructor(box, page) {
    Object.assign(this, JSON.parse(box.dataset.answer), { box, page });
    this.key = `${page.name}:${this.name}`;
    this.editor = makeEditor(this.find("textarea"), {
      isCode: this.is_code,
      onChange: () => {
        this.passesInNotebook = false; // that was another text
        this.save();
      },
      onCheck: () => this.check(),
    });
    const actions = { check: this.check, stop: this.stop, hint: this.hint, reset: this.reset };
    for (const [name, action] of Object.entries(actions)) {
      this.find(`button.${name}`)?.addEventListener("click", () => action.call(this));
    }
    this.find(".passed-elsewhere input")?.addEventListener("change", ({ target }) => {
      this.passesInNotebook = target.checked;
      this.save();
    });
    if (this.find("button.check")) box.addEventListener("focusin", () => python.start());
    this.load();
    saved.onChange(this.key, () => {
      this.load();
      page.update();
    });
  }

  find(selector) {
    return this.box.querySelector(selector);
  }

  text() {
    return this.editor.text();
  }

  isAnswer(text) {
    return ![this.start.trim(), "", "YOUR ANSWER HERE"].includes(text.trim());
  }

  get isWritten() {
    return this.isAnswer(this.text());
  }

  // The page cannot judge it, so the reader says whether it passes.
  get needsNotebook() {
    return this.is_code && (!this.find("button.check") || this.state === "elsewhere");
  }

  get isDone() {
    if (this.needsNotebook) return this.passesInNotebook;
    return this.is_code ? this.state === "right" : this.isWritten;
  }

  get possible() {
    return this.parts.reduce((sum, part) => sum + part.points, 0);
  }

  // A result counts only while all that it was worked out from is unchanged.
  get basis() {
    return JSON.stringify([
      this.edition,
      ...this.page.neededBy(this).map((answer) => answer.text()),
    ]);
  }

  get isChecked() {
    return this.result?.basis === this.basis;
  }

  get points() {
    const passed = this.isChecked ? this.result.passed : [];
    const earned = this.parts.filter((part) => passed.includes(part.id));
    return earned.reduce((sum, part) => sum + part.points, 0);
  }

  load() {
    const { text = this.start, ...stored } = saved.read(this.key);
    if (text !== this.text()) {
      this.editor.setText(text);
      this.editor.forgetHistory(); // or Ctrl+Z would undo the whole answer, and save that
    }
    this.result = stored.result;
    this.hintsGiven = stored.hintsGiven ?? 0;
    this.earlier = stored.earlier ?? [];
    this.passesInNotebook = stored.passesInNotebook ?? false;
    this.showHints();
    this.showEarlier();
  }

  save() {
    // A box that is as it began stores no text, and so follows a corrected exercise.
    const text = this.text() === this.start ? undefined : this.text();
    const { result, hintsGiven, earlier, passesInNotebook } = this;
    const record = { text, result, hintsGiven, earlier, passesInNotebook };
    this.find(".unsaved").hidden = saved.write(this.key, record);
    this.page.update();
  }

  // The text that was in the box is kept.
  replace(text) {
    if (text === this.text()) return;
    const kept = new Set(this.isWritten ? [this.text(), ...this.earlier] : this.earlier);
    kept.delete(text);
    if (this.isWritten) this.passesInNotebook = false;
    this.earlier = [...kept];
    this.editor.setText(text);
    this.showEarlier();
    this.save();
  }

  async check() {
    if (this.isChecking || !this.find("button.check")) return;
    if (location.protocol === "file:") return this.say(this.find(".how-to-serve").textContent);
    const basis = this.basis;
    const needed = this.page.neededBy(this);
    this.setChecking(true);
    if (!python.isReady) this.say("Starting Python, which takes a few seconds…");
    else this.say(python.waiting.length ? "Waiting for another check to end…" : "Checking…");
    const { verdict, error, wasRunning } = await python.check({
      name: this.name,
      given: this.page.given,
      answers: needed.map((answer) => [answer.name, answer.text()]),
      untouched: needed.filter((answer) => !answer.isWritten).map((answer) => answer.name),
    });
    this.setChecking(false);
    if (error) return this.say(`Python stopped working: ${error}. Your text is kept. Check again.`);
    if (wasRunning) {
      return this.say(
        "Stopped while this answer was running. Your text is kept. " +
          "Look for a loop that never ends, here or in a function that you call.",
      );
    }
    if (!verdict) return this.say("Not checked, because you pressed Stop before its turn.");
    this.say("");
    this.result = { ...verdict, basis };
    this.save();
  }

  setChecking(isChecking) {
    this.isChecking = isChecking;
    const stop = this.find("button.stop");
    if (document.activeElement === stop) this.find("button.check").focus();
    stop.hidden = !isChecking;
    this.box.classList.toggle("checking", isChecking);
  }

  stop() {
    python.stop();
  }

  hint() {
    this.hintsGiven += 1;
    this.showHints();
    this.save();
    // A disabled button would lose the keyboard's place.
    if (this.find("button.hint").disabled) this.find(".hints").lastChild.focus();
  }

  showHints() {
    const list = this.find(".hints");
    const given = this.hints.slice(0, this.hintsGiven);
    // Only the new ones are added, or a screen reader would repeat the others.
    for (let number = list.children.length + 1; number <= given.length; number++) {
      const textContent = `Hint ${number} of ${this.hints.length}: ${given[number - 1]}`;
      list.append(element("p", { textContent, tabIndex: -1 }));
    }
    this.find("button.hint")?.toggleAttribute("disabled", given.length === this.hints.length);
  }

  showEarlier() {
    const versions = this.earlier.flatMap((text) => {
      const button = element("button", { type: "button", textContent: "Use this text" });
      button.onclick = () => {
        this.replace(text);
        this.editor.focus();
      };
      return [element("pre", { textContent: text }), element("p", { className: "buttons" }, button)];
    });
    this.find(".earlier div").replaceChildren(...versions);
    this.find(".earlier").hidden = !versions.length;
  }

  reset() {
    this.result = undefined;
    this.passesInNotebook = false;
    this.say("");
    this.replace(this.start);
    this.save();
  }

  say(text) {
    if (this.find(".notice")) this.find(".notice").textContent = text;
  }

  get state() {
    if (!this.result) return "new";
    if (!this.isChecked) return "changed";
    if (this.result.lacks) return "elsewhere";
    return this.points === this.possible ? "right" : "wrong";
  }

  showResult() {
    if (this.is_code) {
      this.find(".passed-elsewhere").hidden = !this.needsNotebook;
      this.find(".passed-elsewhere input").checked = this.passesInNotebook;
      this.find(".not-on-page").hidden = !this.passesInNotebook || this.isWritten;
    }
    if (!this.find("button.check")) return;
    const { printed = "", message = "", passed = [], lacks, line } = this.result ?? {};
    const state = (this.box.dataset.state = this.state);
    const score =
      {
        new: "",
        changed: "Something has changed since this check. Check again.",
        elsewhere:
          `Your answer uses ${lacks}, which this page does not have. ` +
          "Use only NumPy, or download your notebook and check it there.",
      }[state] ?? `${this.points} of ${this.possible} points`;
    for (const [name, text] of Object.entries({ score, printed, message })) {
      // Untouched if it is the same, or a screen reader would repeat it at every key.
      if (this.find(`.${name}`).textContent !== text) this.find(`.${name}`).textContent = text;
    }
    this.editor.markLine(state === "changed" ? null : line);
    this.find(".parts").hidden = state === "new" || Boolean(lacks);
    for (const part of this.box.querySelectorAll("[data-part]")) {
      part.className = passed.includes(part.dataset.part) ? "passes" : "fails";
    }
  }
}
