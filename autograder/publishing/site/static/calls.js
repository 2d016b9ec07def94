// Which answers on a page use which others. By pattern: a download must work with no Python.
const calls = {
  words: (text) => text.replace(/#.*|"""[^]*?"""/g, "").match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [],

  functionsOf: (text) =>
    [...text.matchAll(/^(?:def|class) +([^\s(:]+)/gm)].map((found) => found[1]),

  // Its functions, and what it imports or assigns outside them.
  namesOf(text) {
    const outside = text.replace(/^(?:def|class) .*(\n([ \t)#].*)?)*/gm, "");
    const bindings = outside.match(/\bimport (\([^)]*|.*)|^[^=(\n]+=(?!=)/gm) ?? [];
    return [...this.functionsOf(text), ...this.words(bindings.join(" ").replaceAll("import ", ""))];
  },

  // What must run for `answer` to work, in order, ending with `answer`.
  neededBy(answer, all) {
    const needed = new Set([answer]);
    for (const user of needed) {
      const used = new Set(this.words(user.text()));
      const place = all.indexOf(user);
      // As in a notebook, a function is the nearest one above. Only if there is none, one below.
      const above = new Set(
        all.slice(0, place + 1).flatMap((other) => this.functionsOf(other.text())),
      );
      all.forEach((other, position) => {
        const offered =
          position < place
            ? this.namesOf(other.text())
            : this.functionsOf(other.text()).filter((name) => !above.has(name));
        if (offered.some((name) => used.has(name))) needed.add(other);
      });
    }
    return [...all.filter((other) => needed.has(other) && other !== answer), answer];
  },
};
