// One answer on a page: its editor, its buttons, and what its last check said.
class Answer {
  constructor(box, page) {
    Object.assign(this, JSON.parse(box.dataset.answer), { box, page });
    this.key = `${page.name}:${this.name}`;
    this.hintsGiven = 0;
    this.editor = makeEditor(this.find("textarea"), {
      isCode: this.is_code,
      onChange: () => this.save(),
      onCheck: () => this.check(),
    });
    const actions = { check: this.check, stop: this.stop, hint: this.hint, reset: this.reset };
    for (const [name, action] of Object.entries(actions)) {
      this.find(`button.${name}`)?.addEventListener("click", () => action.call(this));
    }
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

  get isWritten() {
    return ![this.start.trim(), ""].includes(this.text().trim());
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
    return this.parts.reduce((sum, part) => sum + passed.includes(part.id) * part.points, 0);
  }

  load() {
    const { text = this.start, result } = saved.read(this.key);
    if (text !== this.text()) this.editor.setText(text);
    this.result = result;
  }

  save() {
    // A box that is as it began stores no text, and so follows a corrected exercise.
    const text = this.text() === this.start ? undefined : this.text();
    this.find(".unsaved").hidden = saved.write(this.key, { text, result: this.result });
    this.page.update();
  }

  async check() {
    if (this.isChecking || !this.find("button.check")) return;
    if (location.protocol === "file:") return this.say(this.find(".how-to-serve").textContent);
    const basis = this.basis;
    const answers = this.page.neededBy(this).map((answer) => [answer.name, answer.text()]);
    this.setChecking(true);
    this.say(python.isReady ? "Checking…" : "Starting Python, which takes a few seconds…");
    const { verdict, error } = await python.check({
      name: this.name,
      given: this.page.given,
      answers,
    });
    this.setChecking(false);
    if (error) return this.say(`Python stopped working: ${error}. Your text is kept: check again.`);
    if (!verdict) return this.say("Stopped. Your text is kept. Look for a loop that never ends.");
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
    const hint = this.find(".hints").appendChild(document.createElement("p"));
    hint.textContent = `Hint ${this.hintsGiven + 1} of ${this.hints.length}: ${this.hints[this.hintsGiven]}`;
    if (++this.hintsGiven < this.hints.length) return;
    this.find("button.hint").disabled = true;
    hint.tabIndex = -1;
    hint.focus({ preventScroll: true }); // a disabled button would lose the keyboard's place
  }

  reset() {
    if (this.isWritten && !confirm("Discard this answer, and start it again?")) return;
    this.editor.setText(this.start);
    this.result = undefined;
    this.say("");
    this.save();
  }

  say(text) {
    this.find(".notice").textContent = text;
  }

  get state() {
    if (!this.result) return "new";
    if (!this.isChecked) return "changed";
    if (this.result.lacks) return "elsewhere";
    return this.points === this.possible ? "right" : "wrong";
  }

  showResult() {
    if (!this.find("button.check")) return;
    const { printed = "", message = "", passed = [], lacks, line } = this.result ?? {};
    const state = (this.box.dataset.state = this.state);
    const score =
      {
        new: "",
        changed: "Changed since this check",
        elsewhere:
          `Your answer uses ${lacks}, which a notebook has and this page has not. ` +
          "Use NumPy alone, or download your notebook and check it there.",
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
