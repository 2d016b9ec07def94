// Saves a notebook as a file. Opened from disk, a page may not fetch one, and a plain link would
// show it as text; but it may load a script. So each notebook has a twin that calls `save`.
const downloads = {
  fill() {}, // a page with answers puts them in

  save(name, notebook) {
    this.fill(notebook);
    const file = new Blob([JSON.stringify(notebook, null, 1)], {
      type: "application/x-ipynb+json",
    });
    Object.assign(document.createElement("a"), {
      href: URL.createObjectURL(file),
      download: name,
    }).click();
  },
};

for (const link of document.querySelectorAll("a.download-notebook")) {
  link.onclick = (event) => {
    event.preventDefault();
    const twin = document.createElement("script");
    twin.src = link.href.replace(/ipynb$/, "js");
    twin.onerror = () =>
      alert("The notebook could not be fetched. Your answers are kept: try again.");
    document.head.append(twin);
  };
}
