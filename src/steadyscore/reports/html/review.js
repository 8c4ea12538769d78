
// The controls of the review page. This continues page.js. The server scores and renders; this sends the actions.
const search = getElement("search");
const isBlind = JSON.parse(articles.dataset.blind);
const editIds = JSON.parse(sessionStorage.getItem(location.search)) ?? [];
let rowIndex = null;
let criterionId;
let lastAction = Promise.resolve();
let pendingCount = 0;

const listGroups = () => [...articles.querySelectorAll(".answer")];
const getCriterionId = (group) => group && JSON.parse(group.dataset.criterion);
const findGroup = (id) => listGroups().find((group) => getCriterionId(group) === id);
const getNoteInput = (group) => group.querySelector("input");
const hasDraftNote = (group) => getNoteInput(group).value !== getNoteInput(group).defaultValue;

// Actions run in order, so that each key applies to the state that the previous key produced.
function enqueueAction(action) {
  pendingCount += 1;
  articles.ariaBusy = true;
  lastAction = lastAction
    .then(action)
    .catch((error) => showError(error.message))
    .finally(() => (articles.ariaBusy = (pendingCount -= 1) > 0));
}

function showError(message) {
  getElement("error").textContent = message ?? "";
  getElement("error").hidden = !message;
}

function selectGroup(group, focusOptions) {
  criterionId = getCriterionId(group);
  for (const each of listGroups()) each.closest("li").classList.toggle("current", each === group);
  if (focusOptions) (group?.closest("li") ?? articles.firstElementChild).focus(focusOptions);
}

function selectFirstQuestion() {
  const groups = listGroups();
  const unanswered = isBlind ? groups.find((group) => !group.dataset.label) : null;
  const group = articles.querySelector('[data-priority="0"]') ?? unanswered ?? groups[0];
  selectGroup(group, { preventScroll: true });
  articles.firstElementChild.scrollIntoView();
  group?.closest("li").scrollIntoView({ block: "nearest" });
}

// Returns a function that applies the draft notes, focus and scroll positions to the same row after it is replaced.
function captureRowState() {
  const listAll = (selector) => [...articles.querySelectorAll(selector)];
  const drafts = listGroups().map((group) => (hasDraftNote(group) ? getNoteInput(group).value : null));
  const openStates = listAll("details").map((details) => details.open);
  const scrollOffsets = listAll(".passages").map((list) => list.scrollTop);
  const focused = articles.contains(document.activeElement) ? document.activeElement : null;
  const getBottom = () => findGroup(criterionId)?.getBoundingClientRect().bottom ?? 0;
  const bottom = getBottom();
  return () => {
    listGroups().forEach((group, index) => (getNoteInput(group).value = drafts[index] ?? getNoteInput(group).value));
    listAll("details").forEach((details, index) => (details.open = openStates[index]));
    listAll(".passages").forEach((list, index) => (list.scrollTop = scrollOffsets[index]));
    const group = findGroup(criterionId);
    selectGroup(group, focused && { preventScroll: true });
    const fields = [...(group?.querySelectorAll("button, input") ?? [])];
    fields.find((field) => field.tagName === focused?.tagName && field.value === focused.value)?.focus();
    scrollBy(0, getBottom() - bottom);
  };
}

// Throws if the action failed, after showing the current state of the row.
async function sendRequest(request) {
  const body = JSON.stringify({ index: rowIndex, ranked: Boolean(search.elements.order?.value), ...request });
  const response = await fetch(`/view${location.search}`, { method: "POST", body }).catch(() => {
    throw new Error("Not saved: the server does not respond. Run the review command again, and open its new URL.");
  });
  if (!response.headers.get("Content-Type")?.includes("json")) throw new Error(await response.text());
  const reply = await response.json();
  const restoreRowState = reply.index === rowIndex ? captureRowState() : selectFirstQuestion;
  for (const [id, html] of Object.entries(reply.regions)) getElement(id).innerHTML = html;
  getElement("name").textContent = articles.querySelector("h2").textContent;
  rowIndex = reply.index;
  history.replaceState(null, "", `#d${rowIndex + 1}`);
  restoreRowState();
  if (reply.edit) editIds.push(reply.edit);
  if (request.undo && (response.ok || response.status === 409)) editIds.pop();
  sessionStorage.setItem(location.search, JSON.stringify(editIds));
  getElement("undo").ariaDisabled = !editIds.length;
  if (reply.error) throw new Error(reply.error);
  showError(null);
  return reply;
}

