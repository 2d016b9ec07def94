// Which answers on a page use which others. By pattern, since it runs at every key.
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

  // `answer`, the answers that set a name that it uses, and so on, in the page's order.
  neededBy(answer, all) {
    const needed = new Set([answer]);
    for (const user of needed) {
      const used = new Set([user.name, ...this.words(user.text())]);
      for (const other of all) {
        if (this.namesOf(other.text()).some((name) => used.has(name))) needed.add(other);
      }
    }
    return all.filter((other) => needed.has(other));
  },
};
