// One practice question. Its HTML was written by the course's build, never by a reader.
const questions = {
  site: new URL("..", document.currentScript.src),
  loaded: new Map(),

  async familiesOf(lesson) {
    if (!this.loaded.has(lesson)) {
      const families = await loadData(new URL(`_static/practice/${lesson}.js`, this.site));
      this.loaded.set(lesson, families.map((family) => ({ ...family, lesson })));
    }
    return this.loaded.get(lesson);
  },

  // { number }, or { problem } with a message. People write 0.5, 0,5, −0.5 and 1 200.
  readNumber(typed) {
    let text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace(/\s/g, "");
    if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
      const [decimal, whole] = [text.replace(",", "."), text.replace(",", "")];
      return { problem: `${text} can mean two numbers. Write ${decimal} or ${whole}.` };
    }
    const hasThousands = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
    text = hasThousands ? text.replaceAll(",", "") : text.replace(",", ".");
    if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return { number: Number(text) };
    return { problem: "Write one number with no unit, such as 12 or -0.5." };
  },
};

class Question {
  // `onward` is the text of the button that leaves the question, and `onLeave` is what it does.
  constructor(family, { onward, onLeave, onAnswer = () => {} }) {
    const seen = lessons.practice(family.lesson)[family.name]?.seen ?? 0;
    Object.assign(this, family.draws[seen % family.draws.length], { family, onAnswer });
    this.form = document.querySelector("#question").content.firstElementChild.cloneNode(true);
    this.form.dataset.family = family.name;
    this.find("h3").textContent = family.title;
    this.find(".asked").innerHTML = this.text + this.figures.join("");
    for (const table of this.form.querySelectorAll("table")) {
      const box = element("div", { className: "pst-scrollable-table-container" }); // for a phone
      table.replaceWith(box);
      box.append(table);
    }
    this.find(this.isNumber ? "fieldset" : ".typed").remove();
    if (!this.isNumber) this.find("fieldset").append(...this.options.map(this.choice));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (!this.isAnswered) this.check();
    };
    this.find(".onward").textContent = onward;
    this.find(".onward").onclick = () => {
      if (!this.isAnswered) lessons.notePractice(family.lesson, family.name);
      onLeave();
    };
    this.find(".give-up").onclick = () => this.finish(undefined, "Here is the answer.");
  }

  find(selector) {
    return this.form.querySelector(selector);
  }

  get isNumber() {
    return this.tolerance !== null;
  }

  focus() {
    this.find("h3").focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
  }

  choice(option, value) {
    const button = element("input", { type: "radio", name: "choice", value });
    return element("label", {}, button, element("span", { innerHTML: option.answer }));
  }

  check() {
    const { number, problem } = this.isNumber
      ? questions.readNumber(this.find(".typed input").value)
      : { problem: this.find(":checked") ? "" : "Choose an option first." };
    if (problem) return void (this.find(".outcome").textContent = problem);
    const ROUNDING = 1e-9;
    const chosen = this.isNumber
      ? this.options.find(({ answer }) => Math.abs(number - answer) <= this.tolerance + ROUNDING)
      : this.options[this.find(":checked").value];
    this.finish(chosen, chosen?.right ? "Right." : "Not right.");
  }

  finish(chosen, outcome) {
    const isRight = Boolean(chosen?.right);
    this.isAnswered = true;
    lessons.notePractice(this.family.lesson, this.family.name, isRight);
    this.form.dataset.state = isRight ? "right" : "wrong";
    this.find(".outcome").textContent = isRight
      ? outcome
      : `${outcome} This kind of question will come back in your review.`;
    this.find(".reasons").append(...this.options.map((option) => this.reason(option, chosen)));
    const { section, anchor } = chosen ?? this.options.find((option) => option.right);
    const href = new URL(`notebooks/${this.family.lesson}.html#${anchor}`, questions.site);
    this.find(".read-again").append("In the lesson: ", element("a", { href }, section));
    this.find(".typed input")?.setAttribute("readonly", "");
    for (const done of this.form.querySelectorAll("fieldset, .submit, .give-up")) done.hidden = true;
    this.find(".outcome").focus();
    this.onAnswer();
  }

  reason(option, chosen) {
    const wrong = this.isNumber ? "A common mistake" : "Wrong";
    const label = (option.right ? "Right" : wrong) + (option === chosen ? " (your answer)" : "");
    return element(
      "li",
      { className: option.right ? "right" : "wrong" },
      element("b", {}, `${label}: `),
      element("span", { innerHTML: option.answer }),
      element("p", { innerHTML: option.reason }),
    );
  }
}