async function saveAnswer(id, label) {
  const group = findGroup(id);
  const note = hasDraftNote(group) ? getNoteInput(group).value : JSON.parse(group.dataset.note ?? '""');
  await sendRequest({ answer: { criterion: id, label, note, revision: group.dataset.revision } });
  const input = getNoteInput(findGroup(id));
  if (input.value === note) input.value = input.defaultValue;
}

async function saveDraftNotes() {
  for (const group of listGroups().filter((each) => each.dataset.label && hasDraftNote(each))) {
    await saveAnswer(getCriterionId(group), JSON.parse(group.dataset.label));
  }
}

async function navigate(request) {
  await saveDraftNotes();
  await sendRequest(request);
}

async function undoEdit() {
  if (!editIds.length) return;
  const { criterion } = await sendRequest({ undo: editIds.at(-1) });
  selectGroup(findGroup(criterion), {});
}

function moveSelection(offset) {
  const groups = listGroups();
  const group = groups[groups.indexOf(findGroup(criterionId)) + offset];
  if (group) selectGroup(group, {});
}

async function answerByKey(key) {
  const button = findGroup(criterionId)?.querySelector(`[aria-keyshortcuts~="${key}"]`);
  if (!button) return;
  await saveAnswer(criterionId, JSON.parse(button.value));
  const nextQuestion = articles.querySelector('[data-priority="0"]');
  if (key === "x") return;
  if (isBlind) moveSelection(1);
  else if (nextQuestion) selectGroup(nextQuestion, {});
}

const actionsByKey = {
  j: () => moveSelection(1),
  k: () => moveSelection(-1),
  l: () => navigate({ offset: 1 }),
  h: () => navigate({ offset: -1 }),
  u: undoEdit,
  e: () => findGroup(criterionId)?.querySelector("input").focus(),
  "/": () => search.elements.find.focus(),
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches(".answer input") && ["Enter", "Escape"].includes(event.key)) {
    if (event.key === "Escape") event.target.value = event.target.defaultValue;
    event.target.closest("li").focus();
    return enqueueAction(saveDraftNotes);
  }
  if (event.target.matches("input, select")) return;
  const isAnswerKey = /^[1-9ynx]$/.test(event.key);
  if (!isAnswerKey && !Object.hasOwn(actionsByKey, event.key)) return;
  event.preventDefault();
  if (!isAnswerKey) enqueueAction(actionsByKey[event.key]);
  else if (!event.repeat) enqueueAction(() => answerByKey(event.key));
});

addEventListener("click", (event) => {
  const [button, link] = [event.target.closest("button"), event.target.closest("#queue a")];
  const [id, index] = [getCriterionId(button?.closest(".answer")), rowIndex];
  if (id) enqueueAction(() => index === rowIndex && saveAnswer(id, JSON.parse(button.value)));
  else if (button?.id === "undo") enqueueAction(undoEdit);
  else if (button?.dataset.offset) enqueueAction(() => navigate({ offset: Number(button.dataset.offset) }));
  else if (link) {
    event.preventDefault();
    enqueueAction(() => navigate({ index: Number(link.closest("tr").dataset.index) }).then(selectFirstQuestion));
  }
});

articles.addEventListener("focusin", ({ target }) => {
  const group = target.closest(".verdicts > li")?.querySelector(".answer");
  if (group) selectGroup(group);
});
search.addEventListener("submit", (event) => event.preventDefault());
search.elements.find.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter") enqueueAction(() => navigate({ find: target.value }));
});
search.elements.order?.addEventListener("change", () => enqueueAction(() => navigate({})));
addEventListener("beforeunload", (event) => {
  if (pendingCount || listGroups().some(hasDraftNote)) event.preventDefault();
});

const linkedNumber = Number(location.hash.match(/^#d([1-9]\d*)$/)?.[1]);
enqueueAction(() => sendRequest(linkedNumber ? { index: linkedNumber - 1 } : {}));
