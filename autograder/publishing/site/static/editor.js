// One interface to an answer's text: a code editor where there is one, and else the plain box.
function makeEditor(textarea, { isCode, onChange, onCheck }) {
  if (!isCode || !window.CodeMirror) {
    textarea.addEventListener("input", onChange);
    return {
      text: () => textarea.value,
      setText: (text) => (textarea.value = text),
      forgetHistory() {}, // setting the value has done that
      focus: () => textarea.focus(),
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
      // While the reader is editing, Tab indents, so the keyboard needs another way out.
      Esc: () => textarea.closest(".answer").querySelector("button:not([hidden])").focus(),
    },
  });

  // A reader who only passes through with Tab or Shift+Tab moves on, and changes nothing.
  let isEditing = false;
  editor.on("mousedown", () => (isEditing = true));
  editor.on("cursorActivity", () => (isEditing ||= editor.hasFocus()));
  // A switch to another window is a blur too, but the cursor stays in the editor.
  editor.on("blur", () => (isEditing &&= document.activeElement === editor.getInputField()));
  editor.on("keydown", (_, event) => (event.codemirrorIgnore = event.key === "Tab" && !isEditing));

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
  return {
    text: () => editor.getValue(),
    setText: (text) => editor.setValue(text),
    forgetHistory: () => editor.clearHistory(),
    focus: () => editor.focus(),
    markLine,
  };
}
