// The search page: ranks the passages of searchindex.js, and quotes the sentence that matches.
{
  const WORD = /[\p{L}\p{N}]+/gu;
  const HITS_A_PAGE = 3;
  const WEIGHTS = { heading: 4, prose: 1, code: 0.2 };

  // So that "standardization" finds "standardise", and "leaks" finds "leaking".
  const stem = (word) =>
    word
      .toLowerCase()
      .replace(/(?<=...)iz(?=e|ing|ation)/, "is")
      .replace(/(?<=...)our/, "or")
      .replace(/(?<=....)(ations?|ing|age|ed|es|e)$|(?<=..[^s])s$/, "");
  const known = new Map();
  const stems = (text) =>
    (text.match(WORD) ?? []).map(
      (word) => known.get(word) ?? known.set(word, stem(word)).get(word),
    );
  const fits = (word, term) => word === term || (term.length > 3 && word.startsWith(term));
  const countIn = (text, terms) => {
    const words = stems(text);
    return terms.filter((term) => words.some((word) => fits(word, term))).length;
  };

  function rank(page, terms) {
    const title = page.passages[0]?.text ?? "";
    const hits = page.passages.filter(
      ({ heading, text }) =>
        countIn(text, terms) && countIn(`${title} ${heading} ${text}`, terms) === terms.length,
    );
    const weight = (hit) => WEIGHTS[hit.kind] * countIn(hit.text, terms) ** 2;
    const isNamed = countIn(`${title} ${page.path.split("/").at(-1)}`, terms) === terms.length;
    let score = 30 * isNamed + hits.reduce((sum, hit) => sum + weight(hit), 0);
    if (page.path.startsWith("notebooks/")) score *= 2; // a lesson before its assignment
    // Sentences first, since each is shown under its heading anyway; and the very words first.
    const quotable = ({ kind, text }) =>
      ["code", "heading", "prose"].indexOf(kind) +
      countIn(bestSentence({ kind, text }, terms), terms) +
      text.toLowerCase().includes(query.toLowerCase()) / 2;
    hits.sort((a, b) => quotable(b) - quotable(a));
    if (isNamed && !hits.length) hits.push(page.passages[1] ?? page.passages[0]);
    const bestOfEachSection = hits.filter(
      (hit) => hit === hits.find(({ heading }) => heading === hit.heading),
    );
    return { path: page.path, title, score, hits: bestOfEachSection.slice(0, HITS_A_PAGE) };
  }

  function bestSentence({ text, kind }, terms) {
    const sentences = text.split(kind === "code" ? "\n" : /(?<=[.?!]) (?=\p{Lu})/u);
    return sentences.reduce((a, b) => (countIn(b, terms) > countIn(a, terms) ? b : a));
  }

  function quote({ text, kind }, terms) {
    const pieces = bestSentence({ text, kind }, terms).split(/([\p{L}\p{N}]+)/u);
    const marked = pieces.map((piece) => (countIn(piece, terms) ? element("mark", piece) : piece));
    return element(kind === "code" ? "code" : "span", ...marked);
  }

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  const link = (href, text) => Object.assign(element("a", text), { href });

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const terms = [...new Set(stems(query))];
  const box = document.querySelector(".bd-search-container input");
  box.value = query;
  if (terms.length) {
    const found = searchablePages.map((page) => rank(page, terms)).filter((page) => page.score);
    for (const { path, title, hits } of found.sort((a, b) => b.score - a.score)) {
      const place = (hit) => `${path}#${hit.anchor}`;
      const items = hits.map((hit) =>
        element(
          "li",
          link(place(hit), hit.heading === title ? "Opening" : hit.heading),
          element("br"),
          quote(hit, terms),
        ),
      );
      const result = element(
        "section",
        element("h2", link(place(hits[0]), title)),
        element("ul", ...items),
      );
      document.getElementById("search-hits").append(result);
    }
    const count = found.length === 1 ? "1 page holds" : `${found.length || "No"} pages hold`;
    document.getElementById("search-count").textContent = `${count} “${query}”.`;
  } else {
    box.focus();
  }
}
