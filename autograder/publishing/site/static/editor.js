// One interface to an answer's text: a code editor where there is one, and else the plain box.
function makeEditor(textarea, { isCode, onChange, onCheck }) {
  if (!isCode || !window.CodeMirror) {
    textarea.addEventListener("input", onChange);
    return {
      text: () => textarea.value,
      setText: (text) => (textarea.value = text),
      markLine() {},
    };
  }

  const editor = CodeMirror.fromTextArea(textarea, {
    mode: "python",
    theme: "course",
    indentUnit: 4,
    lineNumbers: true,
    lineWrapping: true,
    matchBrackets: true,
    viewportMargin: Infinity,
    screenReaderLabel: textarea.getAttribute("aria-label"),
    extraKeys: {
      Tab: () => editor.execCommand(editor.somethingSelected() ? "indentMore" : "insertSoftTab"),
      "Shift-Tab": "indentLess",
      Backspace: dedentOrDelete,
      "Ctrl-/": "toggleComment",
      "Cmd-/": "toggleComment",
      "Shift-Enter": onCheck,
      "Ctrl-Enter": onCheck,
      "Cmd-Enter": onCheck,
      // Tab indents, so the keyboard needs another way out.
      Esc: () => textarea.closest(".answer").querySelector("button:not([hidden])").focus(),
    },
  });

  function dedentOrDelete() {
    const { line, ch } = editor.getCursor();
    const isInIndent = /^( {4})+$/.test(editor.getLine(line).slice(0, ch));
    if (editor.somethingSelected() || !isInIndent) return CodeMirror.Pass;
    editor.replaceRange("", { line, ch: ch - 4 }, { line, ch });
  }

  let marked = null;
  function markLine(number) {
    if (marked) editor.removeLineClass(marked, "wrap", "line-at-fault");
    marked = number ? editor.addLineClass(number - 1, "wrap", "line-at-fault") : null;
  }

  editor.on("change", (_, { origin }) => origin === "setValue" || onChange());
  return { text: () => editor.getValue(), setText: (text) => editor.setValue(text), markLine };
}
