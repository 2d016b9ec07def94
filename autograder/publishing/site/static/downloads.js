// Saves the page's notebook as a file. From disk, a plain link would only show it as text.
const downloads = {
  fill() {}, // a page with answers puts them in

  blankNotebook: () =>
    loadData(document.querySelector("a.download-notebook").href.replace(/ipynb$/, "js")),

  async save(name) {
    const notebook = await this.blankNotebook();
    this.fill(notebook);
    const type = "application/x-ipynb+json";
    const file = new Blob([JSON.stringify(notebook, null, 1)], { type });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
  },
};

for (const link of document.querySelectorAll("a.download-notebook")) {
  link.onclick = (event) => {
    event.preventDefault();
    downloads
      .save(decodeURIComponent(link.pathname.split("/").at(-1)))
      .catch(() => alert("The download failed. Your answers are still here. Please try again."));
  };
}
