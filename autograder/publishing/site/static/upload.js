// Puts the answers from a notebook file back on the page.
const upload = {
  squeezed: (text) => text.replace(/\s/g, ""),
  // Our code in a download's first and last cell: see core/notebook/machinery.py.
  machinery: /^# ?@title Before You Fit[^]*?^(_unpack|    _report)\(.*/m,

  cellsOf: (notebook) =>
    notebook.cells.map((cell) => ({
      name: cell.metadata?.nbgrader?.grade_id,
      isCode: cell.cell_type === "code",
      text: [cell.source].flat().join("").replaceAll("\r\n", "\n").replace(upload.machinery, ""),
    })),

  // An answer's own cell. If that is blank or gone, the last cell that defines its function.
  cellFor(answer, cells) {
    const own = cells.find((cell) => cell.name === answer.name && answer.isAnswer(cell.text));
    if (own || !answer.is_code) return own;
    return cells.findLast(
      (cell) =>
        cell.isCode &&
        !cell.name &&
        calls.functionsOf(cell.text).includes(answer.name) &&
        answer.isAnswer(this.answerIn(cell, answer)),
    );
  },

  // In a lesson, the answer's cell goes on to call the check.
  answerIn: (cell, answer) => (answer.after ? cell.text.replace(answer.after, "") : cell.text),

  // Returns the lines of a report for the reader.
  async load(file, answers) {
    let cells;
    try {
      cells = this.cellsOf(JSON.parse(await file.text()));
    } catch {
      return [`${file.name} is not a notebook, so nothing was loaded. Choose an .ipynb file.`];
    }
    const blank = this.cellsOf(await downloads.blankNotebook());
    const found = answers
      .map((answer) => ({ answer, cell: this.cellFor(answer, cells) }))
      .filter(({ cell }) => cell);
    const isThisNotebook = cells.some(({ name }) => answers.some((answer) => answer.name === name));
    if (!found.length && !isThisNotebook) {
      return [`${file.name} has no answers for this page, so nothing was loaded.`];
    }
    const replaced = [];
    for (const { answer, cell } of found) {
      const text = this.answerIn(cell, answer);
      if (answer.isWritten && answer.text() !== text) replaced.push(answer.name);
      answer.replace(text);
    }
    const used = [...blank, ...found.map(({ cell }) => cell)];
    const known = new Set(["", ...used.map((cell) => this.squeezed(cell.text))]);
    const others = cells.filter((cell) => !known.has(this.squeezed(cell.text)));
    return [
      `Loaded ${found.length} of ${answers.length} answers from ${file.name}.`,
      replaced.length &&
        `This page had other text for ${replaced.join(", ")}. It is kept under "Your earlier text".`,
      others.length &&
        "The cells below were not loaded, because this page has no place for them. " +
          "A new download will not have them, so keep your file. " +
          "If an answer needs one of them, copy it into that answer.",
      ...others.map((cell) => element("pre", { textContent: cell.text })),
    ].filter(Boolean);
  },
};
