// Filters the table and shows one document at a time. Python computes all values and markup.
const getElement = (id) => document.getElementById(id);
const articles = getElement("articles");

// Follow a citation without moving the page more than necessary, so a verdict stays beside its passage.
articles?.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  const target = getElement(link.getAttribute("href").slice(1));
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
});

const openDetails = () => document.querySelectorAll("details").forEach((each) => (each.open = true));
addEventListener("beforeprint", openDetails);

// A chunk is the rest of a zlib stream that begins with the prefix chunk: see listing.py.
async function decompressChunk(name) {
  const decodeChunk = (id) =>
    Uint8Array.from(atob(getElement(`chunk-${id}`).textContent), (letter) => letter.charCodeAt(0));
  const blob = new Blob([decodeChunk("prefix"), decodeChunk(name)]);
  const stream = blob.stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(stream).text()).split("\0")[1];
}

async function initializeTable(table) {
  const filters = getElement("filters");
  const pageSize = Number(table.dataset.pageSize);
  const normalizeText = (text) => text.normalize("NFKC").toLowerCase();
  const rows = JSON.parse(await decompressChunk("rows"));
  for (const row of rows) row.searchText = normalizeText(row.searchText);
  const articlesById = new Map([...articles.children].map((article) => [article.id, article]));
  let matches = rows;
  let [from, to] = [0, pageSize];
  let current = rows[0];
  let latestRows;
  const isFiltered = () => matches.length < rows.length;
  const isDecompressed = ({ number }) => articlesById.has(`d${number}`);

  // Markup stays a string until it is shown, so that a long shortlist is cheap to hold.
  async function decompressRow(row) {
    if (!isDecompressed(row)) articlesById.set(`d${row.number}`, await decompressChunk(row.number));
  }

  const decompressRows = (subset) => Promise.all(subset.map(decompressRow));

  function getArticle({ number }) {
    const id = `d${number}`;
    if (typeof articlesById.get(id) === "string") {
      const template = document.createElement("template");
      template.innerHTML = articlesById.get(id);
      articlesById.set(id, template.content.firstElementChild);
    }
    return articlesById.get(id);
  }

  async function updateTable() {
    const visibleRows = (latestRows = matches.slice(from, to));
    await decompressRows(visibleRows);
    if (visibleRows === latestRows) renderRows(from, visibleRows);
  }

  // Printing cannot wait for a promise, so a shortlist is decompressed in advance, until the filter changes.
  async function decompressMatches(shortlist) {
    for (let start = 0; start < shortlist.length && shortlist === matches; start += 4 * pageSize) {
      await decompressRows(shortlist.slice(start, start + 4 * pageSize));
      await new Promise((resolve) => setTimeout(resolve));
    }
  }

  function renderForPrint() {
    if (!isFiltered()) return;
    renderRows(0, matches.filter(isDecompressed));
    openDetails();
  }

  // The documents of all visible rows are in the page, so that they print.
  function renderRows(offset, visibleRows) {
    table.innerHTML = visibleRows.map((row) => row.html).join("");
    articles.replaceChildren(...visibleRows.map(getArticle));
    document.body.classList.toggle("filtered", isFiltered());
    const counts = [offset + 1, offset + visibleRows.length, matches.length, rows.length];
    const [first, last, matchCount, rowCount] = counts.map((count) => count.toLocaleString("en"));
    const range = `Showing ${offset ? `${first} to ` : ""}${last} of ${matchCount}`;
    const status = isFiltered() ? `${range} matches in ${rowCount}` : range;
    getElement("count").textContent = matches.length ? status : "Nothing matches";
    getElement("earlier").hidden = !from;
    getElement("more").hidden = to >= matches.length;
    getElement("steps").hidden = !matches.length;
    markCurrent();
  }

  function markCurrent() {
    for (const row of table.rows) row.ariaCurrent = Number(row.dataset.number) === current?.number;
    for (const article of articles.children) article.classList.toggle("inactive", article.id !== `d${current?.number}`);
    for (const button of getElement("steps").querySelectorAll("button")) button.ariaDisabled = !getNeighbour(button);
  }

  const getNeighbour = (button) => matches[matches.indexOf(current) + Number(button.value)];

  function setCurrent(row) {
    current = row;
    const hash = row ? `#d${row.number}` : "";
    if (hash !== location.hash) history.replaceState(null, "", location.href.split("#")[0] + hash);
  }

  async function selectRow(row) {
    setCurrent(row);
    const index = matches.indexOf(row);
    if (from <= index && index < to) return markCurrent();
    from = index - (index % pageSize);
    to = from + pageSize;
    await updateTable();
  }

  const focusRow = (index) => table.rows[index - from]?.querySelector("a").focus();

  async function extendRange(first, end, focused) {
    [from, to] = [first, end];
    await updateTable();
    focusRow(focused);
  }

  async function applyFilters() {
    const formData = new FormData(filters);
    const words = normalizeText(formData.get("find")).split(/\s+/);
    const tags = formData.getAll("tag").filter(Boolean).map(Number);
    matches = rows.filter(
      (row) => words.every((word) => row.searchText.includes(word)) && tags.every((tag) => row.tags.includes(tag)),
    );
    if (formData.get("order") === "reversed") matches.reverse();
    if (formData.get("order") === "input") matches.sort((a, b) => a.number - b.number);
    [from, to] = [0, pageSize];
    setCurrent(matches[0]);
    await updateTable();
    if (isFiltered()) decompressMatches(matches);
  }

  async function openDocument(hash) {
    const row = rows.find(({ number }) => hash === `#d${number}`);
    if (!row) return;
    if (!matches.includes(row)) {
      filters.reset();
      await applyFilters();
    }
    await selectRow(row);
    getElement(`d${row.number}`).focus({ preventScroll: true });
    getElement("steps").scrollIntoView();
  }

  filters.elements.find.addEventListener("input", applyFilters);
  for (const menu of filters.querySelectorAll("select")) menu.addEventListener("change", applyFilters);
  filters.addEventListener("submit", (event) => event.preventDefault());
  table.addEventListener("click", (event) => {
    // Another hash arrives as a hashchange, which adds an entry to the history.
    if (event.target.closest("a")?.hash === location.hash) openDocument(location.hash);
  });
  addEventListener("beforeprint", renderForPrint);
  addEventListener("afterprint", updateTable);
  matchMedia("print").addEventListener("change", (media) => (media.matches ? renderForPrint() : updateTable()));
  addEventListener("hashchange", () => openDocument(location.hash));
  getElement("steps").addEventListener("click", ({ target }) => {
    if (target.value && getNeighbour(target)) selectRow(getNeighbour(target));
  });
  getElement("back").addEventListener("click", (event) => {
    event.preventDefault();
    focusRow(matches.indexOf(current));
  });
  getElement("earlier").addEventListener("click", () => extendRange(Math.max(0, from - 4 * pageSize), to, from - 1));
  getElement("more").addEventListener("click", () => extendRange(from, to + 4 * pageSize, to));

  await updateTable();
  filters.hidden = false;
  await openDocument(location.hash);
}

if (getElement("rows")) await initializeTable(getElement("rows"));
